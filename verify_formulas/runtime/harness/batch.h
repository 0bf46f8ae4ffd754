/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* A shared inversion, as a stack of pending results. The runtime cannot read those, so the model keeps them apart. */
#ifndef BATCH_H
#define BATCH_H

#include "model.h"

typedef struct {
    const void *place;
    bool montgomery; /* whether it is X25519's */
    number encodings[EDLANES_MOST_LANES];
    bool small[EDLANES_MOST_LANES];
} result;

enum { MOST_RESULTS = 2 * COUNT };

static struct {
    const void *product;
    bool inverted, spoilt;
    size_t depth;
} batch;
static result results[MOST_RESULTS];

static bool faulted; /* whether any proposed inverse was wrong */

BEGIN_KERNELS

static void means_open_batch(size_t lanes, void *product) {
    (void)lanes;
    batch.product = product;
    batch.inverted = batch.spoilt = false;
    batch.depth = 0;
}

/* Gives the new result's index. Its lanes hold anything, until the caller says more. */
static size_t join_batch(const void *pending, const void *product, bool montgomery) {
    require(product == batch.product && !batch.inverted && batch.depth < MOST_RESULTS, "a result joins an open batch");
    result joined;
    joined.place = pending;
    joined.montgomery = montgomery;
    results[batch.depth] = joined;
    return batch.depth++;
}

static void means_invert_batch(size_t lanes, void *product) {
    (void)lanes;
    require(product == batch.product && !batch.inverted, "an open batch is inverted once");
    batch.inverted = true;
}

/* The proposal whose number is FAULT is wrong, counting from 1. If FAULT is negative, any may be. */
static void means_accept_inverse(size_t lanes, uint64_t *right, void *product, const void *proposal) {
    static int proposals;
    (void)proposal;
    proposals++;
    means_invert_batch(lanes, product);
    EACH_LANE(lane) { right[lane] = MASK(FAULT < 0 || lane ? nondet_bool() : proposals != FAULT); }
    batch.spoilt |= !right[0];
    faulted |= !right[0];
}

static void leave_batch(size_t lanes, number *bytes, const void *product, const void *pending, bool montgomery) {
    require(product == batch.product && batch.inverted && batch.depth && results[batch.depth - 1].place == pending,
            "results leave an inverted batch, the last first");
    batch.depth--;
    require(results[batch.depth].montgomery == montgomery, "a result is encoded as its own curve's");
    EACH_LANE(lane) {
        const number anything = any_result();
        bytes[lane] = batch.spoilt ? anything : results[batch.depth].encodings[lane];
    }
}

#define means_finish_point(lanes, bytes, product, pending) leave_batch(lanes, bytes, product, pending, false)
#define means_finish_ratio(lanes, bytes, product, pending) leave_batch(lanes, bytes, product, pending, true)

END_KERNELS

#endif
