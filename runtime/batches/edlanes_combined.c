/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_combined.h"

#include "edlanes_memory.h"
#include "edlanes_random.h"
#include "edlanes_rules.h"
#include "edlanes_sum.h"
#include "edlanes_verify.h"

/* Below so many packs, a combination that fails would cost too much more than one that holds can save. */
enum { LEAST_PACKS = 8, LEAST_PACKS_COFACTORLESS = 16 };
enum { HASHED_TOGETHER = 64, PER_DIGEST = EDLANES_DIGEST_BYTES / EDLANES_COEFFICIENT_BYTES };

typedef struct {
    edlanes_chunk chunk;
    edlanes_sum sum;
    uint8_t *tested; /* two points a lane */
} workspace;

static size_t place(workspace *self, uint8_t *memory, size_t packs) {
    edlanes_arena arena = {memory, 0};
    self->tested = edlanes_take(&arena, 2 * self->chunk.kernels->point_bytes);
    edlanes_place_chunk(&self->chunk, &arena, packs);
    edlanes_place_sum(&self->sum, &arena, self->chunk.kernels, packs);
    return arena.used;
}

/* The coefficients of up to HASHED_TOGETHER positions from `first` on: SHA-512 of the seed and a position. They
 * depend on nothing in the items, so no two can be made to cancel. */
static void draw_coefficients(const edlanes_kernels *kernels, const uint8_t *seed, uint64_t first, size_t count,
                              uint8_t *coefficients) {
    uint64_t positions[HASHED_TOGETHER / PER_DIGEST];
    edlanes_hash_job jobs[HASHED_TOGETHER / PER_DIGEST] = {{NULL, NULL, NULL, 0}};
    const size_t digests = (count + PER_DIGEST - 1) / PER_DIGEST;
    for (size_t index = 0; index < digests; index++) {
        positions[index] = first + index * PER_DIGEST;
        jobs[index] = (edlanes_hash_job){seed, NULL, (const uint8_t *)&positions[index], sizeof *positions};
    }
    edlanes_hash_jobs(kernels, jobs, digests, coefficients);
}

/* Sets valid[] by everything but the equation. Only the items that pass get a coefficient other than zero. */
static void read_items(edlanes_choice choice, const edlanes_chunk *chunk, edlanes_rule rule, uint8_t *valid,
                       const uint8_t *seed, size_t position) {
    const edlanes_kernels *kernels = chunk->kernels;
    const size_t lanes = kernels->lanes;
    uint8_t digests[HASHED_TOGETHER * EDLANES_DIGEST_BYTES];
    uint8_t coefficients[HASHED_TOGETHER * EDLANES_COEFFICIENT_BYTES];
    for (size_t done = 0; done < chunk->count; done += lanes) {
        const size_t at = done % HASHED_TOGETHER;
        if (!at) {
            const size_t ahead = edlanes_smaller(chunk->count - done, HASHED_TOGETHER);
            edlanes_challenges(choice, chunk->items + done, ahead, digests);
            draw_coefficients(kernels, seed, position + done, ahead, coefficients);
        }
        const size_t used = edlanes_smaller(chunk->count - done, lanes);
        edlanes_pack *pack = &chunk->inputs[done / lanes];
        edlanes_fill_pack(kernels, pack, chunk->items + done, used, digests + at * EDLANES_DIGEST_BYTES);
        memset(edlanes_cell(pack, EDLANES_COLUMN_A, 0), 0, lanes * EDLANES_BYTES);
        for (size_t lane = 0; lane < used; lane++) {
            const unsigned found = edlanes_point_findings(chunk, done + lane);
            valid[done + lane] = edlanes_verdict(rule, pack, lane, found | EDLANES_COFACTORED | EDLANES_COFACTORLESS);
            if (valid[done + lane]) {
                memcpy(edlanes_cell(pack, EDLANES_COLUMN_A, lane),
                       coefficients + (at + lane) * EDLANES_COEFFICIENT_BYTES, EDLANES_COEFFICIENT_BYTES);
            }
        }
    }
}

/* Where the cofactored equation holds, the exact one holds just when R + (h mod 8)*A has odd order. The test takes two
 * packs at a time, and a last one that is alone goes in twice. */
static void reject_torsion(const edlanes_chunk *chunk, uint8_t *tested, uint8_t *valid) {
    const edlanes_kernels *kernels = chunk->kernels;
    for (size_t first = 0; first < chunk->packs; first += 2) {
        _Alignas(64) uint64_t odd[2 * EDLANES_MOST_LANES] = {0};
        for (size_t way = 0; way < 2; way++) {
            const size_t pack = edlanes_smaller(first + way, chunk->packs - 1);
            edlanes_call_torsion_point(kernels, tested + way * kernels->point_bytes, edlanes_pair_of(chunk, pack),
                                       chunk->inputs[pack].bytes);
        }
        edlanes_call_in_subgroup(kernels, odd, tested);
        const size_t done = first * kernels->lanes;
        for (size_t index = 0; index < 2 * kernels->lanes && done + index < chunk->count; index++) {
            valid[done + index] = valid[done + index] && odd[index];
        }
    }
}

