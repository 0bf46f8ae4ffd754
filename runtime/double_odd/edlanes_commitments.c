/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_commitments.h"

#include "edlanes_pack.h"

enum { CHUNK = EDLANES_HASH_CHUNK };

/* What a chunk of items needs until its one inversion is done. */
typedef struct {
    _Alignas(64) uint8_t pending[CHUNK / EDLANES_MOST_LANES * EDLANES_MOST_PENDING_BYTES];
    _Alignas(64) uint8_t product[EDLANES_MOST_PRODUCT_BYTES];
    uint8_t points[CHUNK][EDLANES_ROW_BYTES];
    uint8_t digests[CHUNK][EDLANES_DIGEST_BYTES];
    edlanes_item items[CHUNK]; /* with their keys and signatures in `copies` */
    edlanes_item_copy copies[CHUNK];
} chunk;

EDLANES_OWN_FRAME static void hash(const edlanes_kernels *kernels, const edlanes_framing *challenge,
                                   const edlanes_item *items, size_t count, chunk *space) {
    edlanes_hash_job jobs[CHUNK];
    for (size_t index = 0; index < count; index++) {
        const edlanes_item *item = &items[index];
        const uint8_t *r = EDLANES_SIGNATURE_HAS_R ? item->signature : space->points[index];
        jobs[index] = (edlanes_hash_job){r, item->public_key, item->message, item->message_len};
    }
    edlanes_hash_framed(kernels, challenge, jobs, count, space->digests[0]);
}

/* Clears the verdict where the key or s is refused. Spare lanes hold zeros. */
static void start_pack(const edlanes_kernels *kernels, const edlanes_item *items, size_t count, const uint8_t *digests,
                       uint8_t *pending, uint8_t *product, uint8_t *valid) {
    edlanes_pack pack = {.lanes = kernels->lanes};
    _Alignas(64) uint64_t is_key[EDLANES_MOST_LANES] = {0};
    if (EDLANES_SIGNATURE_HAS_R) {
        edlanes_call_reduce_digests(kernels, edlanes_cell(&pack, EDLANES_COLUMN_H, 0), digests);
    }
    for (size_t lane = 0; lane < count; lane++) {
        uint8_t *s = edlanes_cell(&pack, EDLANES_COLUMN_S, lane);
        edlanes_put(&pack, EDLANES_COLUMN_A, lane, items[lane].public_key);
        edlanes_put(&pack, EDLANES_COLUMN_S, lane, items[lane].signature + EDLANES_S_AT);
        if (!EDLANES_SIGNATURE_HAS_R) {
            memcpy(edlanes_cell(&pack, EDLANES_COLUMN_H, lane), items[lane].signature, EDLANES_S_AT);
        }
        valid[lane] = (uint8_t)edlanes_in_range(s);
        if (!valid[lane]) {
            memset(s, 0, EDLANES_ROW_BYTES);
        }
    }
    edlanes_call_start_commitment(kernels, pending, product, is_key, pack.bytes);
    for (size_t lane = 0; lane < count; lane++) {
        valid[lane] = valid[lane] && is_key[lane];
    }
}

static void verify_chunk(const edlanes_kernels *kernels, const edlanes_framing *challenge, const edlanes_item *items,
                         size_t count, chunk *space, uint8_t *valid) {
    const size_t lanes = kernels->lanes;
    const size_t packs = (count + lanes - 1) / lanes;
    if (EDLANES_SIGNATURE_HAS_R) {
        memset(space->digests, 0, packs * lanes * EDLANES_DIGEST_BYTES);
        hash(kernels, challenge, items, count, space);
    }
    edlanes_call_open_batch(kernels, space->product);
    for (size_t pack = 0, at = 0; pack < packs; pack++, at += lanes) {
        start_pack(kernels, items + at, edlanes_smaller(count - at, lanes), space->digests[at],
                   space->pending + pack * kernels->pending_bytes, space->product, valid + at);
    }
    edlanes_call_invert_batch(kernels, space->product);
    for (size_t pack = packs; pack--;) {
        edlanes_call_finish_point(kernels, space->points[pack * lanes], space->product,
                                  space->pending + pack * kernels->pending_bytes);
    }
    if (!EDLANES_SIGNATURE_HAS_R) {
        hash(kernels, challenge, items, count, space);
    }
    for (size_t index = 0; index < count; index++) {
        const uint8_t *found = EDLANES_SIGNATURE_HAS_R ? space->points[index] : space->digests[index];
        valid[index] = valid[index] && !memcmp(found, items[index].signature, EDLANES_S_AT);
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
    for (size_t done = 0; done < count; done += most) {
        const size_t taken = edlanes_smaller(count - done, most);
        edlanes_hold_items(space.items, space.copies, items + done, taken);
        verify_chunk(kernels, challenge, space.items, taken, &space, valid + done);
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
