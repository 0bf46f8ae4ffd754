// SPDX-License-Identifier: MIT OR Apache-2.0

//! Arithmetic modulo the group's order. It takes any bytes, gives results below that order, and takes constant time.

use crate::desk::{on_desks, Inputs};
use crate::kernels::{fill, output, Engine, Pointer, Row, MOST_LANES};
use crate::secret::{give, mask_of, with_secrets};
use crate::Error;

/// Scalars that share one inversion in each lane.
const TOGETHER: usize = 64 * MOST_LANES;

fn on_rows(kernel: unsafe fn(&Engine, Pointer, Pointer, usize), inputs: Inputs, out: &mut [Row]) -> Result<(), Error> {
    on_desks(inputs, Some(out), None, 0, |desk| {
        let (engine, packs, at) = (desk.engine, desk.packs, desk.places());
        // SAFETY: see `Places`.
        unsafe { kernel(engine, at.first, at.second, packs) };
    })
}

/// Each little-endian number modulo the group's order.
pub fn scalars_reduce(wide: &[[u8; 64]], out: &mut [[u8; 32]]) -> Result<(), Error> {
    on_rows(Engine::reduce_scalars, Inputs::wide(wide), out)
}

/// `out[i] = a[i] + b[i]`, modulo the group's order.
pub fn scalars_add(a: &[[u8; 32]], b: &[[u8; 32]], out: &mut [[u8; 32]]) -> Result<(), Error> {
    on_rows(Engine::add_scalars, Inputs::both(a, b, &mut [])?, out)
}

/// `out[i] = a[i] - b[i]`, modulo the group's order.
pub fn scalars_sub(a: &[[u8; 32]], b: &[[u8; 32]], out: &mut [[u8; 32]]) -> Result<(), Error> {
    on_rows(Engine::subtract_scalars, Inputs::both(a, b, &mut [])?, out)
}

/// `out[i] = a[i] * b[i]`, modulo the group's order.
pub fn scalars_mul(a: &[[u8; 32]], b: &[[u8; 32]], out: &mut [[u8; 32]]) -> Result<(), Error> {
    on_rows(Engine::multiply_scalars, Inputs::both(a, b, &mut [])?, out)
}

/// `out[i] = -a[i]`, modulo the group's order.
pub fn scalars_negate(a: &[[u8; 32]], out: &mut [[u8; 32]]) -> Result<(), Error> {
    on_rows(Engine::subtract_scalars, Inputs::second(a), out)
}

/// `out[i] = 1 / a[i]`, modulo the group's order. A multiple of that is not valid, and gives zeros.
pub fn scalars_invert(a: &[[u8; 32]], out: &mut [[u8; 32]], valid: &mut [bool]) -> Result<(), Error> {
    Error::check_lengths(&[a.len(), out.len(), valid.len()], valid)?;
    with_secrets(|engine| {
        let (mut scalars, mut earlier, mut is_zero) = ([[0; 32]; TOGETHER], [[0u8; 32]; TOGETHER], [0u64; TOGETHER]);
        for ((a, out), valid) in a.chunks(TOGETHER).zip(out.chunks_mut(TOGETHER)).zip(valid.chunks_mut(TOGETHER)) {
            fill(&mut scalars, a);
            let packs = engine.packs(a.len());
            // SAFETY: each has whole packs for the chunk.
            unsafe { engine.invert_scalars(output(&mut is_zero), output(&mut scalars), output(&mut earlier), packs) };
            for index in 0..a.len() {
                let mask = mask_of(!is_zero[index]);
                give(&mut out[index], &scalars[index], mask, 0);
                valid[index] = mask & 1 == 1;
            }
        }
        Ok(())
    })?;
    Error::summary(valid)
}
