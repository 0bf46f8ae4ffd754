/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What RFCs 7748 and 8032 add: the clamping of a secret scalar, and the domain of a signature's hashes. */
#ifndef EDLANES_RFC_H
#define EDLANES_RFC_H

#include "edlanes_hash.h"

EDLANES_BEGIN_INTERNAL

static inline void edlanes_clamp(edlanes_row scalar) {
    enum { TOP_BYTE = EDLANES_CLAMP_TOP_BIT / 8, TOP = 1 << (EDLANES_CLAMP_TOP_BIT % 8) };
    scalar[0] = (uint8_t)((scalar[0] >> EDLANES_CLAMP_LOW_BITS) << EDLANES_CLAMP_LOW_BITS);
    scalar[TOP_BYTE] = (uint8_t)((scalar[TOP_BYTE] & (TOP - 1)) | TOP);
    memset(scalar + TOP_BYTE + 1, 0, EDLANES_ROW_BYTES - (TOP_BYTE + 1));
}

/* What a signature's hashes start with when there is no context: the domain's label and two zeros, or else NULL. */
static inline const edlanes_hash_state *edlanes_plain_domain(void) {
#ifdef EDLANES_ALWAYS_HAS_DOMAIN
    _Static_assert(EDLANES_HASH_IS_SPONGE, "the state starts as zeros");
    static const edlanes_hash_state plain = {{0}, sizeof((uint8_t[])EDLANES_DOMAIN_LABEL) + 2, EDLANES_DOMAIN_LABEL};
    return &plain;
#else
    return NULL;
#endif
}

/* Both hashes of a signature start with the domain, and have no other text. */
static inline edlanes_texts edlanes_texts_after(const edlanes_hash_state *domain) {
    const edlanes_framing framing = {domain, {NULL, 0}, {NULL, 0}};
    const edlanes_texts texts = {framing, framing, 0};
    return texts;
}

/* Key exchange by Montgomery's ladder, and the same for the base point. */
edlanes_status edlanes_ladder(const uint8_t *scalars, const uint8_t *points, size_t count, uint8_t *shared);
edlanes_status edlanes_ladder_from_base(const uint8_t *scalars, size_t count, uint8_t *public_keys);

EDLANES_END_INTERNAL

#endif
