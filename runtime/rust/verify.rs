// SPDX-License-Identifier: MIT OR Apache-2.0

//! Verification, with one signature in each lane.

use crate::hash::{Digest, Job, Sha512};
use crate::kernels::{input, is_set, output, read_once, Engine, Few, Row, MOST_LANES};
use crate::variant::{Form, Scheme};
use crate::{Error, Rule, Signature, Variant, VerifyingKey};

/// One signature to verify.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub(crate) public_key: &'a [u8; 32],
    pub(crate) message: &'a [u8],
    pub(crate) signature: &'a [u8; 64],
    /// The message is the digest of the challenge.
    pub(crate) is_digest: bool,
}

impl<'a> Item<'a> {
    /// Borrows its three parts.
    pub const fn new(public_key: &'a [u8; 32], message: &'a [u8], signature: &'a [u8; 64]) -> Self {
        Self { public_key, message, signature, is_digest: false }
    }
}

/// `Ok` if the signature is valid under the rule.
pub fn verify(rule: Rule, public_key: &[u8; 32], message: &[u8], signature: &[u8; 64]) -> Result<(), Error> {
    verify_many(rule, &[Item::new(public_key, message, signature)], &mut [false])
}

/// `Ok` if every signature is valid. `valid` gets each verdict, which depends on the rule and its item alone.
pub fn verify_many(rule: Rule, items: &[Item], valid: &mut [bool]) -> Result<(), Error> {
    answer_items(ordinary_route, Scheme::PLAIN, rule, items, valid)
}

/// As [`verify_many`], but each item's message is the 64 bytes of SHA-512(R || A || message).
///
/// Compute each digest yourself. Whoever may choose a digest can forge a signature for it, under any key.
pub fn verify_digests(rule: Rule, items: &[Item], valid: &mut [bool]) -> Result<(), Error> {
    answer_digests(ordinary_route, rule, items, valid)
}

impl signature::Verifier<Signature> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), signature::Error> {
        Ok(verify(self.rule(), self.as_bytes(), message, &signature.to_bytes())?)
    }
}

impl Variant<'_> {
    /// As [`verify()`], under this variant.
    pub fn verify(&self, rule: Rule, public_key: &[u8; 32], message: &[u8], signature: &[u8; 64]) -> Result<(), Error> {
        self.verify_many(rule, &[Item::new(public_key, message, signature)], &mut [false])
    }

    /// As [`verify_many`], under this variant.
    pub fn verify_many(&self, rule: Rule, items: &[Item], valid: &mut [bool]) -> Result<(), Error> {
        self.with_scheme(|scheme| answer_items(ordinary_route, scheme, rule, items, valid))
    }
}

/// The items of a call, and how they are judged.
#[derive(Clone, Copy)]
pub(crate) struct Question<'q, 'a> {
    pub rule: Rule,
    pub scheme: Scheme<'q>,
    pub item: &'q dyn Fn(usize) -> Item<'a>,
}

/// It gives a verdict for each place of its slice. All routes give the same ones.
#[cfg(feature = "alloc")]
pub(crate) type Route = fn(&Engine, Question, &mut [bool]);

fn check(items: &[Item], are_digests: bool, valid: &mut [bool]) -> Result<(), Error> {
    Error::check_lengths(&[items.len(), valid.len()], valid)?;
    Error::Length.unless(!are_digests || items.iter().all(|item| item.message.len() == size_of::<Digest>()))
}

pub(crate) fn answer_items(
    route: impl FnOnce(&Engine, Question, &mut [bool]),
    scheme: Scheme,
    rule: Rule,
    items: &[Item],
    valid: &mut [bool],
) -> Result<(), Error> {
    check(items, scheme.form == Form::Prehashed, valid)?;
    route(&Engine::new()?, Question { rule, scheme, item: &|index| items[index] }, valid);
    Error::summary(valid)
}

pub(crate) fn answer_digests(
    route: impl FnOnce(&Engine, Question, &mut [bool]),
    rule: Rule,
    items: &[Item],
    valid: &mut [bool],
) -> Result<(), Error> {
    check(items, true, valid)?;
    let item = &|index| Item { is_digest: true, ..items[index] };
    route(&Engine::new()?, Question { rule, scheme: Scheme::PLAIN, item }, valid);
    Error::summary(valid)
}

/// A copy of an item. The hash and the equation must see the same key and signature, or a forgery could pass by
/// changing between them.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct Held {
    pub key: Row,
    pub signature: [u8; 64],
    /// The digest of the challenge.
    digest: Digest,
}

/// A proposal for the half method.
pub(crate) type Split = [Row; 2];

