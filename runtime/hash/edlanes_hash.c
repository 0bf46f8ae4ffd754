/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_padding.h"

/* A message that has no other beside it goes on in general registers, so that it does not pay for idle lanes. */
static void finish_alone(const edlanes_kernels *kernels, edlanes_lane *lane, uint64_t *words) {
    const edlanes_kernels portable = edlanes_portable_beside(kernels);
    const edlanes_lane_state state = {words, 1};
    while (!edlanes_is_finished(lane)) {
        const uint8_t *block = edlanes_next_block(lane, state);
        edlanes_call_hash_blocks(&portable, words, &block);
    }
    edlanes_write_digest(lane->job->digest, state);
}

EDLANES_OWN_FRAME static void hash_alone(const edlanes_kernels *kernels, const edlanes_framing *framing,
                                         const edlanes_hash_job *job) {
    uint64_t words[EDLANES_HASH_STATE_WORDS];
    edlanes_lane lane;
    edlanes_begin_message(&lane, (edlanes_lane_state){words, 1}, framing, job);
    finish_alone(kernels, &lane, words);
}

/* A lane that finishes takes the next message at once. */
EDLANES_OWN_FRAME static void hash_in_lanes(const edlanes_kernels *kernels, const edlanes_framing *framing,
                                            const edlanes_hash_job *jobs, size_t count) {
    _Alignas(64) uint64_t words[EDLANES_HASH_STATE_WORDS * EDLANES_MOST_LANES] = {0};
    const uint8_t *blocks[EDLANES_MOST_LANES] = {NULL};
    edlanes_lane lanes[EDLANES_MOST_LANES];
    const size_t width = kernels->lanes;
    for (size_t index = 0; index < width; index++) {
        lanes[index].job = NULL;
    }
    for (size_t started = 0, left = count; left;) {
        for (size_t index = 0; index < width; index++) {
            edlanes_lane *lane = &lanes[index];
            const edlanes_lane_state state = {words + index, width};
            if (!lane->job && started < count) {
                edlanes_begin_message(lane, state, framing, &jobs[started++]);
            }
            if (lane->job && left == 1) {
                uint64_t own[EDLANES_HASH_STATE_WORDS];
                edlanes_copy_state((edlanes_lane_state){own, 1}, state.words, width);
                finish_alone(kernels, lane, own);
                return;
            }
            blocks[index] = lane->job ? edlanes_next_block(lane, state) : edlanes_idle_block;
        }
        edlanes_call_hash_blocks(kernels, words, blocks);
        for (size_t index = 0; index < width; index++) {
            edlanes_lane *lane = &lanes[index];
            if (lane->job && edlanes_is_finished(lane)) {
                edlanes_write_digest(lane->job->digest, (edlanes_lane_state){words + index, width});
                lane->job = NULL;
                left--;
            }
        }
    }
}

void edlanes_hash(const edlanes_kernels *kernels, const edlanes_framing *framing, const edlanes_hash_job *jobs,
                  size_t count) {
    static const edlanes_framing none = {NULL, {NULL, 0}, {NULL, 0}};
    if (count == 1) {
        hash_alone(kernels, framing ? framing : &none, jobs);
    } else {
        hash_in_lanes(kernels, framing ? framing : &none, jobs, count);
    }
}
