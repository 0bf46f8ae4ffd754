/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_points.h"

#include "edlanes_alone.h"

/* A pair, two sums, a point and one secret term have 50 elements, and vectors that are smaller than 5 more. */
_Static_assert((size_t)55 * EDLANES_MOST_PRODUCT_BYTES <= EDLANES_DESK_BYTES, "one term fits");

void edlanes_open_desk(edlanes_desk *self, const edlanes_bulk_call *call) {
    const edlanes_kernels *kernels = call->kernels;
    memset(self, 0, offsetof(edlanes_desk, memory));
    self->call = call;
    self->kernels = kernels;
    self->encoding = call->encoding;
    self->pair = self->memory;
    self->total = self->pair + kernels->pair_bytes;
    self->part = self->total + kernels->sum_bytes;
    self->point = self->part + kernels->sum_bytes;
    self->spare = self->point + kernels->pending_bytes;
    self->spare_bytes = sizeof self->memory - (size_t)(self->spare - self->pair);
}

static void read_column(const edlanes_desk *self, uint8_t *rows, size_t packs, const uint8_t *column, size_t done) {
    edlanes_read_rows(rows, packs * self->kernels->lanes, column + done * EDLANES_BYTES, EDLANES_BYTES,
                      self->call->count - done);
}

void edlanes_decode_two(edlanes_desk *self, const uint8_t *points, size_t done) {
    read_column(self, self->rows, 2, points, done);
    self->encoding->decode(self->kernels, self->good, self->pair, self->rows);
}

void edlanes_validate_two(edlanes_desk *self, const uint8_t *points, size_t done) {
    edlanes_decode_two(self, points, done);
    if (self->encoding->validate) {
        self->encoding->validate(self->kernels, self->good, self->pair);
    }
}

/* Each lane is good if its scalar is in range and its word of `others` is set. */
static void read_scalars(edlanes_desk *self, size_t done, const uint64_t *others) {
    read_column(self, self->scalars, 1, self->call->first, done);
    for (size_t lane = 0; lane < self->kernels->lanes; lane++) {
        uint8_t *const scalar = self->scalars + lane * EDLANES_BYTES;
        const unsigned in_range = edlanes_below_order(scalar);
        edlanes_keep_row(scalar, scalar, in_range, 0);
        self->good[lane] = others[lane] & in_range;
    }
}

const uint8_t *edlanes_next_terms(edlanes_desk *self, size_t done) {
    const size_t half = done / self->kernels->lanes % 2;
    if (!half) {
        edlanes_decode_two(self, self->call->second, done);
    }
    read_scalars(self, done, self->good + half * self->kernels->lanes);
    return self->pair + half * (self->kernels->pair_bytes / 2);
}

unsigned edlanes_give_points(edlanes_desk *self, size_t done) {
    unsigned bad = 0;
    self->encoding->encode(self->kernels, self->results, self->point);
    for (size_t lane = 0; lane < edlanes_smaller(self->call->count - done, self->kernels->lanes); lane++) {
        bad |= edlanes_give(self->call, done + lane, self->results + lane * EDLANES_BYTES, self->good[lane] & 1,
                            EDLANES_NO_POINT);
    }
    return bad;
}

void edlanes_join_two(edlanes_desk *self, int subtract) {
    const edlanes_kernels *kernels = self->kernels;
    (subtract ? edlanes_call_subtract_part : edlanes_call_add_part)(kernels, self->spare,
                                                                    self->spare + kernels->part_bytes);
    edlanes_call_project_total(kernels, self->point, self->spare);
}

void edlanes_sum_terms(edlanes_desk *self, void (*add)(const edlanes_kernels *, void *, void *), uint8_t *terms,
                       size_t term_bytes, size_t count) {
    edlanes_call_open_sum(self->kernels, self->part);
    for (size_t bit = 0; bit < (size_t)8 * EDLANES_BYTES; bit += EDLANES_SUM_DIGIT_BITS) {
        if (bit) {
            edlanes_call_double_sum(self->kernels, self->part);
        }
        for (size_t index = 0; index < count; index++) {
            add(self->kernels, self->part, terms + index * term_bytes);
        }
    }
}

