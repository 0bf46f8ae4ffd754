/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The clamping of a secret scalar, as RFCs 7748 and 8032 have it. */
#ifndef EDLANES_CLAMP_H
#define EDLANES_CLAMP_H

#include "edlanes_pack.h"

EDLANES_BEGIN_INTERNAL

/* Of a whole row. */
static inline void edlanes_clamp(uint8_t *scalar) {
    enum { TOP_BYTE = EDLANES_CLAMP_TOP_BIT / 8, TOP = 1 << EDLANES_CLAMP_TOP_BIT % 8 };
    scalar[0] = (uint8_t)(scalar[0] >> EDLANES_CLAMP_LOW_BITS << EDLANES_CLAMP_LOW_BITS);
    scalar[TOP_BYTE] = (uint8_t)((scalar[TOP_BYTE] & (TOP - 1)) | TOP);
    memset(scalar + TOP_BYTE + 1, 0, EDLANES_ROW_BYTES - (TOP_BYTE + 1));
}

EDLANES_END_INTERNAL

#endif
