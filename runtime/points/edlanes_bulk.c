/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_bulk.h"

_Static_assert(EDLANES_OK == 0 && EDLANES_INVALID == 1, "a task computes its status, and does not choose it");

/* Items are read before their results are written, so those may start where an input does. */
static edlanes_status check_columns(const edlanes_bulk_call *call) {
    const unsigned shape = call->operation->shape;
    const size_t column = call->count * EDLANES_BYTES;
    const size_t out_bytes = shape & EDLANES_ONE_RESULT ? EDLANES_BYTES : shape & EDLANES_RESULTS ? column : 0;
    const size_t valid_bytes = shape & EDLANES_VERDICTS ? call->count : 0;
    const uint8_t *const inputs[] = {call->first, call->second};
    const size_t first_bytes = shape & EDLANES_FIRST ? column : 0;
    const size_t second_bytes = shape & EDLANES_WIDE ? 2 * column : shape & EDLANES_SECOND ? column : 0;
    const size_t sizes[] = {first_bytes, second_bytes};
    int null = (out_bytes && !call->out) || (valid_bytes && !call->valid);
    int overlap = edlanes_overlap(call->out, out_bytes, call->valid, valid_bytes);
    for (size_t index = 0; index < sizeof inputs / sizeof *inputs; index++) {
        null |= sizes[index] && !inputs[index];
        overlap |= call->out != inputs[index] && edlanes_overlap(call->out, out_bytes, inputs[index], sizes[index]);
        overlap |= edlanes_overlap(call->valid, valid_bytes, inputs[index], sizes[index]);
    }
    return null ? EDLANES_ERROR_NULL : overlap ? EDLANES_ERROR_OVERLAP : EDLANES_OK;
}

edlanes_status edlanes_bulk(const edlanes_operation *operation, const edlanes_encoding *encoding, const uint8_t *first,
                            const uint8_t *second, size_t count, uint8_t *out, uint8_t *valid) {
    const edlanes_kernels *kernels = edlanes_default_choice().kernels;
    const edlanes_bulk_call call = {operation, encoding, first, second, count, out, valid};
    const edlanes_status status = kernels ? check_columns(&call) : EDLANES_ERROR_UNSUPPORTED;
    return status != EDLANES_OK ? edlanes_fail(status, valid, count)
                                : edlanes_run_and_wipe(operation->run, kernels, &call);
}

void edlanes_fill_desk(edlanes_desk *desk, const edlanes_kernels *kernels, const edlanes_bulk_call *call, size_t done) {
    const size_t width = call->operation->shape & EDLANES_WIDE ? 2 : 1;
    desk->kernels = kernels;
    desk->encoding = call->encoding;
    desk->count = edlanes_smaller(call->count - done, 2 * kernels->lanes);
    desk->packs = edlanes_packs(kernels, desk->count);
    desk->second = desk->packs * kernels->lanes;
    edlanes_read_rows(desk->rows, desk->second, call->first, done, desk->count);
    edlanes_read_rows(desk->rows + desk->second, width * 2 * kernels->lanes, call->second, width * done,
                      width * desk->count);
    memset(desk->good, UINT8_MAX, sizeof desk->good);
}

void edlanes_read_terms(edlanes_desk *desk) {
    edlanes_call_check_scalars(desk->kernels, desk->good, desk->rows, desk->packs);
    desk->encoding->read(desk->kernels, desk->good + desk->second, desk->decoded, desk->rows + desk->second, 1);
}

unsigned edlanes_give(const edlanes_bulk_call *call, size_t item, const uint8_t *row, unsigned good) {
    if (call->out) {
        edlanes_copy_unless(good ^ 1, call->out + item * EDLANES_BYTES, row, call->operation->filler);
    }
    if (call->valid) {
        call->valid[item] = (uint8_t)good;
    }
    return good ^ 1;
}

edlanes_status edlanes_map(const edlanes_kernels *kernels, const void *arguments) {
    const edlanes_bulk_call *call = arguments;
    unsigned bad = 0;
    edlanes_desk desk;
    for (size_t done = 0; done < call->count; done += desk.count) {
        edlanes_fill_desk(&desk, kernels, call, done);
        call->operation->compute(&desk);
        for (size_t index = 0; index < desk.count; index++) {
            bad |= edlanes_give(call, done + index, desk.rows[index], edlanes_is_good(&desk, index));
        }
    }
    return (edlanes_status)bad;
}
