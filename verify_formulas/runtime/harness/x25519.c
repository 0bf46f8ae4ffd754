/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* X25519 multiplies each point, or the base point, by its own clamped scalar. */
#include "multiples.h"

static void check_exchange(multiplicand of) {
    number scalars[COUNT], points[COUNT], wanted[COUNT], out[COUNT];
    bool any_zero = false;
    EACH(i) {
        number any;
        scalars[i] = any_marked_number();
        const digest given = entry_of(clamped(scalars[i]), of == MONTGOMERY_POINT ? points[i] : 0);
        wanted[i] = point_of(multiple(of, given, entry_of(scalar_of(given), any)));
        any_zero |= !wanted[i];
    }
    const edlanes_status status =
        of == MONTGOMERY_POINT
            ? edlanes_x25519_many((const uint8_t *)scalars, (const uint8_t *)points, COUNT, (uint8_t *)out)
            : edlanes_x25519_public_keys((const uint8_t *)scalars, COUNT, (uint8_t *)out);
    require_status(status, any_zero ? EDLANES_INVALID : EDLANES_OK);
    EACH(i) { require_result(out[i], wanted[i], "the result is RFC 7748's"); }
}

void x25519_harness(void) { check_exchange(MONTGOMERY_POINT); }

void x25519_keys_harness(void) { check_exchange(MONTGOMERY_BASE); }
