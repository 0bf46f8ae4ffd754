/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verification. Both specifications compute R = s*B - h*A. One compares its encoding, and the other its challenge. */
#include "edlanes_items.h"
#include "edlanes_protocol.h"

enum { CHUNK = EDLANES_HASH_CHUNK };

/* What a chunk of items needs until its one inversion is done. */
typedef struct {
    _Alignas(64) uint8_t pending[CHUNK / EDLANES_MOST_LANES * EDLANES_MOST_PENDING_BYTES];
    edlanes_held held[CHUNK];
    edlanes_row points[CHUNK];
    uint64_t good[CHUNK];
} chunk;

/* A short challenge stands for the digest until R is known. It then changes places with R. */
static void judge(const edlanes_kernels *kernels, const edlanes_framing *challenge, const edlanes_item *items,
                  size_t count, chunk *space, uint8_t *valid) {
    edlanes_held *held = space->held;
    edlanes_hold_items(kernels, held, items, count);
    if (EDLANES_HAS_R) {
        edlanes_hash_items(kernels, challenge, EDLANES_TO_HASH, held, items, count);
    }
    for (size_t index = 0; !EDLANES_HAS_R && index < count; index++) {
        memcpy(held[index].digest, held[index].commitment, EDLANES_S_AT);
    }
    memset(space->points, 0, count * sizeof *space->points);
    memset(space->good, 0, count * sizeof *space->good);
    edlanes_call_recommit(kernels, space->points, space->good, space->pending, held, edlanes_packs(kernels, count));
    for (size_t index = 0; !EDLANES_HAS_R && index < count; index++) {
        memcpy(held[index].commitment, space->points[index], EDLANES_BYTES);
        memcpy(space->points[index], held[index].digest, EDLANES_S_AT);
    }
    if (!EDLANES_HAS_R) {
        edlanes_hash_items(kernels, challenge, EDLANES_TO_HASH, held, items, count);
    }
    for (size_t index = 0; index < count; index++) {
        const uint8_t *other = EDLANES_HAS_R ? held[index].commitment : held[index].digest;
        valid[index] = edlanes_is_set(space->good[index]) && !memcmp(space->points[index], other, EDLANES_S_AT);
    }
}

edlanes_status edlanes_verify_framed(const edlanes_framing *challenge, const edlanes_item *items, size_t count,
                                     uint8_t *valid) {
    const edlanes_kernels *kernels = edlanes_default_choice().kernels;
    const edlanes_status status = edlanes_check_items(kernels, items, count, valid);
    if (status != EDLANES_OK) {
        return status;
    }
    chunk space;
    const size_t most = edlanes_smaller(CHUNK, sizeof space.pending / kernels->pending_bytes * kernels->lanes);
    for (size_t done = 0, taken = 0; done < count; done += taken) {
        taken = edlanes_smaller(edlanes_choose_next(&kernels, count - done), most);
        judge(kernels, challenge, items + done, taken, &space, valid + done);
    }
    return edlanes_summary(valid, count);
}

edlanes_status edlanes_verify_many(const edlanes_item *items, size_t count, uint8_t *valid) {
    const edlanes_texts texts = edlanes_plain_texts();
    return edlanes_verify_framed(&texts.challenge, items, count, valid);
}

edlanes_status edlanes_verify(const edlanes_item *item) {
    uint8_t valid = 0;
    return edlanes_verify_many(item, 1, &valid);
}
