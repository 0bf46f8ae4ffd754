/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verification. Both specifications compute R = s*B - h*A. One compares its encoding, and the other its challenge. */
#ifndef EDLANES_COMMITMENTS_H
#define EDLANES_COMMITMENTS_H

#include "edlanes_hash.h"

EDLANES_BEGIN_INTERNAL

edlanes_status edlanes_verify_framed(const edlanes_framing *challenge, const edlanes_item *items, size_t count,
                                     uint8_t *valid);

EDLANES_END_INTERNAL

#endif
