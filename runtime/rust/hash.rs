// SPDX-License-Identifier: MIT OR Apache-2.0

//! SHA-512: of one message in general registers, or of many that share the lanes.

use crate::fallback;
use crate::kernels::{input, output, Engine, MOST_LANES};
use crate::tables::edlanes_hash_initial as INITIAL;

pub type Digest = [u8; 64];

pub const BLOCK: usize = 128;
const STATE_WORDS: usize = 8;
const LENGTH_BYTES: usize = 16; // which end the padding
const MARKER: u8 = 0x80; // which starts it

/// One message that comes in pieces.
#[derive(Clone)]
pub struct Sha512 {
    state: [u64; STATE_WORDS],
    waiting: [u8; BLOCK],
    length: u64,
    /// The lowest address of the stack that its blocks have taken.
    lowest: usize,
}

impl Sha512 {
    pub const fn new() -> Self {
        Self { state: INITIAL.0, waiting: [0; BLOCK], length: 0, lowest: usize::MAX }
    }

    pub fn of(pieces: &[&[u8]]) -> Self {
        let mut hash = Self::new();
        pieces.iter().for_each(|piece| hash.update(piece));
        hash
    }

    fn compress(state: &mut [u64; STATE_WORDS], block: &[u8]) -> usize {
        let kernel = fallback::KERNELS.hash_blocks.expect("the fallback has the hash");
        // SAFETY: it has one lane, and reads one block.
        unsafe { kernel(output(state), input(&[input(&block[..BLOCK])])) }
    }

    /// A block that lies wholly in the piece is read where it is.
    pub fn update(&mut self, mut piece: &[u8]) {
        while !piece.is_empty() {
            let used = self.length as usize % BLOCK;
            let taken;
            (taken, piece) = piece.split_at(piece.len().min(BLOCK - used));
            if taken.len() < BLOCK {
                self.waiting[used..][..taken.len()].copy_from_slice(taken);
            }
            if used + taken.len() == BLOCK {
                let block = if used == 0 { taken } else { &self.waiting };
                self.lowest = self.lowest.min(Self::compress(&mut self.state, block));
            }
            self.length += taken.len() as u64;
        }
    }

    /// Gives the lowest address of the stack that the hash has used.
    pub fn finish(&mut self, digest: &mut Digest) -> usize {
        let (bits, mut padding) = (u128::from(self.length) * 8, [0; BLOCK + LENGTH_BYTES]);
        let end = BLOCK - (self.length as usize % BLOCK + LENGTH_BYTES) % BLOCK + LENGTH_BYTES;
        padding[0] = MARKER;
        padding[end - LENGTH_BYTES..end].copy_from_slice(&bits.to_be_bytes());
        self.update(&padding[..end]);
        write_digest(digest, |word| self.state[word]);
        self.lowest
    }

    pub fn digest(&self) -> Digest {
        let mut digest = [0; 64];
        self.clone().finish(&mut digest);
        digest
    }
}

fn write_digest(digest: &mut Digest, word_at: impl Fn(usize) -> u64) {
    for (index, bytes) in digest.chunks_exact_mut(8).enumerate() {
        bytes.copy_from_slice(&word_at(index).to_be_bytes());
    }
}

/// A message that is a copy of some rows, and then a body.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    head: [u8; BLOCK],
    head_len: usize,
    body: &'a [u8],
}

impl<'a> Job<'a> {
    #[inline(always)]
    pub fn new<const N: usize>(rows: [&[u8]; N], body: &'a [u8]) -> Self {
        let mut job = Self { head: [0; BLOCK], head_len: 0, body };
        for row in rows {
            job.head[job.head_len..][..row.len()].copy_from_slice(row);
            job.head_len += row.len();
        }
        job
    }

    fn pieces<'b>(&'b self, domain: &'b [u8]) -> [&'b [u8]; 3] {
        [domain, &self.head[..self.head_len], self.body]
    }
}

/// What is left of the pieces after so many bytes.
fn after(mut skip: usize, pieces: [&[u8]; 3]) -> [&[u8]; 3] {
    pieces.map(|piece| {
        let skipped = skip.min(piece.len());
        skip -= skipped;
        &piece[skipped..]
    })
}

/// One message on its way through a lane.
#[derive(Clone, Copy)]
struct Lane<'a> {
    job: Job<'a>,
    index: usize,
    done: usize,
    total: usize,
}

