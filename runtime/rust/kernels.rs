// SPDX-License-Identifier: MIT OR Apache-2.0

//! The backends, the choice of one, and the calls of its kernels.

use core::cell::Cell;
use core::hint::black_box;
use core::mem::MaybeUninit;
use core::ops::Deref;

use crate::backends::{ASSEMBLED, HAS_FALLBACK};
use crate::{cpu, fallback, Error};

/// A point or a scalar. A pack is a row for each lane, and a kernel takes whole packs.
pub type Row = [u8; 32];
pub type Pointer = *mut u8;

pub const MOST_LANES: usize = if ASSEMBLED.is_empty() { 1 } else { 8 };

/// The most items that are done sooner one after another than as a pack: as a whole call, and after full packs.
#[derive(Clone, Copy)]
pub struct Few(pub usize, pub usize);

macro_rules! kernels {
    (sizes: $($size:ident)*; few: $($few:ident)*; $($kernel:ident($($pointer:ident)*; $($count:ident)*))*) => {
        /// One backend. A size is that of a kernel's parameter, for one pack. A kernel that the bundle lacks is `None`.
        /// Each other gives the lowest address of the stack that it has used, if it is one for secrets.
        pub struct Kernels {
            pub name: &'static str,
            pub features: u32,
            $(pub $size: usize,)*
            $(pub $few: Few,)*
            $(pub $kernel: Option<unsafe fn($($pointer: Pointer,)* $($count: usize,)*) -> usize>,)*
        }

        impl Kernels {
            pub const NONE: Self = Self { name: "", features: 0, $($size: 0,)* $($few: Few(0, 0),)* $($kernel: None,)* };
        }

        /// # Safety
        ///
        /// Each call must keep to the kernel's contract in `manifest.json`: every count is at least 1, every pointer
        /// has room for its packs, and an input that is no row of bytes was written by a kernel of the same backend.
        #[allow(clippy::too_many_arguments)]
        impl Engine {
            $(pub unsafe fn $kernel(&self, $($pointer: Pointer,)* $($count: usize,)*) {
                let kernel = self.kernels.$kernel.expect("the bundle has the kernels of its operations");
                self.note(unsafe { kernel($($pointer,)* $($count,)*) });
            })*
        }
    };
}

kernels! {
    sizes: lanes pending_bytes waiting_bytes key_tables_bytes key_scratch_bytes decoded_bytes point_bytes sum_bytes
        straus_term_bytes bucket_term_bytes secret_term_bytes buckets_bytes;
    few: few_base_multiples few_ladder_multiples few_ladder_keys few_verdicts_known;

    hash_blocks(state blocks;)

    propose_splits(splits items; packs)
    propose_splits_in_pairs(splits items; pairs)
    verdicts_half(verdicts items splits; packs)
    verdicts_half_in_pairs(verdicts items splits; pairs)
    verdicts_half_alone(verdicts item split;)
    verdicts(verdicts items; packs)
    differences(points good pending s h; packs)

    build_keys(tables flags scratch keys;)
    verdicts_known(verdicts items waiting tables; packs)
    verdicts_known_alone(verdicts right items tables;)

    decode_pairs(points bytes; pairs)
    decode_fours(points bytes; fours)
    admit_items(verdicts items keys commitments; packs)
    open_sum(sum;)
    weigh_for_straus(terms weights sum commitments items; packs)
    weigh_for_buckets(terms weights sum commitments items; packs)
    weigh_by_place(terms weights sum commitments items; packs)
    make_straus_terms(terms points scalars; packs)
    make_bucket_terms(terms points scalars; packs)
    combine_by_straus(sum key_terms terms; key_packs packs)
    combine_by_buckets(sum buckets key_terms terms; key_packs packs)
    combine_by_place(sum buckets key_terms terms; key_packs packs)
    straus_finish(small sum;)
    bucket_finish(small sum;)
    base_term(term sum;)
    clear_buckets(buckets;)
    fill_some_buckets(buckets terms digits; packs)
    end_bucket_pass(sum buckets;)
    find_place(found first second; packs)
    test_torsion(odd items keys commitments; pairs)
    verdicts_decoded(verdicts items splits keys commitments; packs)

    wipe_registers(;)
    base_multiples(entries pending; packs)
    base_multiples_alone(entries right entry;)
    ladder_multiples(entries pending; packs)
    ladder_multiples_alone(entries right entry;)
    ladder_keys(entries pending; packs)
    ladder_keys_alone(entries right entry;)
    sign_pack(signatures digests keys nonces;)

    check_scalars(good scalars; packs)
    reduce_scalars(out wide; packs)
    add_scalars(a b; packs)
    subtract_scalars(a b; packs)
    multiply_scalars(a b; packs)
    invert_scalars(is_zero scalars earlier; packs)

    read_edwards(good points bytes; pairs)
    read_ristretto(good points bytes; pairs)
    write_edwards(bytes points; packs)
    write_ristretto(bytes points; packs)
    validate_points(good points; pairs)
    convert_keys(out bytes; packs)
    derive_elements(out strings; packs)
    add_points(out a b; packs)
    subtract_points(out a b; packs)
    multiply_points(out points scalars; packs)
    base_points(out scalars; packs)
    base_points_alone(out scalars;)
    make_secret_terms(terms points scalars; packs)
    sum_secret_terms(sum terms; packs)
    sum_straus_terms(sum terms; packs)
    sum_bucket_terms(sum buckets terms; packs)
    fold_lanes(point total;)
    fold_buckets(point total;)
}

