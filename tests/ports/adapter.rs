//! What `ed25519-zebra` needs in place of `curve25519-dalek`.

use ed25519::Signature;
use lanes::{Item, Rule};
use sha2::{Digest, Sha512};

use crate::Error;

/// A challenge, before it is reduced.
#[derive(Clone, Copy, Debug)]
pub struct Scalar([u8; 64]);

impl Scalar {
    pub fn from_hash(hash: Sha512) -> Self {
        Self(hash.finalize().into())
    }
}

/// Any encoding of a point on the curve passes.
pub fn check_key(key: [u8; 32]) -> Result<(), Error> {
    lanes::dsm_many(&[[0; 32]], &[[0; 32]], &[key], &mut [[0; 32]], &mut [false]).or(Err(Error::MalformedPublicKey))
}

pub fn verify(key: &[u8; 32], signature: &Signature, challenge: Scalar) -> Result<(), Error> {
    let signature = signature.to_bytes();
    let item = Item::new(key, &challenge.0, &signature);
    lanes::verify_digests(Rule::Zip215, &[item], &mut [false]).or(Err(Error::InvalidSignature))
}

#[cfg(feature = "alloc")]
pub fn verify_all<'a>(all: impl Iterator<Item = (&'a [u8; 32], &'a (Scalar, Signature))>) -> Result<(), Error> {
    use alloc::{vec, vec::Vec};

    let all: Vec<_> = all.map(|(key, (challenge, signature))| (key, challenge, signature.to_bytes())).collect();
    let items: Vec<_> = all.iter().map(|(key, challenge, signature)| Item::new(key, &challenge.0, signature)).collect();
    lanes::verify_combined_digests(Rule::Zip215, &items, &mut vec![false; items.len()]).or(Err(Error::InvalidSignature))
}

pub fn public_key(seed: &[u8; 32]) -> [u8; 32] {
    let mut keys = [[0; 32]];
    lanes::public_keys(core::slice::from_ref(seed), &mut keys).expect("the hardware is sound");
    keys[0]
}

pub fn sign(seed: &[u8; 32], message: &[u8]) -> Signature {
    let mut signatures = [[0; 64]];
    lanes::sign_each(core::slice::from_ref(seed), &[message], &mut signatures).expect("the hardware is sound");
    Signature::from_bytes(&signatures[0])
}
