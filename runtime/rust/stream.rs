// SPDX-License-Identifier: MIT OR Apache-2.0

//! Verification of a message that comes in pieces.

use crate::hash::Sha512;
use crate::variant::{Form, Scheme};
use crate::{verify_digests, Error, Item, Rule, Variant};

/// Verifies one signature on a message that comes in pieces. Trust no piece until [`Stream::verify`] gives `Ok`.
#[derive(Clone)]
pub struct Stream {
    public_key: [u8; 32],
    signature: [u8; 64],
    form: Form,
    challenge: Sha512,
    prehash: Sha512,
    length: u64,
}

impl Stream {
    /// `None` stands for plain Ed25519. It never fails.
    pub fn new(variant: Option<&Variant>, public_key: &[u8; 32], signature: &[u8; 64]) -> Result<Self, Error> {
        let (public_key, signature) = core::hint::black_box((*public_key, *signature));
        let begin = |scheme: Scheme| {
            let challenge = Sha512::of(&[scheme.domain, &signature[..32], &public_key]);
            Self { public_key, signature, form: scheme.form, challenge, prehash: Sha512::new(), length: 0 }
        };
        Ok(variant.map_or_else(|| begin(Scheme::PLAIN), |variant| variant.with_scheme(begin)))
    }

    /// Adds a piece.
    pub fn update(&mut self, piece: &[u8]) {
        let hash = if self.form == Form::ToPrehash { &mut self.prehash } else { &mut self.challenge };
        hash.update(piece);
        self.length += piece.len() as u64;
    }

    /// `Ok` if the signature is valid for the pieces so far.
    pub fn verify(&self, rule: Rule) -> Result<(), Error> {
        let mut challenge = self.challenge.clone();
        match self.form {
            Form::Whole => {}
            Form::ToPrehash => challenge.update(&self.prehash.digest()),
            Form::Prehashed => Error::Length.unless(self.length == 64)?,
        }
        verify_digests(rule, &[Item::new(&self.public_key, &challenge.digest(), &self.signature)], &mut [false])
    }
}
