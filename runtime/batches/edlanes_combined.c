/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Combined verification: one test of the sum of z*(h*A + R - S*B), for a random z for each item. */
#include "edlanes_chunk.h"
#include "edlanes_system.h"

/* Below so many packs, a combination that fails would cost too much more than one that holds can save. */
enum { LEAST_PACKS = 8, LEAST_PACKS_COFACTORLESS = 16 };
/* Below so many items, a search that finds several forgeries would cost too much. A chunk of so many takes buckets. */
enum { LEAST_SEARCHED = 768 };
enum { PER_DIGEST = EDLANES_DIGEST_BYTES / EDLANES_COEFFICIENT_BYTES, DRAWN_TOGETHER = 16 };
enum { POINT_FLAGS = 3 }; /* the vectors that end a pack of decoded points */

/* Each item that is valid so far gets a coefficient, and any other gets 0. Coefficients come from the hash of the seed
 * and a position. They depend on nothing in the items, so no two can be made to cancel. Gives 0 if one starts with
 * three zero bytes: the bound on the search rests on never using those. */
static int draw_coefficients(const edlanes_chunk *chunk, const uint8_t *seed, uint64_t position, const uint8_t *valid) {
    int are_usable = 1;
    memset(chunk->drawn, 0, chunk->packs * chunk->kernels->lanes * sizeof *chunk->drawn);
    for (size_t done = 0; done < chunk->count; done += (size_t)DRAWN_TOGETHER * PER_DIGEST) {
        const size_t count = edlanes_smaller(chunk->count - done, (size_t)DRAWN_TOGETHER * PER_DIGEST);
        uint64_t positions[DRAWN_TOGETHER];
        edlanes_hash_job jobs[DRAWN_TOGETHER];
        edlanes_digest digests[DRAWN_TOGETHER];
        size_t drawn = 0;
        for (; drawn * PER_DIGEST < count; drawn++) {
            positions[drawn] = position + done + drawn * PER_DIGEST;
            jobs[drawn] = (edlanes_hash_job){seed, NULL, (uint8_t *)&positions[drawn], sizeof position, digests[drawn]};
        }
        edlanes_hash(chunk->kernels, NULL, jobs, drawn);
        for (size_t index = 0; index < count; index++) {
            if (valid[done + index]) {
                const uint8_t *bytes = (uint8_t *)digests + index * EDLANES_COEFFICIENT_BYTES;
                memcpy(chunk->drawn[done + index], bytes, EDLANES_COEFFICIENT_BYTES);
                are_usable &= bytes[0] || bytes[1] || bytes[2];
            }
        }
    }
    return are_usable;
}

static int sum_is_small(const edlanes_chunk *self) {
    const edlanes_kernels *kernels = self->kernels;
    const uint8_t *keys = self->decoded + self->packs * kernels->decoded_bytes;
    uint64_t small[EDLANES_MOST_LANES] = {0};
    memcpy(self->weights, self->drawn, self->packs * kernels->lanes * sizeof *self->weights);
    edlanes_call_open_sum(kernels, self->sum);
    if (edlanes_takes_buckets(self->count, self->keys)) {
        uint8_t *key_terms = self->terms + self->packs * kernels->bucket_term_bytes;
        edlanes_call_weigh_for_buckets(kernels, self->terms, self->weights, self->sum, self->decoded, self->held,
                                       self->packs);
        edlanes_add_up_by_key(self);
        edlanes_call_make_bucket_terms(kernels, key_terms, keys, self->totals, self->key_packs);
        edlanes_call_combine_by_buckets(kernels, self->sum, self->buckets, key_terms, self->terms, self->key_packs,
                                        self->packs);
        edlanes_call_bucket_finish(kernels, small, self->sum);
    } else {
        uint8_t *key_terms = self->terms + self->packs * kernels->straus_term_bytes;
        edlanes_call_weigh_for_straus(kernels, self->terms, self->weights, self->sum, self->decoded, self->held,
                                      self->packs);
        edlanes_add_up_by_key(self);
        edlanes_call_make_straus_terms(kernels, key_terms, keys, self->totals, self->key_packs);
        edlanes_call_combine_by_straus(kernels, self->sum, key_terms, self->terms, self->key_packs, self->packs);
        edlanes_call_straus_finish(kernels, small, self->sum);
    }
    return edlanes_is_set(small[0]);
}

/* Whether a single item has spoilt the sum. It is then marked invalid. */
static int reject_forgery(const edlanes_chunk *self, uint8_t *valid) {
    const size_t forgery = self->count < LEAST_SEARCHED ? self->count : edlanes_find_forgery(self);
    if (forgery == self->count) {
        return 0;
    }
    valid[forgery] = 0;
    return 1;
}

