/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The items of one combination: their memory, and their distinct keys. */
#ifndef EDLANES_CHUNK_H
#define EDLANES_CHUNK_H

#include "edlanes_verify.h"

EDLANES_BEGIN_INTERNAL

enum { EDLANES_LARGEST_CHUNK = 2048 }; /* weigh_by_place reads 11 bits of a place */
enum { EDLANES_COEFFICIENT_BYTES = 16 };

typedef struct {
    const edlanes_kernels *kernels;
    size_t count, packs, keys, key_packs;
    edlanes_held *held;
    edlanes_split *splits;
    uint64_t *verdicts;
    uint16_t *key_of;       /* for each item, the number of its key */
    uint16_t *slots;        /* a hash table of the keys' numbers, each plus one */
    edlanes_row *encodings; /* `packs` of R, and then `key_packs` of distinct keys */
    uint8_t *decoded;       /* the same as points */
    uint8_t *own_keys;      /* each item's key as a point */
    edlanes_row *drawn;     /* each item's random bytes, or zeros if it is left out */
    edlanes_row *weights;   /* for each item */
    edlanes_row *totals;    /* for each key */
    edlanes_row *partners;  /* for the weights that are being added */
    uint16_t *owners;       /* the keys of those weights */
    uint8_t *has_total;     /* for each key */
    uint8_t *sum, *second_sum, *buckets, *terms;
} edlanes_chunk;

/* Deals out memory for so many packs, and gives the bytes that they take. With no memory it only counts those. */
size_t edlanes_place_chunk(edlanes_chunk *self, uint8_t *memory, size_t packs);

/* Whether Pippenger's method is the quicker. */
int edlanes_takes_buckets(size_t items, size_t keys);

/* Finds the distinct keys of the held items, and decodes each of them and every R. */
void edlanes_decode_chunk(edlanes_chunk *self);

/* Sets the last `size` bytes of each pack of `own_keys`, and of a spare one. A lane with no item gets the first key. */
void edlanes_gather_keys(const edlanes_chunk *self, size_t size);

/* Sets each key's total to the sum of its items' weights, which it overwrites. */
void edlanes_add_up_by_key(const edlanes_chunk *self);

/* After a sum by buckets has failed: the place of the only invalid item, or `count` if there are several.
 * `own_keys` must be whole. */
size_t edlanes_find_forgery(const edlanes_chunk *self);

EDLANES_END_INTERNAL

#endif
