/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The two hashes of a message that is signed: one for the nonce, and then one for the challenge.
 *
 * If the message changed between them, one nonce could end up in two signatures, and those give the key away. So short
 * messages are copied, and both hashes read the copies. Long ones are read again, a block at a time, and each block
 * goes both into the challenge and into a second hash for the nonce, which must come out as the first did. */
#include "edlanes_padding.h"
#include "edlanes_sign.h"

enum { NONCE, CHALLENGE, HASHES };

/* One long message, on its way through both hashes. They take a block each in every round. The one with less before the
 * message is ahead by at most a block, so a window of two blocks serves both. */
typedef struct {
    edlanes_lane lanes[HASHES];
    edlanes_hash_job challenge;
    int is_busy;
    size_t index;
    int64_t window_at; /* in the message. It starts before the message does */
    uint8_t window[2 * EDLANES_HASH_BLOCK_BYTES];
} reader;

/* The readers of one pass. */
typedef struct {
    _Alignas(64) uint64_t words[HASHES][EDLANES_HASH_STATE_WORDS * EDLANES_MOST_LANES];
    reader *readers; /* one for each lane */
    const edlanes_messages *messages;
    const edlanes_kernels *kernels;
} pass;

static int fit_their_room(const edlanes_messages *self) {
    size_t left = self->room_bytes;
    for (size_t index = 0; index < self->count; index++) {
        if (self->jobs[index].body_len > left) {
            return 0;
        }
        left -= self->jobs[index].body_len;
    }
    return 1;
}

static uint8_t *nonce_check(const edlanes_messages *self, size_t index) {
    return self->room + index * EDLANES_NONCE_CHECK_BYTES;
}

void edlanes_hash_nonces(edlanes_messages *self) {
    self->are_copied = fit_their_room(self);
    uint8_t *copy = self->room;
    for (size_t index = 0; self->are_copied && index < self->count; index++) {
        edlanes_hash_job *job = &self->jobs[index];
        if (job->body_len) {
            edlanes_read_once(copy, job->body, job->body_len);
        }
        job->body = copy;
        copy += job->body_len;
    }
    edlanes_hash(self->kernels, &self->texts->nonce, self->jobs, self->count);
    for (size_t index = 0; !self->are_copied && index < self->count; index++) {
        memcpy(nonce_check(self, index), self->jobs[index].digest, EDLANES_NONCE_CHECK_BYTES);
    }
}

static edlanes_hash_job challenge_job(const edlanes_messages *self, size_t index) {
    const edlanes_hash_job *own = &self->jobs[index];
    const uint8_t *key = self->keys[index * self->key_step].point;
    return (edlanes_hash_job){self->nonces[index].point, key, own->body, own->body_len, self->challenges[index]};
}

static edlanes_lane_state state_of(pass *self, size_t hash, size_t lane) {
    return (edlanes_lane_state){self->words[hash] + lane, self->kernels->lanes};
}

/* Where a hash's next block starts, counted from the start of the message. */
static int64_t position(const edlanes_lane *lane) { return (int64_t)lane->done - (int64_t)lane->body_at; }

static void begin(pass *self, size_t lane, size_t index) {
    const edlanes_messages *messages = self->messages;
    reader *own = &self->readers[lane];
    own->is_busy = 1;
    own->index = index;
    own->challenge = challenge_job(messages, index);
    edlanes_begin_message(&own->lanes[NONCE], state_of(self, NONCE, lane), &messages->texts->nonce,
                          &messages->jobs[index]);
    edlanes_begin_message(&own->lanes[CHALLENGE], state_of(self, CHALLENGE, lane), &messages->texts->challenge,
                          &own->challenge);
    const int64_t nonce_at = position(&own->lanes[NONCE]);
    const int64_t challenge_at = position(&own->lanes[CHALLENGE]);
    own->window_at = (nonce_at > challenge_at ? nonce_at : challenge_at) - (int64_t)sizeof own->window;
}

static int64_t within(int64_t at, size_t length) {
    const int64_t end = (int64_t)length;
    return at < 0 ? 0 : at < end ? at : end;
}

