/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_chunk.h"

#include "edlanes_memory.h"
#include "edlanes_rules.h"

enum {
    POINT_FINDINGS = EDLANES_FINDING_R_ON_CURVE, /* those about A come first, then the same about R */
    SLOTS_AN_ITEM = 4,
    MOST_PROBES = 8
};

void *edlanes_take(edlanes_arena *arena, size_t bytes) {
    void *part = arena->memory ? arena->memory + arena->used : NULL;
    arena->used += (bytes + EDLANES_ALIGNMENT - 1) / EDLANES_ALIGNMENT * EDLANES_ALIGNMENT;
    return part;
}

void edlanes_place_chunk(edlanes_chunk *self, edlanes_arena *arena, size_t packs) {
    const size_t items = packs * self->kernels->lanes;
    self->items = edlanes_take(arena, items * sizeof *self->items);
    self->copies = edlanes_take(arena, items * sizeof *self->copies);
    self->key_of = edlanes_take(arena, items * sizeof *self->key_of);
    self->first_with = edlanes_take(arena, items * sizeof *self->first_with);
    self->slots = edlanes_take(arena, (SLOTS_AN_ITEM * items + MOST_PROBES) * sizeof *self->slots);
    self->flags = edlanes_take(arena, 2 * items);
    self->decoded = edlanes_take(arena, packs * self->kernels->pair_bytes);
    self->pair = edlanes_take(arena, self->kernels->pair_bytes);
    self->inputs = edlanes_take(arena, (packs + 1) * sizeof *self->inputs);
}

/* A key that finds no slot within a few probes counts as a new one, each time that it comes. So keys that are chosen to
 * collide cost what distinct keys cost, and no more. */
static size_t number_key(edlanes_chunk *self, size_t item) {
    const uint8_t *key = self->items[item].public_key;
    uint16_t *slot = self->slots + ((edlanes_hash_key(key) >> 32) * SLOTS_AN_ITEM * self->count >> 32);
    for (size_t probe = 0; probe < MOST_PROBES; probe++) {
        if (!slot[probe]) {
            slot[probe] = (uint16_t)(self->keys + 1);
            break;
        }
        if (!memcmp(key, self->items[self->first_with[slot[probe] - 1]].public_key, EDLANES_BYTES)) {
            return (size_t)slot[probe] - 1;
        }
    }
    self->first_with[self->keys] = (uint16_t)item;
    return self->keys++;
}

/* NULL for a lane that has no point. */
static const uint8_t *encoding_at(const edlanes_chunk *self, size_t point) {
    const size_t first_key = self->packs * self->kernels->lanes;
    if (point < first_key) {
        return point < self->count ? self->items[point].signature : NULL;
    }
    return point - first_key < self->keys ? self->items[self->first_with[point - first_key]].public_key : NULL;
}

/* The kernel decodes any two columns, as the A and the R of a pack. */
static void decode_two_columns(edlanes_chunk *self, size_t first) {
    const edlanes_kernels *kernels = self->kernels;
    const size_t lanes = kernels->lanes;
    _Alignas(64) uint64_t findings[EDLANES_FINDINGS * EDLANES_MOST_LANES] = {0};
    edlanes_pack pack = {.lanes = lanes};
    for (size_t point = 0; point < 2 * lanes; point++) {
        const uint8_t *encoding = encoding_at(self, first * lanes + point);
        if (encoding) {
            memcpy(pack.bytes + point * EDLANES_BYTES, encoding, EDLANES_BYTES);
        }
    }
    edlanes_call_decode_pack(kernels, findings, self->decoded + first / 2 * kernels->pair_bytes, pack.bytes);
    for (size_t column = 0; column < 2; column++) {
        for (size_t lane = 0; lane < lanes; lane++) {
            self->flags[(first + column) * lanes + lane] =
                (uint8_t)edlanes_findings_of(findings + column * POINT_FINDINGS * lanes, POINT_FINDINGS, lanes, lane);
        }
    }
}

void edlanes_open_chunk(edlanes_chunk *self, const edlanes_item *items, size_t count) {
    const size_t lanes = self->kernels->lanes;
    edlanes_hold_items(self->items, self->copies, items, count);
    self->count = count;
    self->keys = 0;
    memset(self->slots, 0, (SLOTS_AN_ITEM * count + MOST_PROBES) * sizeof *self->slots);
    for (size_t item = 0; item < count; item++) {
        self->key_of[item] = (uint16_t)number_key(self, item);
    }
    self->packs = (count + lanes - 1) / lanes;
    self->key_packs = (self->keys + lanes - 1) / lanes;
    for (size_t column = 0; column < self->packs + self->key_packs; column += 2) {
        decode_two_columns(self, column);
    }
}

unsigned edlanes_point_findings(const edlanes_chunk *self, size_t item) {
    const unsigned about_a = self->flags[self->packs * self->kernels->lanes + self->key_of[item]];
    return about_a | (unsigned)self->flags[item] << POINT_FINDINGS;
}

/* A column is a run of vectors, so a point is every `lanes`th word of it. A lane with no item gets the first key. */
const uint8_t *edlanes_pair_of(const edlanes_chunk *self, size_t pack) {
    const size_t lanes = self->kernels->lanes;
    const size_t column_bytes = self->kernels->pair_bytes / 2;
    const size_t word = sizeof(uint64_t);
    for (size_t lane = 0, item = pack * lanes; lane < lanes; lane++, item++) {
        const size_t key = item < self->count ? self->key_of[item] : 0;
        const uint8_t *from = edlanes_decoded_column(self, self->packs + key / lanes) + key % lanes * word;
        uint8_t *to = self->pair + lane * word;
        for (size_t at = 0; at < column_bytes; at += lanes * word) {
            memcpy(to + at, from + at, word);
        }
    }
    memcpy(self->pair + column_bytes, edlanes_decoded_column(self, pack), column_bytes);
    return self->pair;
}
