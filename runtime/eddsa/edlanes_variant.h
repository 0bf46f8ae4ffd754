/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What signing and verifying share of EdDSA's variants: the domain, and hashing in pieces. */
#ifndef EDLANES_VARIANT_H
#define EDLANES_VARIANT_H

#include "edlanes_rfc.h"

EDLANES_BEGIN_INTERNAL

/* Sets it to a hash that has taken in nothing. */
void edlanes_open_hash(edlanes_hash_state *state);

/* Sets `domain` to a hash that has taken in RFC 8032's domain, if the variant has one. */
edlanes_status edlanes_open_domain(edlanes_hash_state *domain, const edlanes_variant *variant);

/* Adds a piece to the message. */
void edlanes_absorb(edlanes_hash_state *state, const uint8_t *piece, size_t length);

/* The digest of the message, with one last piece. */
void edlanes_finish_hash(const edlanes_hash_state *state, const uint8_t *piece, size_t length, uint8_t *digest);

static inline int edlanes_has_scheme(const edlanes_variant *variant, edlanes_scheme scheme) {
    return variant && variant->scheme == scheme;
}

EDLANES_END_INTERNAL

#endif
