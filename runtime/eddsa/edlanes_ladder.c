/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Key exchange by Montgomery's ladder, as in RFC 7748. */
#include "edlanes_multiply.h"
#include "edlanes_rfc.h"

static edlanes_multiplication of_points(const edlanes_kernels *kernels) {
    return (edlanes_multiplication){edlanes_call_ladder_multiples, edlanes_call_ladder_multiples_alone,
                                    kernels->ladder_multiples_alone, 0};
}

static edlanes_multiplication of_the_base(const edlanes_kernels *kernels) {
    return (edlanes_multiplication){edlanes_call_ladder_keys, edlanes_call_ladder_keys_alone,
                                    kernels->ladder_keys_alone, EDLANES_DEALS};
}

static void read_operands(const edlanes_kernels *kernels, const edlanes_column *call, size_t first, size_t count,
                          edlanes_entry *entries) {
    (void)kernels;
    for (size_t index = 0; index < count; index++) {
        const size_t at = (first + index) * EDLANES_EXCHANGE_BYTES;
        memcpy(entries[index].point, call->points + at, EDLANES_EXCHANGE_BYTES);
        memcpy(entries[index].scalar, call->secrets + at, EDLANES_EXCHANGE_BYTES);
        edlanes_clamp(entries[index].scalar);
    }
}

edlanes_status edlanes_ladder(const uint8_t *scalars, const uint8_t *points, size_t count, uint8_t *shared) {
    return edlanes_multiply_column(
        &(edlanes_column){of_points, read_operands, scalars, points, EDLANES_EXCHANGE_BYTES, count, shared});
}

edlanes_status edlanes_ladder_from_base(const uint8_t *scalars, size_t count, uint8_t *public_keys) {
    return edlanes_multiply_column(
        &(edlanes_column){of_the_base, read_operands, scalars, scalars, EDLANES_EXCHANGE_BYTES, count, public_keys});
}
