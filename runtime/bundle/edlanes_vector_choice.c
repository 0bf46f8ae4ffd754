/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* This bundle has no fallback: its portable backend only serves the others. Where the CPU has none of those,
 * edlanes_backend gives NULL, and each operation gives EDLANES_ERROR_UNSUPPORTED. */
#include "edlanes_dispatch.h"

edlanes_choice edlanes_default_choice(void) {
    const edlanes_choice fastest = edlanes_fastest_choice();
    return fastest.kernels == edlanes_portable_kernels() ? (edlanes_choice){.kernels = NULL} : fastest;
}
