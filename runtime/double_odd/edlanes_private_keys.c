/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What a double-odd scheme adds to signing: a private key is its own scalar, and its own prefix. */
#include "edlanes_multiply.h"

void edlanes_expand_keys(const edlanes_kernels *kernels, const uint8_t *private_keys, size_t count,
                         edlanes_entry *entries, uint8_t *prefixes) {
    for (size_t first = 0; first < count; first += kernels->lanes) {
        edlanes_row scalars[EDLANES_MOST_LANES];
        uint64_t in_range[EDLANES_MOST_LANES] = {0};
        edlanes_read_rows(scalars, kernels->lanes, private_keys, first, count - first);
        edlanes_call_check_scalars(kernels, in_range, scalars, 1);
        for (size_t lane = 0, index = first; lane < kernels->lanes && index < count; lane++, index++) {
            memcpy(entries[index].scalar, scalars[lane], sizeof *scalars);
            memset(entries[index].point, 0, sizeof entries->point);
            if (prefixes) {
                memcpy(prefixes + index * EDLANES_BYTES, scalars[lane], EDLANES_BYTES);
            }
        }
    }
}
