/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_rfc.h"

edlanes_status edlanes_x448_many(const uint8_t *scalars, const uint8_t *points, size_t count, uint8_t *shared) {
    return edlanes_ladder(scalars, points, count, shared);
}

edlanes_status edlanes_x448_public_keys(const uint8_t *scalars, size_t count, uint8_t *public_keys) {
    return edlanes_ladder_from_base(scalars, count, public_keys);
}
