// SPDX-License-Identifier: MIT OR Apache-2.0

//! Memory on the heap, whose lack is an error and no panic.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use crate::kernels::Pointer;
use crate::Error;

pub fn with_room<T>(count: usize) -> Result<Vec<T>, Error> {
    let mut elements = Vec::new();
    elements.try_reserve_exact(count).map_err(|_| Error::Memory)?;
    Ok(elements)
}

pub fn filled<T: Clone>(count: usize, value: T) -> Result<Vec<T>, Error> {
    let mut elements = with_room(count)?;
    elements.resize(count, value);
    Ok(elements)
}

const LINE_WORDS: usize = 8;

/// Aligned words, which only kernels interpret.
pub struct Buffer {
    words: Vec<MaybeUninit<u64>>,
    start: usize,
}

impl Buffer {
    pub fn new(bytes: usize) -> Result<Self, Error> {
        let count = bytes / 8 + LINE_WORDS;
        let mut words: Vec<MaybeUninit<u64>> = with_room(count)?;
        words.resize_with(count, MaybeUninit::uninit);
        let start = (words.as_ptr() as usize).wrapping_neg() / 8 % LINE_WORDS;
        Ok(Self { words, start })
    }

    pub fn words(&self) -> &[MaybeUninit<u64>] {
        &self.words[self.start..]
    }

    pub fn words_mut(&mut self) -> &mut [MaybeUninit<u64>] {
        &mut self.words[self.start..]
    }

    /// A pointer through which a kernel only reads.
    pub fn input(&self, byte: usize) -> Pointer {
        self.words.as_ptr().wrapping_add(self.start + byte / 8).cast_mut().cast()
    }

    /// Earlier pointers into the buffer stay valid.
    pub fn output(&mut self, byte: usize) -> Pointer {
        self.words.as_mut_ptr().wrapping_add(self.start + byte / 8).cast()
    }
}
