/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What signing and verifying share of EdDSA's variants: the domain, the prehash, and hashing in pieces. */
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

/* A message that comes in pieces from the caller, who may not have begun it. */
typedef struct {
    edlanes_hash_state hash;
    uint64_t mark;
} edlanes_stream;

/* These two copy it from and to the caller's memory, where it comes first. */
edlanes_status edlanes_read_stream(edlanes_stream *stream, const void *opaque);
void edlanes_write_stream(void *opaque, const edlanes_hash_state *hash);

edlanes_status edlanes_feed_stream(void *opaque, const uint8_t *piece, size_t length);

EDLANES_END_INTERNAL

#endif
