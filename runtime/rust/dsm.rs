// SPDX-License-Identifier: MIT OR Apache-2.0

//! The double-scalar multiplication.

use crate::kernels::{fill, is_set, output, Engine, Scratch, MOST_LANES};
use crate::Error;

/// The most items that share one inversion in each lane.
const CHUNK: usize = 8 * MOST_LANES;
/// The stack for their results. A chunk is shorter where they would not fit.
const PENDING_BYTES: usize = 2304 * MOST_LANES;

/// `out[i] = s[i]*B - h[i]*points[i]`, in variable time.
///
/// An item is not valid, and gives zeros, where a scalar is not below the group's order or the point is off the curve.
pub fn dsm_many(
    s: &[[u8; 32]],
    h: &[[u8; 32]],
    points: &[[u8; 32]],
    out: &mut [[u8; 32]],
    valid: &mut [bool],
) -> Result<(), Error> {
    Error::check_lengths(&[s.len(), h.len(), points.len(), out.len(), valid.len()], valid)?;
    let engine = Engine::new()?;
    let size = CHUNK.min(PENDING_BYTES / engine.pending_bytes * engine.lanes);
    let (mut rows, mut good, mut pending) = ([[[0; 32]; CHUNK]; 3], [0; CHUNK], Scratch::<PENDING_BYTES>::new());
    for first in (0..out.len()).step_by(size) {
        let count = size.min(out.len() - first);
        rows.iter_mut().zip([s, h, points]).for_each(|(rows, numbers)| fill(rows, &numbers[first..]));
        let ([s, h, results], packs) = (rows.each_mut().map(|each| output(each)), engine.packs(count));
        // SAFETY: each has whole packs for the chunk.
        unsafe { engine.differences(results, output(&mut good), output(pending.bytes()), s, h, packs) };
        for index in 0..count {
            valid[first + index] = is_set(good[index]);
            out[first + index] = if is_set(good[index]) { rows[2][index] } else { [0; 32] };
        }
    }
    Error::summary(valid)
}