static edlanes_status validate(const edlanes_bulk_call *call) {
    const size_t step = 2 * call->kernels->lanes;
    uint8_t *const valid = call->valid;
    unsigned all = 1;
    edlanes_desk desk;
    edlanes_open_desk(&desk, call);
    for (size_t done = 0; done < call->count; done += step) {
        edlanes_validate_two(&desk, call->first, done);
        for (size_t index = 0; index < edlanes_smaller(call->count - done, step); index++) {
            valid[done + index] = desk.good[index] & 1;
            all &= desk.good[index] & 1;
        }
    }
    return (edlanes_status)(all ^ 1);
}

static edlanes_status join(const edlanes_bulk_call *call, int subtract) {
    const size_t lanes = call->kernels->lanes;
    unsigned bad = 0;
    edlanes_desk desk;
    edlanes_open_desk(&desk, call);
    for (size_t done = 0; done < call->count; done += lanes) {
        read_column(&desk, desk.rows, 1, call->first, done);
        read_column(&desk, desk.rows + lanes * EDLANES_BYTES, 1, call->second, done);
        desk.encoding->decode(call->kernels, desk.good, desk.pair, desk.rows);
        for (size_t lane = 0; lane < lanes; lane++) {
            desk.good[lane] &= desk.good[lanes + lane];
        }
        edlanes_call_lift_pair(call->kernels, desk.spare, desk.pair);
        edlanes_join_two(&desk, subtract);
        bad |= edlanes_give_points(&desk, done);
    }
    return (edlanes_status)bad;
}

static edlanes_status add(const edlanes_bulk_call *call) { return join(call, 0); }

static edlanes_status subtract(const edlanes_bulk_call *call) { return join(call, 1); }

static edlanes_status multiply(const edlanes_bulk_call *call) {
    const edlanes_kernels *kernels = call->kernels;
    unsigned bad = 0;
    edlanes_desk desk;
    edlanes_open_desk(&desk, call);
    for (size_t done = 0; done < call->count; done += kernels->lanes) {
        edlanes_call_secret_term(kernels, desk.spare, edlanes_next_terms(&desk, done), desk.scalars);
        edlanes_sum_terms(&desk, edlanes_call_secret_add, desk.spare, kernels->secret_term_bytes, 1);
        edlanes_call_project_total(kernels, desk.point, desk.part);
        bad |= edlanes_give_points(&desk, done);
    }
    return (edlanes_status)bad;
}

/* The comb of key generation leaves its point first in what is pending. Its product of denominators is not used. */
static void comb(edlanes_desk *self, size_t items) {
    const edlanes_kernels *kernels = self->kernels;
    edlanes_call_open_batch(kernels, self->spare);
    (void)items;
#ifdef EDLANES_HAS_KERNEL_START_POINT_ALONE
    if (items == 1 && kernels->lanes > 1) {
        edlanes_spread(kernels, self->scalars, self->scalars);
        edlanes_call_start_point_alone(kernels, self->point, self->spare, self->scalars);
        return;
    }
#endif
    edlanes_call_start_point(kernels, self->point, self->spare, self->scalars);
}

static edlanes_status multiply_base(const edlanes_bulk_call *call) {
    unsigned bad = 0;
    edlanes_desk desk;
    edlanes_open_desk(&desk, call);
    for (size_t done = 0; done < call->count; done += call->kernels->lanes) {
        memset(desk.good, UINT8_MAX, sizeof desk.good);
        read_scalars(&desk, done, desk.good);
        comb(&desk, call->count - done);
        bad |= edlanes_give_points(&desk, done);
    }
    return (edlanes_status)bad;
}

enum { JUDGED = EDLANES_GIVES_EACH | EDLANES_GIVES_VALID };

const edlanes_operation edlanes_validation = {validate, EDLANES_GIVES_VALID};
const edlanes_operation edlanes_addition = {add, EDLANES_TAKES_SECOND | JUDGED};
const edlanes_operation edlanes_subtraction = {subtract, EDLANES_TAKES_SECOND | JUDGED};
const edlanes_operation edlanes_multiples = {multiply, EDLANES_TAKES_SECOND | JUDGED};
const edlanes_operation edlanes_base_multiples = {multiply_base, JUDGED};
