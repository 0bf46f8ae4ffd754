/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_sum.h"

/* Straus's method takes 24 more additions than Pippenger's for an R and 40 more for a key, and saves those that empty
 * the buckets. These are in eights. */
enum { R_COST = 3, KEY_COST = 5, BUCKETS_COST = 960 };

static int takes_buckets(size_t items, size_t keys) { return R_COST * items + KEY_COST * keys >= BUCKETS_COST; }

void edlanes_place_sum(edlanes_sum *self, edlanes_arena *arena, const edlanes_kernels *kernels, size_t packs) {
    const size_t items = packs * kernels->lanes;
    const size_t tables = edlanes_smaller(2 * packs, BUCKETS_COST / R_COST / kernels->lanes + 2) * kernels->term_bytes;
    const size_t rows = (2 * packs + 1) * kernels->points_bytes;
    self->total = edlanes_take(arena, kernels->sum_bytes);
    self->tallies = edlanes_take(arena, items * sizeof *self->tallies);
    self->buckets = edlanes_take(arena, takes_buckets(items, items) ? kernels->buckets_bytes : 0);
    self->terms = edlanes_take(arena, tables > rows ? tables : rows);
}

static void add_to_tally(edlanes_tally *tally, const uint8_t *scalar) {
    for (size_t index = 0; index < EDLANES_PIECES; index++, scalar += sizeof(uint32_t)) {
        tally->pieces[index] +=
            scalar[0] | (uint32_t)scalar[1] << 8 | (uint32_t)scalar[2] << 16 | (uint32_t)scalar[3] << 24;
    }
}

/* As a little-endian number, with one piece more than a scalar has. */
static void write_tally(uint8_t *bytes, const edlanes_tally *tally) {
    uint64_t carry = 0;
    for (size_t index = 0; index <= EDLANES_PIECES; index++) {
        carry += index < EDLANES_PIECES ? tally->pieces[index] : 0;
        for (size_t byte = 0; byte < sizeof(uint32_t); byte++, carry >>= 8) {
            *bytes++ = (uint8_t)carry;
        }
    }
}

/* The first column has each item's z*h, and gets each key's sum of those modulo l. */
static void add_up_by_key(const edlanes_sum *self, const edlanes_chunk *chunk) {
    const size_t lanes = chunk->kernels->lanes;
    if (chunk->keys == chunk->count) {
        return;
    }
    memset(self->tallies, 0, chunk->key_packs * lanes * sizeof *self->tallies);
    for (size_t pack = 0, item = 0; pack < chunk->packs; pack++) {
        for (size_t lane = 0; lane < lanes && item < chunk->count; lane++, item++) {
            add_to_tally(&self->tallies[chunk->key_of[item]],
                         edlanes_cell(&chunk->inputs[pack], EDLANES_COLUMN_A, lane));
        }
    }
    for (size_t pack = 0; pack < chunk->key_packs; pack++) {
        _Alignas(64) uint8_t wide[EDLANES_MOST_LANES * EDLANES_DIGEST_BYTES] = {0};
        for (size_t lane = 0; lane < lanes; lane++) {
            write_tally(wide + lane * EDLANES_DIGEST_BYTES, &self->tallies[pack * lanes + lane]);
        }
        edlanes_call_reduce_digests(chunk->kernels, chunk->inputs[pack].bytes, wide);
    }
}

/* The first column of points that has a digit at this bit: a key's coefficient has 256 bits, and that of an R 128. */
static size_t first_column(const edlanes_chunk *chunk, size_t bit) {
    return bit < (size_t)8 * EDLANES_COEFFICIENT_BYTES ? 0 : chunk->packs;
}

static void straus(const edlanes_sum *self, const edlanes_chunk *chunk, uint64_t *small) {
    const edlanes_kernels *kernels = chunk->kernels;
    const size_t columns = chunk->packs + chunk->key_packs;
    for (size_t column = 0; column < chunk->packs; column++) {
        edlanes_call_straus_items(kernels, self->terms + column * kernels->term_bytes, self->total,
                                  edlanes_decoded_column(chunk, column), chunk->inputs[column].bytes);
    }
    add_up_by_key(self, chunk);
    for (size_t column = chunk->packs; column < columns; column++) {
        edlanes_call_straus_keys(kernels, self->terms + column * kernels->term_bytes,
                                 edlanes_decoded_column(chunk, column), chunk->inputs[column - chunk->packs].bytes);
    }
    for (size_t bit = (size_t)8 * EDLANES_BYTES; bit;) {
        bit -= EDLANES_SUM_DIGIT_BITS;
        for (size_t column = first_column(chunk, bit); column < columns; column++) {
            edlanes_call_straus_add(kernels, self->total, self->terms + column * kernels->term_bytes);
        }
        if (bit) {
            edlanes_call_double_sum(kernels, self->total);
        }
    }
    edlanes_call_subtract_base(kernels, self->total);
    edlanes_call_straus_finish(kernels, small, self->total);
}

/* -B counts as one more column of keys. */
static uint8_t *digits_of(const edlanes_chunk *chunk, size_t column) {
    return column < chunk->packs ? edlanes_cell(&chunk->inputs[column], EDLANES_COLUMN_R, 0)
                                 : chunk->inputs[column - chunk->packs].bytes;
}

static void pippenger(const edlanes_sum *self, const edlanes_chunk *chunk, uint64_t *small) {
    const edlanes_kernels *kernels = chunk->kernels;
    const size_t base = chunk->packs + chunk->key_packs;
    for (size_t column = 0; column < chunk->packs; column++) {
        edlanes_call_bucket_items(kernels, self->terms + column * kernels->points_bytes, self->total,
                                  edlanes_decoded_column(chunk, column), chunk->inputs[column].bytes);
    }
    add_up_by_key(self, chunk);
    for (size_t column = chunk->packs; column < base; column++) {
        edlanes_call_bucket_keys(kernels, self->terms + column * kernels->points_bytes,
                                 edlanes_decoded_column(chunk, column), digits_of(chunk, column));
    }
    chunk->inputs[chunk->packs] = (edlanes_pack){.lanes = kernels->lanes};
    edlanes_call_base_term(kernels, self->terms + base * kernels->points_bytes, digits_of(chunk, base), self->total);
    for (size_t byte = EDLANES_BYTES; byte;) {
        byte -= kernels->lanes;
        edlanes_call_clear_buckets(kernels, self->buckets);
        for (size_t column = first_column(chunk, 8 * byte); column <= base; column++) {
            edlanes_call_fill_buckets(kernels, self->buckets, self->terms + column * kernels->points_bytes,
                                      digits_of(chunk, column) + byte);
        }
        edlanes_call_drain_buckets(kernels, self->total, self->buckets);
        for (size_t bits = 0; byte && bits < 8 * kernels->lanes; bits += EDLANES_SUM_DIGIT_BITS) {
            edlanes_call_double_sum(kernels, self->total);
        }
    }
    edlanes_call_bucket_finish(kernels, small, self->total);
}

int edlanes_sum_is_small(const edlanes_sum *self, const edlanes_chunk *chunk) {
    _Alignas(64) uint64_t small[EDLANES_MOST_LANES] = {0};
    edlanes_call_open_sum(chunk->kernels, self->total);
    (takes_buckets(chunk->count, chunk->keys) ? pippenger : straus)(self, chunk, small);
    return small[0] != 0;
}
