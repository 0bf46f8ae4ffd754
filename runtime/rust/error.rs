// SPDX-License-Identifier: MIT OR Apache-2.0

//! What can go wrong.

use core::fmt;

/// Why a call did not succeed. Except after [`Error::Invalid`], no item is marked valid.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// At least one item is not valid.
    Invalid,
    /// Slices that go together differ in length, or a digest does not have 64 bytes.
    Length,
    /// A context has over 255 bytes.
    Context,
    /// The crate has no backend for this CPU. Only one that was made with `--no-fallback` gives this.
    Unsupported,
    /// Memory ran out.
    Memory,
    /// A result failed its own check, as only faulty hardware should make it.
    Fault,
    /// A message changed while it was signed, as a mapped file can. Its signature is zeros, and any others are right.
    Changed,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Invalid => "an item is not valid",
            Self::Length => "slices that go together differ in length, or a digest does not have 64 bytes",
            Self::Context => "a context may have at most 255 bytes",
            Self::Unsupported => "this build has no backend for this CPU",
            Self::Memory => "memory ran out",
            Self::Fault => "a result failed its own check",
            Self::Changed => "a message changed while it was signed",
        })
    }
}

impl core::error::Error for Error {}

#[allow(dead_code)] // what is needed depends on the bundle's operations
impl Error {
    /// This error, unless the condition holds.
    pub(crate) fn unless(self, condition: bool) -> Result<(), Self> {
        condition.then_some(()).ok_or(self)
    }

    /// Requires one length of a call's slices. It clears the verdicts first, so that an error leaves none valid.
    pub(crate) fn check_lengths(lengths: &[usize], valid: &mut [bool]) -> Result<(), Self> {
        valid.fill(false);
        Self::Length.unless(lengths.windows(2).all(|pair| pair[0] == pair[1]))
    }

    /// The one place that branches on verdicts, which may follow from secrets.
    #[inline(never)]
    pub(crate) fn summary(valid: &[bool]) -> Result<(), Self> {
        Self::Invalid.unless(valid.iter().fold(true, |all, &each| all & each))
    }
}
