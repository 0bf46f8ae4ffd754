/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_ladder.h"

edlanes_status edlanes_x25519_many(const uint8_t *scalars, const uint8_t *points, size_t count, uint8_t *shared) {
    return edlanes_ladder_with(edlanes_default_choice().kernels, scalars, points, count, shared);
}

edlanes_status edlanes_x25519_public_keys(const uint8_t *scalars, size_t count, uint8_t *public_keys) {
    return edlanes_ladder_keys_with(edlanes_default_choice().kernels, scalars, count, public_keys);
}
