/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_padding.h"

enum {
    BLOCK = EDLANES_HASH_BLOCK_BYTES,
    PART = EDLANES_BYTES,
    STATE_WORDS = EDLANES_HASH_STATE_WORDS,
    LENGTH_BYTES = EDLANES_HASH_LENGTH_BYTES
};

const uint8_t edlanes_idle_block[BLOCK] = {0};

#if defined(EDLANES_HASH_COUNTS)
enum { COUNT_WORD = STATE_WORDS - 2, FLAG_WORD = STATE_WORDS - 1, HALF = sizeof(uint32_t) };

static void end_padding(const uint8_t *block, uint64_t length) {
    (void)block;
    (void)length;
}

void edlanes_write_digest(uint8_t *digest, edlanes_lane_state state) {
    for (size_t at = 0; at < EDLANES_HASH_OUTPUT_BYTES; at += HALF) {
        const uint64_t word = state.words[at / HALF * state.stride];
        const uint8_t bytes[HALF] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16), (uint8_t)(word >> 24)};
        memcpy(digest + at, bytes, sizeof bytes);
    }
    memset(digest + EDLANES_HASH_OUTPUT_BYTES, 0, EDLANES_DIGEST_BYTES - EDLANES_HASH_OUTPUT_BYTES);
}
#elif defined(EDLANES_HASH_IS_SPONGE)
static void end_padding(uint8_t *block, uint64_t length) {
    (void)length;
    block[BLOCK - 1] |= 0x80;
}

void edlanes_write_digest(uint8_t *digest, edlanes_lane_state state) {
    for (size_t at = 0; at < EDLANES_HASH_OUTPUT_BYTES; at += sizeof *state.words) {
        const uint64_t word = state.words[at / sizeof word * state.stride];
        const uint8_t bytes[8] = {(uint8_t)word,         (uint8_t)(word >> 8),  (uint8_t)(word >> 16),
                                  (uint8_t)(word >> 24), (uint8_t)(word >> 32), (uint8_t)(word >> 40),
                                  (uint8_t)(word >> 48), (uint8_t)(word >> 56)};
        memcpy(digest + at, bytes, sizeof bytes);
    }
    memset(digest + EDLANES_HASH_OUTPUT_BYTES, 0, EDLANES_DIGEST_BYTES - EDLANES_HASH_OUTPUT_BYTES);
}
#else
static void store_big_endian(uint8_t *out, uint64_t word) {
    const uint8_t bytes[8] = {(uint8_t)(word >> 56), (uint8_t)(word >> 48), (uint8_t)(word >> 40),
                              (uint8_t)(word >> 32), (uint8_t)(word >> 24), (uint8_t)(word >> 16),
                              (uint8_t)(word >> 8),  (uint8_t)word};
    memcpy(out, bytes, sizeof bytes);
}

static void end_padding(uint8_t *block, uint64_t length) {
    store_big_endian(block + BLOCK - LENGTH_BYTES, length >> 61);
    store_big_endian(block + BLOCK - LENGTH_BYTES / 2, length << 3);
}

void edlanes_write_digest(uint8_t *digest, edlanes_lane_state state) {
    for (size_t word = 0; word < STATE_WORDS; word++) {
        store_big_endian(digest + sizeof *state.words * word, state.words[word * state.stride]);
    }
}
#endif

/* Copies what the block at `start` has of a piece that stands at `at` in the message. Gives where the piece ends. */
static inline uint64_t place(uint8_t *block, uint64_t start, uint64_t at, const uint8_t *piece, size_t length) {
    const uint64_t end = at + length;
    const uint64_t from = at > start ? at : start;
    const uint64_t to = end < start + BLOCK ? end : start + BLOCK;
    if (length && from < to) {
        memcpy(block + (from - start), piece + (from - at), (size_t)(to - from));
    }
    return end;
}

/* The same for `first` or `second`. Nearly always it lies in one block, and the copy has a fixed size. */
static inline uint64_t place_part(uint8_t *block, uint64_t start, uint64_t at, const uint8_t *part) {
    if (part && start <= at && at + PART <= start + BLOCK) {
        memcpy(block + (at - start), part, PART);
        return at + PART;
    }
    return part ? place(block, start, at, part, PART) : at;
}

/* A block that lies wholly in the body is read where it is. */
static const uint8_t *padded_block(edlanes_lane *lane) {
    const edlanes_framing *framing = lane->framing;
    const edlanes_hash_job *job = lane->job;
    const uint64_t start = lane->done;
    lane->done += BLOCK;
    if (lane->body_at <= start && lane->done <= lane->body_at + lane->body.length) {
        return (const uint8_t *)lane->body.bytes + (start - lane->body_at);
    }
    memset(lane->buffer, 0, BLOCK);
    if (start < lane->total - job->body_len) {
        uint64_t at = framing->start ? framing->start->length : 0;
        if (start < at) {
            memcpy(lane->buffer, framing->start->block, (size_t)(at - start));
        }
        at = place(lane->buffer, start, at, framing->before.bytes, framing->before.length);
        at = place_part(lane->buffer, start, place_part(lane->buffer, start, at, job->first), job->second);
        place(lane->buffer, start, at, framing->between.bytes, framing->between.length);
    }
    place(lane->buffer, start, lane->body_at, lane->body.bytes, lane->body.length);
    if (start <= lane->total && lane->total < lane->done) {
        lane->buffer[lane->total - start] = EDLANES_HASH_MARKER;
    }
    if (edlanes_is_finished(lane)) {
        end_padding(lane->buffer, lane->total);
    }
    return lane->buffer;
}

/* BLAKE2s takes the count of bytes so far, and a flag for the last block, as two more words of its state. */
const uint8_t *edlanes_next_block(edlanes_lane *lane, edlanes_lane_state state) {
    const uint8_t *block = padded_block(lane);
#ifdef EDLANES_HASH_COUNTS
    state.words[COUNT_WORD * state.stride] = edlanes_is_finished(lane) ? lane->total : lane->done;
    state.words[FLAG_WORD * state.stride] = edlanes_is_finished(lane) ? UINT32_MAX : 0;
#else
    (void)state;
#endif
    return block;
}

/* length % BLOCK in 32-bit arithmetic, since a 32-bit CPU needs a large library function for a 64-bit division. */
static uint32_t past_last_block(uint64_t length) {
    const uint32_t high = (uint32_t)(length >> 32) % BLOCK;
    return (high * (uint32_t)((UINT64_C(1) << 32) % BLOCK) + (uint32_t)length % BLOCK) % BLOCK;
}

void edlanes_begin_message(edlanes_lane *lane, edlanes_lane_state state, const edlanes_framing *framing,
                           const edlanes_hash_job *job) {
    const edlanes_hash_state *start = framing->start;
    const uint64_t length = start ? start->length : 0;
    const size_t parts = (job->first ? PART : 0) + (job->second ? PART : 0);
    lane->framing = framing;
    lane->job = job;
    lane->body = (edlanes_text){job->body, job->body_len};
    lane->body_at = length + framing->before.length + parts + framing->between.length;
    lane->done = length - past_last_block(length);
    lane->total = lane->body_at + job->body_len;
    edlanes_copy_state(state, start ? start->words : edlanes_hash_initial, 1);
}
