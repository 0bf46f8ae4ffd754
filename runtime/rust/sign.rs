// SPDX-License-Identifier: MIT OR Apache-2.0

//! Keys and signing, in constant time.

use core::fmt;

use zeroize::{Zeroize, ZeroizeOnDrop};

use crate::hash::{Digest, Job, Sha512, BLOCK};
use crate::kernels::{input, output, read_once, Engine, Row, MOST_LANES};
use crate::secret::{any_set, clamp, give, with_secrets, Entry, Multiplication, BATCH, POINT, SCALAR};
use crate::variant::{Form, Scheme};
use crate::{Error, Rule, Signature, Variant, VerifyingKey};

#[derive(Clone, Copy)]
struct Expanded {
    /// The secret scalar, and the public key.
    entry: Entry,
    /// What nonces are hashed with.
    prefix: Row,
}

const NO_KEY: Expanded = Expanded { entry: [0; 64], prefix: [0; 32] };

/// A secret key, which is wiped when it is dropped.
///
/// With the feature `alloc`, the secret lies in one place on the heap, so a move leaves no copy. Without it, the secret
/// lies in the key, and a move may leave a copy that nothing wipes.
pub struct SigningKey {
    #[cfg(feature = "alloc")]
    secret: alloc::boxed::Box<Expanded>,
    #[cfg(not(feature = "alloc"))]
    secret: Expanded,
    public_key: Row,
}

impl SigningKey {
    /// Fills in a key where it lies, on a stack that is wiped afterwards.
    #[allow(clippy::useless_conversion)] // without `alloc`
    fn filled_by(fill: impl FnOnce(&Engine, &mut Expanded) -> Result<(), Error>) -> Result<Self, Error> {
        let mut key = Self { secret: NO_KEY.into(), public_key: [0; 32] };
        with_secrets(|engine| {
            fill(engine, &mut key.secret)?;
            key.public_key.copy_from_slice(&key.secret.entry[POINT]);
            Ok(())
        })?;
        Ok(key)
    }

    /// From the 32 bytes that RFC 8032 calls the private key. Those stay the caller's to wipe.
    pub fn from_seed(seed: &[u8; 32]) -> Result<Self, Error> {
        Self::filled_by(|engine, secret| {
            let is_right = engine.expand::<MOST_LANES>(core::slice::from_ref(seed), core::slice::from_mut(secret));
            Error::Fault.unless(is_right != 0)
        })
    }

    /// The encoding of its public key.
    pub const fn public_key(&self) -> &[u8; 32] {
        &self.public_key
    }

    /// Signs each message, several at a time.
    pub fn sign_many(&self, messages: &[&[u8]], signatures: &mut [[u8; 64]]) -> Result<(), Error> {
        sign(Scheme::PLAIN, Keys::One(&self.secret), messages, signatures)
    }
}

impl signature::Signer<Signature> for SigningKey {
    fn try_sign(&self, message: &[u8]) -> Result<Signature, signature::Error> {
        let mut signature = [[0; 64]];
        self.sign_many(&[message], &mut signature)?;
        Ok(Signature::from_bytes(&signature[0]))
    }
}

/// Its verifying key has the rule [`Rule::Strict`].
impl signature::Keypair for SigningKey {
    type VerifyingKey = VerifyingKey;

    fn verifying_key(&self) -> VerifyingKey {
        VerifyingKey::new(Rule::Strict, &self.public_key)
    }
}

impl Clone for SigningKey {
    fn clone(&self) -> Self {
        let copy = |_: &Engine, secret: &mut Expanded| {
            secret.clone_from(&self.secret);
            Ok(())
        };
        Self::filled_by(copy).expect("the backend that made this key is still there")
    }
}

impl Drop for SigningKey {
    fn drop(&mut self) {
        self.secret.entry.zeroize();
        self.secret.prefix.zeroize();
    }
}

impl ZeroizeOnDrop for SigningKey {}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("public_key", &self.public_key).finish_non_exhaustive()
    }
}

/// The public key of each seed.
pub fn public_keys(seeds: &[[u8; 32]], public_keys: &mut [[u8; 32]]) -> Result<(), Error> {
    #[inline(never)]
    fn derive<const N: usize>(engine: &Engine, seeds: &[Row], public_keys: &mut [Row]) -> u8 {
        let (mut keys, mut is_right) = ([NO_KEY; N], u8::MAX);
        for (seeds, out) in seeds.chunks(N).zip(public_keys.chunks_mut(N)) {
            is_right &= engine.expand::<N>(seeds, &mut keys);
            out.iter_mut().zip(&keys).for_each(|(out, key)| out.copy_from_slice(&key.entry[POINT]));
        }
        is_right
    }
    Error::check_lengths(&[seeds.len(), public_keys.len()], &mut [])?;
    let derive = if seeds.len() <= MOST_LANES { derive::<MOST_LANES> } else { derive::<BATCH> };
    Error::Fault.unless(with_secrets(|engine| Ok(derive(engine, seeds, public_keys)))? != 0)
}

