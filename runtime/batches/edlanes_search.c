/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Finds the one item that spoils a combination. docs/verifying.md shows that no other can slip through. */
#include "edlanes_chunk.h"

/* Sums the items again, each with its coefficient times its place. */
static void sum_by_place(const edlanes_chunk *self) {
    const edlanes_kernels *kernels = self->kernels;
    uint8_t *key_terms = self->terms + self->packs * kernels->bucket_term_bytes;
    memcpy(self->weights, self->drawn, self->packs * kernels->lanes * sizeof *self->weights);
    for (size_t place = 0; place < self->count; place++) {
        self->weights[place][EDLANES_COEFFICIENT_BYTES] = (uint8_t)place;
        self->weights[place][EDLANES_COEFFICIENT_BYTES + 1] = (uint8_t)(place >> 8);
    }
    edlanes_call_open_sum(kernels, self->second_sum);
    edlanes_call_weigh_by_place(kernels, self->terms, self->weights, self->second_sum, self->decoded, self->held,
                                self->packs);
    edlanes_add_up_by_key(self);
    edlanes_call_make_bucket_terms(kernels, key_terms, self->decoded + self->packs * kernels->decoded_bytes,
                                   self->totals, self->key_packs);
    edlanes_call_combine_by_place(kernels, self->second_sum, self->buckets, key_terms, self->terms, self->key_packs,
                                  self->packs);
}

/* Sums one item's share of the first sum. The rest of its pack gets coefficients of 0. */
static void sum_alone(const edlanes_chunk *self, size_t place) {
    const edlanes_kernels *kernels = self->kernels;
    const size_t lane = place % kernels->lanes;
    const size_t at = place / kernels->lanes * kernels->decoded_bytes;
    uint8_t *key_term = self->terms + kernels->bucket_term_bytes;
    memset(self->weights, 0, kernels->lanes * sizeof *self->weights);
    memcpy(self->weights[lane], self->drawn[place], sizeof *self->weights);
    edlanes_call_open_sum(kernels, self->second_sum);
    edlanes_call_weigh_for_buckets(kernels, self->terms, self->weights, self->second_sum, self->decoded + at,
                                   self->held + place - lane, 1);
    edlanes_call_make_bucket_terms(kernels, key_term, self->own_keys + at, self->weights, 1);
    edlanes_call_combine_by_buckets(kernels, self->second_sum, self->buckets, key_term, self->terms, 1, 1);
}

/* The least i for which the second sum is i times the first, or `limit` if none is below that. */
static size_t ratio_below(const edlanes_chunk *self, size_t limit) {
    uint64_t *found = self->verdicts;
    edlanes_call_find_place(self->kernels, found, self->sum, self->second_sum, edlanes_packs(self->kernels, limit));
    size_t ratio = 0;
    while (ratio < limit && !edlanes_is_set(found[ratio])) {
        ratio++;
    }
    return ratio;
}

size_t edlanes_find_forgery(const edlanes_chunk *self) {
    sum_by_place(self);
    const size_t suspect = ratio_below(self, self->count);
    if (suspect == self->count) {
        return self->count;
    }
    sum_alone(self, suspect);
    return ratio_below(self, 2) == 1 ? suspect : self->count;
}
