// SPDX-License-Identifier: MIT OR Apache-2.0

//! The group of RFC 9496.

use crate::desk::{on_desks, Inputs};
use crate::kernels::Engine;
use crate::{Error, Group};

/// The group of RFC 9496.
pub const RISTRETTO255: Group = Group { read: Engine::read_ristretto, write: Engine::write_ristretto, validate: None };

/// Derives an element from each string of uniform bytes, such as a SHA-512 digest.
pub fn ristretto255_from_uniform(strings: &[[u8; 64]], out: &mut [[u8; 32]]) -> Result<(), Error> {
    on_desks(Inputs::wide(strings), Some(out), None, 0, |desk| {
        let (engine, packs, at) = (desk.engine, desk.packs, desk.places());
        // SAFETY: see `Places`.
        unsafe {
            engine.derive_elements(at.results, at.second, packs);
            engine.write_ristretto(at.first, at.results, packs);
        }
    })
}
