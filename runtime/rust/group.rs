// SPDX-License-Identifier: MIT OR Apache-2.0

//! Arithmetic on points, in either encoding.

use core::mem::MaybeUninit;

use crate::desk::{on_desks, Desk, Inputs, POINTS_BYTES};
use crate::kernels::{output, Engine, Pointer, Row, Scratch, MOST_LANES};
use crate::secret::{give, with_secrets};
use crate::Error;

type Kernel2 = unsafe fn(&Engine, Pointer, Pointer, usize);
type Kernel3 = unsafe fn(&Engine, Pointer, Pointer, Pointer, usize);

/// Every byte of the result of an invalid item. Neither encoding accepts that.
const NO_POINT: u8 = 0xff;
/// The stack for the terms of a sum.
const TERMS_BYTES: usize = 6 * 1024 * MOST_LANES;

/// `EDWARDS25519` or `RISTRETTO255`, with points and scalars of 32 bytes. Its functions take constant time, unless they
/// say otherwise.
///
/// An item is not valid if a point's encoding is not canonical or is of no point, or if a scalar is not below the
/// group's order. Its result is then 32 bytes of 0xff, which the next call refuses too.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    /// Takes pairs of packs.
    pub(crate) read: Kernel3,
    pub(crate) write: Kernel2,
    /// `None` if every point that decodes is valid.
    pub(crate) validate: Option<Kernel2>,
}

/// How a sum is taken, in parts of as many terms as its memory holds.
struct Summing<'a> {
    make: Kernel3,
    /// Takes the total, the terms and their packs.
    add: &'a dyn Fn(Pointer, Pointer, usize),
    fold: unsafe fn(&Engine, Pointer, Pointer),
    term_bytes: usize,
}

impl Group {
    pub(crate) fn check(self, desk: &mut Desk) {
        let (engine, at) = (desk.engine, desk.places());
        // SAFETY: see `Places`.
        unsafe {
            (self.read)(engine, at.second_good, at.decoded, at.second, 1);
            self.validate.inspect(|validate| validate(engine, at.second_good, at.decoded, 1));
        }
    }

    /// Decodes the second input. A scalar of the first that is out of range becomes 0.
    fn read_terms(self, desk: &mut Desk) {
        let (engine, packs, at) = (desk.engine, desk.packs, desk.places());
        // SAFETY: see `Places`.
        unsafe {
            engine.check_scalars(at.first_good, at.first, packs);
            (self.read)(engine, at.second_good, at.decoded, at.second, 1);
        }
    }

    /// A verdict for each point. One of Edwards25519 must be canonical, not small, and in the subgroup of prime order,
    /// so this validates public keys. Every element of ristretto255 is valid, the neutral one too.
    pub fn is_valid(self, points: &[[u8; 32]], valid: &mut [bool]) -> Result<(), Error> {
        on_desks(Inputs::second(points), None, Some(valid), NO_POINT, |desk| self.check(desk))
    }

    fn join(self, kernel: Kernel3, a: &[Row], b: &[Row], out: &mut [Row], valid: &mut [bool]) -> Result<(), Error> {
        on_desks(Inputs::both(a, b, valid)?, Some(out), Some(valid), NO_POINT, |desk| {
            let (engine, packs, at) = (desk.engine, desk.packs, desk.places());
            // SAFETY: see `Places`. The two inputs together are as many pairs of packs as each has packs.
            unsafe {
                (self.read)(engine, at.first_good, at.decoded, at.first, packs);
                kernel(engine, at.results, at.decoded, at.decoded.wrapping_add(packs * engine.decoded_bytes), packs);
                (self.write)(engine, at.first, at.results, packs);
            }
        })
    }

    /// `out[i] = a[i] + b[i]`.
    pub fn add(self, a: &[[u8; 32]], b: &[[u8; 32]], out: &mut [[u8; 32]], valid: &mut [bool]) -> Result<(), Error> {
        self.join(Engine::add_points, a, b, out, valid)
    }

    /// `out[i] = a[i] - b[i]`.
    pub fn sub(self, a: &[[u8; 32]], b: &[[u8; 32]], out: &mut [[u8; 32]], valid: &mut [bool]) -> Result<(), Error> {
        self.join(Engine::subtract_points, a, b, out, valid)
    }

    /// `out[i] = scalars[i] * points[i]`.
    pub fn mul(self, scalars: &[Row], points: &[Row], out: &mut [Row], valid: &mut [bool]) -> Result<(), Error> {
        on_desks(Inputs::both(scalars, points, valid)?, Some(out), Some(valid), NO_POINT, |desk| {
            self.read_terms(desk);
            let (engine, packs, at) = (desk.engine, desk.packs, desk.places());
            // SAFETY: see `Places`.
            unsafe {
                engine.multiply_points(at.results, at.decoded, at.first, packs);
                (self.write)(engine, at.first, at.results, packs);
            }
        })
    }

