// SPDX-License-Identifier: MIT OR Apache-2.0

//! Ed25519ctx and Ed25519ph.

use crate::hash::Sha512;
use crate::Error;

/// What a signature's hashes take for the message that a caller gives.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Form {
    /// That message.
    Whole,
    /// Its SHA-512.
    ToPrehash,
    /// That message, which is a SHA-512 already.
    Prehashed,
}

/// One of RFC 8032's other two schemes, and a context of at most 255 bytes. A signature holds only for its own.
#[derive(Clone, Copy, Debug)]
pub struct Variant<'a> {
    form: Form,
    context: &'a [u8],
}

impl<'a> Variant<'a> {
    /// Ed25519ctx. RFC 8032 advises against an empty context, which is still not Ed25519.
    pub fn ctx(context: &'a [u8]) -> Result<Self, Error> {
        Self::new(Form::Whole, context)
    }

    /// Ed25519ph, where the crate hashes each message.
    pub fn ph(context: &'a [u8]) -> Result<Self, Error> {
        Self::new(Form::ToPrehash, context)
    }

    /// The same signatures as [`Variant::ph`], but each message is given as its SHA-512, such as from a [`Prehash`].
    pub fn ph_digest(context: &'a [u8]) -> Result<Self, Error> {
        Self::new(Form::Prehashed, context)
    }

    fn new(form: Form, context: &'a [u8]) -> Result<Self, Error> {
        Error::Context.unless(context.len() <= u8::MAX.into()).map(|()| Self { form, context })
    }

    /// Runs a task under a copy of the context, which so cannot change between two hashes.
    pub(crate) fn with_scheme<T>(&self, task: impl FnOnce(Scheme) -> T) -> T {
        const LABEL: &[u8; 32] = b"SigEd25519 no Ed25519 collisions";
        let mut domain = [0; LABEL.len() + 2 + u8::MAX as usize];
        let (start, context) = domain.split_at_mut(LABEL.len() + 2);
        start[..LABEL.len()].copy_from_slice(LABEL);
        start[LABEL.len()..].copy_from_slice(&[(self.form != Form::Whole).into(), self.context.len() as u8]);
        crate::kernels::read_once(&mut context[..self.context.len()], self.context);
        task(Scheme { domain: &domain[..LABEL.len() + 2 + self.context.len()], form: self.form })
    }
}

/// How a signature is hashed.
#[derive(Clone, Copy)]
pub(crate) struct Scheme<'a> {
    /// What its hashes start with: dom2 of RFC 8032.
    pub domain: &'a [u8],
    pub form: Form,
}

impl Scheme<'_> {
    pub const PLAIN: Self = Self { domain: &[], form: Form::Whole };
}

/// SHA-512 of a message that comes in pieces, for [`Variant::ph_digest`].
#[derive(Clone)]
pub struct Prehash(Sha512);

impl Prehash {
    /// A hash of no pieces yet. It never fails.
    pub fn new() -> Result<Self, Error> {
        Ok(Self(Sha512::new()))
    }

    /// Adds a piece.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    /// The digest of the pieces so far. It never fails.
    pub fn digest(&self) -> Result<[u8; 64], Error> {
        Ok(self.0.digest())
    }
}
