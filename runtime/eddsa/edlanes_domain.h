/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* RFC 8032's dom2 or dom4, which keeps apart the signatures under different contexts. */
#ifndef EDLANES_DOMAIN_H
#define EDLANES_DOMAIN_H

#include "edlanes_hash.h"

EDLANES_BEGIN_INTERNAL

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

EDLANES_END_INTERNAL

#endif
