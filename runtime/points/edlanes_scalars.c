/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Arithmetic modulo the group order. */
#include "edlanes_bulk.h"

enum { TOGETHER = 512 }; /* scalars that share one inversion in each lane */
enum { ON_TWO_SCALARS = EDLANES_FIRST | EDLANES_SECOND | EDLANES_RESULTS };

static void reduce(edlanes_desk *desk) {
    edlanes_call_reduce_scalars(desk->kernels, desk->rows, desk->rows + desk->second, desk->packs);
}

static void add_scalar_pack(edlanes_desk *desk) {
    edlanes_call_add_scalars(desk->kernels, desk->rows, desk->rows + desk->second, desk->packs);
}

static void subtract_scalar_pack(edlanes_desk *desk) {
    edlanes_call_subtract_scalars(desk->kernels, desk->rows, desk->rows + desk->second, desk->packs);
}

static void multiply_scalar_pack(edlanes_desk *desk) {
    edlanes_call_multiply_scalars(desk->kernels, desk->rows, desk->rows + desk->second, desk->packs);
}

static edlanes_status invert(const edlanes_kernels *kernels, const void *arguments) {
    const edlanes_bulk_call *call = arguments;
    edlanes_row scalars[TOGETHER];
    edlanes_row earlier[TOGETHER];
    uint64_t is_zero[TOGETHER] = {0};
    unsigned bad = 0;
    for (size_t done = 0; done < call->count; done += TOGETHER) {
        const size_t count = edlanes_smaller(call->count - done, TOGETHER);
        const size_t packs = edlanes_packs(kernels, count);
        edlanes_read_rows(scalars, packs * kernels->lanes, call->first, done, count);
        edlanes_call_invert_scalars(kernels, is_zero, scalars, earlier, packs);
        for (size_t index = 0; index < count; index++) {
            bad |= edlanes_give(call, done + index, scalars[index], edlanes_is_set(~is_zero[index]));
        }
    }
    return (edlanes_status)bad;
}

edlanes_status edlanes_scalars_reduce(const uint8_t *wide, size_t count, uint8_t *out) {
    static const edlanes_operation operation = {edlanes_map, reduce, EDLANES_WIDE | EDLANES_RESULTS, 0};
    return edlanes_bulk(&operation, NULL, NULL, wide, count, out, NULL);
}

edlanes_status edlanes_scalars_add(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out) {
    static const edlanes_operation operation = {edlanes_map, add_scalar_pack, ON_TWO_SCALARS, 0};
    return edlanes_bulk(&operation, NULL, a, b, count, out, NULL);
}

edlanes_status edlanes_scalars_sub(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out) {
    static const edlanes_operation operation = {edlanes_map, subtract_scalar_pack, ON_TWO_SCALARS, 0};
    return edlanes_bulk(&operation, NULL, a, b, count, out, NULL);
}

/* An input that is left out is zeros. */
edlanes_status edlanes_scalars_negate(const uint8_t *a, size_t count, uint8_t *out) {
    static const edlanes_operation operation = {edlanes_map, subtract_scalar_pack, EDLANES_SECOND | EDLANES_RESULTS, 0};
    return edlanes_bulk(&operation, NULL, NULL, a, count, out, NULL);
}

edlanes_status edlanes_scalars_mul(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out) {
    static const edlanes_operation operation = {edlanes_map, multiply_scalar_pack, ON_TWO_SCALARS, 0};
    return edlanes_bulk(&operation, NULL, a, b, count, out, NULL);
}

edlanes_status edlanes_scalars_invert(const uint8_t *a, size_t count, uint8_t *out, uint8_t *valid) {
    static const edlanes_operation operation = {invert, NULL, EDLANES_FIRST | EDLANES_RESULTS | EDLANES_VERDICTS, 0};
    return edlanes_bulk(&operation, NULL, a, NULL, count, out, valid);
}
