/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* One message on its way through a lane of the hash: its blocks, with their padding, and then its digest. */
#ifndef EDLANES_PADDING_H
#define EDLANES_PADDING_H

#include "edlanes_hash.h"

EDLANES_BEGIN_INTERNAL

typedef struct {
    const edlanes_framing *framing;
    const edlanes_hash_job *job; /* NULL while the lane is idle */
    edlanes_text body;           /* what the lane may read of the job's body: at first all of it */
    uint64_t body_at;            /* where those bytes stand in the message */
    uint64_t done;               /* bytes of the padded message */
    uint64_t total;              /* bytes before the padding */
    uint8_t buffer[EDLANES_HASH_BLOCK_BYTES];
} edlanes_lane;

/* The words of a lane's state lie `stride` apart, with those of the other lanes between them. */
typedef struct {
    uint64_t *words;
    size_t stride;
} edlanes_lane_state;

/* What an idle lane hashes. */
extern const uint8_t edlanes_idle_block[EDLANES_HASH_BLOCK_BYTES];

void edlanes_begin_message(edlanes_lane *lane, edlanes_lane_state state, const edlanes_framing *framing,
                           const edlanes_hash_job *job);

/* The block to compress next. It lasts until the next call. */
const uint8_t *edlanes_next_block(edlanes_lane *lane, edlanes_lane_state state);

/* Whether the last block has been given. Even an empty message with no padding takes one. */
static inline int edlanes_is_finished(const edlanes_lane *lane) {
    return lane->done && lane->done >= lane->total + (EDLANES_HASH_MARKER != 0) + EDLANES_HASH_LENGTH_BYTES;
}

void edlanes_write_digest(uint8_t *digest, edlanes_lane_state state);

static inline void edlanes_copy_state(edlanes_lane_state to, const uint64_t *from, size_t from_stride) {
    for (size_t word = 0; word < EDLANES_HASH_STATE_WORDS; word++) {
        to.words[word * to.stride] = from[word * from_stride];
    }
}

EDLANES_END_INTERNAL

#endif