/* Where the cofactored equation holds, the exact one holds just when R + (h mod 8)*A has odd order. */
static void reject_torsion(const edlanes_chunk *self, uint8_t *valid) {
    const edlanes_kernels *kernels = self->kernels;
    uint64_t *odd = self->verdicts;
    memset(self->held + self->packs * kernels->lanes, 0, kernels->lanes * sizeof *self->held);
    edlanes_call_test_torsion(kernels, odd, self->held, self->own_keys, self->decoded, (self->packs + 1) / 2);
    for (size_t index = 0; index < self->count; index++) {
        valid[index] &= edlanes_is_set(odd[index]);
    }
}

/* The hashes and the decoded points are still there, which keeps a failed combination cheap. */
static void judge_each(const edlanes_chunk *self, edlanes_rule rule, uint8_t *valid) {
    const edlanes_kernels *kernels = self->kernels;
    edlanes_propose_splits(kernels, self->splits, self->held, self->packs);
    edlanes_call_verdicts_decoded(kernels, self->verdicts, self->held, self->splits, self->own_keys, self->decoded,
                                  self->packs);
    edlanes_pick_verdicts(kernels, rule, self->verdicts, self->count, valid);
}

EDLANES_OWN_FRAME static void judge_by_one_sum(edlanes_chunk *self, edlanes_rule rule, const uint8_t *seed,
                                               size_t position, uint8_t *valid) {
    const edlanes_kernels *kernels = self->kernels;
    memset(self->verdicts, 0, (self->packs + 1) * kernels->lanes * EDLANES_RULES * sizeof *self->verdicts);
    edlanes_decode_chunk(self);
    edlanes_gather_keys(self, POINT_FLAGS * kernels->lanes * sizeof(uint64_t));
    edlanes_call_admit_items(kernels, self->verdicts, self->held, self->own_keys, self->decoded, self->packs);
    edlanes_pick_verdicts(kernels, rule, self->verdicts, self->count, valid);
    const int are_usable = draw_coefficients(self, seed, position, valid);
    const int holds = are_usable && sum_is_small(self);
    if (holds && edlanes_is_cofactored(rule)) {
        return;
    }
    edlanes_gather_keys(self, kernels->decoded_bytes);
    if (!holds && !(are_usable && reject_forgery(self, valid))) {
        judge_each(self, rule, valid);
    } else if (!edlanes_is_cofactored(rule)) {
        reject_torsion(self, valid);
    }
}

edlanes_status edlanes_combined_route(const edlanes_verifying *how, const edlanes_item *items, size_t count,
                                      uint8_t *valid) {
    const edlanes_kernels *kernels = how->choice.kernels;
    const size_t fewest = edlanes_is_cofactored(how->rule) ? LEAST_PACKS : LEAST_PACKS_COFACTORLESS;
    /* The last item or two go the ordinary way, rather than pay for a pack. The chunks are whole packs. */
    const size_t together = count - edlanes_count_alone(kernels, (edlanes_few){0, EDLANES_MOST_ALONE}, count);
    uint8_t seed[EDLANES_SEED_BYTES] = {0}; /* a memory sanitizer cannot see the system fill it */
    if (count <= (fewest - 1) * kernels->lanes + EDLANES_MOST_ALONE || !edlanes_random_seed(seed)) {
        return edlanes_ordinary_route(how, items, count, valid);
    }
    const size_t chunks = (together - 1) / EDLANES_LARGEST_CHUNK + 1;
    const size_t capacity = (together - 1) / chunks / kernels->lanes + 1;
    edlanes_chunk chunk = {.kernels = kernels};
    void *block = NULL;
    uint8_t *memory = edlanes_allocate(edlanes_place_chunk(&chunk, NULL, capacity), &block);
    if (!memory) {
        return edlanes_ordinary_route(how, items, count, valid);
    }
    edlanes_place_chunk(&chunk, memory, capacity);
    for (size_t done = 0; done < together; done += chunk.count) {
        chunk.count = edlanes_smaller(together - done, capacity * kernels->lanes);
        chunk.packs = edlanes_packs(kernels, chunk.count);
        edlanes_read_items(how, kernels, chunk.held, items + done, chunk.count);
        judge_by_one_sum(&chunk, how->rule, seed, done, valid + done);
    }
    free(block);
    edlanes_ordinary_route(how, items + together, count - together, valid + together);
    return edlanes_summary(valid, count);
}

edlanes_status edlanes_verify_combined(edlanes_rule rule, const edlanes_item *items, size_t count, uint8_t *valid) {
    return edlanes_take_route(edlanes_combined_route, &(edlanes_verifying){.rule = rule}, items, count, valid);
}
