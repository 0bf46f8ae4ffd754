// SPDX-License-Identifier: MIT OR Apache-2.0

//! Verification with keys that are known beforehand.

use alloc::vec::Vec;
use core::fmt;

use crate::buffer::{filled, with_room, Buffer};
use crate::kernels::{fill, input, is_set, output, Engine, Row, Scratch, MOST_LANES};
use crate::variant::Scheme;
use crate::verify::{answer_digests, answer_items, ordinary_route, Held, Question, EMPTY, RULES};
use crate::{Error, Item, Rule, Variant};

/// The first of them says whether the key is on the curve.
const FLAGS: usize = 3;
/// The most items that share one inversion in each lane.
const QUEUE: usize = 16 * MOST_LANES;
/// Bytes of stack for their results. The queue is shorter where they would not fit.
const WAITING_BYTES: usize = 21 * 1024 * MOST_LANES.div_ceil(2) / 4;

struct Key {
    /// Its first bytes, by which a search tells nearly all keys apart.
    start: u64,
    bytes: Row,
    /// What the kernels take in place of the bytes: its tables' offset, and its flags.
    row: Row,
}

fn order_of(bytes: &Row) -> (u64, &Row) {
    (u64::from_le_bytes(core::array::from_fn(|at| bytes[at])), bytes)
}

/// Tables for some public keys, in under 48 KiB a key.
pub struct KeySet {
    /// Those on the curve, sorted. The tables of any other could spoil a shared inversion.
    keys: Vec<Key>,
    tables: Buffer,
}

impl fmt::Debug for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeySet").field("keys", &self.keys.len()).finish_non_exhaustive()
    }
}

impl KeySet {
    /// Any bytes are allowed, repeated ones too. Keys past the first 4 GiB of tables get none.
    pub fn new(public_keys: &[[u8; 32]]) -> Result<Self, Error> {
        let engine = Engine::new()?;
        let (lanes, key_bytes) = (engine.lanes, engine.key_tables_bytes / engine.lanes);
        let mut distinct = with_room(public_keys.len())?;
        distinct.extend_from_slice(public_keys);
        distinct.sort_unstable_by(|a, b| order_of(a).cmp(&order_of(b)));
        distinct.dedup();
        distinct.truncate(u32::MAX as usize / key_bytes - MOST_LANES);
        let (mut keys, mut tables) = (with_room(distinct.len())?, Buffer::new(distinct.len() * key_bytes)?);
        let (mut built, mut scratch) = (Buffer::new(engine.key_tables_bytes)?, Buffer::new(engine.key_scratch_bytes)?);
        for (pack, these) in distinct.chunks(lanes).enumerate() {
            let (mut rows, mut flags) = ([[0; 32]; MOST_LANES], [0u64; FLAGS * MOST_LANES]);
            fill(&mut rows, these);
            // SAFETY: each has room for a pack.
            unsafe { engine.build_keys(built.output(0), output(&mut flags), scratch.output(0), input(&rows)) };
            let words = &built.words()[..these.len() * key_bytes / 8];
            tables.words_mut()[pack * lanes * key_bytes / 8..][..words.len()].copy_from_slice(words);
            for (lane, bytes) in these.iter().enumerate().filter(|(lane, _)| is_set(flags[*lane])) {
                let mut row = [0; 32];
                row[..8].copy_from_slice(&(((pack * lanes + lane) * key_bytes) as u64).to_le_bytes());
                for (flag, place) in row[8..].chunks_exact_mut(8).enumerate() {
                    place.copy_from_slice(&flags[flag * lanes + lane].to_ne_bytes());
                }
                keys.push(Key { start: order_of(bytes).0, bytes: *bytes, row });
            }
        }
        Ok(Self { keys, tables })
    }

    /// The same verdicts as [`verify_many`](crate::verify_many), sooner for the items whose keys are in the set.
    pub fn verify_many(&self, rule: Rule, items: &[Item], valid: &mut [bool]) -> Result<(), Error> {
        answer_items(|engine, question, valid| self.route(engine, question, valid), Scheme::PLAIN, rule, items, valid)
    }

    /// The same for the items of [`verify_digests`](crate::verify_digests), which need the same care.
    pub fn verify_digests(&self, rule: Rule, items: &[Item], valid: &mut [bool]) -> Result<(), Error> {
        answer_digests(|engine, question, valid| self.route(engine, question, valid), rule, items, valid)
    }

    fn find(&self, bytes: &Row) -> Option<&Key> {
        let order = order_of(bytes);
        self.keys.binary_search_by(|key| (key.start, &key.bytes).cmp(&order)).ok().map(|index| &self.keys[index])
    }

