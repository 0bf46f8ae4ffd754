/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The double-scalar multiplication keeps to its buffers. */
#include "model.h"

#define COLUMN any_bytes((size_t)COUNT *BYTES)

void dsm_harness(void) {
    can_happen(edlanes_dsm_many(COLUMN, COLUMN, COLUMN, COUNT, COLUMN, any_bytes(COUNT)) == EDLANES_OK, "it returns");
}