/// Signs each message with its own seed.
pub fn sign_each(seeds: &[[u8; 32]], messages: &[&[u8]], signatures: &mut [[u8; 64]]) -> Result<(), Error> {
    sign(Scheme::PLAIN, Keys::Each(seeds), messages, signatures)
}

impl Variant<'_> {
    /// Signs one message under this variant.
    pub fn sign(&self, key: &SigningKey, message: &[u8]) -> Result<[u8; 64], Error> {
        let mut signature = [[0; 64]];
        self.sign_many(key, &[message], &mut signature).map(|()| signature[0])
    }

    /// As [`SigningKey::sign_many`], under this variant.
    pub fn sign_many(&self, key: &SigningKey, messages: &[&[u8]], signatures: &mut [[u8; 64]]) -> Result<(), Error> {
        self.with_scheme(|scheme| sign(scheme, Keys::One(&key.secret), messages, signatures))
    }

    /// As [`sign_each`], under this variant.
    pub fn sign_each(&self, seeds: &[[u8; 32]], messages: &[&[u8]], signatures: &mut [[u8; 64]]) -> Result<(), Error> {
        self.with_scheme(|scheme| sign(scheme, Keys::Each(seeds), messages, signatures))
    }
}

#[derive(Clone, Copy)]
enum Keys<'a> {
    One(&'a Expanded),
    Each(&'a [Row]),
}

/// Masks, which are all ones while nothing has gone wrong.
#[derive(Clone, Copy)]
struct Outcome {
    is_right: u8,
    is_unchanged: u8,
}

/// The bytes of room for the copy of each message, on average.
const ROOM: usize = 128;

fn sign(scheme: Scheme, keys: Keys, messages: &[&[u8]], signatures: &mut [[u8; 64]]) -> Result<(), Error> {
    let key_count = if let Keys::Each(seeds) = keys { seeds.len() } else { messages.len() };
    Error::check_lengths(&[key_count, messages.len(), signatures.len()], &mut [])?;
    Error::Length.unless(scheme.form != Form::Prehashed || messages.iter().all(|each| each.len() == 64))?;
    let sign = if messages.len() <= MOST_LANES { sign_in_batches::<MOST_LANES> } else { sign_in_batches::<BATCH> };
    let outcome = with_secrets(|engine| Ok(sign(engine, scheme, keys, messages, signatures)))?;
    Error::Fault.unless(outcome.is_right != 0).and(Error::Changed.unless(outcome.is_unchanged != 0))
}

/// If a message changed between its two hashes, one nonce could end up in two signatures, and those give the key away.
/// So a batch is as many messages as there is room to copy, and one that is longer than all the room goes by itself.
#[inline(never)]
fn sign_in_batches<const N: usize>(
    engine: &Engine,
    scheme: Scheme,
    keys: Keys,
    messages: &[&[u8]],
    signatures: &mut [[u8; 64]],
) -> Outcome {
    let mut outcome = Outcome { is_right: u8::MAX, is_unchanged: u8::MAX };
    let (mut room, mut expanded, mut done) = ([[0; ROOM]; N], [NO_KEY; N], 0);
    while done < messages.len() {
        let mut copies = [&[][..]; N];
        let copied = engine.copy_messages(scheme.form, &messages[done..], &mut room, &mut copies);
        let count = copied.max(1);
        let keys = match keys {
            Keys::One(key) => core::slice::from_ref(key),
            Keys::Each(seeds) => {
                outcome.is_right &= engine.expand::<N>(&seeds[done..][..count], &mut expanded);
                &expanded[..count]
            }
        };
        let out = &mut signatures[done..][..count];
        if copied == 0 {
            engine.sign_long(scheme.domain, &keys[0], messages[done], out, &mut outcome);
        } else {
            engine.sign_copies::<N>(scheme.domain, keys, &copies[..count], out, &mut outcome);
        }
        done += count;
    }
    outcome
}

impl Engine {
    fn multiply_base(&self, entries: &mut [Entry], count: usize) -> u8 {
        let (in_packs, alone) = (Self::base_multiples, Self::base_multiples_alone);
        self.multiply(Multiplication { in_packs, alone, few: self.few_base_multiples }, entries, count)
    }

    /// Takes at most `N` seeds, and reads each once. Gives zero after a fault.
    fn expand<const N: usize>(&self, seeds: &[Row], keys: &mut [Expanded]) -> u8 {
        let mut entries = [[0; 64]; N];
        self.hash(&[], &mut entries[..seeds.len()], |at, _| Some(Job::new([&seeds[at]], &[])), |entry| entry);
        for (key, entry) in keys.iter_mut().zip(&mut entries[..seeds.len()]) {
            key.prefix.copy_from_slice(&entry[POINT]);
            entry[POINT].fill(0);
            clamp(&mut entry[SCALAR]);
        }
        let is_right = self.multiply_base(&mut entries, seeds.len());
        keys.iter_mut().zip(&entries[..seeds.len()]).for_each(|(key, entry)| key.entry = *entry);
        is_right
    }

    /// Copies or prehashes the first messages, as many as fit, and gives their number.
    fn copy_messages<'a, const N: usize>(
        &self,
        form: Form,
        messages: &[&[u8]],
        room: &'a mut [[u8; ROOM]; N],
        copies: &mut [&'a [u8]; N],
    ) -> usize {
        let messages = &messages[..messages.len().min(N)];
        if form == Form::ToPrehash {
            let rows = &mut room[..messages.len()];
            self.hash(&[], rows, |at, _| Some(Job::new([], messages[at])), |row| row.first_chunk_mut().expect("room"));
            copies.iter_mut().zip(rows).for_each(|(copy, row)| *copy = &row[..size_of::<Digest>()]);
            return messages.len();
        }
        let mut free = room.as_flattened_mut();
        for (count, (message, place)) in messages.iter().zip(copies).enumerate() {
            let Some((copy, rest)) = free.split_at_mut_checked(message.len()) else { return count };
            read_once(copy, message);
            (*place, free) = (copy, rest);
        }
        messages.len()
    }

    /// There is a key for each message, or one for all.
    fn sign_copies<const N: usize>(
        &self,
        domain: &[u8],
        keys: &[Expanded],
        messages: &[&[u8]],
        signatures: &mut [[u8; 64]],
        outcome: &mut Outcome,
    ) {
        let (count, key_of) = (messages.len(), |at: usize| &keys[at.min(keys.len() - 1)]);
        let (mut nonces, mut challenges) = ([[0; 64]; N], [[0; 64]; N]);
        self.hash(domain, &mut nonces[..count], |at, _| Some(Job::new([&key_of(at).prefix], messages[at])), |it| it);
        outcome.is_right &= self.multiply_base(&mut nonces, count);
        let job = |at: usize, _: &_| Some(Job::new([&nonces[at][POINT], &key_of(at).entry[POINT]], messages[at]));
        self.hash(domain, &mut challenges[..count], job, |it| it);
        for (pack, out) in signatures.chunks_mut(self.lanes).enumerate() {
            let first = pack * self.lanes;
            let keys = core::array::from_fn(|lane| key_of(first + lane).entry);
            self.respond(&keys, &nonces[first..], &challenges[first..], out, outcome.is_right);
        }
    }

    /// The message is read again a block at a time. Each block goes both into the challenge and into a second hash for
    /// the nonce, which must come out as the first did.
    #[inline(never)]
    fn sign_long(&self, domain: &[u8], key: &Expanded, message: &[u8], out: &mut [[u8; 64]], outcome: &mut Outcome) {
        let (mut nonces, mut challenges) = ([[0; 64]; MOST_LANES], [[0; 64]; MOST_LANES]);
        self.note(Sha512::of(&[domain, &key.prefix, message]).finish(&mut nonces[0]));
        let (first_digest, mut second_digest) = (nonces[0], [0; 64]);
        outcome.is_right &= self.multiply_base(&mut nonces, 1);
        let mut again = Sha512::of(&[domain, &key.prefix]);
        let mut challenge = Sha512::of(&[domain, &nonces[0][POINT], &key.entry[POINT]]);
        for piece in message.chunks(4 * BLOCK) {
            let copy = &mut [0; 4 * BLOCK][..piece.len()];
            read_once(copy, piece);
            again.update(copy);
            challenge.update(copy);
        }
        self.note(again.finish(&mut second_digest).min(challenge.finish(&mut challenges[0])));
        second_digest.iter_mut().zip(first_digest).for_each(|(second, first)| *second ^= first);
        let is_unchanged = !any_set(&second_digest);
        outcome.is_unchanged &= is_unchanged;
        self.respond(&[key.entry; MOST_LANES], &nonces, &challenges, out, outcome.is_right & is_unchanged);
    }

    /// Writes one pack's signatures, or zeros if the mask is. A response to a wrong R or a wrong challenge would give the
    /// key away.
    fn respond(
        &self,
        keys: &[Entry; MOST_LANES],
        nonces: &[Entry],
        challenges: &[Digest],
        out: &mut [[u8; 64]],
        mask: u8,
    ) {
        let mut made = [[0; 64]; MOST_LANES];
        let (nonces, challenges) = (input(&nonces[..self.lanes]), input(&challenges[..self.lanes]));
        // SAFETY: each has a whole pack.
        unsafe { self.sign_pack(output(&mut made), challenges, input(keys), nonces) };
        give(out.as_flattened_mut(), made.as_flattened(), mask, 0);
    }
}
