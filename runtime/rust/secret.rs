// SPDX-License-Identifier: MIT OR Apache-2.0

//! What the calls on secrets share: the wipe, copies that take no branch, and the choice of a multiplication.

use core::hint::black_box;
use core::mem::MaybeUninit;

use crate::kernels::{input, output, Engine, Few, Pointer, Row, Scratch, MOST_LANES};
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

/// A scalar and then a point, which the result replaces. A multiple of the base point takes both as a digest.
pub type Entry = [u8; 64];

pub const SCALAR: core::ops::Range<usize> = 0..32;
pub const POINT: core::ops::Range<usize> = 32..64;
/// Entries that are multiplied at a time.
pub const BATCH: usize = 16 * MOST_LANES;
/// The stack for their results. A batch goes in parts where they would not fit.
const PENDING_BYTES: usize = 5 * 1024 * MOST_LANES.div_ceil(2);

/// A kernel for packs, and its counterpart for one item.
#[derive(Clone, Copy)]
pub struct Multiplication {
    pub in_packs: unsafe fn(&Engine, Pointer, Pointer, usize),
    pub alone: unsafe fn(&Engine, Pointer, Pointer, Pointer),
    pub few: Few,
}

impl Engine {
    /// Takes the first entries. Unless they all go alone, their last pack must be there too. Gives all ones, or zero
    /// after a fault, which leaves zeros for the point that it concerns.
    pub fn multiply(&self, how: Multiplication, entries: &mut [Entry], count: usize) -> u8 {
        let in_packs = count - self.alone(how.few, count);
        if in_packs > 0 {
            self.multiply_in_packs(how, &mut entries[..self.whole(in_packs)]);
        }
        entries[in_packs..count].iter_mut().fold(u8::MAX, |is_right, entry| {
            let (mut results, mut right) = ([[0; 64]; MOST_LANES], [0; MOST_LANES]);
            // SAFETY: both outputs have a whole pack.
            unsafe { (how.alone)(self, output(&mut results), output(&mut right), input(entry)) };
            *entry = results[0];
            is_right & mask_of(right[0])
        })
    }

    #[inline(never)]
    fn multiply_in_packs(&self, how: Multiplication, entries: &mut [Entry]) {
        let mut pending = Scratch::<PENDING_BYTES>::new();
        for part in entries.chunks_mut(PENDING_BYTES / self.pending_bytes * self.lanes) {
            // SAFETY: the part is whole packs, and the scratch has room for their results.
            unsafe { (how.in_packs)(self, output(part), output(pending.bytes()), part.len() / self.lanes) };
        }
    }
}
