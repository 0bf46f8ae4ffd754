/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_multiscalar.h"

#include "edlanes_memory.h"

/* Emptying the buckets costs what Straus's method loses on about this many terms. */
enum { FEWEST_IN_BUCKETS = 128, MOST_IN_BUCKETS = 4096 };

/* A sum is taken in chunks, each of as many packs of terms as its memory holds. */
typedef struct chunks chunks;
struct chunks {
    void (*make_term)(const edlanes_kernels *kernels, void *term, const void *point, const void *scalars);
    void (*sum)(edlanes_desk *desk, const chunks *self, size_t packs); /* into the desk's `part` */
    void (*fold)(const edlanes_kernels *kernels, void *point, const void *total);
    uint8_t *terms;
    size_t term_bytes, most_packs;
    uint8_t *buckets;
};

static edlanes_status sum_in_chunks(edlanes_desk *desk, const chunks *how) {
    const edlanes_kernels *kernels = desk->kernels;
    const size_t count = desk->call->count;
    unsigned all = 1;
    edlanes_call_open_sum(kernels, desk->total);
    for (size_t done = 0; done < count;) {
        size_t packs = 0;
        for (; packs < how->most_packs && done < count; packs++, done += kernels->lanes) {
            how->make_term(kernels, how->terms + packs * how->term_bytes, edlanes_next_terms(desk, done),
                           desk->scalars);
            for (size_t lane = 0; lane < kernels->lanes; lane++) {
                all &= desk->good[lane] & 1; /* a spare lane holds zeros, which both encodings accept */
            }
        }
        how->sum(desk, how, packs);
        edlanes_call_add_part(kernels, desk->total, desk->part);
    }
    how->fold(kernels, desk->point, desk->total);
    desk->encoding->encode(kernels, desk->results, desk->point);
    return (edlanes_status)edlanes_give(desk->call, 0, desk->results, all, EDLANES_NO_POINT);
}

static void sum_by_scans(edlanes_desk *desk, const chunks *self, size_t packs) {
    edlanes_sum_terms(desk, edlanes_call_secret_add, self->terms, self->term_bytes, packs);
}

static void sum_by_look_ups(edlanes_desk *desk, const chunks *self, size_t packs) {
    edlanes_sum_terms(desk, edlanes_call_straus_add, self->terms, self->term_bytes, packs);
}

static edlanes_status sum_on_desk(edlanes_desk *desk, chunks how) {
    how.fold = edlanes_call_fold_lanes;
    how.terms = desk->spare;
    how.most_packs = desk->spare_bytes / how.term_bytes;
    return sum_in_chunks(desk, &how);
}

static edlanes_status sum_secretly(const edlanes_bulk_call *call) {
    const size_t term_bytes = call->kernels->secret_term_bytes;
    edlanes_desk desk;
    edlanes_open_desk(&desk, call);
    return sum_on_desk(&desk,
                       (chunks){.make_term = edlanes_call_secret_term, .sum = sum_by_scans, .term_bytes = term_bytes});
}

/* The digits, and then the points. fill_buckets may read past the digits, by as much again. */
static void make_bucket_term(const edlanes_kernels *kernels, void *term, const void *point, const void *scalars) {
    const size_t digits_bytes = kernels->lanes * EDLANES_BYTES;
    memcpy(term, scalars, digits_bytes);
    edlanes_call_bucket_keys(kernels, (uint8_t *)term + digits_bytes, point, term);
}

/* Pippenger's method, with a byte of the scalars in each lane, from the highest bytes down. */
static void sum_by_buckets(edlanes_desk *desk, const chunks *self, size_t packs) {
    const edlanes_kernels *kernels = desk->kernels;
    edlanes_call_open_sum(kernels, desk->part);
    for (size_t byte = EDLANES_BYTES; byte;) {
        byte -= kernels->lanes;
        edlanes_call_clear_buckets(kernels, self->buckets);
        for (size_t pack = 0; pack < packs; pack++) {
            const uint8_t *term = self->terms + pack * self->term_bytes;
            edlanes_call_fill_buckets(kernels, self->buckets, term + kernels->lanes * EDLANES_BYTES, term + byte);
        }
        edlanes_call_drain_buckets(kernels, desk->part, self->buckets);
        for (size_t bits = 0; byte && bits < 8 * kernels->lanes; bits += EDLANES_SUM_DIGIT_BITS) {
            edlanes_call_double_sum(kernels, desk->part);
        }
    }
}

static edlanes_status sum_publicly(const edlanes_bulk_call *call) {
    const edlanes_kernels *kernels = call->kernels;
    const size_t packs = (edlanes_smaller(call->count, MOST_IN_BUCKETS) + kernels->lanes - 1) / kernels->lanes;
    const size_t term_bytes = kernels->lanes * EDLANES_BYTES + kernels->points_bytes;
    void *block = NULL;
    uint8_t *const heap =
        call->count < FEWEST_IN_BUCKETS ? NULL : edlanes_allocate(kernels->buckets_bytes + packs * term_bytes, &block);
    edlanes_desk desk;
    edlanes_open_desk(&desk, call);
    if (!heap) {
        return sum_on_desk(
            &desk,
            (chunks){.make_term = edlanes_call_straus_keys, .sum = sum_by_look_ups, .term_bytes = kernels->term_bytes});
    }
    const chunks how = {
        .make_term = make_bucket_term,
        .sum = sum_by_buckets,
        .fold = edlanes_call_fold_buckets,
        .terms = heap + kernels->buckets_bytes,
        .term_bytes = term_bytes,
        .most_packs = packs,
        .buckets = heap,
    };
    const edlanes_status status = sum_in_chunks(&desk, &how);
    free(block);
    return status;
}

const edlanes_operation edlanes_secret_sum = {sum_secretly, EDLANES_TAKES_SECOND | EDLANES_GIVES_SUM};
const edlanes_operation edlanes_public_sum = {sum_publicly, EDLANES_TAKES_SECOND | EDLANES_GIVES_SUM};
