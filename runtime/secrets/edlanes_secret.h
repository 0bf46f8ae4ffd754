/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What the calls on secrets share: tests, copies and statuses that take no branch. */
#ifndef EDLANES_SECRET_H
#define EDLANES_SECRET_H

#include "edlanes_pack.h"

EDLANES_BEGIN_INTERNAL

/* 1 or 0, with no branch. */
static inline unsigned edlanes_is_zero(const uint8_t *bytes, size_t size) {
    unsigned any = 0;
    for (size_t index = 0; index < size; index++) {
        any |= bytes[index];
    }
    return (any - 1) >> 8 & 1;
}

/* Copies a point or a scalar, or writes zeros if `withheld` is 1. */
static inline void edlanes_copy_unless(unsigned withheld, uint8_t *out, const uint8_t *bytes) {
    const volatile uint8_t mask = (uint8_t)(withheld - 1); /* so that no compiler branches on it */
    const uint8_t kept = mask;
    uint8_t copy[EDLANES_BYTES];
    for (size_t index = 0; index < EDLANES_BYTES; index++) {
        copy[index] = bytes[index] & kept;
    }
    memcpy(out, copy, sizeof copy);
}

/* `error` if `failed` is 1, and `status` if it is 0. */
static inline edlanes_status edlanes_error_if(unsigned failed, edlanes_status error, edlanes_status status) {
    const volatile int mask = -(int)failed;
    return (edlanes_status)(status ^ ((status ^ error) & mask));
}

/* What has gone wrong in a call so far. Each is 1 or 0. */
typedef struct {
    unsigned invalid; /* a key or a point is refused */
    unsigned fault;   /* a result has failed its own check */
} edlanes_outcome;

static inline edlanes_status edlanes_status_of(edlanes_outcome outcome) {
    const edlanes_status status = edlanes_error_if(outcome.invalid, EDLANES_INVALID, EDLANES_OK);
    return edlanes_error_if(outcome.fault, EDLANES_ERROR_FAULT, status);
}

/* Checks the backend, and an input of `width` bytes an item, which may be the very same buffer as the output. */
static inline edlanes_status edlanes_check_column(const edlanes_kernels *kernels, const uint8_t *in, const uint8_t *out,
                                                  size_t count, size_t width) {
    if (!kernels) {
        return EDLANES_ERROR_UNSUPPORTED;
    }
    if (count && (!in || !out)) {
        return EDLANES_ERROR_NULL;
    }
    const size_t size = count * width;
    return in != out && edlanes_overlap(in, size, out, size) ? EDLANES_ERROR_OVERLAP : EDLANES_OK;
}

EDLANES_END_INTERNAL

#endif
