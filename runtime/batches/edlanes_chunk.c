/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_chunk.h"

#include "edlanes_keyset.h"
#include "edlanes_system.h"

enum { SLOTS_AN_ITEM = 4, MOST_PROBES = 8 };

/* Straus's method takes 24 more additions than Pippenger's for an R and 40 more for a key, and saves those that empty
 * the buckets. These costs are in units of eight additions. */
enum { R_COST = 3, KEY_COST = 5, BUCKETS_COST = 960 };

int edlanes_takes_buckets(size_t items, size_t keys) { return R_COST * items + KEY_COST * keys >= BUCKETS_COST; }

static void *take(uint8_t *memory, size_t *used, size_t bytes) {
    void *part = memory ? memory + *used : NULL;
    *used += (bytes + EDLANES_ALIGNMENT - 1) / EDLANES_ALIGNMENT * EDLANES_ALIGNMENT;
    return part;
}

/* Kernels that take two packs at a time may need a spare one. */
size_t edlanes_place_chunk(edlanes_chunk *self, uint8_t *memory, size_t packs) {
    const edlanes_kernels *kernels = self->kernels;
    const size_t items = (packs + 1) * kernels->lanes;
    const size_t tables = edlanes_smaller(2 * packs, BUCKETS_COST / R_COST / kernels->lanes + 2);
    const size_t straus_bytes = tables * kernels->straus_term_bytes;
    const size_t bucket_bytes = 2 * packs * kernels->bucket_term_bytes;
    size_t used = 0;
    self->held = take(memory, &used, items * sizeof *self->held);
    self->splits = take(memory, &used, items * sizeof *self->splits);
    self->verdicts = take(memory, &used, items * EDLANES_RULES * sizeof *self->verdicts);
    self->key_of = take(memory, &used, items * sizeof *self->key_of);
    self->slots = take(memory, &used, (SLOTS_AN_ITEM * items + MOST_PROBES) * sizeof *self->slots);
    self->encodings = take(memory, &used, 2 * items * sizeof *self->encodings);
    self->decoded = take(memory, &used, 2 * packs * kernels->decoded_bytes);
    self->own_keys = take(memory, &used, (packs + 1) * kernels->decoded_bytes);
    self->drawn = take(memory, &used, items * sizeof *self->drawn);
    self->weights = take(memory, &used, items * sizeof *self->weights);
    self->totals = take(memory, &used, items * sizeof *self->totals);
    self->partners = take(memory, &used, items * sizeof *self->partners);
    self->owners = take(memory, &used, items * sizeof *self->owners);
    self->has_total = take(memory, &used, items);
    self->sum = take(memory, &used, kernels->sum_bytes);
    self->second_sum = take(memory, &used, kernels->sum_bytes);
    self->buckets = take(memory, &used, edlanes_takes_buckets(items, items) ? kernels->buckets_bytes : 0);
    self->terms = take(memory, &used, straus_bytes > bucket_bytes ? straus_bytes : bucket_bytes);
    return used;
}

/* A key that finds no slot within a few probes counts as a new one, each time that it comes. So keys that are chosen to
 * collide cost what distinct keys cost, and no more. */
static size_t number_of(edlanes_chunk *self, edlanes_row *distinct, const uint8_t *key) {
    const uint64_t hash = edlanes_hash_key(key) >> 32;
    uint16_t *slot = self->slots + ((hash * SLOTS_AN_ITEM * self->count) >> 32); /* scaled to the table's size */
    for (size_t probe = 0; probe < MOST_PROBES; probe++) {
        if (!slot[probe]) {
            slot[probe] = (uint16_t)(self->keys + 1);
            break;
        }
        if (!memcmp(key, distinct[slot[probe] - 1], EDLANES_BYTES)) {
            return (size_t)slot[probe] - 1;
        }
    }
    memcpy(distinct[self->keys], key, EDLANES_BYTES);
    return self->keys++;
}

void edlanes_decode_chunk(edlanes_chunk *self) {
    const edlanes_kernels *kernels = self->kernels;
    const size_t rows = self->packs * kernels->lanes;
    self->keys = 0;
    memset(self->slots, 0, (SLOTS_AN_ITEM * self->count + MOST_PROBES) * sizeof *self->slots);
    memset(self->encodings, 0, 2 * rows * sizeof *self->encodings);
    for (size_t item = 0; item < self->count; item++) {
        memcpy(self->encodings[item], self->held[item].commitment, EDLANES_BYTES);
        self->key_of[item] = (uint16_t)number_of(self, self->encodings + rows, self->held[item].key);
    }
    self->key_packs = edlanes_packs(kernels, self->keys);
    const size_t pairs = (self->packs + self->key_packs + 1) / 2;
    const size_t last = 2 * (pairs - 1);
    if (pairs > 1) {
        edlanes_call_decode_fours(kernels, self->decoded, self->encodings, pairs / 2);
    }
    if (pairs % 2) {
        uint8_t *points = self->decoded + last * kernels->decoded_bytes;
        edlanes_call_decode_pairs(kernels, points, self->encodings + last * kernels->lanes, 1);
    }
}

/* A pack of points is a run of vectors, so one point is every `lanes`th word of it. */
void edlanes_gather_keys(const edlanes_chunk *self, size_t size) {
    const size_t lanes = self->kernels->lanes;
    const size_t pack_bytes = self->kernels->decoded_bytes;
    const size_t word = sizeof(uint64_t);
    for (size_t pack = 0, item = 0; pack <= self->packs; pack++) {
        for (size_t lane = 0; lane < lanes; lane++, item++) {
            const unsigned key = item < self->count ? self->key_of[item] : 0;
            const uint8_t *from = self->decoded + (self->packs + key / (unsigned)lanes) * pack_bytes;
            uint8_t *to = self->own_keys + pack * pack_bytes;
            for (size_t at = pack_bytes - size; at < pack_bytes; at += lanes * word) {
                memcpy(to + at + lane * word, from + at + key % (unsigned)lanes * word, word);
            }
        }
    }
}

/* Each round pairs off the weights that have the same key. One that finds no partner waits as its key's total. */
void edlanes_add_up_by_key(const edlanes_chunk *self) {
    const edlanes_kernels *kernels = self->kernels;
    memset(self->totals, 0, self->key_packs * kernels->lanes * sizeof *self->totals);
    memset(self->has_total, 0, self->keys);
    memcpy(self->owners, self->key_of, self->count * sizeof *self->owners);
    for (size_t left = self->count, pairs = 0; left; left = pairs, pairs = 0) {
        for (size_t index = 0; index < left; index++) {
            const uint16_t key = self->owners[index];
            self->has_total[key] ^= 1;
            if (self->has_total[key]) {
                memcpy(self->totals[key], self->weights[index], sizeof *self->totals);
            } else {
                memcpy(self->partners[pairs], self->totals[key], sizeof *self->partners);
                memmove(self->weights[pairs], self->weights[index], sizeof *self->weights);
                self->owners[pairs++] = key;
            }
        }
        if (pairs) {
            edlanes_call_add_scalars(kernels, self->weights, self->partners, edlanes_packs(kernels, pairs));
        }
    }
}
