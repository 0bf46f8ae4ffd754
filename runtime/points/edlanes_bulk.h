/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What the operations on points and scalars share: their arguments, and results that no branch depends on. */
#ifndef EDLANES_BULK_H
#define EDLANES_BULK_H

#include "edlanes_pack.h"

EDLANES_BEGIN_INTERNAL

/* `decode` and `validate` take two packs, and give a mask for each. */
typedef struct {
    void (*decode)(const edlanes_kernels *kernels, void *valid, void *pair, const void *bytes);
    void (*validate)(const edlanes_kernels *kernels, void *valid, const void *pair); /* NULL if decoding is enough */
    void (*encode)(const edlanes_kernels *kernels, void *bytes, const void *point);
} edlanes_encoding;

enum {
    EDLANES_TAKES_WIDE = 1 << 0, /* the first input has 64 bytes an item, and not 32 */
    EDLANES_TAKES_SECOND = 1 << 1,
    EDLANES_GIVES_EACH = 1 << 2,
    EDLANES_GIVES_SUM = 1 << 3,
    EDLANES_GIVES_VALID = 1 << 4
};

/* An operation's arguments. Each input has scalars or points. */
typedef struct {
    const edlanes_kernels *kernels;
    const edlanes_encoding *encoding;
    const uint8_t *first;
    const uint8_t *second;
    size_t count;
    uint8_t *out;
    uint8_t *valid;
} edlanes_bulk_call;

typedef struct {
    edlanes_status (*run)(const edlanes_bulk_call *call);
    unsigned shape;
} edlanes_operation;

/* Checks the arguments that the operation has, runs it, and wipes what it leaves. */
edlanes_status edlanes_bulk_with(const edlanes_kernels *kernels, const edlanes_encoding *encoding,
                                 const edlanes_operation *operation, const uint8_t *first, const uint8_t *second,
                                 size_t count, uint8_t *out, uint8_t *valid);

/* The same on the default backend. */
edlanes_status edlanes_bulk(const edlanes_encoding *encoding, const edlanes_operation *operation, const uint8_t *first,
                            const uint8_t *second, size_t count, uint8_t *out, uint8_t *valid);

/* Fills `wanted` rows from an input that has `left` more items, `stride` bytes apart. Spare rows get zeros. */
void edlanes_read_rows(uint8_t *rows, size_t wanted, const uint8_t *input, size_t stride, size_t left);

/* Copies a row where `good` is 1, and writes `filler` to every byte where it is 0. `out` may be `row`. */
void edlanes_keep_row(uint8_t *out, const uint8_t *row, unsigned good, uint8_t filler);

/* Writes an item's result so, and its verdict if the call has those. Gives 1 if it is not good. */
unsigned edlanes_give(const edlanes_bulk_call *call, size_t item, const uint8_t *row, unsigned good, uint8_t filler);

EDLANES_END_INTERNAL

#endif
