/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Key sets: their tables, and finding a key in one. */
#ifndef EDLANES_KEYSET_H
#define EDLANES_KEYSET_H

#include "edlanes_buffers.h"

EDLANES_BEGIN_INTERNAL

typedef struct {
    uint8_t bytes[EDLANES_BYTES];
    uint64_t hash;
    edlanes_row row; /* what the kernels take in place of the bytes: its tables' offset, and its three flags */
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

/* NULL if the set lacks the key. Also NULL for a key off the curve, whose tables could spoil a shared inversion. */
const edlanes_key *edlanes_find_key(const struct edlanes_keyset *set, const uint8_t *bytes);

/* For hash tables, which use its high bits. Anyone can make keys collide. */
static inline uint64_t edlanes_hash_key(const uint8_t *key) {
    uint64_t hash = 0;
    for (size_t at = 0; at + sizeof hash <= EDLANES_BYTES; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, key + at, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash;
}

EDLANES_END_INTERNAL

#endif
