/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The items of one combination: their distinct keys, and their decoded points. */
#ifndef EDLANES_CHUNK_H
#define EDLANES_CHUNK_H

#include "edlanes_pack.h"

EDLANES_BEGIN_INTERNAL

enum { EDLANES_LARGEST_CHUNK = 2048 };

/* The points lie in columns, one in each lane: first `packs` columns of R, then `key_packs` of distinct keys. */
typedef struct {
    const edlanes_kernels *kernels;
    edlanes_item *items; /* with their keys and signatures in `copies` */
    edlanes_item_copy *copies;
    size_t count, packs, keys, key_packs;
    uint16_t *key_of;     /* for each item, the number of its key */
    uint16_t *first_with; /* for each key, the first item that has it */
    uint16_t *slots;      /* a hash table of the keys' numbers, each plus one */
    uint8_t *flags;       /* for each point, its findings as if it were an A */
    uint8_t *decoded;     /* the columns */
    uint8_t *pair;        /* what edlanes_pair_of gives */
    edlanes_pack *inputs; /* one for each pack, and one more for the term of B */
} edlanes_chunk;

/* Deals out parts of one block of memory. With no block it only adds up their sizes. */
typedef struct {
    uint8_t *memory;
    size_t used;
} edlanes_arena;

void *edlanes_take(edlanes_arena *arena, size_t bytes);

/* Makes room for so many packs, which hold at most EDLANES_LARGEST_CHUNK items. */
void edlanes_place_chunk(edlanes_chunk *self, edlanes_arena *arena, size_t packs);

/* Finds the distinct keys, and decodes each of them and every R. */
void edlanes_open_chunk(edlanes_chunk *self, const edlanes_item *items, size_t count);

static inline const uint8_t *edlanes_decoded_column(const edlanes_chunk *self, size_t column) {
    return self->decoded + column * (self->kernels->pair_bytes / 2);
}

/* The findings about an item's A and R. */
unsigned edlanes_point_findings(const edlanes_chunk *self, size_t item);

/* A pack's decoded A and R. They last until the next call. */
const uint8_t *edlanes_pair_of(const edlanes_chunk *self, size_t pack);

EDLANES_END_INTERNAL

#endif