    /// Without memory for its lists, it takes the ordinary route.
    fn route(&self, engine: &Engine, question: Question, valid: &mut [bool]) {
        if self.try_route(engine, question, valid).is_err() {
            ordinary_route(engine, question, valid);
        }
    }

    /// The kernels compare bytes with those of R. So under a rule with the cofactor, an item that they reject goes on
    /// to the ordinary route, as does one whose key the set lacks.
    fn try_route(&self, engine: &Engine, question: Question, valid: &mut [bool]) -> Result<(), Error> {
        let (mut known, mut others) = (with_room(valid.len())?, with_room(valid.len())?);
        for index in 0..valid.len() {
            match self.find((question.item)(index).public_key) {
                Some(key) => known.push((index, key)),
                None => others.push(index),
            }
        }
        let mut settle = |queue: &[(usize, &Key)], verdicts: &[bool], is_right: bool| {
            for (&(index, _), &verdict) in queue.iter().zip(verdicts) {
                valid[index] = verdict;
                if !is_right || !verdict && question.rule.has_cofactor() {
                    others.push(index);
                }
            }
        };
        let (in_packs, tail) = known.split_at(known.len() - engine.alone(engine.few_verdicts_known, known.len()));
        for queue in in_packs.chunks(QUEUE.min(WAITING_BYTES / engine.waiting_bytes * engine.lanes)) {
            settle(queue, &self.compare_together(engine, question, queue), true);
        }
        for one in tail.chunks(1) {
            let (verdict, is_right) = self.compare_alone(engine, question, one);
            settle(one, &verdict, is_right);
        }
        let mut verdicts = filled(others.len(), false)?;
        ordinary_route(engine, Question { item: &|at| (question.item)(others[at]), ..question }, &mut verdicts);
        others.iter().zip(verdicts).for_each(|(&index, verdict)| valid[index] = verdict);
        Ok(())
    }

    /// The hash reads the set's own copy of each key, which cannot change. A spare lane borrows the last item's key.
    fn hold(engine: &Engine, question: Question, queue: &[(usize, &Key)], held: &mut [Held]) {
        let item = &|at: usize| Item { public_key: &queue[at].1.bytes, ..(question.item)(queue[at].0) };
        engine.hold(Question { rule: question.rule, scheme: question.scheme, item }, 0, &mut held[..queue.len()]);
        for (at, each) in held[..engine.whole(queue.len())].iter_mut().enumerate() {
            each.key = queue[at.min(queue.len() - 1)].1.row;
        }
    }

    #[inline(never)]
    fn compare_together(&self, engine: &Engine, question: Question, queue: &[(usize, &Key)]) -> [bool; QUEUE] {
        let (mut held, mut words, mut verdicts) = ([EMPTY; QUEUE], [0; RULES * QUEUE], [false; QUEUE]);
        let (mut waiting, packs) = (Scratch::<WAITING_BYTES>::new(), engine.packs(queue.len()));
        Self::hold(engine, question, queue, &mut held);
        let (tables, waiting) = (self.tables.input(0), output(waiting.bytes()));
        // SAFETY: the queue's length fits each, and every key's row leads to its tables.
        unsafe { engine.verdicts_known(output(&mut words), input(&held), waiting, tables, packs) };
        engine.pick(question.rule, &words, &mut verdicts[..queue.len()]);
        verdicts
    }

    /// Gives the verdict, and whether it means anything.
    #[inline(never)]
    fn compare_alone(&self, engine: &Engine, question: Question, one: &[(usize, &Key)]) -> ([bool; 1], bool) {
        let (mut held, mut words, mut right) = ([EMPTY; MOST_LANES], [0; RULES * MOST_LANES], [0; MOST_LANES]);
        let (tables, mut verdict) = (self.tables.input(0), [false]);
        Self::hold(engine, question, one, &mut held);
        // SAFETY: each has a whole pack, and the key's row leads to its tables.
        unsafe { engine.verdicts_known_alone(output(&mut words), output(&mut right), input(&held), tables) };
        engine.pick(question.rule, &words, &mut verdict);
        (verdict, is_set(right[0]))
    }
}

impl Variant<'_> {
    /// As [`KeySet::verify_many`], under this variant.
    pub fn verify_known(&self, keys: &KeySet, rule: Rule, items: &[Item], valid: &mut [bool]) -> Result<(), Error> {
        let route = |engine: &Engine, question: Question, valid: &mut [bool]| keys.route(engine, question, valid);
        self.with_scheme(|scheme| answer_items(route, scheme, rule, items, valid))
    }
}
