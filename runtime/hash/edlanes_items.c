/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_items.h"

edlanes_status edlanes_check_items(const edlanes_kernels *kernels, const edlanes_item *items, size_t count,
                                   uint8_t *valid) {
    if (!kernels) {
        return edlanes_fail(EDLANES_ERROR_UNSUPPORTED, valid, count);
    }
    int has_null = count && (!items || !valid);
    for (size_t index = 0; !has_null && index < count; index++) {
        const edlanes_item *item = &items[index];
        has_null = !item->public_key || !item->signature || (!item->message && item->message_len);
    }
    return has_null ? edlanes_fail(EDLANES_ERROR_NULL, valid, count) : EDLANES_OK;
}

void edlanes_hold_items(const edlanes_kernels *kernels, edlanes_held *held, const edlanes_item *items, size_t count) {
    memset(held, 0, edlanes_packs(kernels, count) * kernels->lanes * sizeof *held);
    for (size_t index = 0; index < count; index++) {
        edlanes_read_once(held[index].key, items[index].public_key, EDLANES_BYTES);
        edlanes_read_once(held[index].commitment, items[index].signature, EDLANES_S_AT);
        edlanes_read_once(held[index].response, items[index].signature + EDLANES_S_AT, EDLANES_BYTES);
    }
}

EDLANES_OWN_FRAME static void hash_some(const edlanes_kernels *kernels, const edlanes_framing *framing, int prehashes,
                                        edlanes_held *held, const edlanes_item *items, size_t count) {
    edlanes_hash_job jobs[EDLANES_HASH_CHUNK];
    for (size_t index = 0; index < count; index++) {
        const edlanes_item *item = &items[index];
        jobs[index] = (edlanes_hash_job){NULL, NULL, item->message, item->message_len, held[index].digest};
    }
    if (prehashes) {
        edlanes_hash(kernels, NULL, jobs, count);
    }
    for (size_t index = 0; index < count; index++) {
        jobs[index].first = held[index].commitment;
        jobs[index].second = held[index].key;
        if (prehashes) {
            jobs[index].body = held[index].digest;
            jobs[index].body_len = EDLANES_PREHASH_BYTES;
        }
    }
    edlanes_hash(kernels, framing, jobs, count);
}

void edlanes_hash_items(const edlanes_kernels *kernels, const edlanes_framing *framing, edlanes_message_kind kind,
                        edlanes_held *held, const edlanes_item *items, size_t count) {
    for (size_t index = 0; kind == EDLANES_HASHED && index < count; index++) {
        memcpy(held[index].digest, items[index].message, EDLANES_HASH_OUTPUT_BYTES);
    }
    for (size_t done = 0; kind != EDLANES_HASHED && done < count; done += EDLANES_HASH_CHUNK) {
        const size_t taken = edlanes_smaller(count - done, EDLANES_HASH_CHUNK);
        hash_some(kernels, framing, kind == EDLANES_TO_PREHASH, held + done, items + done, taken);
    }
}
