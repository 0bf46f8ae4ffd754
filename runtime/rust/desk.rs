// SPDX-License-Identifier: MIT OR Apache-2.0

//! Operations on points and scalars, two packs at a time. No branch depends on their results.

use crate::kernels::{fill, output, Engine, Pointer, Row, Scratch, MOST_LANES};
use crate::secret::{give, mask_of, with_secrets};
use crate::Error;

/// The most that a pack of decoded points takes, with any limbs.
pub const POINTS_BYTES: usize = 3 * 11 * 8 * MOST_LANES;

/// The columns of a call. Either may be empty, and the second may have two rows an item.
#[derive(Clone, Copy, Default)]
pub struct Inputs<'a> {
    pub count: usize,
    pub first: &'a [Row],
    pub second: &'a [Row],
    pub wide: &'a [[u8; 64]],
}

/// Up to two packs of items. Its rows are those of the first input, and right after them those of the second. Each has
/// a truth value, and an item needs both of its own. The results replace the first input.
pub struct Desk<'a> {
    pub engine: &'a Engine,
    pub rows: [Row; 6 * MOST_LANES],
    truths: [u64; 4 * MOST_LANES],
    decoded: Scratch<{ 4 * POINTS_BYTES }>,
    results: Scratch<{ 2 * POINTS_BYTES }>,
    pub count: usize,
    pub packs: usize,
}

/// Where a desk has its things. Each has room for the desk's packs, and the second's for a pair of packs.
pub struct Places {
    pub first: Pointer,
    pub second: Pointer,
    pub first_good: Pointer,
    pub second_good: Pointer,
    pub decoded: Pointer,
    pub results: Pointer,
}

impl<'a> Desk<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        assert!(engine.decoded_bytes <= POINTS_BYTES, "a pack of points fits");
        let (rows, truths) = ([[0; 32]; 6 * MOST_LANES], [0; 4 * MOST_LANES]);
        Self { engine, rows, truths, decoded: Scratch::new(), results: Scratch::new(), count: 0, packs: 0 }
    }

    /// Puts the items from that one on onto the desk, as many as fit. All are good so far.
    pub fn lay(&mut self, inputs: Inputs, done: usize) {
        self.count = (inputs.count - done).min(2 * self.engine.lanes);
        self.packs = self.engine.packs(self.count);
        let (first, second) = self.rows.split_at_mut(self.packs * self.engine.lanes);
        fill(first, inputs.first.get(done..).unwrap_or_default());
        fill(second, inputs.second.get(done..).unwrap_or_default());
        if !inputs.wide.is_empty() {
            let bytes = inputs.wide[done..][..self.count].as_flattened();
            second.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
        }
        self.truths.fill(u64::MAX);
    }

    pub fn places(&mut self) -> Places {
        let second = self.packs * self.engine.lanes;
        let (first, first_good) = (output(&mut self.rows), output(&mut self.truths));
        Places {
            first,
            second: first.wrapping_add(second * size_of::<Row>()),
            first_good,
            second_good: first_good.wrapping_add(second * size_of::<u64>()),
            decoded: output(self.decoded.bytes()),
            results: output(self.results.bytes()),
        }
    }

    /// All ones if the item is good.
    pub fn mask(&self, index: usize) -> u8 {
        mask_of(self.truths[index] & self.truths[self.packs * self.engine.lanes + index])
    }
}

/// Computes each item's result. One that is not good gets the filler in every byte. A call without results or without
/// verdicts gives `None` for those.
pub fn on_desks(
    inputs: Inputs,
    mut out: Option<&mut [Row]>,
    mut valid: Option<&mut [bool]>,
    filler: u8,
    compute: impl Fn(&mut Desk),
) -> Result<(), Error> {
    let lengths = [out.as_ref().map(|it| it.len()), valid.as_ref().map(|it| it.len())];
    let [results, verdicts] = lengths.map(|length| length.unwrap_or(inputs.count));
    Error::check_lengths(&[inputs.count, results, verdicts], valid.as_deref_mut().unwrap_or_default())?;
    let all = with_secrets(|engine| {
        let (mut desk, mut all) = (Desk::new(engine), u8::MAX);
        for done in (0..inputs.count).step_by(2 * engine.lanes) {
            desk.lay(inputs, done);
            compute(&mut desk);
            for index in 0..desk.count {
                let mask = desk.mask(index);
                out.iter_mut().for_each(|out| give(&mut out[done + index], &desk.rows[index], mask, filler));
                valid.iter_mut().for_each(|valid| valid[done + index] = mask & 1 == 1);
                all &= mask;
            }
        }
        Ok(all)
    })?;
    Error::Invalid.unless(all != 0)
}

impl<'a> Inputs<'a> {
    pub fn first(first: &'a [Row]) -> Self {
        Self { count: first.len(), first, ..Self::default() }
    }

    pub fn second(second: &'a [Row]) -> Self {
        Self { count: second.len(), second, ..Self::default() }
    }

    pub fn wide(wide: &'a [[u8; 64]]) -> Self {
        Self { count: wide.len(), wide, ..Self::default() }
    }

    /// After an error, no verdict is left true.
    pub fn both(first: &'a [Row], second: &'a [Row], valid: &mut [bool]) -> Result<Self, Error> {
        Error::check_lengths(&[first.len(), second.len()], valid).map(|()| Self { second, ..Self::first(first) })
    }
}
