/* Sums parts of a chunk as a host would that must keep its calls short: each kernel gets at most two packs.
 * One message is forged. For each run of packs, it prints the first, the end, and whether their sum is small. */
#include <stdio.h>

#include "edlanes_chunk.h"
#include "edlanes_system.h"
#include "samples.h"

enum { PACKS = 5, FORGED_PACK = 3, SLICE = 2, MOST_ITEMS = PACKS * EDLANES_MOST_LANES };

static uint8_t *term(const edlanes_chunk *chunk, size_t number) {
    return chunk->terms + number * chunk->kernels->bucket_term_bytes;
}

/* Makes the terms in R, then those in A, and last the one in B. Every key is distinct, so a weight is its total. */
static void make_terms(const edlanes_chunk *chunk, size_t first, size_t packs) {
    const edlanes_kernels *kernels = chunk->kernels;
    for (size_t pack = 0; pack < packs; pack++) {
        const uint8_t *commitments = chunk->decoded + (first + pack) * kernels->decoded_bytes;
        const uint8_t *keys = commitments + PACKS * kernels->decoded_bytes;
        const edlanes_held *items = chunk->held + (first + pack) * kernels->lanes;
        edlanes_row weights[EDLANES_MOST_LANES] = {{0}};
        for (size_t byte = 0; byte < (size_t)kernels->lanes * EDLANES_COEFFICIENT_BYTES; byte++)
            weights[byte / EDLANES_COEFFICIENT_BYTES][byte % EDLANES_COEFFICIENT_BYTES] = (uint8_t)random_below(256);
        edlanes_call_weigh_for_buckets(kernels, term(chunk, pack), weights, chunk->sum, commitments, items, 1);
        edlanes_call_make_bucket_terms(kernels, term(chunk, packs + pack), keys, weights, 1);
    }
    edlanes_call_base_term(kernels, term(chunk, 2 * packs), chunk->sum);
}

static int is_small(const edlanes_chunk *chunk, size_t first, size_t packs) {
    const edlanes_kernels *kernels = chunk->kernels;
    const size_t terms = 2 * packs + 1;
    edlanes_call_open_sum(kernels, chunk->sum);
    make_terms(chunk, first, packs);
    edlanes_call_clear_buckets(kernels, chunk->buckets);
    for (size_t byte = EDLANES_BYTES; byte;) {
        byte -= kernels->lanes;
        for (size_t next = byte < EDLANES_COEFFICIENT_BYTES ? 0 : packs; next < terms; next += SLICE) {
            const uint8_t *slice = term(chunk, next);
            const size_t count = edlanes_smaller(terms - next, SLICE);
            edlanes_call_fill_some_buckets(kernels, chunk->buckets, slice, slice + byte, count);
        }
        edlanes_call_end_bucket_pass(kernels, chunk->sum, chunk->buckets);
    }
    uint64_t small[EDLANES_MOST_LANES];
    edlanes_call_bucket_finish(kernels, small, chunk->sum);
    return edlanes_is_set(small[0]);
}

int main(void) {
    static sample samples[MOST_ITEMS];
    edlanes_item items[MOST_ITEMS];
    const edlanes_verifying how = {.choice = edlanes_default_choice()};
    edlanes_chunk chunk = {.kernels = how.choice.kernels, .packs = PACKS};
    const size_t room = EDLANES_LARGEST_CHUNK / EDLANES_MOST_LANES * 2; /* enough packs to be given buckets */
    void *block = NULL;
    uint8_t *memory = chunk.kernels ? edlanes_allocate(edlanes_place_chunk(&chunk, NULL, room), &block) : NULL;
    if (!block)
        return 2;
    edlanes_place_chunk(&chunk, memory, room);
    chunk.count = PACKS * chunk.kernels->lanes;
    start_samples(1);
    for (size_t item = 0; item < chunk.count; item++) {
        make_sample(&samples[item], HONEST);
        items[item] = as_item(&samples[item]);
    }
    items[FORGED_PACK * chunk.kernels->lanes].message_len ^= 1;
    edlanes_read_items(&how, chunk.kernels, chunk.held, items, chunk.count);
    edlanes_decode_chunk(&chunk);
    for (size_t first = 0; first < PACKS; first++)
        for (size_t end = first + 1; end <= PACKS; end++)
            printf("%zu %zu %d\n", first, end, is_small(&chunk, first, end - first));
    free(block);
    return 0;
}
