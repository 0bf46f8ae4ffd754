// SPDX-License-Identifier: MIT OR Apache-2.0

//! Multiplication by secret scalars: in packs that share one inversion, or alone.

use crate::kernels::{input, output, Engine, Few, Pointer, Scratch, MOST_LANES};
use crate::secret::mask_of;

/// A scalar and then a point, which the result replaces. A multiple of the base point takes both as a digest.
pub type Entry = [u8; 64];

pub const SCALAR: core::ops::Range<usize> = 0..32;
pub const POINT: core::ops::Range<usize> = 32..64;
/// Entries that are multiplied at a time.
pub const BATCH: usize = 16 * MOST_LANES;
/// Of stack for their results. A batch goes in parts where they would not fit.
const PENDING_BYTES: usize = 5 * 1024 * MOST_LANES;

/// A kernel, and its twin for one item.
#[derive(Clone, Copy)]
pub struct Multiplication {
    pub in_packs: unsafe fn(&Engine, Pointer, Pointer, usize),
    pub alone: unsafe fn(&Engine, Pointer, Pointer, Pointer),
    pub few: Few,
}

impl Engine {
    /// Takes the first entries. Unless they all go alone, their last pack must be there too. Gives all ones, or zero
    /// after a fault, which leaves zeros for the point that it concerns.
    pub fn multiply(&self, how: Multiplication, entries: &mut [Entry], count: usize) -> u8 {
        let in_packs = count - self.alone(how.few, count);
        if in_packs > 0 {
            self.multiply_in_packs(how, &mut entries[..self.whole(in_packs)]);
        }
        entries[in_packs..count].iter_mut().fold(u8::MAX, |is_right, entry| {
            let (mut results, mut right) = ([[0; 64]; MOST_LANES], [0; MOST_LANES]);
            // SAFETY: both outputs have a whole pack.
            unsafe { (how.alone)(self, output(&mut results), output(&mut right), input(entry)) };
            *entry = results[0];
            is_right & mask_of(right[0])
        })
    }

    #[inline(never)]
    fn multiply_in_packs(&self, how: Multiplication, entries: &mut [Entry]) {
        let mut pending = Scratch::<PENDING_BYTES>::new();
        for part in entries.chunks_mut(PENDING_BYTES / self.pending_bytes * self.lanes) {
            // SAFETY: the part is whole packs, and the scratch has room for their results.
            unsafe { (how.in_packs)(self, output(part), output(pending.bytes()), part.len() / self.lanes) };
        }
    }
}
