// SPDX-License-Identifier: MIT OR Apache-2.0

//! A batch that takes its items one by one.

use alloc::vec::Vec;
use core::ops::Range;

use crate::hash::Sha512;
use crate::kernels::Engine;
use crate::variant::Scheme;
use crate::verify::Question;
use crate::{Error, Item, Rule, FASTEST_ROUTE};

/// A longer message is hashed at once. A shorter one is copied, and later hashed beside the others.
const LONGEST_COPY: usize = 1024;

#[derive(Clone, Debug)]
struct OwnItem {
    public_key: [u8; 32],
    signature: [u8; 64],
    message: Range<usize>,
    is_digest: bool,
}

/// Takes items one by one, and verifies them by the fastest call for their number.
#[derive(Clone, Debug)]
pub struct BatchVerifier {
    rule: Rule,
    items: Vec<OwnItem>,
    /// Those that were copied, and the digests of the others.
    messages: Vec<u8>,
    verdicts: Vec<bool>,
}

impl BatchVerifier {
    /// An empty batch.
    pub const fn new(rule: Rule) -> Self {
        Self { rule, items: Vec::new(), messages: Vec::new(), verdicts: Vec::new() }
    }

    /// Adds an item, and borrows nothing of it.
    pub fn add(&mut self, public_key: &[u8; 32], message: &[u8], signature: &[u8; 64]) {
        let (public_key, signature) = core::hint::black_box((*public_key, *signature));
        let (start, is_digest) = (self.messages.len(), message.len() > LONGEST_COPY);
        if is_digest {
            self.messages.extend(Sha512::of(&[&signature[..32], &public_key, message]).digest());
        } else {
            self.messages.extend_from_slice(message);
        }
        self.items.push(OwnItem { public_key, signature, message: start..self.messages.len(), is_digest });
        self.verdicts.push(false);
    }

    /// `Ok` if there are items, and all are valid. They stay in the batch.
    pub fn verify(&mut self) -> Result<(), Error> {
        let item = &|index: usize| {
            let OwnItem { public_key, signature, message, is_digest } = &self.items[index];
            Item { public_key, message: &self.messages[message.clone()], signature, is_digest: *is_digest }
        };
        FASTEST_ROUTE(&Engine::new()?, Question { rule: self.rule, scheme: Scheme::PLAIN, item }, &mut self.verdicts);
        Error::Invalid.unless(!self.items.is_empty()).and(Error::summary(&self.verdicts))
    }

    /// One for each item, in the order of [`BatchVerifier::add`]. It is false until the item has been verified.
    pub fn verdicts(&self) -> &[bool] {
        &self.verdicts
    }

    /// Empties the batch, and keeps its memory for the next.
    pub fn clear(&mut self) {
        self.items.clear();
        self.messages.clear();
        self.verdicts.clear();
    }
}
