/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Key exchange by Montgomery's ladder, as in RFC 7748, on a given backend. */
#ifndef EDLANES_LADDER_H
#define EDLANES_LADDER_H

#include "edlanes_dispatch.h"

EDLANES_BEGIN_INTERNAL

edlanes_status edlanes_ladder_with(const edlanes_kernels *kernels, const uint8_t *scalars, const uint8_t *points,
                                   size_t count, uint8_t *shared);

/* The same for the base point. */
edlanes_status edlanes_ladder_keys_with(const edlanes_kernels *kernels, const uint8_t *scalars, size_t count,
                                        uint8_t *public_keys);

EDLANES_END_INTERNAL

#endif