/* The hashes and the decoded points are still there, which keeps a failed combination cheap. */
static void verify_each(const edlanes_chunk *chunk, edlanes_rule rule, uint8_t *valid) {
    const edlanes_kernels *kernels = chunk->kernels;
    for (size_t done = 0; done < chunk->count; done += kernels->lanes) {
        edlanes_pack *pack = &chunk->inputs[done / kernels->lanes];
        _Alignas(64) uint8_t splits[EDLANES_MOST_LANES * EDLANES_SPLIT_BYTES] = {0};
        _Alignas(64) uint64_t findings[EDLANES_FINDINGS * EDLANES_MOST_LANES] = {0};
        edlanes_propose_splits(kernels, splits, pack);
        edlanes_call_verify_decoded(kernels, findings, edlanes_pair_of(chunk, done / kernels->lanes), pack->bytes,
                                    splits);
        edlanes_verdicts(rule, pack, findings, edlanes_smaller(chunk->count - done, kernels->lanes), valid + done);
    }
}

/* Gives whether the combination held. */
static int verify_chunk(edlanes_choice choice, const workspace *self, edlanes_rule rule, uint8_t *valid,
                        const uint8_t *seed, size_t position) {
    read_items(choice, &self->chunk, rule, valid, seed, position);
    const int holds = edlanes_sum_is_small(&self->sum, &self->chunk);
    if (!holds) {
        verify_each(&self->chunk, rule, valid);
    } else if (!edlanes_is_cofactored(rule)) {
        reject_torsion(&self->chunk, self->tested, valid);
    }
    return holds;
}

static int worth_combining(edlanes_choice choice, edlanes_rule rule, size_t count) {
    if (!choice.kernels || !edlanes_is_rule(rule)) {
        return 0;
    }
    const size_t packs = edlanes_is_cofactored(rule) ? LEAST_PACKS : LEAST_PACKS_COFACTORLESS;
    return count > (packs - 1) * choice.kernels->lanes + EDLANES_MOST_ALONE;
}

edlanes_status edlanes_combined_with(edlanes_choice choice, edlanes_rule rule, const edlanes_item *items, size_t count,
                                     uint8_t *valid, const uint8_t *seed, size_t *settled) {
    if (!seed || !worth_combining(choice, rule, count)) {
        return edlanes_verify_with(choice, rule, items, count, valid);
    }
    const edlanes_status status = edlanes_check_call(choice, rule, items, count, valid);
    if (status != EDLANES_OK) {
        return status;
    }
    /* The last item or two go the ordinary way, rather than pay for a pack. The chunks are whole packs. */
    const size_t lanes = choice.kernels->lanes;
    const size_t alone = count % lanes <= EDLANES_MOST_ALONE ? count % lanes : 0;
    const size_t together = count - alone;
    const size_t chunks = (together - 1) / EDLANES_LARGEST_CHUNK + 1;
    const size_t step = ((together - 1) / chunks / lanes + 1) * lanes;
    workspace self = {.chunk = {.kernels = choice.kernels}};
    void *block = NULL;
    uint8_t *memory = edlanes_allocate(place(&self, NULL, step / lanes), &block);
    if (!memory) {
        return edlanes_verify_with(choice, rule, items, count, valid);
    }
    place(&self, memory, step / lanes);
    for (size_t done = 0; done < together; done += step) {
        edlanes_open_chunk(&self.chunk, items + done, edlanes_smaller(together - done, step));
        if (verify_chunk(choice, &self, rule, valid + done, seed, done) && settled) {
            *settled += self.chunk.count;
        }
    }
    edlanes_verify_with(choice, rule, items + together, alone, valid + together);
    free(block);
    return edlanes_summary(valid, count);
}

edlanes_status edlanes_combined_seeded(edlanes_choice choice, edlanes_rule rule, const edlanes_item *items,
                                       size_t count, uint8_t *valid) {
    uint8_t seed[EDLANES_SEED_BYTES] = {0};
    const int seeded = worth_combining(choice, rule, count) && edlanes_random_seed(seed);
    return edlanes_combined_with(choice, rule, items, count, valid, seeded ? seed : NULL, NULL);
}

edlanes_status edlanes_verify_combined(edlanes_rule rule, const edlanes_item *items, size_t count, uint8_t *valid) {
    return edlanes_combined_seeded(edlanes_default_choice(), rule, items, count, valid);
}