impl Lane<'_> {
    /// A block that lies wholly in the body is read where it is.
    fn next_block(&mut self, domain: &[u8], buffer: &mut [u8; BLOCK]) -> *const u8 {
        let (start, pieces) = (self.done, after(self.done, self.job.pieces(domain)));
        self.done += BLOCK;
        if let [[], [], body] = pieces {
            if body.len() >= BLOCK {
                return body.as_ptr();
            }
        }
        *buffer = [0; BLOCK];
        let mut filled = 0;
        for piece in pieces.into_iter().filter(|piece| !piece.is_empty()) {
            let count = piece.len().min(BLOCK - filled);
            buffer[filled..][..count].copy_from_slice(&piece[..count]);
            filled += count;
        }
        if (start..self.done).contains(&self.total) {
            buffer[filled] = MARKER;
        }
        if self.is_finished() {
            buffer[BLOCK - LENGTH_BYTES..].copy_from_slice(&(self.total as u128 * 8).to_be_bytes());
        }
        buffer.as_ptr()
    }

    fn is_finished(&self) -> bool {
        self.done > self.total + LENGTH_BYTES
    }
}

impl Engine {
    /// Hashes the domain and then the job of each item that has one, into that item's digest.
    pub fn hash<'a, T>(
        &self,
        domain: &[u8],
        items: &mut [T],
        job_of: impl Fn(usize, &T) -> Option<Job<'a>>,
        digest_of: impl Fn(&mut T) -> &mut Digest,
    ) {
        if items.len() > 1 && self.lanes > 1 {
            return self.hash_in_lanes(domain, items, job_of, digest_of);
        }
        for (index, item) in items.iter_mut().enumerate() {
            if let Some(job) = job_of(index, item) {
                self.note(Sha512::of(&job.pieces(domain)).finish(digest_of(item)));
            }
        }
    }

    /// A lane that finishes takes the next message at once. The last goes on in general registers, so that it does not
    /// pay for idle lanes.
    #[inline(never)]
    fn hash_in_lanes<'a, T>(
        &self,
        domain: &[u8],
        items: &mut [T],
        job_of: impl Fn(usize, &T) -> Option<Job<'a>>,
        digest_of: impl Fn(&mut T) -> &mut Digest,
    ) {
        let (width, mut started) = (self.lanes, 0);
        let mut state = [0; STATE_WORDS * MOST_LANES];
        let mut buffers = [[0; BLOCK]; MOST_LANES];
        let mut lanes: [Option<Lane>; MOST_LANES] = [None; MOST_LANES];
        loop {
            for (at, lane) in lanes[..width].iter_mut().enumerate() {
                while lane.is_none() && started < items.len() {
                    if let Some(job) = job_of(started, &items[started]) {
                        let total = domain.len() + job.head_len + job.body.len();
                        *lane = Some(Lane { job, index: started, done: 0, total });
                        (0..STATE_WORDS).for_each(|word| state[word * width + at] = INITIAL.0[word]);
                    }
                    started += 1;
                }
            }
            let mut busy = lanes.iter().enumerate().filter_map(|(at, lane)| Some((at, lane.as_ref()?)));
            match (busy.next(), busy.next()) {
                (None, _) => return,
                (Some((at, last)), None) if last.done <= last.total => {
                    let state = core::array::from_fn(|word| state[word * width + at]);
                    let mut hash = Sha512 { state, length: last.done as u64, ..Sha512::new() };
                    after(last.done, last.job.pieces(domain)).iter().for_each(|piece| hash.update(piece));
                    return self.note(hash.finish(digest_of(&mut items[last.index])));
                }
                _ => {}
            }
            let mut blocks = [core::ptr::null(); MOST_LANES];
            for ((block, lane), buffer) in blocks.iter_mut().zip(&mut lanes).zip(&mut buffers) {
                *block = match lane {
                    Some(lane) => lane.next_block(domain, buffer),
                    None => buffer.as_ptr(),
                };
            }
            // SAFETY: each lane has a state, and a pointer to a whole block.
            unsafe { self.hash_blocks(output(&mut state), input(&blocks)) };
            for (at, lane) in lanes.iter_mut().enumerate() {
                if let Some(index) = lane.as_ref().filter(|lane| lane.is_finished()).map(|lane| lane.index) {
                    write_digest(digest_of(&mut items[index]), |word| state[word * width + at]);
                    *lane = None;
                }
            }
        }
    }
}
