// SPDX-License-Identifier: MIT OR Apache-2.0

//! Combined verification: one test of the sum of z·(h·A + R - S·B), for a random z for each item.

use crate::buffer::{filled, Buffer};
use crate::chunk::Chunk;
use crate::hash::Job;
use crate::kernels::{input, is_set, output, Engine, Row};
use crate::variant::Scheme;
use crate::verify::{answer_digests, answer_items, ordinary_route, Question, Split, MOST_ALONE};
use crate::{Error, Item, Rule, Variant};

/// The same verdicts as [`verify_many`](crate::verify_many), sooner where there are many items and hardly any is invalid.
///
/// An invalid signature passes with a probability of at most 2^-128. Without a seed from the system, or without memory,
/// it verifies the ordinary way.
pub fn verify_combined(rule: Rule, items: &[Item], valid: &mut [bool]) -> Result<(), Error> {
    answer_items(combined_route, Scheme::PLAIN, rule, items, valid)
}

/// As [`verify_combined`], for the items of [`verify_digests`](crate::verify_digests), which need the same care.
pub fn verify_combined_digests(rule: Rule, items: &[Item], valid: &mut [bool]) -> Result<(), Error> {
    answer_digests(combined_route, rule, items, valid)
}

impl Variant<'_> {
    /// As [`verify_combined`], under this variant.
    pub fn verify_combined(&self, rule: Rule, items: &[Item], valid: &mut [bool]) -> Result<(), Error> {
        self.with_scheme(|scheme| answer_items(combined_route, scheme, rule, items, valid))
    }
}

/// Below so many packs, a combination that fails would cost too much more than one that holds can save.
const LEAST_PACKS: usize = 8;
const LEAST_PACKS_WITHOUT_COFACTOR: usize = 16;
/// Below so many items, a search that finds several forgeries would cost too much. A chunk of so many takes buckets.
const LEAST_SEARCHED: usize = 768;
/// `weigh_by_place` reads 11 bits of a place.
const LARGEST_CHUNK: usize = 2048;
const COEFFICIENT_BYTES: usize = 16;
/// The vectors that end a pack of decoded points.
const POINT_FLAGS: usize = 3;

#[cfg(any(unix, windows, target_os = "wasi"))]
fn system_seed() -> Option<Row> {
    let mut seed = [0; 32];
    getrandom::fill(&mut seed).ok().map(|()| seed)
}

#[cfg(not(any(unix, windows, target_os = "wasi")))]
fn system_seed() -> Option<Row> {
    None
}

pub(crate) fn combined_route(engine: &Engine, question: Question, valid: &mut [bool]) {
    let fewest = if question.rule.has_cofactor() { LEAST_PACKS } else { LEAST_PACKS_WITHOUT_COFACTOR };
    let is_long = valid.len() > (fewest - 1) * engine.lanes + MOST_ALONE.1;
    let mut done = 0;
    if let Some(seed) = is_long.then(system_seed).flatten() {
        let together = valid.len() - engine.alone(MOST_ALONE, valid.len());
        let size = engine.whole(together.div_ceil(together.div_ceil(LARGEST_CHUNK)));
        for verdicts in valid[..together].chunks_mut(size) {
            let chunk = Chunk::new(engine, question, done, verdicts.len());
            if chunk.and_then(|mut chunk| chunk.judge(question.rule, &seed, done, verdicts)).is_err() {
                break;
            }
            done += verdicts.len();
        }
    }
    ordinary_route(engine, Question { item: &|index| (question.item)(done + index), ..question }, &mut valid[done..]);
}