pub(crate) const EMPTY: Held = Held { key: [0; 32], signature: [0; 64], digest: [0; 64] };
pub(crate) const RULES: usize = Rule::Algorand as usize;
/// So few signatures are done sooner one after another than as a pack.
pub(crate) const MOST_ALONE: Few = Few(0, 2);
/// Items that are copied and hashed at a time.
const CHUNK: usize = 4 * MOST_LANES;

impl Rule {
    #[allow(dead_code)] // the ordinary route does not ask
    pub(crate) fn has_cofactor(self) -> bool {
        !matches!(self, Self::Strict | Self::Classic | Self::Rfc8032Cofactorless)
    }
}

impl Engine {
    /// Copies and hashes the items from that one on.
    pub(crate) fn hold(&self, question: Question, first: usize, copies: &mut [Held]) {
        for (index, held) in copies.iter_mut().enumerate() {
            let item = (question.item)(first + index);
            read_once(&mut held.key, item.public_key);
            read_once(&mut held.signature, item.signature);
            if item.is_digest {
                held.digest.copy_from_slice(item.message);
            }
        }
        let message = |index| Some((question.item)(first + index)).filter(|item| !item.is_digest).map(|it| it.message);
        let domain = question.scheme.domain;
        if question.scheme.form == Form::ToPrehash {
            self.hash(&[], copies, |index, _| Some(Job::new([], message(index)?)), |held| &mut held.digest);
            let job = |_, held: &Held| Some(Job::new([&held.signature[..32], &held.key, &held.digest], &[]));
            self.hash(domain, copies, job, |held| &mut held.digest);
        } else {
            let job = |index, held: &Held| Some(Job::new([&held.signature[..32], &held.key], message(index)?));
            self.hash(domain, copies, job, |held| &mut held.digest);
        }
    }

    /// Takes the verdicts under one rule. For each pack in turn, a kernel gives a word a lane for every rule.
    pub(crate) fn pick(&self, rule: Rule, verdicts: &[u64], valid: &mut [bool]) {
        for (pack, words) in valid.chunks_mut(self.lanes).zip(verdicts.chunks(RULES * self.lanes)) {
            for (verdict, &word) in pack.iter_mut().zip(&words[(rule as usize - 1) * self.lanes..]) {
                *verdict = is_set(word);
            }
        }
    }

    #[inline(never)]
    fn judge_together(&self, question: Question, first: usize, valid: &mut [bool]) {
        let (mut held, mut splits, mut words) = ([EMPTY; CHUNK], [Split::default(); CHUNK], [0; RULES * CHUNK]);
        self.hold(question, first, &mut held[..valid.len()]);
        let packs = self.packs(valid.len());
        let paired = if self.verdicts_half_in_pairs.is_some() { packs / 2 * 2 } else { 0 };
        let rest = paired * self.lanes;
        // SAFETY: each array has whole packs for all the items.
        unsafe {
            if paired > 0 {
                self.propose_splits_in_pairs(output(&mut splits), input(&held), paired / 2);
                self.verdicts_half_in_pairs(output(&mut words), input(&held), input(&splits), paired / 2);
            }
            let (words, held, splits) = (output(&mut words[RULES * rest..]), input(&held[rest..]), output(&mut splits));
            if self.verdicts_half.is_none() {
                self.verdicts(words, held, packs);
            } else if paired < packs {
                self.propose_splits(splits, held, packs - paired);
                self.verdicts_half(words, held, splits, packs - paired);
            }
        }
        self.pick(question.rule, &words, valid);
    }

    /// Spreads one item over all the lanes.
    #[inline(never)]
    fn judge_alone(&self, question: Question, index: usize, valid: &mut [bool]) {
        let (mut held, mut splits) = ([EMPTY; MOST_LANES], [Split::default(); MOST_LANES]);
        let mut words = [0; RULES * MOST_LANES];
        self.hold(question, index, &mut held[..1]);
        // SAFETY: each array has a whole pack.
        unsafe {
            self.propose_splits(output(&mut splits), input(&held), 1);
            self.verdicts_half_alone(output(&mut words), input(&held), input(&splits));
        }
        self.pick(question.rule, &words, valid);
    }
}

pub(crate) fn ordinary_route(engine: &Engine, question: Question, valid: &mut [bool]) {
    let alone = if engine.verdicts_half_alone.is_some() { engine.alone(MOST_ALONE, valid.len()) } else { 0 };
    let (in_packs, tail) = valid.split_at_mut(valid.len() - alone);
    for (index, chunk) in in_packs.chunks_mut(CHUNK).enumerate() {
        engine.on_items(chunk.len(), |engine| engine.judge_together(question, index * CHUNK, chunk));
    }
    for (index, verdict) in tail.chunks_mut(1).enumerate() {
        engine.judge_alone(question, in_packs.len() + index, verdict);
    }
}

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
