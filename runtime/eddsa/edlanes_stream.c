/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_stream.h"

static const uint64_t BEGUN = 0x6d1c93a7e0f45b28; /* anything that neither zeroed nor stray memory is likely to hold */

_Static_assert(sizeof(edlanes_stream) <= sizeof(edlanes_prehash), "a prehash holds a stream");

edlanes_status edlanes_read_stream(edlanes_stream *stream, const void *opaque) {
    if (!opaque) {
        return EDLANES_ERROR_NULL;
    }
    memcpy(stream, opaque, sizeof *stream);
    return stream->mark == BEGUN ? EDLANES_OK : EDLANES_ERROR_STREAM;
}

void edlanes_write_stream(void *opaque, const edlanes_hash_state *hash) {
    const edlanes_stream stream = {*hash, BEGUN};
    memcpy(opaque, &stream, sizeof stream);
}

/* A refused piece spoils the stream, so that a caller who checks only the last status is safe. */
edlanes_status edlanes_feed_stream(void *opaque, const uint8_t *piece, size_t length) {
    edlanes_stream stream;
    const edlanes_status status = edlanes_read_stream(&stream, opaque);
    if (status != EDLANES_OK) {
        return status;
    }
    if (!piece && length) {
        memset(opaque, 0, sizeof stream);
        return EDLANES_ERROR_NULL;
    }
    edlanes_absorb(&stream.hash, piece, length);
    edlanes_write_stream(opaque, &stream.hash);
    return EDLANES_OK;
}

edlanes_status edlanes_prehash_init(edlanes_prehash *prehash) {
    if (!prehash) {
        return EDLANES_ERROR_NULL;
    }
    edlanes_hash_state empty;
    edlanes_open_hash(&empty);
    edlanes_write_stream(prehash, &empty);
    return EDLANES_OK;
}

edlanes_status edlanes_prehash_update(edlanes_prehash *prehash, const uint8_t *piece, size_t piece_len) {
    return edlanes_feed_stream(prehash, piece, piece_len);
}

edlanes_status edlanes_prehash_digest(const edlanes_prehash *prehash, uint8_t digest[64]) {
    edlanes_stream stream;
    const edlanes_status status = digest ? edlanes_read_stream(&stream, prehash) : EDLANES_ERROR_NULL;
    if (status == EDLANES_OK) {
        uint8_t whole[EDLANES_DIGEST_BYTES];
        edlanes_finish_hash(&stream.hash, NULL, 0, whole);
        memcpy(digest, whole, EDLANES_PREHASH_BYTES);
    }
    return status;
}
