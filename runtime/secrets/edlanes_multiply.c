/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_multiply.h"

_Static_assert(EDLANES_BATCH % EDLANES_MOST_LANES == 0, "a batch is whole packs");
_Static_assert(EDLANES_MOST_PRODUCT_BYTES + EDLANES_MOST_PENDING_BYTES <= EDLANES_SCRATCH_BYTES, "one pack fits");

/* One row may hold a key beside a whole batch, and a pack may start at the last. */
enum { SPARE_ROWS = EDLANES_MOST_LANES, BATCH_OF_ONE = 1 };

typedef struct {
    edlanes_batched_task *task;
    const void *arguments;
} batched_call;

static edlanes_status run_in_small_space(const edlanes_kernels *kernels, const void *arguments) {
    const batched_call *call = arguments;
    edlanes_row scalars[BATCH_OF_ONE + SPARE_ROWS] = {{0}};
    edlanes_row points[BATCH_OF_ONE + SPARE_ROWS] = {{0}};
    return call->task(kernels, &(edlanes_workspace){scalars, points, NULL, BATCH_OF_ONE}, call->arguments);
}

static edlanes_status run_in_large_space(const edlanes_kernels *kernels, const void *arguments) {
    const batched_call *call = arguments;
    _Alignas(64) edlanes_row scalars[EDLANES_BATCH + SPARE_ROWS] = {{0}};
    edlanes_row points[EDLANES_BATCH + SPARE_ROWS] = {{0}};
    _Alignas(64) uint8_t scratch[EDLANES_SCRATCH_BYTES];
    return call->task(kernels, &(edlanes_workspace){scalars, points, scratch, EDLANES_BATCH}, call->arguments);
}

edlanes_status edlanes_run_batched(edlanes_batched_task *task, const edlanes_kernels *kernels, const void *arguments,
                                   int goes_alone) {
    const batched_call call = {task, arguments};
    return edlanes_run_and_wipe(goes_alone ? run_in_small_space : run_in_large_space, kernels, &call);
}

EDLANES_OWN_FRAME static unsigned multiply_one(const edlanes_kernels *kernels, const edlanes_multiplication *how,
                                               uint8_t *point, const uint8_t *scalar) {
    _Alignas(64) uint8_t pending[EDLANES_MOST_PENDING_BYTES];
    _Alignas(64) uint8_t product[EDLANES_MOST_PRODUCT_BYTES];
    edlanes_lane_rows scalars;
    edlanes_lane_rows points;
    edlanes_spread(kernels, scalars[0], scalar);
    edlanes_spread(kernels, points[0], point);
    edlanes_call_open_batch(kernels, product);
    how->start(kernels, kernels->lanes > 1, pending, product, scalars, points);
    const unsigned fault = edlanes_invert_alone(kernels, product);
    how->finish(kernels, points, product, pending);
    edlanes_copy_unless(fault, point, points[0]);
    return fault;
}

static void multiply_packs(const edlanes_kernels *kernels, const edlanes_multiplication *how,
                           const edlanes_workspace *space, size_t first, size_t end) {
    const size_t lanes = kernels->lanes;
    const size_t stride = kernels->pending_bytes;
    for (size_t done = first; done < end;) { /* once, unless the results outgrow the scratch */
        uint8_t *const product = space->scratch;
        size_t used = kernels->product_bytes;
        edlanes_call_open_batch(kernels, product);
        for (; done < end && used + stride <= EDLANES_SCRATCH_BYTES; done += lanes, used += stride) {
            how->start(kernels, 0, product + used, product, space->scalars[done], space->points[done]);
        }
        edlanes_call_invert_batch(kernels, product);
        for (size_t at = done; used > kernels->product_bytes;) {
            used -= stride;
            at -= lanes;
            how->finish(kernels, space->points[at], product, product + used);
        }
    }
}

unsigned edlanes_multiply(const edlanes_kernels *kernels, const edlanes_multiplication *how,
                          const edlanes_workspace *space, size_t first, size_t count) {
    const size_t alone = space->scratch ? edlanes_count_alone(kernels, how->most_alone, count) : count;
    const size_t end = first + count;
    unsigned fault = 0;
    multiply_packs(kernels, how, space, first, end - alone);
    for (size_t index = end - alone; index < end; index++) {
        fault |= multiply_one(kernels, how, space->points[index], space->scalars[index]);
    }
    return fault;
}
