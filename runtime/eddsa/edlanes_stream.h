/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* A hash that the caller keeps between calls, as a prehash or a verifier. */
#ifndef EDLANES_STREAM_H
#define EDLANES_STREAM_H

#include "edlanes_variant.h"

EDLANES_BEGIN_INTERNAL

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