impl Chunk<'_> {
    fn judge(&mut self, rule: Rule, seed: &Row, position: usize, valid: &mut [bool]) -> Result<(), Error> {
        let engine = self.engine;
        self.gather_keys(POINT_FLAGS * engine.lanes * 8);
        let (items, keys, commitments) = (input(&self.held), self.own_keys.input(0), self.points(0));
        // SAFETY: each has the chunk's packs, and of the keys only the flags are read.
        unsafe { engine.admit_items(output(&mut self.words), items, keys, commitments, self.packs) };
        engine.pick(rule, &self.words, valid);
        let mut sum = Buffer::new(engine.sum_bytes)?;
        let are_usable = self.draw_coefficients(seed, position, valid)?;
        let holds = are_usable && self.sum_is_small(&mut sum)?;
        if holds && rule.has_cofactor() {
            return Ok(());
        }
        self.gather_keys(engine.decoded_bytes);
        let forgery =
            if !holds && are_usable && self.count >= LEAST_SEARCHED { self.find_forgery(&sum)? } else { None };
        match forgery {
            Some(place) => valid[place] = false,
            None if !holds => return self.judge_each(rule, valid),
            None => {}
        }
        if !rule.has_cofactor() {
            self.reject_torsion(valid);
        }
        Ok(())
    }

    /// Each item that is valid so far gets a coefficient, from the hash of the seed and a position. They depend on
    /// nothing in the items, so no two can be made to cancel. Gives false if one starts with three zero bytes: the bound
    /// on the search rests on never using those.
    fn draw_coefficients(&mut self, seed: &Row, position: usize, valid: &[bool]) -> Result<bool, Error> {
        let mut digests = filled(self.count.div_ceil(64 / COEFFICIENT_BYTES), [0; 64])?;
        let job = |index, _: &_| Some(Job::new([seed, &((position + index) as u64).to_le_bytes()], &[]));
        self.engine.hash(&[], &mut digests, job, |digest| digest);
        let coefficients = digests.as_flattened().chunks_exact(COEFFICIENT_BYTES);
        for ((drawn, bytes), _) in self.drawn.iter_mut().zip(coefficients).zip(valid).filter(|(_, valid)| **valid) {
            if bytes[..3] == [0; 3] {
                return Ok(false);
            }
            drawn[..COEFFICIENT_BYTES].copy_from_slice(bytes);
        }
        Ok(true)
    }

    /// Straus's method takes 24 more additions than Pippenger's for an R and 40 more for a key, and saves the 7,680
    /// that empty the buckets.
    fn takes_buckets(&self) -> bool {
        24 * self.count + 40 * self.keys >= 7680
    }

    fn sum_is_small(&mut self, sum: &mut Buffer) -> Result<bool, Error> {
        let engine = self.engine;
        self.weights.copy_from_slice(&self.drawn);
        if self.takes_buckets() {
            self.sum_by_buckets(sum, false)?;
            // SAFETY: the sum comes from buckets.
            unsafe { engine.bucket_finish(output(&mut self.words), sum.input(0)) };
            return Ok(is_set(self.words[0]));
        }
        let mut buffer = Buffer::new((self.packs + self.key_packs) * engine.straus_term_bytes)?;
        let (terms, key_terms) = (buffer.output(0), buffer.output(self.packs * engine.straus_term_bytes));
        let sum = sum.output(0);
        // SAFETY: each has the packs of the items or of the keys, and each kernel reads what those before it wrote.
        unsafe {
            engine.open_sum(sum);
            let weights = output(&mut self.weights);
            engine.weigh_for_straus(terms, weights, sum, self.points(0), input(&self.held), self.packs);
            self.add_up_by_key()?;
            engine.make_straus_terms(key_terms, self.points(self.packs), input(&self.totals), self.key_packs);
            engine.combine_by_straus(sum, key_terms, terms, self.key_packs, self.packs);
            engine.straus_finish(output(&mut self.words), sum);
        }
        Ok(is_set(self.words[0]))
    }

    /// Pippenger's method. The weights hold the coefficients, and perhaps the places to multiply those by.
    fn sum_by_buckets(&mut self, sum: &mut Buffer, by_place: bool) -> Result<(), Error> {
        let engine = self.engine;
        let weigh = if by_place { Engine::weigh_by_place } else { Engine::weigh_for_buckets };
        let combine = if by_place { Engine::combine_by_place } else { Engine::combine_by_buckets };
        let mut buckets = Buffer::new(engine.buckets_bytes)?;
        let mut buffer = Buffer::new((self.packs + self.key_packs) * engine.bucket_term_bytes)?;
        let (terms, key_terms) = (buffer.output(0), buffer.output(self.packs * engine.bucket_term_bytes));
        let sum = sum.output(0);
        // SAFETY: each has the packs of the items or of the keys, and each kernel reads what those before it wrote.
        unsafe {
            engine.open_sum(sum);
            weigh(engine, terms, output(&mut self.weights), sum, self.points(0), input(&self.held), self.packs);
            self.add_up_by_key()?;
            engine.make_bucket_terms(key_terms, self.points(self.packs), input(&self.totals), self.key_packs);
            combine(engine, sum, buckets.output(0), key_terms, terms, self.key_packs, self.packs);
        }
        Ok(())
    }

    /// The place of the only invalid item, if there is just one. A second sum weighs each item by its place too, so it
    /// is that place times the first. The suspect's own share must then be all of the first.
    fn find_forgery(&mut self, sum: &Buffer) -> Result<Option<usize>, Error> {
        let mut second = Buffer::new(self.engine.sum_bytes)?;
        self.weights.copy_from_slice(&self.drawn);
        for (place, weight) in self.weights[..self.count].iter_mut().enumerate() {
            weight[COEFFICIENT_BYTES..][..2].copy_from_slice(&(place as u16).to_le_bytes());
        }
        self.sum_by_buckets(&mut second, true)?;
        let Some(suspect) = self.ratio_below(sum, &second, self.count) else { return Ok(None) };
        self.sum_alone(&mut second, suspect)?;
        Ok((self.ratio_below(sum, &second, 2) == Some(1)).then_some(suspect))
    }

    /// Sums one item's share. The rest of its pack gets coefficients of 0.
    fn sum_alone(&mut self, sum: &mut Buffer, place: usize) -> Result<(), Error> {
        let engine = self.engine;
        let (pack, lane) = (place / engine.lanes, place % engine.lanes);
        let (mut buckets, mut buffer) =
            (Buffer::new(engine.buckets_bytes)?, Buffer::new(2 * engine.bucket_term_bytes)?);
        let (term, key_term, sum) = (buffer.output(0), buffer.output(engine.bucket_term_bytes), sum.output(0));
        self.weights[..engine.lanes].fill([0; 32]);
        self.weights[lane] = self.drawn[place];
        let weights = output(&mut self.weights);
        // SAFETY: each has a pack, and each kernel reads what those before it wrote.
        unsafe {
            engine.open_sum(sum);
            engine.weigh_for_buckets(term, weights, sum, self.points(pack), input(&self.held[place - lane..]), 1);
            engine.make_bucket_terms(key_term, self.own_keys.input(pack * engine.decoded_bytes), weights, 1);
            engine.combine_by_buckets(sum, buckets.output(0), key_term, term, 1, 1);
        }
        Ok(())
    }

    /// The least i below the limit for which the second sum is i times the first.
    fn ratio_below(&mut self, first: &Buffer, second: &Buffer, limit: usize) -> Option<usize> {
        let packs = self.engine.packs(limit);
        // SAFETY: both sums come from buckets, and there is a word for each item.
        unsafe { self.engine.find_place(output(&mut self.words), first.input(0), second.input(0), packs) };
        self.words[..limit].iter().position(|&word| is_set(word))
    }

    /// Where the cofactored equation holds, the exact one holds just when R + (h mod 8)·A has odd order.
    fn reject_torsion(&mut self, valid: &mut [bool]) {
        let (items, keys, commitments) = (input(&self.held), self.own_keys.input(0), self.points(0));
        // SAFETY: each has a spare pack. That of the commitments is the first of the keys.
        unsafe { self.engine.test_torsion(output(&mut self.words), items, keys, commitments, self.packs.div_ceil(2)) };
        valid.iter_mut().zip(&self.words).for_each(|(verdict, &odd)| *verdict &= is_set(odd));
    }

    /// The hashes and the decoded points are still there, which keeps a failed combination cheap.
    fn judge_each(&mut self, rule: Rule, valid: &mut [bool]) -> Result<(), Error> {
        let mut proposals = filled(self.held.len(), Split::default())?;
        let (splits, items) = (output(&mut proposals), input(&self.held));
        let (keys, commitments) = (self.own_keys.input(0), self.points(0));
        // SAFETY: each has the chunk's packs.
        unsafe {
            self.engine.propose_splits(splits, items, self.packs);
            self.engine.verdicts_decoded(output(&mut self.words), items, splits, keys, commitments, self.packs);
        }
        self.engine.pick(rule, &self.words, valid);
        Ok(())
    }
}
