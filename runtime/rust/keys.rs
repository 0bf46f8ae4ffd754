// SPDX-License-Identifier: MIT OR Apache-2.0

//! What signing and verifying share.

pub use ed25519::Signature;
pub use signature;

/// Which signatures count as valid. Verifiers disagree on crafted ones, so the caller names the rule.
///
/// All require S below the group's order, and points on the curve. A point is small when 8P is neutral.
///
/// `Classic`, `Rfc8032`, `Rfc8032Cofactorless` and `Zip215` accept a small key, for which anyone can sign.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[repr(C)]
pub enum Rule {
    /// Canonical A and R, neither small, and no cofactor: libsodium, and dalek's `verify_strict`.
    Strict = 1,
    /// Canonical R, and no cofactor: OpenSSL, Go, and dalek's `verify`.
    Classic = 2,
    /// Canonical A and R, with the cofactor: RFC 8032, section 5.1.7.
    Rfc8032 = 3,
    /// Canonical A and R, and no cofactor.
    Rfc8032Cofactorless = 4,
    /// Any encodings, with the cofactor: Zcash's ZIP 215.
    Zip215 = 5,
    /// Canonical A and R, neither small, with the cofactor.
    StrictCofactored = 6,
    /// Canonical A and R, an A that is not small, with the cofactor: go-algorand.
    Algorand = 7,
}

/// A public key, and the rule that it verifies under.
///
/// Its bytes are not checked until it verifies. A key that is off the curve verifies nothing. Whether a small or
/// non-canonical one does is up to the [`Rule`].
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct VerifyingKey {
    bytes: [u8; 32],
    rule: Rule,
}

impl VerifyingKey {
    /// The key with this encoding.
    pub const fn new(rule: Rule, bytes: &[u8; 32]) -> Self {
        Self { bytes: *bytes, rule }
    }

    /// Its encoding.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.bytes
    }

    /// Its rule.
    pub const fn rule(&self) -> Rule {
        self.rule
    }
}

impl From<crate::Error> for signature::Error {
    fn from(_: crate::Error) -> Self {
        Self::new()
    }
}