/* Moves the window on by a block, and lets both hashes read it in place of the message. */
static void slide(reader *self) {
    const size_t length = self->challenge.body_len;
    self->window_at += EDLANES_HASH_BLOCK_BYTES;
    const int64_t first = within(self->window_at, length);
    const int64_t fresh = within(self->window_at + EDLANES_HASH_BLOCK_BYTES, length);
    const int64_t end = within(self->window_at + (int64_t)sizeof self->window, length);
    if (first < fresh) {
        memcpy(self->window, self->window + EDLANES_HASH_BLOCK_BYTES, EDLANES_HASH_BLOCK_BYTES);
    }
    if (fresh < end) {
        edlanes_read_once(self->window + (fresh - self->window_at), self->challenge.body + fresh,
                          (size_t)(end - fresh));
    }
    const edlanes_text seen = {first < end ? self->window + (first - self->window_at) : NULL, (size_t)(end - first)};
    for (size_t hash = 0; hash < HASHES; hash++) {
        self->lanes[hash].body = seen;
        self->lanes[hash].body_at = self->lanes[hash].total - length + (uint64_t)first;
    }
}

static void finish(pass *self, size_t hash, size_t lane) {
    reader *own = &self->readers[lane];
    own->lanes[hash].job = NULL;
    if (hash == CHALLENGE) {
        edlanes_write_digest(own->challenge.digest, state_of(self, hash, lane));
        return;
    }
    edlanes_digest difference;
    edlanes_write_digest(difference, state_of(self, hash, lane));
    for (size_t at = 0; at < EDLANES_NONCE_CHECK_BYTES; at++) {
        difference[at] ^= nonce_check(self->messages, own->index)[at];
    }
    self->messages->changed[own->index] = (uint8_t)(edlanes_is_zero(difference, EDLANES_NONCE_CHECK_BYTES) ^ 1);
}

/* One block of one of the hashes, in every lane that has not finished it. */
static void compress(pass *self, size_t hash) {
    const uint8_t *blocks[EDLANES_MOST_LANES] = {NULL};
    int any = 0;
    for (size_t lane = 0; lane < self->kernels->lanes; lane++) {
        edlanes_lane *own = &self->readers[lane].lanes[hash];
        blocks[lane] = own->job ? edlanes_next_block(own, state_of(self, hash, lane)) : edlanes_idle_block;
        any |= own->job != NULL;
    }
    if (any) {
        edlanes_call_hash_blocks(self->kernels, self->words[hash], blocks);
    }
    for (size_t lane = 0; lane < self->kernels->lanes; lane++) {
        const edlanes_lane *own = &self->readers[lane].lanes[hash];
        if (own->job && edlanes_is_finished(own)) {
            finish(self, hash, lane);
        }
    }
}

/* The last message goes on in general registers, as the first lane of the portable backend. */
static void narrow(pass *self, size_t lane, const edlanes_kernels *portable) {
    for (size_t hash = 0; hash < HASHES; hash++) {
        edlanes_copy_state((edlanes_lane_state){self->words[hash], 1}, self->words[hash] + lane, self->kernels->lanes);
    }
    self->readers += lane;
    self->kernels = portable;
}

EDLANES_OWN_FRAME static void hash_again(const edlanes_messages *messages) {
    const edlanes_kernels portable = edlanes_portable_beside(messages->kernels);
    reader readers[EDLANES_MOST_LANES] = {{.is_busy = 0}};
    pass self = {.readers = readers, .messages = messages, .kernels = messages->kernels};
    for (size_t started = 0, left = messages->count; left;) {
        for (size_t lane = 0; lane < self.kernels->lanes; lane++) {
            if (!self.readers[lane].is_busy && started < messages->count) {
                begin(&self, lane, started++);
            }
            if (self.readers[lane].is_busy && left == 1 && self.kernels->lanes > 1) {
                narrow(&self, lane, &portable);
            }
        }
        for (size_t lane = 0; lane < self.kernels->lanes; lane++) {
            if (self.readers[lane].is_busy) {
                slide(&self.readers[lane]);
            }
        }
        compress(&self, NONCE);
        compress(&self, CHALLENGE);
        for (size_t lane = 0; lane < self.kernels->lanes; lane++) {
            reader *own = &self.readers[lane];
            if (own->is_busy && !own->lanes[NONCE].job && !own->lanes[CHALLENGE].job) {
                own->is_busy = 0;
                left--;
            }
        }
    }
}

void edlanes_hash_challenges(const edlanes_messages *self) {
    if (!self->are_copied) {
        hash_again(self);
        return;
    }
    for (size_t index = 0; index < self->count; index++) {
        self->jobs[index] = challenge_job(self, index);
        self->changed[index] = 0;
    }
    edlanes_hash(self->kernels, &self->texts->challenge, self->jobs, self->count);
}
