// SPDX-License-Identifier: MIT OR Apache-2.0

//! What the calls on secrets share: the wipe, and copies that take no branch.

use core::hint::black_box;
use core::mem::MaybeUninit;

use crate::kernels::{Engine, Row};
use crate::{cpu, Error};

/// The frames of a task and of its kernels are measured as they run. This is for helpers that call no kernel, such as
/// `memcpy`, and that may have frames of their own in a build that is not optimised.
const HELPERS_BYTES: usize = if cfg!(debug_assertions) { 4096 } else { 1024 };

/// Runs a task whose secrets are all on the stack. Then it wipes the vector registers, and as much stack as the task was
/// seen to take.
pub fn with_secrets<T>(task: impl FnOnce(&Engine) -> Result<T, Error>) -> Result<T, Error> {
    let engine = Engine::new()?;
    engine.note(usize::MAX);
    let top = engine.lowest.get();
    cpu::in_fixed_time(|| {
        let result = run_lower(&engine, task);
        let depth = top - engine.lowest.get() + HELPERS_BYTES;
        // SAFETY: it takes no arguments. It comes first, since a signal would save the registers on the stack.
        unsafe { engine.wipe_registers() };
        wipe_stack(depth);
        result
    })
}

/// The wipe starts below its caller's frame by some padding, so the task must start lower still.
#[inline(never)]
fn run_lower<T>(engine: &Engine, task: impl FnOnce(&Engine) -> T) -> T {
    #[inline(never)]
    fn run<T>(engine: &Engine, task: impl FnOnce(&Engine) -> T) -> T {
        task(engine)
    }
    let padding = [0usize; 64];
    black_box(&padding);
    let result = run(engine, task);
    black_box(&padding);
    result
}

#[inline(never)]
fn wipe_frame<const KIB: usize>() {
    let mut frame = MaybeUninit::<[[u8; 1024]; KIB]>::uninit();
    let zero: unsafe fn(*mut [[u8; 1024]; KIB], u8, usize) = core::ptr::write_bytes;
    // SAFETY: it writes the frame. A call through a volatile pointer can be neither inlined nor left out.
    unsafe { core::ptr::read_volatile(&zero)(frame.as_mut_ptr(), 0, 1) };
}

/// Rust has no array whose size is found at run time, so this takes the smallest of some that is large enough.
#[inline(always)]
fn wipe_stack(bytes: usize) {
    macro_rules! frames {
        ($($kib:literal)*) => { [$(($kib * 1024, wipe_frame::<$kib> as fn())),*] };
    }
    static FRAMES: [(usize, fn()); 24] =
        frames!(2 3 4 5 6 8 10 12 14 16 20 24 32 40 48 56 64 80 96 128 192 256 512 1024);
    let (_, wipe) = FRAMES.iter().find(|(size, _)| *size >= bytes).expect("no call takes a mebibyte of stack");
    wipe();
}

/// All ones if the top bit of the word is set, and otherwise zero.
pub fn mask_of(word: u64) -> u8 {
    black_box(((word >> 63) as u8).wrapping_neg())
}

/// All ones if any byte is not zero, and otherwise zero.
pub fn any_set(bytes: &[u8]) -> u8 {
    mask_of(u64::from(black_box(bytes.iter().fold(0, |any, byte| any | byte))).wrapping_neg())
}

/// Writes a result, or the filler in every byte if the mask is zero.
pub fn give(out: &mut [u8], result: &[u8], mask: u8, filler: u8) {
    out.iter_mut().zip(result).for_each(|(out, byte)| *out = byte & mask | filler & !mask);
}

pub fn clamp(scalar: &mut [u8]) {
    scalar[0] &= 0xf8;
    scalar[size_of::<Row>() - 1] = scalar[size_of::<Row>() - 1] & 0x3f | 0x40;
}
