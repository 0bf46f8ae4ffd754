/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_scalars.h"

enum { PACK_BYTES = EDLANES_MOST_LANES * EDLANES_BYTES, INVERTED_TOGETHER = 512 };

typedef enum { FIRST, SECOND, ZERO, ONE, MINUS_ONE } operand;

static const uint8_t order[EDLANES_BYTES] = EDLANES_GROUP_ORDER;

static void load(const edlanes_bulk_call *call, uint8_t *rows, operand which, size_t done) {
    static const uint8_t zero[EDLANES_BYTES] = {0};
    const size_t lanes = call->kernels->lanes;
    if (which == FIRST || which == SECOND) {
        const uint8_t *column = which == FIRST ? call->first : call->second;
        edlanes_read_rows(rows, lanes, column + done * EDLANES_BYTES, EDLANES_BYTES, call->count - done);
        return;
    }
    edlanes_read_rows(rows, lanes, which == MINUS_ONE ? order : zero, 0, lanes);
    for (size_t lane = 0; lane < lanes; lane++) {
        rows[lane * EDLANES_BYTES] ^= which != ZERO; /* the order is odd */
    }
}

static void give_pack(const edlanes_bulk_call *call, const uint8_t *rows, size_t done) {
    const size_t count = edlanes_smaller(call->count - done, call->kernels->lanes);
    edlanes_read_rows(call->out + done * EDLANES_BYTES, count, rows, EDLANES_BYTES, count);
}

/* Each result is x*y + z, which the kernel for signing computes. */
static edlanes_status multiply_and_add(const edlanes_bulk_call *call, operand x, operand y, operand z) {
    uint8_t rows[4][PACK_BYTES];
    for (size_t done = 0; done < call->count; done += call->kernels->lanes) {
        load(call, rows[1], x, done);
        load(call, rows[2], y, done);
        load(call, rows[3], z, done);
        edlanes_call_respond(call->kernels, rows[0], rows[1], rows[2], rows[3]);
        give_pack(call, rows[0], done);
    }
    return EDLANES_OK;
}

static edlanes_status add(const edlanes_bulk_call *call) { return multiply_and_add(call, ONE, SECOND, FIRST); }

static edlanes_status subtract(const edlanes_bulk_call *call) {
    return multiply_and_add(call, MINUS_ONE, SECOND, FIRST);
}

static edlanes_status negate(const edlanes_bulk_call *call) { return multiply_and_add(call, MINUS_ONE, FIRST, ZERO); }

static edlanes_status multiply(const edlanes_bulk_call *call) { return multiply_and_add(call, FIRST, SECOND, ZERO); }

static edlanes_status reduce(const edlanes_bulk_call *call) {
    uint8_t wide[2 * PACK_BYTES];
    uint8_t rows[PACK_BYTES];
    for (size_t done = 0; done < call->count; done += call->kernels->lanes) {
        edlanes_read_rows(wide, 2 * call->kernels->lanes, call->first + done * 2 * EDLANES_BYTES, EDLANES_BYTES,
                          2 * (call->count - done));
        edlanes_call_reduce_digests(call->kernels, rows, wide);
        give_pack(call, rows, done);
    }
    return EDLANES_OK;
}

/* A pack's product. `out` may be a factor. */
static void times(const edlanes_kernels *kernels, uint8_t *out, const uint8_t *x, const uint8_t *y) {
    static const uint8_t zeros[PACK_BYTES] = {0};
    uint8_t rows[PACK_BYTES];
    edlanes_call_respond(kernels, rows, x, y, zeros);
    edlanes_read_rows(out, kernels->lanes, rows, EDLANES_BYTES, kernels->lanes);
}

/* `power` holds ones, and gets base^(l-2). The exponent is public, and l's lowest byte is at least 2. */
static void invert_pack(const edlanes_kernels *kernels, uint8_t *power, const uint8_t *base) {
    for (size_t bit = (size_t)8 * EDLANES_BYTES; bit-- > 0;) {
        times(kernels, power, power, power);
        if ((order[bit / 8] - (bit < 8 ? 2 : 0)) >> bit % 8 & 1) {
            times(kernels, power, power, base);
        }
    }
}

/* Makes a zero 1, so that it cannot spoil a product. Gives 0 if it did, and 1 if not. */
static uint8_t make_invertible(uint8_t *scalar) {
    unsigned any = 0;
    for (size_t index = 0; index < EDLANES_BYTES; index++) {
        any |= scalar[index];
    }
    const uint8_t zero = (any - 1) >> 8 & 1;
    scalar[0] |= zero;
    return zero ^ 1;
}

