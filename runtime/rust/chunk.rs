// SPDX-License-Identifier: MIT OR Apache-2.0

//! The items of one combination, with their points and their distinct keys.

use alloc::vec::Vec;

use crate::buffer::{filled, Buffer};
use crate::kernels::{input, output, Engine, Pointer, Row};
use crate::verify::{Held, Question, EMPTY, RULES};
use crate::Error;

const SLOTS_AN_ITEM: usize = 4;
const MOST_PROBES: usize = 8;

pub struct Chunk<'a> {
    pub engine: &'a Engine,
    pub count: usize,
    pub packs: usize,
    pub keys: usize,
    pub key_packs: usize,
    /// With a spare pack, since some kernels take two at a time.
    pub held: Vec<Held>,
    /// For each item, the number of its key.
    key_of: Vec<u16>,
    /// Packs of points: each R, and then the distinct keys.
    decoded: Buffer,
    /// Each item's key, in the same form.
    pub own_keys: Buffer,
    /// For each item: its random bytes, or zeros if it is left out.
    pub drawn: Vec<Row>,
    /// For each item: what its key is weighed by.
    pub weights: Vec<Row>,
    /// For each key: the sum of its items' weights.
    pub totals: Vec<Row>,
    /// For the verdicts.
    pub words: Vec<u64>,
}

/// Finds a key among the distinct ones, or adds it. A key that finds no slot within a few probes counts as new, each
/// time that it comes. So keys that are chosen to collide cost what distinct keys cost, and no more.
fn number_of(key: &Row, slots: &mut [u16], distinct: &mut [Row], keys: &mut usize) -> u16 {
    let words = (0..4).map(|word| u64::from_le_bytes(core::array::from_fn(|at| key[8 * word + at])));
    let hash = words.fold(0, |hash: u64, word| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let first = ((hash >> 32) * (slots.len() - MOST_PROBES) as u64) >> 32;
    // A slot holds a key's number plus one.
    for slot in &mut slots[first as usize..][..MOST_PROBES] {
        if *slot == 0 {
            *slot = *keys as u16 + 1;
            break;
        }
        if distinct[usize::from(*slot - 1)] == *key {
            return *slot - 1;
        }
    }
    distinct[*keys] = *key;
    *keys += 1;
    *keys as u16 - 1
}

impl<'a> Chunk<'a> {
    /// Holds the items from that one on, finds their distinct keys, and decodes each of those and every R.
    pub fn new(engine: &'a Engine, question: Question, first: usize, count: usize) -> Result<Self, Error> {
        let (packs, rows, lanes) = (engine.packs(count), engine.whole(count), engine.lanes);
        let (mut held, mut key_of) = (filled(rows + lanes, EMPTY)?, filled(count, 0)?);
        engine.hold(question, first, &mut held[..count]);
        let (mut encodings, mut slots) = (filled(2 * rows, [0; 32])?, filled(SLOTS_AN_ITEM * count + MOST_PROBES, 0)?);
        let mut keys = 0;
        for (item, each) in held[..count].iter().enumerate() {
            encodings[item].copy_from_slice(&each.signature[..32]);
            key_of[item] = number_of(&each.key, &mut slots, &mut encodings[rows..], &mut keys);
        }
        let key_packs = engine.packs(keys);
        let pairs = (packs + key_packs).div_ceil(2);
        let (mut decoded, last) = (Buffer::new(2 * pairs * engine.decoded_bytes)?, 2 * (pairs - 1));
        // SAFETY: both have so many pairs of packs.
        unsafe {
            if pairs > 1 {
                engine.decode_fours(decoded.output(0), input(&encodings), pairs / 2);
            }
            if pairs % 2 == 1 {
                engine.decode_pairs(decoded.output(last * engine.decoded_bytes), input(&encodings[last * lanes..]), 1);
            }
        }
        let own_keys = Buffer::new((packs + 1) * engine.decoded_bytes)?;
        let (drawn, weights, totals) = (filled(rows, [0; 32])?, filled(rows, [0; 32])?, filled(rows, [0; 32])?);
        let words = filled(RULES * (rows + lanes), 0)?;
        Ok(Self {
            engine,
            count,
            packs,
            keys,
            key_packs,
            held,
            key_of,
            decoded,
            own_keys,
            drawn,
            weights,
            totals,
            words,
        })
    }

    /// The decoded points from that pack on.
    pub fn points(&self, pack: usize) -> Pointer {
        self.decoded.input(pack * self.engine.decoded_bytes)
    }

    /// Sets the last bytes of each pack of `own_keys`, and of a spare one. A lane with no item gets the first key.
    /// A pack of points is a run of vectors, so one point is every so many words of it.
    pub fn gather_keys(&mut self, bytes: usize) {
        let (lanes, size) = (self.engine.lanes, self.engine.decoded_bytes / 8);
        for (pack, own) in self.own_keys.words_mut().chunks_exact_mut(size).take(self.packs + 1).enumerate() {
            for lane in 0..lanes {
                let key = self.key_of.get(pack * lanes + lane).map_or(0, |&key| usize::from(key));
                let from = &self.decoded.words()[(self.packs + key / lanes) * size + key % lanes..];
                (size - bytes / 8..size).step_by(lanes).for_each(|at| own[at + lane] = from[at]);
            }
        }
    }

    /// Sets each key's total to the sum of its items' weights, which it overwrites. Each round pairs off the weights
    /// that have the same key. One that finds no partner waits as its key's total.
    pub fn add_up_by_key(&mut self) -> Result<(), Error> {
        let (mut has_total, mut partners) = (filled(self.keys, false)?, filled(self.weights.len(), [0; 32])?);
        let mut owners = filled(self.count, 0)?;
        owners.copy_from_slice(&self.key_of);
        self.totals.fill([0; 32]);
        while !owners.is_empty() {
            let mut pairs = 0;
            for index in 0..owners.len() {
                let key = usize::from(owners[index]);
                has_total[key] ^= true;
                if has_total[key] {
                    self.totals[key] = self.weights[index];
                } else {
                    (partners[pairs], self.weights[pairs]) = (self.totals[key], self.weights[index]);
                    owners[pairs] = owners[index];
                    pairs += 1;
                }
            }
            owners.truncate(pairs);
            if pairs > 0 {
                // SAFETY: both have whole packs for all the items.
                unsafe {
                    self.engine.add_scalars(output(&mut self.weights), input(&partners), self.engine.packs(pairs))
                };
            }
        }
        Ok(())
    }
}
