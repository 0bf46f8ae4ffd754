/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_multiply.h"

_Static_assert(EDLANES_BATCH % EDLANES_MOST_LANES == 0, "a batch is whole packs");
_Static_assert((int)EDLANES_MOST_PENDING_BYTES <= (int)EDLANES_SCRATCH_BYTES, "one pack fits");

typedef struct {
    edlanes_batched_task *task;
    const void *arguments;
} request;

static edlanes_status in_little_room(const edlanes_kernels *kernels, const void *arguments) {
    const request *call = arguments;
    edlanes_entry entries[1 + EDLANES_MOST_LANES] = {{{0}, {0}}};
    return call->task(kernels, &(edlanes_workspace){entries, NULL, 1}, call->arguments);
}

static edlanes_status in_much_room(const edlanes_kernels *kernels, const void *arguments) {
    const request *call = arguments;
    _Alignas(64) edlanes_entry entries[EDLANES_BATCH + EDLANES_MOST_LANES] = {{{0}, {0}}};
    _Alignas(64) uint8_t scratch[EDLANES_SCRATCH_BYTES];
    return call->task(kernels, &(edlanes_workspace){entries, scratch, EDLANES_BATCH}, call->arguments);
}

edlanes_status edlanes_run_batched(edlanes_batched_task *task, const edlanes_kernels *kernels, const void *arguments,
                                   int goes_alone) {
    return edlanes_run_and_wipe(goes_alone ? in_little_room : in_much_room, kernels, &(request){task, arguments});
}

unsigned edlanes_multiply(const edlanes_kernels *kernels, edlanes_multiplication how, const edlanes_workspace *space,
                          size_t first, size_t count) {
    const size_t alone = space->scratch ? edlanes_count_alone(kernels, how.most_alone, count) : count;
    const size_t packs = edlanes_packs(kernels, count - alone);
    const size_t most = EDLANES_SCRATCH_BYTES / kernels->pending_bytes;
    edlanes_entry *entries = space->entries + first;
    for (size_t done = 0; done < packs; done += most) {
        how.in_packs(kernels, entries + done * kernels->lanes, space->scratch, edlanes_smaller(packs - done, most));
    }
    if (!alone) {
        return 0;
    }
    edlanes_kernels lone = *(how.is_dealt && kernels->lanes >= EDLANES_QUAD ? kernels : edlanes_lone_kernels(kernels));
    lone.watch = kernels->watch;
    unsigned fault = 0;
    for (size_t index = count - alone; index < count; index++) {
        edlanes_entry results[EDLANES_MOST_LANES] = {{{0}, {0}}};
        uint64_t right[EDLANES_MOST_LANES] = {0};
        how.alone(&lone, results, right, &entries[index]);
        entries[index] = results[0];
        fault |= edlanes_is_set(~right[0]);
    }
    return fault;
}

static edlanes_status check_operand(const uint8_t *in, const uint8_t *out, size_t size) {
    if (size && (!in || !out)) {
        return EDLANES_ERROR_NULL;
    }
    return in != out && edlanes_overlap(in, size, out, size) ? EDLANES_ERROR_OVERLAP : EDLANES_OK;
}

edlanes_status edlanes_check_operands(const edlanes_kernels *kernels, const uint8_t *secrets, const uint8_t *points,
                                      const uint8_t *out, size_t size) {
    if (!kernels) {
        return EDLANES_ERROR_UNSUPPORTED;
    }
    const edlanes_status status = check_operand(points, out, size);
    return status != EDLANES_OK ? status : check_operand(secrets, out, size);
}

static edlanes_status make_points(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                  const void *arguments) {
    const edlanes_column *call = arguments;
    unsigned invalid = 0;
    unsigned fault = 0;
    for (size_t done = 0; done < call->count; done += space->batch) {
        const size_t count = edlanes_smaller(call->count - done, space->batch);
        call->read(kernels, call, done, count, space->entries);
        fault |= edlanes_multiply(kernels, call->by(kernels), space, 0, count);
        for (size_t index = 0; index < count; index++) {
            memcpy(call->out + (done + index) * call->width, space->entries[index].point, call->width);
            invalid |= edlanes_is_zero(space->entries[index].point, EDLANES_ROW_BYTES);
        }
    }
    return edlanes_status_of(invalid, fault);
}

edlanes_status edlanes_multiply_column(const edlanes_column *call) {
    const edlanes_kernels *kernels = edlanes_default_choice().kernels;
    const size_t size = call->count * call->width;
    const edlanes_status status = edlanes_check_operands(kernels, call->secrets, call->points, call->out, size);
    if (status != EDLANES_OK) {
        return status;
    }
    return edlanes_run_batched(make_points, kernels, call, call->count <= call->by(kernels).most_alone.whole);
}
