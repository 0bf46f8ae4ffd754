/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The multi-scalar multiplication of combined verification. */
#ifndef EDLANES_SUM_H
#define EDLANES_SUM_H

#include "edlanes_chunk.h"

EDLANES_BEGIN_INTERNAL

enum { EDLANES_COEFFICIENT_BYTES = 16 };
enum { EDLANES_PIECES = EDLANES_BYTES / sizeof(uint32_t) };

/* A sum of scalars, with no carries between its pieces of 32 bits. */
typedef struct {
    uint64_t pieces[EDLANES_PIECES];
} edlanes_tally;

typedef struct {
    uint8_t *total, *buckets;
    uint8_t *terms;         /* one for each column: tables for Straus's method, or rows of points for Pippenger's */
    edlanes_tally *tallies; /* one for each key */
} edlanes_sum;

void edlanes_place_sum(edlanes_sum *self, edlanes_arena *arena, const edlanes_kernels *kernels, size_t packs);

/* Whether the sum of z*(h*A + R - S*B) is small. The first column of the chunk's inputs has each item's z, or zeros
 * for one that is left out. This overwrites that column and the next. */
int edlanes_sum_is_small(const edlanes_sum *self, const edlanes_chunk *chunk);

EDLANES_END_INTERNAL

#endif
