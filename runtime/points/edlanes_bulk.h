/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Operations on points and scalars in bulk. No branch depends on their results. */
#ifndef EDLANES_BULK_H
#define EDLANES_BULK_H

#include "edlanes_secret.h"

EDLANES_BEGIN_INTERNAL

enum { EDLANES_NO_POINT = 0xff }; /* every byte of the result of an invalid item. Neither encoding accepts that */

typedef struct {
    void (*read)(const edlanes_kernels *kernels, void *good, void *points, const void *bytes, size_t pairs);
    void (*write)(const edlanes_kernels *kernels, void *bytes, const void *points, size_t packs);
} edlanes_encoding;

/* Up to two packs of items. `rows` has those of the first input, and right after them those of the second. Each has a
 * truth value in `good`, and an item needs both of its own. The results replace the first input. */
typedef struct {
    EDLANES_ALIGNED(64) edlanes_row rows[6 * EDLANES_MOST_LANES];
    EDLANES_ALIGNED(64) uint8_t decoded[4 * EDLANES_MOST_DECODED_BYTES];
    EDLANES_ALIGNED(64) uint8_t points[2 * EDLANES_MOST_DECODED_BYTES];
    uint64_t good[4 * EDLANES_MOST_LANES];
    const edlanes_kernels *kernels;
    const edlanes_encoding *encoding;
    size_t count, packs;
    size_t second; /* the row at which that input starts */
} edlanes_desk;

/* Which arguments an operation has. */
enum {
    EDLANES_FIRST = 1 << 0,
    EDLANES_SECOND = 1 << 1,
    EDLANES_WIDE = 1 << 2, /* the second input has two rows an item */
    EDLANES_RESULTS = 1 << 3,
    EDLANES_ONE_RESULT = 1 << 4,
    EDLANES_VERDICTS = 1 << 5
};

typedef struct {
    edlanes_secret_task *run;            /* which takes an edlanes_bulk_call */
    void (*compute)(edlanes_desk *desk); /* if that is edlanes_map */
    unsigned shape;
    uint8_t filler; /* for the result of an item that is not good */
} edlanes_operation;

typedef struct {
    const edlanes_operation *operation;
    const edlanes_encoding *encoding;
    const uint8_t *first, *second;
    size_t count;
    uint8_t *out, *valid;
} edlanes_bulk_call;

/* Checks the arguments that the operation has, runs it, and wipes what it leaves. The others must be NULL. */
edlanes_status edlanes_bulk(const edlanes_operation *operation, const edlanes_encoding *encoding, const uint8_t *first,
                            const uint8_t *second, size_t count, uint8_t *out, uint8_t *valid);

/* Computes each item's result on a desk. */
edlanes_secret_task edlanes_map;

/* Puts the items from `done` on onto the desk, as many as fit. All are good so far. */
void edlanes_fill_desk(edlanes_desk *desk, const edlanes_kernels *kernels, const edlanes_bulk_call *call, size_t done);

/* Decodes the second input. A scalar of the first that is out of range becomes 0. */
void edlanes_read_terms(edlanes_desk *desk);

/* 1 or 0. */
static inline unsigned edlanes_is_good(const edlanes_desk *desk, size_t index) {
    return edlanes_is_set(desk->good[index] & desk->good[desk->second + index]);
}

/* Writes an item's result and its verdict, where the call has those. Gives 1 if it is not good. */
unsigned edlanes_give(const edlanes_bulk_call *call, size_t item, const uint8_t *row, unsigned good);

extern const edlanes_operation edlanes_addition, edlanes_subtraction, edlanes_multiples, edlanes_base_multiples;
extern const edlanes_operation edlanes_secret_sum, edlanes_public_sum;

EDLANES_END_INTERNAL

#endif
