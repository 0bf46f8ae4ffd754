/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What a double-odd scheme adds to signing: a private key is its own scalar, and its own prefix. */
#include "edlanes_keys.h"

void edlanes_expand_keys(const edlanes_kernels *kernels, const uint8_t *private_keys, size_t count,
                         edlanes_row *scalars, uint8_t *prefixes) {
    (void)kernels;
    for (size_t index = 0; index < count; index++) {
        uint8_t *scalar = scalars[index];
        edlanes_read_once(scalar, private_keys + index * EDLANES_BYTES, EDLANES_BYTES);
        edlanes_copy_unless(edlanes_below_order(scalar) ^ 1, scalar, scalar);
        if (prefixes) {
            memcpy(prefixes + index * EDLANES_BYTES, scalar, EDLANES_BYTES);
        }
    }
}
