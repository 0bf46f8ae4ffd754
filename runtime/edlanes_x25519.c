/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_x25519.h"

#include "edlanes_multiply.h"

static void start_key(const edlanes_kernels *kernels, int alone, void *pending, void *product, const void *scalars,
                      const void *points) {
    (void)points;
    (void)alone;
#ifdef EDLANES_HAS_KERNEL_START_X25519_KEY_ALONE
    if (alone) {
        edlanes_call_start_x25519_key_alone(kernels, pending, product, scalars);
        return;
    }
#endif
    edlanes_call_start_x25519_key(kernels, pending, product, scalars);
}

static void start_ladder(const edlanes_kernels *kernels, int alone, void *pending, void *product, const void *scalars,
                         const void *points) {
    (void)alone;
#ifdef EDLANES_HAS_KERNEL_START_X25519_ALONE
    if (alone) {
        edlanes_call_start_x25519_alone(kernels, pending, product, scalars, points);
        return;
    }
#endif
    edlanes_call_start_x25519(kernels, pending, product, scalars, points);
}

/* With no points, the call makes public keys. */
static edlanes_multiplication multiplication(const edlanes_secret_call *call) {
    const edlanes_kernels *kernels = call->kernels;
    return call->points
               ? (edlanes_multiplication){start_ladder, edlanes_call_finish_x25519, kernels->start_x25519_alone}
               : (edlanes_multiplication){start_key, edlanes_call_finish_x25519, kernels->start_x25519_key_alone};
}

/* Secrets are copied one by one, which compilers do inline: the C library may use registers that none of this build's
 * backends wipes. */
static void read_item(const edlanes_secret_call *call, size_t index, uint8_t *scalar, uint8_t *point) {
    if (call->points) {
        memcpy(point, call->points + index * EDLANES_X25519_BYTES, EDLANES_X25519_BYTES);
    }
    memcpy(scalar, call->secrets + index * EDLANES_X25519_BYTES, EDLANES_X25519_BYTES);
    edlanes_clamp(scalar);
}

/* Gives 1 if it is zero. */
static unsigned write_result(const edlanes_secret_call *call, size_t index, const uint8_t *point) {
    memcpy(call->out + index * EDLANES_X25519_BYTES, point, EDLANES_X25519_BYTES);
    return edlanes_is_zero(point, EDLANES_X25519_BYTES);
}

_Static_assert(EDLANES_OK == 0 && EDLANES_INVALID == 1, "the status is computed, not chosen");

static edlanes_status multiply(const edlanes_secret_call *call) {
    edlanes_workspace space;
    edlanes_open_workspace(&space);
    const edlanes_multiplication how = multiplication(call);
    unsigned zeros = 0;
    unsigned fault = 0;
    for (size_t done = 0; done < call->count; done += EDLANES_BATCH) {
        const size_t count = edlanes_smaller(call->count - done, EDLANES_BATCH);
        for (size_t index = 0; index < count; index++) {
            read_item(call, done + index, space.scalars[index], space.points[index]);
        }
        fault |= edlanes_multiply_batch(call->kernels, &how, &space, count);
        for (size_t index = 0; index < count; index++) {
            zeros |= write_result(call, done + index, space.points[index]);
        }
    }
    return edlanes_unless_fault(fault, (edlanes_status)zeros);
}

static edlanes_status multiply_alone(const edlanes_secret_call *call) {
    const edlanes_multiplication how = multiplication(call);
    unsigned zeros = 0;
    unsigned fault = 0;
    for (size_t index = 0; index < call->count; index++) {
        uint8_t scalar[EDLANES_ROW_BYTES];
        uint8_t point[EDLANES_ROW_BYTES] = {0};
        read_item(call, index, scalar, point);
        fault |= edlanes_multiply_one(call->kernels, &how, point, scalar);
        zeros |= write_result(call, index, point);
    }
    return edlanes_unless_fault(fault, (edlanes_status)zeros);
}

static edlanes_status run(edlanes_secret_call call, edlanes_status status) {
    if (!call.kernels) {
        return EDLANES_ERROR_UNSUPPORTED;
    }
    if (status == EDLANES_OK) {
        status = edlanes_check_column(call.secrets, call.out, call.count, EDLANES_X25519_BYTES);
    }
    if (status != EDLANES_OK) {
        return status;
    }
    const int go_alone = call.count <= multiplication(&call).most_alone.whole;
    return edlanes_run_and_wipe(go_alone ? multiply_alone : multiply, &call);
}

edlanes_status edlanes_x25519_with(const edlanes_kernels *kernels, const uint8_t *scalars, const uint8_t *points,
                                   size_t count, uint8_t *shared) {
    const edlanes_secret_call call = {
        .kernels = kernels, .secrets = scalars, .points = points, .count = count, .out = shared};
    return run(call, edlanes_check_column(points, shared, count, EDLANES_X25519_BYTES));
}

edlanes_status edlanes_x25519_keys_with(const edlanes_kernels *kernels, const uint8_t *scalars, size_t count,
                                        uint8_t *public_keys) {
    return run((edlanes_secret_call){.kernels = kernels, .secrets = scalars, .count = count, .out = public_keys},
               EDLANES_OK);
}

edlanes_status edlanes_x25519_many(const uint8_t *scalars, const uint8_t *points, size_t count, uint8_t *shared) {
    return edlanes_x25519_with(edlanes_default_choice().kernels, scalars, points, count, shared);
}

edlanes_status edlanes_x25519_public_keys(const uint8_t *scalars, size_t count, uint8_t *public_keys) {
    return edlanes_x25519_keys_with(edlanes_default_choice().kernels, scalars, count, public_keys);
}
