// SPDX-License-Identifier: MIT OR Apache-2.0

//! Points as RFC 8032 encodes them, and the keys of X25519 that belong to those of Ed25519.

use crate::desk::{on_desks, Inputs};
use crate::hash::Job;
use crate::kernels::{Engine, MOST_LANES};
use crate::secret::clamp;
use crate::{Error, Group};

/// The points of the curve, as RFC 8032 encodes them.
pub const EDWARDS25519: Group =
    Group { read: Engine::read_edwards, write: Engine::write_edwards, validate: Some(Engine::validate_points) };

/// The X25519 public key of each Ed25519 key that [`Group::is_valid`] accepts. Any other gives zeros, which X25519 refuses.
pub fn x25519_from_public_keys(
    public_keys: &[[u8; 32]],
    out: &mut [[u8; 32]],
    valid: &mut [bool],
) -> Result<(), Error> {
    on_desks(Inputs::second(public_keys), Some(out), Some(valid), 0, |desk| {
        EDWARDS25519.check(desk);
        let (engine, packs, at) = (desk.engine, desk.packs, desk.places());
        // SAFETY: see `Places`.
        unsafe { engine.convert_keys(at.first, at.second, packs) };
    })
}

/// The clamped X25519 scalar of each Ed25519 seed.
pub fn x25519_from_seeds(seeds: &[[u8; 32]], out: &mut [[u8; 32]]) -> Result<(), Error> {
    on_desks(Inputs::first(seeds), Some(out), None, 0, |desk| {
        let digests = &mut [[0; 64]; 2 * MOST_LANES][..desk.count];
        desk.engine.hash(&[], digests, |index, _| Some(Job::new([&desk.rows[index]], &[])), |digest| digest);
        for (row, digest) in desk.rows.iter_mut().zip(digests) {
            row.copy_from_slice(&digest[..32]);
            clamp(row);
        }
    })
}
