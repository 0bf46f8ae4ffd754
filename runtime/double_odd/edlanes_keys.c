/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_keys.h"

unsigned edlanes_make_pairs(const edlanes_kernels *kernels, edlanes_workspace *space, const uint8_t *private_keys,
                            size_t count, size_t at) {
    const edlanes_multiplication how = edlanes_base_multiplication(kernels);
    for (size_t index = 0; index < count; index++) {
        uint8_t *scalar = space->scalars[index];
        edlanes_read_once(scalar, private_keys + index * EDLANES_BYTES, EDLANES_BYTES);
        edlanes_copy_unless(edlanes_below_order(scalar) ^ 1, scalar, scalar);
    }
    const unsigned fault = edlanes_multiply_batch(kernels, &how, space, count);
    for (size_t index = 0; at && index < count; index++) {
        memcpy(space->scalars[at + index], space->scalars[index], EDLANES_ROW_BYTES);
        memcpy(space->points[at + index], space->points[index], EDLANES_ROW_BYTES);
    }
    return fault;
}

static edlanes_status derive_keys(const edlanes_secret_call *call) {
    edlanes_workspace workspace;
    edlanes_workspace *const space = &workspace;
    edlanes_open_workspace(space);
    unsigned refused = 0;
    unsigned fault = 0;
    for (size_t done = 0; done < call->count; done += EDLANES_BATCH) {
        const size_t count = edlanes_smaller(call->count - done, EDLANES_BATCH);
        fault |= edlanes_make_pairs(call->kernels, space, call->secrets + done * EDLANES_BYTES, count, 0);
        for (size_t index = 0; index < count; index++) {
            refused |= edlanes_is_zero(space->points[index], EDLANES_BYTES);
            memcpy(call->out + (done + index) * EDLANES_BYTES, space->points[index], EDLANES_BYTES);
        }
    }
    return edlanes_unless_fault(fault, (edlanes_status)refused);
}

edlanes_status edlanes_public_keys(const uint8_t *private_keys, size_t count, uint8_t *public_keys) {
    edlanes_secret_call call = {
        .kernels = edlanes_default_choice().kernels, .secrets = private_keys, .count = count, .out = public_keys};
    const edlanes_status status = call.kernels ? edlanes_check_column(private_keys, public_keys, count, EDLANES_BYTES)
                                               : EDLANES_ERROR_UNSUPPORTED;
    return status == EDLANES_OK ? edlanes_run_and_wipe(derive_keys, &call) : status;
}
