/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The double-scalar multiplication on encoded points. The half method yields only a multiple of the result, so another
 * stands in for it. */
#include "edlanes_buffers.h"

/* Each pack is read before it is written, so only an output that starts further on can spoil an input. */
static int spoils(const uint8_t *output, const uint8_t *input, size_t count) {
    return output != input && edlanes_overlap(output, 1, input, count * EDLANES_BYTES);
}

edlanes_status edlanes_dsm_many(const uint8_t *s, const uint8_t *h, const uint8_t *points, size_t count, uint8_t *out,
                                uint8_t *valid) {
    enum { INPUTS = 3 };
    const edlanes_choice choice = edlanes_default_choice();
    const uint8_t *const inputs[INPUTS] = {s, h, points};
    if (!choice.kernels) {
        return edlanes_fail(EDLANES_ERROR_UNSUPPORTED, valid, count);
    }
    if (count && (!s || !h || !points || !out || !valid)) {
        return edlanes_fail(EDLANES_ERROR_NULL, valid, count);
    }
    int overlap = edlanes_overlap(out, count * EDLANES_BYTES, valid, count);
    for (size_t index = 0; index < INPUTS; index++) {
        overlap |= spoils(out, inputs[index], count) || spoils(valid, inputs[index], count);
    }
    if (overlap) {
        return edlanes_fail(EDLANES_ERROR_OVERLAP, valid, count);
    }
    for (size_t done = 0, lanes = choice.kernels->lanes; done < count; done += lanes) {
        edlanes_row rows[INPUTS][EDLANES_MOST_LANES];
        edlanes_row results[EDLANES_MOST_LANES];
        uint64_t good[EDLANES_MOST_LANES];
        for (size_t index = 0; index < INPUTS; index++) {
            edlanes_read_rows(rows[index], lanes, inputs[index], done, count - done);
        }
        edlanes_call_differences(choice.kernels, choice.method, results, good, rows[0], rows[1], rows[2], 1);
        for (size_t lane = 0; lane < lanes && done + lane < count; lane++) {
            valid[done + lane] = edlanes_is_set(good[lane]);
            if (!edlanes_is_set(good[lane])) {
                memset(results[lane], 0, sizeof *results);
            }
            memcpy(out + (done + lane) * EDLANES_BYTES, results[lane], EDLANES_BYTES);
        }
    }
    return edlanes_summary(valid, count);
}
