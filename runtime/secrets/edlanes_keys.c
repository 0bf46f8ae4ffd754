/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Public keys, under any scheme. */
#include "edlanes_multiply.h"

edlanes_multiplication edlanes_by_base(const edlanes_kernels *kernels) {
    return (edlanes_multiplication){edlanes_call_base_multiples, edlanes_call_base_multiples_alone,
                                    kernels->base_multiples_alone, EDLANES_DEALS};
}

static void expand(const edlanes_kernels *kernels, const edlanes_column *call, size_t first, size_t count,
                   edlanes_entry *entries) {
    edlanes_expand_keys(kernels, call->secrets + first * EDLANES_BYTES, count, entries, NULL);
}

edlanes_status edlanes_public_keys(const uint8_t *private_keys, size_t count, uint8_t *public_keys) {
    return edlanes_multiply_column(
        &(edlanes_column){edlanes_by_base, expand, private_keys, private_keys, EDLANES_BYTES, count, public_keys});
}
