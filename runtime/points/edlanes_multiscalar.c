/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Sums of many multiples, in either encoding. A sum is taken in chunks, each of as many terms as its memory holds. */
#include "edlanes_bulk.h"
#include "edlanes_system.h"

/* Emptying the buckets costs what Straus's method loses on about this many terms. */
enum { FEWEST_IN_BUCKETS = 128, MOST_IN_BUCKETS = 4096 };
enum { ON_THE_STACK = 47 * 1024 }; /* bytes of terms. One pack of them is smaller than 13 of decoded points */

_Static_assert(13 * EDLANES_MOST_DECODED_BYTES <= ON_THE_STACK, "one pack of terms fits");

typedef struct {
    void (*make)(const edlanes_kernels *kernels, void *terms, const void *points, const void *scalars, size_t packs);
    void (*add)(const edlanes_kernels *kernels, void *sum, void *terms, size_t packs); /* unless it has buckets */
    size_t term_bytes;
    uint8_t *terms, *buckets;
    size_t most_packs;
} method;

static edlanes_status sum(const edlanes_kernels *kernels, const edlanes_bulk_call *call, method how) {
    _Alignas(64) uint8_t total[2 * EDLANES_MOST_DECODED_BYTES];
    edlanes_desk desk;
    unsigned all = 1;
    edlanes_call_open_sum(kernels, total);
    for (size_t pack = 0, made = 0, packs = edlanes_packs(kernels, call->count); pack < packs; pack++) {
        const size_t half = pack % 2;
        if (!half) {
            edlanes_fill_desk(&desk, kernels, call, pack * kernels->lanes);
            edlanes_read_terms(&desk);
            for (size_t index = 0; index < desk.count; index++) {
                all &= edlanes_is_good(&desk, index);
            }
        }
        how.make(kernels, how.terms + made++ * how.term_bytes, desk.decoded + half * kernels->decoded_bytes,
                 desk.rows + half * kernels->lanes, 1);
        if (made == how.most_packs || pack + 1 == packs) {
            if (how.buckets) {
                edlanes_call_sum_bucket_terms(kernels, total, how.buckets, how.terms, made);
            } else {
                how.add(kernels, total, how.terms, made);
            }
            made = 0;
        }
    }
    (how.buckets ? edlanes_call_fold_buckets : edlanes_call_fold_lanes)(kernels, desk.points, total);
    memset(desk.rows, 0, sizeof *desk.rows); /* for a memory sanitizer, since an empty sum never fills the desk */
    call->encoding->write(kernels, desk.rows, desk.points, 1);
    return (edlanes_status)edlanes_give(call, 0, desk.rows[0], all);
}

static edlanes_status sum_on_the_stack(const edlanes_kernels *kernels, const edlanes_bulk_call *call, method how) {
    _Alignas(64) uint8_t terms[ON_THE_STACK];
    how.terms = terms;
    how.most_packs = sizeof terms / how.term_bytes;
    return sum(kernels, call, how);
}

static edlanes_status sum_secretly(const edlanes_kernels *kernels, const void *call) {
    const method how = {.make = edlanes_call_make_secret_terms,
                        .add = edlanes_call_sum_secret_terms,
                        .term_bytes = kernels->secret_term_bytes};
    return sum_on_the_stack(kernels, call, how);
}

static edlanes_status sum_publicly(const edlanes_kernels *kernels, const void *arguments) {
    const edlanes_bulk_call *call = arguments;
    const size_t packs = edlanes_packs(kernels, edlanes_smaller(call->count, MOST_IN_BUCKETS));
    const size_t heap_bytes = kernels->buckets_bytes + packs * kernels->bucket_term_bytes;
    void *block = NULL;
    uint8_t *heap = call->count < FEWEST_IN_BUCKETS ? NULL : edlanes_allocate(heap_bytes, &block);
    if (!heap) {
        const method how = {.make = edlanes_call_make_straus_terms,
                            .add = edlanes_call_sum_straus_terms,
                            .term_bytes = kernels->straus_term_bytes};
        return sum_on_the_stack(kernels, call, how);
    }
    const method how = {.make = edlanes_call_make_bucket_terms,
                        .term_bytes = kernels->bucket_term_bytes,
                        .terms = heap + kernels->buckets_bytes,
                        .buckets = heap,
                        .most_packs = packs};
    const edlanes_status status = sum(kernels, call, how);
    free(block);
    return status;
}

enum { SHAPE = EDLANES_FIRST | EDLANES_SECOND | EDLANES_ONE_RESULT };

const edlanes_operation edlanes_secret_sum = {sum_secretly, NULL, SHAPE, EDLANES_NO_POINT};
const edlanes_operation edlanes_public_sum = {sum_publicly, NULL, SHAPE, EDLANES_NO_POINT};
