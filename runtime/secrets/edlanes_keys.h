/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Key pairs, under any scheme. */
#ifndef EDLANES_KEYS_H
#define EDLANES_KEYS_H

#include "edlanes_multiply.h"

EDLANES_BEGIN_INTERNAL

/* Each scheme defines this. It reads each private key once, and gives its scalar and the prefix that its nonces are
 * hashed with. It may write the scalars of a whole pack. A key that is refused gets the scalar 0, whose public key is
 * zeros. `prefixes` may be NULL. */
void edlanes_expand_keys(const edlanes_kernels *kernels, const uint8_t *private_keys, size_t count,
                         edlanes_row *scalars, uint8_t *prefixes);

/* edlanes_multiply for the base point. */
unsigned edlanes_multiply_base(const edlanes_kernels *kernels, const edlanes_workspace *space, size_t first,
                               size_t count);

static inline int edlanes_few_points(const edlanes_kernels *kernels, size_t count) {
    return count <= kernels->start_point_alone.whole;
}

edlanes_status edlanes_public_keys_with(const edlanes_kernels *kernels, const uint8_t *private_keys, size_t count,
                                        uint8_t *public_keys);

EDLANES_END_INTERNAL

#endif
