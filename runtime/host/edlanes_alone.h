/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* An item that goes alone is spread over all the lanes, and its result is in the first. */
#ifndef EDLANES_ALONE_H
#define EDLANES_ALONE_H

#include "edlanes_pack.h"

EDLANES_BEGIN_INTERNAL

typedef uint8_t edlanes_lane_rows[EDLANES_MOST_LANES][EDLANES_ROW_BYTES];

/* How many of the last items are done sooner one after another than as a pack. */
static inline size_t edlanes_count_alone(const edlanes_kernels *kernels, edlanes_few most, size_t count) {
    const size_t tail = count % kernels->lanes;
    if (count <= most.whole) {
        return count;
    }
    return tail <= most.tail ? tail : 0;
}

/* Gives every lane the same row. `row` may be the first of them. */
static inline void edlanes_spread(const edlanes_kernels *kernels, uint8_t *rows, const uint8_t *row) {
    for (size_t lane = 0; lane < kernels->lanes; lane++) {
        if (lane || rows != row) {
            memcpy(rows + lane * EDLANES_ROW_BYTES, row, EDLANES_ROW_BYTES);
        }
    }
}

#ifdef EDLANES_HAS_KERNEL_PROPOSE_INVERSE
/* Inverts the first lane of the product by a gcd, and checks that. Gives 0, or else 1: a fault. Constant time. */
static inline unsigned edlanes_invert_alone(const edlanes_kernels *kernels, void *product) {
    edlanes_lane_rows number = {{0}};
    edlanes_lane_rows inverse = {{0}};
    EDLANES_ALIGNED(64) uint64_t right[EDLANES_MOST_LANES] = {0};
    edlanes_call_offer_product(kernels, number, product);
    edlanes_call_propose_inverse(kernels, inverse, number);
    edlanes_call_accept_inverse(kernels, right, product, inverse);
    return (unsigned)(~right[0] >> 63);
}
#elif defined(EDLANES_HAS_KERNEL_INVERT_BATCH)
/* With no gcd, the exponent chain inverts it. That is proved, and needs no check. */
static inline unsigned edlanes_invert_alone(const edlanes_kernels *kernels, void *product) {
    edlanes_call_invert_batch(kernels, product);
    return 0;
}
#endif

EDLANES_END_INTERNAL

#endif
