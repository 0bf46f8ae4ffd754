/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Operations on points in either encoding, and the steps that they are made of. */
#ifndef EDLANES_POINTS_H
#define EDLANES_POINTS_H

#include "edlanes_bulk.h"

EDLANES_BEGIN_INTERNAL

enum { EDLANES_NO_POINT = 0xff }; /* every byte of the result of an invalid item. Neither encoding accepts that */

enum { EDLANES_DESK_BYTES = 53 * 1024 };

/* A task's memory. The pointers lead into `memory`. */
typedef struct {
    EDLANES_ALIGNED(64) uint8_t rows[2 * EDLANES_MOST_LANES * EDLANES_BYTES]; /* two packs of encodings */
    uint8_t scalars[EDLANES_MOST_LANES * EDLANES_BYTES];
    uint8_t results[EDLANES_MOST_LANES * EDLANES_BYTES];
    uint64_t good[2 * EDLANES_MOST_LANES]; /* a mask for each row */
    const edlanes_bulk_call *call;
    const edlanes_kernels *kernels;
    const edlanes_encoding *encoding;
    uint8_t *pair, *total, *part, *point, *spare;
    size_t spare_bytes;
    EDLANES_ALIGNED(64) uint8_t memory[EDLANES_DESK_BYTES];
} edlanes_desk;

void edlanes_open_desk(edlanes_desk *self, const edlanes_bulk_call *call);

/* Decodes the two packs of `points` that start at the item `done`. */
void edlanes_decode_two(edlanes_desk *self, const uint8_t *points, size_t done);

/* The same, and then only those are good that pass the encoding's own test. */
void edlanes_validate_two(edlanes_desk *self, const uint8_t *points, size_t done);

/* Call it for each pack in turn. It reads the scalars and gives the decoded points, and the first pack's worth of
 * `good` then speaks of both. A scalar that is out of range becomes 0. */
const uint8_t *edlanes_next_terms(edlanes_desk *self, size_t done);

/* Encodes `point`, and gives that pack's results. Gives 1 if an item is not good. */
unsigned edlanes_give_points(edlanes_desk *self, size_t done);

/* Adds the second of the two running sums in `spare` to the first, or subtracts it, and leaves that in `point`. */
void edlanes_join_two(edlanes_desk *self, int subtract);

/* Straus's method: `part` becomes the sum of these terms, in each lane. */
void edlanes_sum_terms(edlanes_desk *self, void (*add)(const edlanes_kernels *, void *, void *), uint8_t *terms,
                       size_t term_bytes, size_t count);

extern const edlanes_operation edlanes_validation, edlanes_addition, edlanes_subtraction;
extern const edlanes_operation edlanes_multiples, edlanes_base_multiples;

EDLANES_END_INTERNAL

#endif
