/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The double-scalar multiplication on encoded points. The half method yields only a multiple of the result, so another
 * stands in for it. */
#include "edlanes_buffers.h"

/* The most items that share one inversion in each lane. */
enum { SHARING = EDLANES_TINY ? 1 : 8 * EDLANES_MOST_LANES };
enum { RESPONSES, CHALLENGES, ENCODINGS, INPUTS }; /* the columns s, h and A */

typedef struct {
    _Alignas(64) uint8_t pending[SHARING / EDLANES_MOST_LANES * EDLANES_MOST_PENDING_BYTES];
    edlanes_row rows[INPUTS][SHARING];
    uint64_t good[SHARING];
} chunk;

/* Takes as many of the items from `done` on as fit, and gives their number. */
static size_t multiply_some(edlanes_choice choice, const uint8_t *const inputs[INPUTS], size_t done, size_t count,
                            uint8_t *out, uint8_t *valid) {
    chunk space;
    const size_t most =
        edlanes_smaller(SHARING, sizeof space.pending / choice.kernels->pending_bytes * choice.kernels->lanes);
    const size_t taken = edlanes_smaller(edlanes_choose_next(&choice.kernels, count - done), most);
    const size_t packs = edlanes_packs(choice.kernels, taken);
    for (size_t index = 0; index < INPUTS; index++) {
        edlanes_read_rows(space.rows[index], packs * choice.kernels->lanes, inputs[index], done, taken);
    }
    memset(space.good, 0, packs * choice.kernels->lanes * sizeof *space.good);
    edlanes_call_differences(choice.kernels, choice.method, space.rows[ENCODINGS], space.good, space.pending,
                             space.rows[RESPONSES], space.rows[CHALLENGES], packs);
    for (size_t index = 0; index < taken; index++) {
        valid[done + index] = edlanes_is_set(space.good[index]);
        if (!edlanes_is_set(space.good[index])) {
            memset(space.rows[ENCODINGS][index], 0, sizeof(edlanes_row));
        }
        memcpy(out + (done + index) * EDLANES_BYTES, space.rows[ENCODINGS][index], EDLANES_BYTES);
    }
    return taken;
}

/* Each chunk is read before it is written, so only an output that starts further on can spoil an input. */
static int spoils(const uint8_t *output, const uint8_t *input, size_t count) {
    return output != input && edlanes_overlap(output, 1, input, count * EDLANES_BYTES);
}

edlanes_status edlanes_dsm_many(const uint8_t *s, const uint8_t *h, const uint8_t *points, size_t count, uint8_t *out,
                                uint8_t *valid) {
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
    for (size_t done = 0; done < count;) {
        done += multiply_some(choice, inputs, done, count, out, valid);
    }
    return edlanes_summary(valid, count);
}
