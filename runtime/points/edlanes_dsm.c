/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_dsm.h"

#include "edlanes_pack.h"

/* The half method yields only a multiple of the result, so the separate approach stands in for it. */
static void multiply_pack(edlanes_choice choice, const uint8_t *s, const uint8_t *h, const uint8_t *points,
                          size_t count, uint8_t *out, uint8_t *valid) {
    edlanes_pack pack = {.lanes = choice.kernels->lanes};
    _Alignas(64) uint8_t results[EDLANES_MOST_LANES][EDLANES_ROW_BYTES] = {{0}};
    _Alignas(64) uint64_t on_curve[EDLANES_MOST_LANES] = {0};
    for (size_t lane = 0; lane < count; lane++) {
        edlanes_put(&pack, EDLANES_COLUMN_A, lane, points + lane * EDLANES_BYTES);
        edlanes_put(&pack, EDLANES_COLUMN_S, lane, s + lane * EDLANES_BYTES);
        edlanes_put(&pack, EDLANES_COLUMN_H, lane, h + lane * EDLANES_BYTES);
    }
    edlanes_call_multiply(choice.kernels, choice.method, results, on_curve, pack.bytes);
    for (size_t lane = 0; lane < count; lane++) {
        valid[lane] = on_curve[lane] && edlanes_in_range(edlanes_cell(&pack, EDLANES_COLUMN_S, lane)) &&
                      edlanes_in_range(edlanes_cell(&pack, EDLANES_COLUMN_H, lane));
        if (!valid[lane]) {
            memset(results[lane], 0, EDLANES_BYTES);
        }
    }
    for (size_t lane = 0; lane < count; lane++) {
        memcpy(out + lane * EDLANES_BYTES, results[lane], EDLANES_BYTES);
    }
}

/* Each pack is read before it is written, so only an output that starts further on can spoil an input. */
static int spoils(const uint8_t *output, const uint8_t *input, size_t count) {
    return output != input && edlanes_overlap(output, 1, input, count * EDLANES_BYTES);
}

edlanes_status edlanes_dsm_with(edlanes_choice choice, const uint8_t *s, const uint8_t *h, const uint8_t *points,
                                size_t count, uint8_t *out, uint8_t *valid) {
    if (!choice.kernels) {
        return edlanes_fail(EDLANES_ERROR_UNSUPPORTED, valid, count);
    }
    if (count && (!s || !h || !points || !out || !valid)) {
        return edlanes_fail(EDLANES_ERROR_NULL, valid, count);
    }
    int overlap = edlanes_overlap(out, count * EDLANES_BYTES, valid, count);
    const uint8_t *const inputs[] = {s, h, points};
    for (size_t index = 0; index < sizeof inputs / sizeof *inputs; index++) {
        overlap |= spoils(out, inputs[index], count) || spoils(valid, inputs[index], count);
    }
    if (overlap) {
        return edlanes_fail(EDLANES_ERROR_OVERLAP, valid, count);
    }
    for (size_t done = 0; done < count; done += choice.kernels->lanes) {
        const size_t at = done * EDLANES_BYTES;
        multiply_pack(choice, s + at, h + at, points + at, edlanes_smaller(count - done, choice.kernels->lanes),
                      out + at, valid + done);
    }
    return edlanes_summary(valid, count);
}

edlanes_status edlanes_dsm_many(const uint8_t *s, const uint8_t *h, const uint8_t *points, size_t count, uint8_t *out,
                                uint8_t *valid) {
    return edlanes_dsm_with(edlanes_default_choice(), s, h, points, count, out, valid);
}
