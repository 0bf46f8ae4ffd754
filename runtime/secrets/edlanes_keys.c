/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_keys.h"

typedef struct {
    const uint8_t *private_keys;
    size_t count;
    uint8_t *public_keys;
} derivation;

static void start_point(const edlanes_kernels *kernels, int alone, void *pending, void *product, const void *scalars,
                        const void *points) {
    (void)points;
    (void)alone;
#ifdef EDLANES_HAS_KERNEL_START_POINT_ALONE
    if (alone) {
        edlanes_call_start_point_alone(kernels, pending, product, scalars);
        return;
    }
#endif
    edlanes_call_start_point(kernels, pending, product, scalars);
}

unsigned edlanes_multiply_base(const edlanes_kernels *kernels, const edlanes_workspace *space, size_t first,
                               size_t count) {
    const edlanes_multiplication how = {start_point, edlanes_call_finish_point, kernels->start_point_alone};
    return edlanes_multiply(kernels, &how, space, first, count);
}

static edlanes_status derive(const edlanes_kernels *kernels, const edlanes_workspace *space, const void *arguments) {
    const derivation *call = arguments;
    edlanes_outcome outcome = {0, 0};
    for (size_t done = 0; done < call->count; done += space->batch) {
        const size_t count = edlanes_smaller(call->count - done, space->batch);
        edlanes_expand_keys(kernels, call->private_keys + done * EDLANES_BYTES, count, space->scalars, NULL);
        outcome.fault |= edlanes_multiply_base(kernels, space, 0, count);
        for (size_t index = 0; index < count; index++) {
            outcome.invalid |= edlanes_is_zero(space->points[index], EDLANES_BYTES);
            memcpy(call->public_keys + (done + index) * EDLANES_BYTES, space->points[index], EDLANES_BYTES);
        }
    }
    return edlanes_status_of(outcome);
}

edlanes_status edlanes_public_keys_with(const edlanes_kernels *kernels, const uint8_t *private_keys, size_t count,
                                        uint8_t *public_keys) {
    const derivation call = {private_keys, count, public_keys};
    const edlanes_status status = edlanes_check_column(kernels, private_keys, public_keys, count, EDLANES_BYTES);
    return status != EDLANES_OK ? status
                                : edlanes_run_batched(derive, kernels, &call, edlanes_few_points(kernels, count));
}

edlanes_status edlanes_public_keys(const uint8_t *private_keys, size_t count, uint8_t *public_keys) {
    return edlanes_public_keys_with(edlanes_default_choice().kernels, private_keys, count, public_keys);
}
