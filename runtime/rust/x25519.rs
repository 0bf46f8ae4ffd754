// SPDX-License-Identifier: MIT OR Apache-2.0

//! X25519, in constant time. It keeps no secret: the scalars and the results are the caller's to wipe.

use crate::kernels::{Engine, Row, MOST_LANES};
use crate::secret::{any_set, clamp, with_secrets, Multiplication, BATCH, POINT, SCALAR};
use crate::Error;

/// `shared[i] = X25519(scalars[i], points[i])` of RFC 7748.
///
/// A point of small order gives zeros and [`Error::Invalid`]; the other results are still right.
pub fn x25519_many(scalars: &[[u8; 32]], points: &[[u8; 32]], shared: &mut [[u8; 32]]) -> Result<(), Error> {
    let (in_packs, alone) = (Engine::ladder_multiples, Engine::ladder_multiples_alone);
    exchange(|engine| Multiplication { in_packs, alone, few: engine.few_ladder_multiples }, scalars, points, shared)
}

/// `public_keys[i] = X25519(scalars[i], 9)`.
pub fn x25519_public_keys(scalars: &[[u8; 32]], public_keys: &mut [[u8; 32]]) -> Result<(), Error> {
    let (in_packs, alone) = (Engine::ladder_keys, Engine::ladder_keys_alone);
    exchange(|engine| Multiplication { in_packs, alone, few: engine.few_ladder_keys }, scalars, scalars, public_keys)
}

fn exchange(
    how: impl FnOnce(&Engine) -> Multiplication,
    scalars: &[Row],
    points: &[Row],
    out: &mut [Row],
) -> Result<(), Error> {
    Error::check_lengths(&[scalars.len(), points.len(), out.len()], &mut [])?;
    let run = if out.len() <= MOST_LANES { in_batches::<MOST_LANES> } else { in_batches::<BATCH> };
    let task = |engine: &Engine| Ok(run(engine, how(engine), scalars, points, out));
    let (is_right, none_is_zero) = with_secrets(|engine| engine.on_items(scalars.len(), task))?;
    Error::Fault.unless(is_right != 0).and(Error::Invalid.unless(none_is_zero != 0))
}

/// Gives two masks: that there was no fault, and that no result is zeros.
#[inline(never)]
fn in_batches<const N: usize>(
    engine: &Engine,
    how: Multiplication,
    scalars: &[Row],
    points: &[Row],
    out: &mut [Row],
) -> (u8, u8) {
    let (mut entries, mut is_right, mut none_is_zero) = ([[0; 64]; N], u8::MAX, u8::MAX);
    for ((scalars, points), out) in scalars.chunks(N).zip(points.chunks(N)).zip(out.chunks_mut(N)) {
        for ((entry, scalar), point) in entries.iter_mut().zip(scalars).zip(points) {
            entry[SCALAR].copy_from_slice(scalar);
            entry[POINT].copy_from_slice(point);
            clamp(&mut entry[SCALAR]);
        }
        is_right &= engine.multiply(how, &mut entries, out.len());
        for (result, entry) in out.iter_mut().zip(&entries) {
            result.copy_from_slice(&entry[POINT]);
            none_is_zero &= any_set(&entry[POINT]);
        }
    }
    (is_right, none_is_zero)
}
