/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The caller's buffers, and the rows in which the kernels take their contents.
 *
 * A memory sanitizer cannot see assembly write. So the runtime first clears each output of a kernel that it reads. */
#ifndef EDLANES_BUFFERS_H
#define EDLANES_BUFFERS_H

#include <string.h>

#include "edlanes_dispatch.h"

EDLANES_BEGIN_INTERNAL

/* A point or a scalar, and then zeros. A pack is a row for each lane, and a kernel takes whole packs. */
typedef uint8_t edlanes_row[EDLANES_ROW_BYTES];

/* A signature ends with s. Before that stands R, or else a short challenge. */
enum { EDLANES_S_AT = EDLANES_SIGNATURE_BYTES - EDLANES_BYTES, EDLANES_HAS_R = EDLANES_S_AT == EDLANES_POINT_BYTES };

static inline size_t edlanes_smaller(size_t a, size_t b) { return a < b ? a : b; }

static inline size_t edlanes_packs(const edlanes_kernels *kernels, size_t count) {
    return (count + kernels->lanes - 1) / kernels->lanes;
}

/* How many of the last items are done sooner one after another than as a pack. */
static inline size_t edlanes_count_alone(const edlanes_kernels *kernels, edlanes_few most, size_t count) {
    const size_t tail = count % kernels->lanes;
    return count <= most.whole ? count : tail <= most.tail ? tail : 0;
}

/* A kernel gives a truth value as the top bit of a word. */
static inline uint8_t edlanes_is_set(uint64_t word) { return (uint8_t)(word >> 63); }

/* Copies bytes that another thread or process may be changing. The compiler cannot tell where they go, so it cannot
 * read them again in place of the copy. */
static inline void edlanes_read_once(uint8_t *copy, const uint8_t *bytes, size_t size) {
    uint8_t *const volatile hidden = copy;
    memcpy(hidden, bytes, size);
}

/* Fills `wanted` rows with the `count` numbers from number `first` on, and then with zeros. NULL has no numbers. */
static inline void edlanes_read_rows(edlanes_row *rows, size_t wanted, const uint8_t *numbers, size_t first,
                                     size_t count) {
    for (size_t index = 0; index < wanted; index++) {
        memset(rows[index], 0, sizeof *rows);
        if (numbers && index < count) {
            memcpy(rows[index], numbers + (first + index) * EDLANES_BYTES, EDLANES_BYTES);
        }
    }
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

static inline edlanes_status edlanes_summary(const uint8_t *valid, size_t count) {
    return count && memchr(valid, 0, count) ? EDLANES_INVALID : EDLANES_OK;
}

EDLANES_END_INTERNAL

#endif