fn has_wide_fallback() -> bool {
    HAS_FALLBACK && fallback::KERNELS.name == "portable64"
}

/// The backend of one call, and how deep that call has gone into the stack.
pub struct Engine {
    kernels: &'static Kernels,
    pub lowest: Cell<usize>,
}

impl Deref for Engine {
    type Target = Kernels;

    fn deref(&self) -> &Kernels {
        self.kernels
    }
}

impl Engine {
    /// With the fastest backend that this CPU has.
    pub fn new() -> Result<Self, Error> {
        let features = cpu::features();
        let may_gain = features & cpu::SLOW_VECTORS == 0 || !has_wide_fallback();
        let fastest = ASSEMBLED.iter().copied().rfind(|each| may_gain && each.features & !features == 0);
        let kernels = fastest.or(HAS_FALLBACK.then_some(&fallback::KERNELS)).ok_or(Error::Unsupported)?;
        Ok(Self { kernels, lowest: Cell::new(usize::MAX) })
    }

    /// Runs a task on so many items. Two lanes cannot share a lone item, so on most cores the fallback takes that.
    pub fn on_items<T>(&self, count: usize, task: impl FnOnce(&Engine) -> T) -> T {
        let is_idle = count == 1 && self.lanes == 2 && cpu::features() & cpu::SLOW_PRODUCTS == 0;
        let kernels = if is_idle && has_wide_fallback() { &fallback::KERNELS } else { self.kernels };
        let engine = Engine { kernels, lowest: self.lowest.clone() };
        let result = task(&engine);
        self.lowest.set(engine.lowest.get());
        result
    }

    /// Takes in a kernel's lowest address, and one below the caller's frame.
    #[inline(never)]
    pub fn note(&self, lowest: usize) {
        let own = black_box(&raw const lowest) as usize;
        self.lowest.set(self.lowest.get().min(lowest).min(own));
    }

    pub fn packs(&self, count: usize) -> usize {
        count.div_ceil(self.lanes)
    }

    /// Rounds a count of items up to whole packs.
    pub fn whole(&self, count: usize) -> usize {
        self.packs(count) * self.lanes
    }

    /// How many of the last items are done sooner one after another than as a pack.
    pub fn alone(&self, Few(whole, most_in_tail): Few, count: usize) -> usize {
        match count % self.lanes {
            _ if count <= whole => count,
            tail if tail <= most_in_tail => tail,
            _ => 0,
        }
    }
}

/// A pointer through which a kernel only reads.
pub fn input<T>(elements: &[T]) -> Pointer {
    elements.as_ptr().cast_mut().cast()
}

pub fn output<T>(elements: &mut [T]) -> Pointer {
    elements.as_mut_ptr().cast()
}

/// Memory on the stack that only kernels read and write.
#[repr(C, align(64))]
pub struct Scratch<const BYTES: usize>([MaybeUninit<u8>; BYTES]);

impl<const BYTES: usize> Scratch<BYTES> {
    pub const fn new() -> Self {
        Self([const { MaybeUninit::uninit() }; BYTES])
    }

    pub fn bytes(&mut self) -> &mut [MaybeUninit<u8>] {
        &mut self.0
    }
}

/// A kernel gives a truth value as the top bit of a word.
pub fn is_set(word: u64) -> bool {
    (word >> 63) == 1
}

/// Copies as many numbers as fit to the start of the rows, and sets the other rows to zeros.
pub fn fill(rows: &mut [Row], numbers: &[Row]) {
    let (copies, rest) = rows.split_at_mut(numbers.len().min(rows.len()));
    copies.copy_from_slice(&numbers[..copies.len()]);
    rest.fill([0; 32]);
}

/// Copies bytes that another process may be changing. The compiler cannot tell where they go, so it cannot read them
/// again in place of the copy.
pub fn read_once(copy: &mut [u8], bytes: &[u8]) {
    copy.copy_from_slice(bytes);
    black_box(copy);
}
