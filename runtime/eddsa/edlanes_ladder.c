/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_ladder.h"

#include "edlanes_clamp.h"
#include "edlanes_multiply.h"

typedef struct {
    edlanes_multiplication how;
    const uint8_t *scalars;
    const uint8_t *points; /* NULL for the base point */
    size_t count;
    uint8_t *out;
} exchange;

static void start_key(const edlanes_kernels *kernels, int alone, void *pending, void *product, const void *scalars,
                      const void *points) {
    (void)points;
    (void)alone;
#ifdef EDLANES_HAS_KERNEL_START_LADDER_KEY_ALONE
    if (alone) {
        edlanes_call_start_ladder_key_alone(kernels, pending, product, scalars);
        return;
    }
#endif
    edlanes_call_start_ladder_key(kernels, pending, product, scalars);
}

static void start_ladder(const edlanes_kernels *kernels, int alone, void *pending, void *product, const void *scalars,
                         const void *points) {
    (void)alone;
#ifdef EDLANES_HAS_KERNEL_START_LADDER_ALONE
    if (alone) {
        edlanes_call_start_ladder_alone(kernels, pending, product, scalars, points);
        return;
    }
#endif
    edlanes_call_start_ladder(kernels, pending, product, scalars, points);
}

/* Secrets are copied one by one, which compilers do inline: the C library may use registers that none of this build's
 * backends wipes. */
static edlanes_status multiply(const edlanes_kernels *kernels, const edlanes_workspace *space, const void *arguments) {
    const exchange *call = arguments;
    edlanes_outcome outcome = {0, 0};
    for (size_t done = 0; done < call->count; done += space->batch) {
        const size_t count = edlanes_smaller(call->count - done, space->batch);
        for (size_t index = 0; index < count; index++) {
            const size_t at = (done + index) * EDLANES_EXCHANGE_BYTES;
            if (call->points) {
                memcpy(space->points[index], call->points + at, EDLANES_EXCHANGE_BYTES);
            }
            memcpy(space->scalars[index], call->scalars + at, EDLANES_EXCHANGE_BYTES);
            edlanes_clamp(space->scalars[index]);
        }
        outcome.fault |= edlanes_multiply(kernels, &call->how, space, 0, count);
        for (size_t index = 0; index < count; index++) {
            memcpy(call->out + (done + index) * EDLANES_EXCHANGE_BYTES, space->points[index], EDLANES_EXCHANGE_BYTES);
            outcome.invalid |= edlanes_is_zero(space->points[index], EDLANES_EXCHANGE_BYTES);
        }
    }
    return edlanes_status_of(outcome);
}

edlanes_status edlanes_ladder_with(const edlanes_kernels *kernels, const uint8_t *scalars, const uint8_t *points,
                                   size_t count, uint8_t *shared) {
    edlanes_status status = edlanes_check_column(kernels, points, shared, count, EDLANES_EXCHANGE_BYTES);
    if (status == EDLANES_OK) {
        status = edlanes_check_column(kernels, scalars, shared, count, EDLANES_EXCHANGE_BYTES);
    }
    if (status != EDLANES_OK) {
        return status;
    }
    const edlanes_multiplication how = {start_ladder, edlanes_call_finish_ratio, kernels->start_ladder_alone};
    const exchange call = {how, scalars, points, count, shared};
    return edlanes_run_batched(multiply, kernels, &call, count <= how.most_alone.whole);
}

edlanes_status edlanes_ladder_keys_with(const edlanes_kernels *kernels, const uint8_t *scalars, size_t count,
                                        uint8_t *public_keys) {
    const edlanes_status status = edlanes_check_column(kernels, scalars, public_keys, count, EDLANES_EXCHANGE_BYTES);
    if (status != EDLANES_OK) {
        return status;
    }
    const edlanes_multiplication how = {start_key, edlanes_call_finish_ratio, kernels->start_ladder_key_alone};
    const exchange call = {how, scalars, NULL, count, public_keys};
    return edlanes_run_batched(multiply, kernels, &call, count <= how.most_alone.whole);
}