/* Montgomery's trick, in each lane: a running product on the way up, one inversion, and two products on the way down.
 */
static unsigned invert_chunk(const edlanes_bulk_call *call, size_t done, size_t count) {
    const edlanes_kernels *kernels = call->kernels;
    uint8_t values[INVERTED_TOGETHER * EDLANES_BYTES];
    uint8_t earlier[INVERTED_TOGETHER * EDLANES_BYTES];
    uint8_t good[INVERTED_TOGETHER];
    uint8_t product[PACK_BYTES];
    uint8_t inverse[PACK_BYTES];
    size_t at = 0;
    load(call, product, ONE, 0);
    load(call, inverse, ONE, 0);
    for (; at < count; at += kernels->lanes) {
        uint8_t *const pack = values + at * EDLANES_BYTES;
        load(call, pack, FIRST, done + at);
        times(kernels, pack, pack, inverse); /* by one, which reduces it */
        for (size_t lane = 0; lane < kernels->lanes; lane++) {
            good[at + lane] = make_invertible(pack + lane * EDLANES_BYTES);
        }
        edlanes_read_rows(earlier + at * EDLANES_BYTES, kernels->lanes, product, EDLANES_BYTES, kernels->lanes);
        times(kernels, product, product, pack);
    }
    invert_pack(kernels, inverse, product);
    while (at) {
        at -= kernels->lanes;
        times(kernels, earlier + at * EDLANES_BYTES, earlier + at * EDLANES_BYTES, inverse);
        times(kernels, inverse, inverse, values + at * EDLANES_BYTES);
    }
    unsigned bad = 0;
    for (size_t index = 0; index < count; index++) {
        bad |= edlanes_give(call, done + index, earlier + index * EDLANES_BYTES, good[index], 0);
    }
    return bad;
}

_Static_assert(INVERTED_TOGETHER % EDLANES_MOST_LANES == 0, "a chunk is whole packs");

static edlanes_status invert(const edlanes_bulk_call *call) {
    unsigned bad = 0;
    for (size_t done = 0; done < call->count; done += INVERTED_TOGETHER) {
        bad |= invert_chunk(call, done, edlanes_smaller(call->count - done, INVERTED_TOGETHER));
    }
    return (edlanes_status)bad;
}

const edlanes_operation edlanes_scalar_reduction = {reduce, EDLANES_TAKES_WIDE | EDLANES_GIVES_EACH};
const edlanes_operation edlanes_scalar_addition = {add, EDLANES_TAKES_SECOND | EDLANES_GIVES_EACH};
const edlanes_operation edlanes_scalar_subtraction = {subtract, EDLANES_TAKES_SECOND | EDLANES_GIVES_EACH};
const edlanes_operation edlanes_scalar_negation = {negate, EDLANES_GIVES_EACH};
const edlanes_operation edlanes_scalar_multiplication = {multiply, EDLANES_TAKES_SECOND | EDLANES_GIVES_EACH};
const edlanes_operation edlanes_scalar_inversion = {invert, EDLANES_GIVES_EACH | EDLANES_GIVES_VALID};

edlanes_status edlanes_scalars_reduce(const uint8_t *wide, size_t count, uint8_t *out) {
    return edlanes_bulk(NULL, &edlanes_scalar_reduction, wide, NULL, count, out, NULL);
}

edlanes_status edlanes_scalars_add(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out) {
    return edlanes_bulk(NULL, &edlanes_scalar_addition, a, b, count, out, NULL);
}

edlanes_status edlanes_scalars_sub(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out) {
    return edlanes_bulk(NULL, &edlanes_scalar_subtraction, a, b, count, out, NULL);
}

edlanes_status edlanes_scalars_negate(const uint8_t *a, size_t count, uint8_t *out) {
    return edlanes_bulk(NULL, &edlanes_scalar_negation, a, NULL, count, out, NULL);
}

edlanes_status edlanes_scalars_mul(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out) {
    return edlanes_bulk(NULL, &edlanes_scalar_multiplication, a, b, count, out, NULL);
}

edlanes_status edlanes_scalars_invert(const uint8_t *a, size_t count, uint8_t *out, uint8_t *valid) {
    return edlanes_bulk(NULL, &edlanes_scalar_inversion, a, NULL, count, out, valid);
}
