/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Key sets: their tables, and finding a key in one. */
#ifndef EDLANES_KEYSET_H
#define EDLANES_KEYSET_H

#include "edlanes_pack.h"

EDLANES_BEGIN_INTERNAL

typedef struct {
    uint8_t bytes[EDLANES_BYTES];
    uint64_t hash;
    unsigned findings; /* those about A */
} edlanes_key;

/* Keys are sorted by hash and then by bytes, and `starts` says where each value of a hash's top bits begins. So
 * finding one takes a step or two, and a logarithmic number of steps even among keys that were made to collide. */
struct edlanes_keyset {
    const edlanes_kernels *kernels;
    edlanes_key *keys;
    size_t count;
    size_t *starts;
    unsigned shift;
    size_t key_bytes;
    uint8_t *tables; /* key_bytes for each key, in order */
    void *tables_block;
};

edlanes_keyset *edlanes_keyset_with(const edlanes_kernels *kernels, const uint8_t *public_keys, size_t count);

/* NULL if the set does not have the key. */
const edlanes_key *edlanes_find_key(const edlanes_keyset *set, const uint8_t *bytes);

EDLANES_END_INTERNAL

#endif
