/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Multiplication by secret scalars: in packs that share one inversion, or alone. */
#ifndef EDLANES_MULTIPLY_H
#define EDLANES_MULTIPLY_H

#include "edlanes_alone.h"
#include "edlanes_wipe.h"

EDLANES_BEGIN_INTERNAL

enum {
    /* Of scalars. It is whole packs, and 256 messages with their key fit in two batches. */
    EDLANES_BATCH = EDLANES_TINY ? 2 : 136,
    /* Of stack for their results. A batch goes in parts where they would not fit. */
    EDLANES_SCRATCH_BYTES = EDLANES_TINY ? EDLANES_MOST_PRODUCT_BYTES + 2 * EDLANES_MOST_PENDING_BYTES : 40 * 1024
};

/* The memory of a call that takes many items. The kernels read and write whole packs, so spare lanes hold zeros or
 * earlier data. */
typedef struct {
    EDLANES_ALIGNED(64) uint8_t scalars[EDLANES_BATCH + EDLANES_MOST_LANES][EDLANES_ROW_BYTES];
    uint8_t points[EDLANES_BATCH][EDLANES_ROW_BYTES];
    EDLANES_ALIGNED(64) uint8_t scratch[EDLANES_SCRATCH_BYTES];
} edlanes_workspace;

static inline void edlanes_open_workspace(edlanes_workspace *space) {
    memset(space, 0, offsetof(edlanes_workspace, scratch));
}

/* A start that multiplies the base point ignores `points`. A backend of one lane has no other start for `alone`. */
typedef struct {
    void (*start)(const edlanes_kernels *kernels, int alone, void *pending, void *product, const void *scalars,
                  const void *points);
    void (*finish)(const edlanes_kernels *kernels, void *bytes, void *product, const void *pending);
    edlanes_few most_alone;
} edlanes_multiplication;

edlanes_multiplication edlanes_base_multiplication(const edlanes_kernels *kernels);

/* Sets the point from its scalar, each a whole row. Gives 0, or 1 for a fault, which leaves zeros. */
unsigned edlanes_multiply_one(const edlanes_kernels *kernels, const edlanes_multiplication *how, uint8_t *point,
                              const uint8_t *scalar);

/* The same for each of the first `count` points of the workspace, using its scratch. */
unsigned edlanes_multiply_batch(const edlanes_kernels *kernels, const edlanes_multiplication *how,
                                edlanes_workspace *space, size_t count);

/* Copies a point or a scalar, or writes zeros if there was a fault. */
static inline void edlanes_copy_unless(unsigned fault, uint8_t *out, const uint8_t *bytes) {
    const volatile uint8_t mask = (uint8_t)(fault - 1); /* so that no compiler branches on it */
    const uint8_t kept = mask;
    uint8_t copy[EDLANES_BYTES];
    for (size_t index = 0; index < EDLANES_BYTES; index++) {
        copy[index] = bytes[index] & kept;
    }
    memcpy(out, copy, sizeof copy);
}

/* `error` if `failed` is 1, and `status` if it is 0, with no branch. */
static inline edlanes_status edlanes_error_if(unsigned failed, edlanes_status error, edlanes_status status) {
    const volatile int mask = -(int)failed;
    return (edlanes_status)(status ^ ((status ^ error) & mask));
}

static inline edlanes_status edlanes_unless_fault(unsigned fault, edlanes_status status) {
    return edlanes_error_if(fault, EDLANES_ERROR_FAULT, status);
}

/* What can go wrong while signing. Each is 1 or 0. */
typedef struct {
    unsigned fault;
    unsigned changed; /* a message, between its two hashes */
} edlanes_outcome;

static inline edlanes_status edlanes_status_of(edlanes_outcome outcome, edlanes_status otherwise) {
    return edlanes_unless_fault(outcome.fault, edlanes_error_if(outcome.changed, EDLANES_ERROR_CHANGED, otherwise));
}

EDLANES_END_INTERNAL

#endif
