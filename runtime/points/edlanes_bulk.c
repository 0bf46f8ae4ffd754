/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_bulk.h"

#include "edlanes_wipe.h"

_Static_assert(EDLANES_OK == 0 && EDLANES_INVALID == 1, "a task computes its status, and does not choose it");

/* Each pack is read before its results are written, so they may start where an input does. */
static edlanes_status check(const edlanes_bulk_call *call, unsigned shape) {
    const size_t count = call->count;
    const size_t column = count * EDLANES_BYTES;
    const size_t out_bytes = shape & EDLANES_GIVES_SUM ? EDLANES_BYTES : shape & EDLANES_GIVES_EACH ? column : 0;
    const size_t valid_bytes = shape & EDLANES_GIVES_VALID ? count : 0;
    const uint8_t *const out = call->out;
    const uint8_t *const inputs[] = {call->first, call->second};
    const size_t sizes[] = {shape & EDLANES_TAKES_WIDE ? 2 * column : column,
                            shape & EDLANES_TAKES_SECOND ? column : 0};
    int null = (out_bytes && !out) || (valid_bytes && !call->valid);
    int overlap = edlanes_overlap(out, out_bytes, call->valid, valid_bytes);
    for (size_t index = 0; index < sizeof inputs / sizeof *inputs; index++) {
        null |= sizes[index] && !inputs[index];
        overlap |= out != inputs[index] && edlanes_overlap(out, out_bytes, inputs[index], sizes[index]);
        overlap |= edlanes_overlap(call->valid, valid_bytes, inputs[index], sizes[index]);
    }
    if (null) {
        return EDLANES_ERROR_NULL;
    }
    return overlap ? EDLANES_ERROR_OVERLAP : EDLANES_OK;
}

typedef struct {
    const edlanes_operation *operation;
    edlanes_bulk_call call;
} request;

static edlanes_status run(const edlanes_kernels *kernels, const void *arguments) {
    const request *wanted = arguments;
    edlanes_bulk_call call = wanted->call;
    call.kernels = kernels;
    return wanted->operation->run(&call);
}

edlanes_status edlanes_bulk_with(const edlanes_kernels *kernels, const edlanes_encoding *encoding,
                                 const edlanes_operation *operation, const uint8_t *first, const uint8_t *second,
                                 size_t count, uint8_t *out, uint8_t *valid) {
    uint8_t *const verdicts = operation->shape & EDLANES_GIVES_VALID ? valid : NULL;
    const edlanes_bulk_call call = {kernels, encoding, first, second, count, out, verdicts};
    const edlanes_status status = kernels ? check(&call, operation->shape) : EDLANES_ERROR_UNSUPPORTED;
    if (status != EDLANES_OK) {
        return edlanes_fail(status, call.valid, count);
    }
    return edlanes_run_and_wipe(run, kernels, &(request){operation, call});
}

edlanes_status edlanes_bulk(const edlanes_encoding *encoding, const edlanes_operation *operation, const uint8_t *first,
                            const uint8_t *second, size_t count, uint8_t *out, uint8_t *valid) {
    return edlanes_bulk_with(edlanes_default_choice().kernels, encoding, operation, first, second, count, out, valid);
}

/* Row by row, which compilers do inline: the C library may use registers that none of this build's backends wipes. */
void edlanes_read_rows(uint8_t *rows, size_t wanted, const uint8_t *input, size_t stride, size_t left) {
    for (size_t index = 0; index < wanted; index++) {
        if (index < left) {
            memcpy(rows + index * EDLANES_BYTES, input + index * stride, EDLANES_BYTES);
        } else {
            memset(rows + index * EDLANES_BYTES, 0, EDLANES_BYTES);
        }
    }
}

void edlanes_keep_row(uint8_t *out, const uint8_t *row, unsigned good, uint8_t filler) {
    const volatile uint8_t mask = (uint8_t)(0 - good); /* so that no compiler branches on it */
    const uint8_t kept = mask;
    uint8_t copy[EDLANES_BYTES];
    for (size_t index = 0; index < EDLANES_BYTES; index++) {
        copy[index] = (uint8_t)((row[index] & kept) | (filler & ~kept));
    }
    memcpy(out, copy, sizeof copy);
}

unsigned edlanes_give(const edlanes_bulk_call *call, size_t item, const uint8_t *row, unsigned good, uint8_t filler) {
    uint8_t *const valid = call->valid;
    edlanes_keep_row(call->out + item * EDLANES_BYTES, row, good, filler);
    if (valid) {
        valid[item] = (uint8_t)good;
    }
    return good ^ 1;
}
