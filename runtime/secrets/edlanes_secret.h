/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What the calls on secrets share: the wipe, and tests, copies and statuses that take no branch. */
#ifndef EDLANES_SECRET_H
#define EDLANES_SECRET_H

#include "edlanes_buffers.h"

EDLANES_BEGIN_INTERNAL

/* All its memory is on the stack. It must make every call of a kernel through `kernels`. */
typedef edlanes_status edlanes_secret_task(const edlanes_kernels *kernels, const void *arguments);

/* Runs the task, and then wipes the vector registers and as much stack as the task was seen to take. */
edlanes_status edlanes_run_and_wipe(edlanes_secret_task *task, const edlanes_kernels *kernels, const void *arguments);

/* A memset to zero that no compiler leaves out. */
void edlanes_wipe(void *bytes, size_t size);

/* 1 if every byte is zero, and otherwise 0. */
static inline unsigned edlanes_is_zero(const uint8_t *bytes, size_t size) {
    unsigned any = 0;
    for (size_t index = 0; index < size; index++) {
        any |= bytes[index];
    }
    return ((any - 1) >> 8) & 1;
}

/* Copies a point or a scalar, or writes `filler` to every byte if `withheld` is 1. `out` may be `bytes`. */
static inline void edlanes_copy_unless(unsigned withheld, uint8_t *out, const uint8_t *bytes, uint8_t filler) {
    const volatile uint8_t mask = (uint8_t)(withheld - 1); /* so that no compiler branches on it */
    const uint8_t kept = mask;
    uint8_t copy[EDLANES_BYTES];
    for (size_t index = 0; index < EDLANES_BYTES; index++) {
        copy[index] = (uint8_t)((bytes[index] & kept) | (filler & ~kept));
    }
    memcpy(out, copy, sizeof copy);
}

/* `error` if `failed` is 1, and `status` if it is 0. */
static inline edlanes_status edlanes_error_if(unsigned failed, edlanes_status error, edlanes_status status) {
    const volatile int mask = -(int)failed;
    return (edlanes_status)(status ^ ((status ^ error) & mask));
}

/* Each is 1 or 0: whether a key or a point was refused, and whether a result failed its own check. */
static inline edlanes_status edlanes_status_of(unsigned invalid, unsigned fault) {
    return edlanes_error_if(fault, EDLANES_ERROR_FAULT, edlanes_error_if(invalid, EDLANES_INVALID, EDLANES_OK));
}

EDLANES_END_INTERNAL

#endif
