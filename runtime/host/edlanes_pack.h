/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* One pack as the kernels read it: every A, then every R, every s and every h. */
#ifndef EDLANES_PACK_H
#define EDLANES_PACK_H

#include <string.h>

#include "edlanes_dispatch.h"

EDLANES_BEGIN_INTERNAL

typedef enum { EDLANES_COLUMN_A, EDLANES_COLUMN_R, EDLANES_COLUMN_S, EDLANES_COLUMN_H, EDLANES_COLUMNS } edlanes_column;

/* A signature ends with s. Before that stands R, or else a short challenge. */
enum {
    EDLANES_S_AT = EDLANES_SIGNATURE_BYTES - EDLANES_BYTES,
    EDLANES_SIGNATURE_HAS_R = EDLANES_S_AT == EDLANES_POINT_BYTES
};

typedef struct {
    EDLANES_ALIGNED(64) uint8_t bytes[EDLANES_COLUMNS * EDLANES_MOST_LANES * EDLANES_ROW_BYTES];
    size_t lanes;
} edlanes_pack;

static inline uint8_t *edlanes_cell(edlanes_pack *pack, edlanes_column column, size_t lane) {
    return pack->bytes + (column * pack->lanes + lane) * EDLANES_ROW_BYTES;
}

/* The rest of the row must hold zeros already. */
static inline void edlanes_put(edlanes_pack *pack, edlanes_column column, size_t lane, const uint8_t *bytes) {
    memcpy(edlanes_cell(pack, column, lane), bytes, EDLANES_BYTES);
}

/* Copies bytes that another thread or process may be changing. The compiler cannot tell where they go, so it cannot
 * read them again in place of the copy. */
static inline void edlanes_read_once(uint8_t *copy, const uint8_t *bytes, size_t size) {
    uint8_t *const volatile hidden = copy;
    memcpy(hidden, bytes, size);
}

/* The hash and the equation must see the same key and signature, or a forgery could pass by changing between them. */
typedef struct {
    uint8_t public_key[EDLANES_BYTES];
    uint8_t signature[EDLANES_SIGNATURE_BYTES];
} edlanes_item_copy;

/* Each of `held` is its item, but with the key and the signature in `copies`. */
static inline void edlanes_hold_items(edlanes_item *held, edlanes_item_copy *copies, const edlanes_item *items,
                                      size_t count) {
    for (size_t index = 0; index < count; index++) {
        held[index] = items[index];
        edlanes_read_once(copies[index].public_key, held[index].public_key, EDLANES_BYTES);
        edlanes_read_once(copies[index].signature, held[index].signature, EDLANES_SIGNATURE_BYTES);
        held[index].public_key = copies[index].public_key;
        held[index].signature = copies[index].signature;
    }
}

static inline size_t edlanes_smaller(size_t a, size_t b) { return a < b ? a : b; }

/* 1 if a little-endian scalar is below the group order, and 0 if not, with no branch. */
static inline unsigned edlanes_below_order(const uint8_t *scalar) {
    static const uint8_t order[EDLANES_BYTES] = EDLANES_GROUP_ORDER;
    unsigned borrow = 0;
    for (size_t index = 0; index < EDLANES_BYTES; index++) {
        borrow = ((unsigned)scalar[index] - order[index] - borrow) >> 8 & 1;
    }
    return borrow;
}

/* The same in variable time: the top byte nearly always settles it. */
static inline int edlanes_in_range(const uint8_t *scalar) {
    static const uint8_t order[EDLANES_BYTES] = EDLANES_GROUP_ORDER;
    return scalar[EDLANES_BYTES - 1] < order[EDLANES_BYTES - 1] || edlanes_below_order(scalar);
}

/* For hash tables, which use its high bits. Anyone can make keys collide. */
static inline uint64_t edlanes_hash_key(const uint8_t *key) {
    uint64_t hash = 0;
    for (size_t at = 0; at + sizeof hash <= EDLANES_BYTES; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, key + at, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash;
}

static inline int edlanes_overlap(const void *a, size_t a_len, const void *b, size_t b_len) {
    return a_len && b_len && ((uintptr_t)a - (uintptr_t)b < b_len || (uintptr_t)b - (uintptr_t)a < a_len);
}

/* An error leaves nothing marked valid. */
static inline edlanes_status edlanes_fail(edlanes_status error, uint8_t *valid, size_t count) {
    if (valid) {
        memset(valid, 0, count);
    }
    return error;
}

/* EDLANES_OK if the items can be verified. Otherwise the error, with `valid` cleared. */
static inline edlanes_status edlanes_check_items(const edlanes_kernels *kernels, const edlanes_item *items,
                                                 size_t count, uint8_t *valid) {
    if (!kernels) {
        return edlanes_fail(EDLANES_ERROR_UNSUPPORTED, valid, count);
    }
    if (count && (!items || !valid)) {
        return edlanes_fail(EDLANES_ERROR_NULL, valid, count);
    }
    for (size_t index = 0; index < count; index++) {
        const edlanes_item *item = &items[index];
        if (!item->public_key || !item->signature || (!item->message && item->message_len)) {
            return edlanes_fail(EDLANES_ERROR_NULL, valid, count);
        }
    }
    return EDLANES_OK;
}

static inline edlanes_status edlanes_summary(const uint8_t *valid, size_t count) {
    return count && memchr(valid, 0, count) ? EDLANES_INVALID : EDLANES_OK;
}

EDLANES_END_INTERNAL

#endif
