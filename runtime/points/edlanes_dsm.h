/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The double-scalar multiplication with a given backend and method. */
#ifndef EDLANES_DSM_H
#define EDLANES_DSM_H

#include "edlanes_dispatch.h"

EDLANES_BEGIN_INTERNAL

edlanes_status edlanes_dsm_with(edlanes_choice choice, const uint8_t *s, const uint8_t *h, const uint8_t *points,
                                size_t count, uint8_t *out, uint8_t *valid);

EDLANES_END_INTERNAL

#endif