    /// `out[i]` is `scalars[i]` times the base point.
    pub fn mul_base(self, scalars: &[[u8; 32]], out: &mut [[u8; 32]], valid: &mut [bool]) -> Result<(), Error> {
        on_desks(Inputs::first(scalars), Some(out), Some(valid), NO_POINT, |desk| {
            let (engine, packs, is_alone) = (desk.engine, desk.packs, desk.count == 1);
            if is_alone {
                let scalar = desk.rows[0];
                desk.rows[..engine.lanes].fill(scalar);
            }
            let at = desk.places();
            // SAFETY: see `Places`.
            unsafe {
                engine.check_scalars(at.first_good, at.first, packs);
                if is_alone {
                    engine.base_points_alone(at.results, at.first);
                } else {
                    engine.base_points(at.results, at.first, packs);
                }
                (self.write)(engine, at.first, at.results, packs);
            }
        })
    }

    /// `out` is the sum of all `scalars[i] * points[i]`.
    pub fn multiscalar(self, scalars: &[[u8; 32]], points: &[[u8; 32]], out: &mut [u8; 32]) -> Result<(), Error> {
        let inputs = Inputs::both(scalars, points, &mut [])?;
        let all = with_secrets(|engine| {
            // SAFETY: see `sum`.
            let add = &|total, terms, packs| unsafe { engine.sum_secret_terms(total, terms, packs) };
            let (make, fold, term_bytes) = (Engine::make_secret_terms, Engine::fold_lanes, engine.secret_term_bytes);
            Ok(self.sum_on_the_stack(engine, Summing { make, add, fold, term_bytes }, inputs, out))
        })?;
        Error::Invalid.unless(all != 0)
    }

    /// The same as [`Group::multiscalar`], sooner, for public inputs only. From 128 terms it takes up to 1 MiB of heap,
    /// and is slower without.
    pub fn multiscalar_vartime(self, scalars: &[Row], points: &[Row], out: &mut Row) -> Result<(), Error> {
        let (engine, inputs) = (&Engine::new()?, Inputs::both(scalars, points, &mut [])?);
        #[cfg(feature = "alloc")]
        if let Ok(all) = self.sum_by_buckets(engine, inputs, out) {
            return Error::Invalid.unless(all != 0);
        }
        // SAFETY: see `sum`.
        let add = &|total, terms, packs| unsafe { engine.sum_straus_terms(total, terms, packs) };
        let (make, fold, term_bytes) = (Engine::make_straus_terms, Engine::fold_lanes, engine.straus_term_bytes);
        Error::Invalid.unless(self.sum_on_the_stack(engine, Summing { make, add, fold, term_bytes }, inputs, out) != 0)
    }

    /// An error says that Straus's method must serve.
    #[cfg(feature = "alloc")]
    fn sum_by_buckets(self, engine: &Engine, inputs: Inputs, out: &mut Row) -> Result<u8, Error> {
        use crate::buffer::{filled, Buffer};
        const FEWEST: usize = 128; // emptying the buckets costs what Straus's method loses on about so many terms
        const MOST: usize = 4096;
        Error::Length.unless(inputs.count >= FEWEST)?;
        let (make, fold, term_bytes) = (Engine::make_bucket_terms, Engine::fold_buckets, engine.bucket_term_bytes);
        let mut terms = filled(engine.packs(inputs.count.min(MOST)) * term_bytes, MaybeUninit::uninit())?;
        let mut memory = Buffer::new(engine.buckets_bytes)?;
        let buckets = memory.output(0);
        // SAFETY: see `sum`.
        let add = &|total, terms, packs| unsafe { engine.sum_bucket_terms(total, buckets, terms, packs) };
        Ok(self.sum(engine, Summing { make, add, fold, term_bytes }, &mut terms, inputs, out))
    }

    #[inline(never)]
    fn sum_on_the_stack(self, engine: &Engine, how: Summing, inputs: Inputs, out: &mut Row) -> u8 {
        self.sum(engine, how, Scratch::<TERMS_BYTES>::new().bytes(), inputs, out)
    }

    /// Gives all ones if every item is good. `how.add` gets an open total, and packs of terms that `how.make` wrote.
    fn sum(self, engine: &Engine, how: Summing, terms: &mut [MaybeUninit<u8>], inputs: Inputs, out: &mut Row) -> u8 {
        let (mut desk, mut memory) = (Desk::new(engine), Scratch::<{ 2 * POINTS_BYTES }>::new());
        let (packs, most_packs) = (engine.packs(inputs.count), terms.len() / how.term_bytes);
        assert!(most_packs > 0 && engine.sum_bytes <= 2 * POINTS_BYTES, "a pack of terms fits, and so does their sum");
        let (total, terms, mut all) = (output(memory.bytes()), output(terms), u8::MAX);
        // SAFETY: see `Places`, and the assertion.
        unsafe {
            engine.open_sum(total);
            for pack in 0..packs {
                let (half, made) = (pack % 2, pack % most_packs);
                if half == 0 {
                    desk.lay(inputs, pack * engine.lanes);
                    self.read_terms(&mut desk);
                    all = (0..desk.count).fold(all, |all, index| all & desk.mask(index));
                }
                let at = desk.places();
                let (points, scalars) =
                    (at.decoded.add(half * engine.decoded_bytes), at.first.add(half * engine.lanes * 32));
                (how.make)(engine, terms.add(made * how.term_bytes), points, scalars, 1);
                if made + 1 == most_packs || pack + 1 == packs {
                    (how.add)(total, terms, made + 1);
                }
            }
            let at = desk.places();
            (how.fold)(engine, at.results, total);
            (self.write)(engine, at.first, at.results, 1);
        }
        give(out, &desk.rows[0], all, NO_POINT);
        all
    }
}
