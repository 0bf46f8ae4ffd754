/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verifying a message that comes in pieces. They go into the challenge's hash, or under a prehashed scheme into the
 * prehash. */
#include "edlanes_stream.h"

/* What a verifier holds. */
typedef struct {
    edlanes_stream pieces;
    edlanes_hash_state head; /* the domain, R and A */
    uint8_t public_key[EDLANES_BYTES];
    uint8_t signature[EDLANES_SIGNATURE_BYTES];
    uint8_t scheme; /* 0 with no variant */
} verifier_contents;

_Static_assert(sizeof(verifier_contents) <= sizeof(edlanes_verifier), "a verifier holds its contents");

edlanes_status edlanes_verifier_init(edlanes_verifier *verifier, const edlanes_variant *variant,
                                     const uint8_t public_key[EDLANES_POINT_BYTES],
                                     const uint8_t signature[EDLANES_SIGNATURE_BYTES]) {
    if (!verifier) {
        return EDLANES_ERROR_NULL;
    }
    verifier_contents self = {.scheme = variant ? (uint8_t)variant->scheme : 0};
    const edlanes_status status =
        public_key && signature ? edlanes_open_domain(&self.head, variant) : EDLANES_ERROR_NULL;
    if (status == EDLANES_OK) {
        edlanes_read_once(self.public_key, public_key, sizeof self.public_key);
        edlanes_read_once(self.signature, signature, sizeof self.signature);
        edlanes_absorb(&self.head, self.signature, EDLANES_BYTES);
        edlanes_absorb(&self.head, self.public_key, EDLANES_BYTES);
        edlanes_hash_state empty;
        edlanes_open_hash(&empty);
        edlanes_write_stream(&self.pieces, self.scheme == EDLANES_SCHEME_PH ? &empty : &self.head);
    }
    memcpy(verifier, &self, sizeof self);
    return status;
}

edlanes_status edlanes_verifier_update(edlanes_verifier *verifier, const uint8_t *piece, size_t piece_len) {
    return edlanes_feed_stream(verifier, piece, piece_len);
}

edlanes_status edlanes_verifier_check(const edlanes_verifier *verifier, edlanes_rule rule) {
    verifier_contents self;
    const edlanes_status status = edlanes_read_stream(&self.pieces, verifier);
    if (status != EDLANES_OK) {
        return status;
    }
    memcpy(&self, verifier, sizeof self);
    if (self.scheme == EDLANES_SCHEME_PH_DIGEST &&
        self.pieces.hash.length - self.head.length != EDLANES_PREHASH_BYTES) {
        return EDLANES_ERROR_LENGTH;
    }
    uint8_t digest[EDLANES_DIGEST_BYTES];
    edlanes_finish_hash(&self.pieces.hash, NULL, 0, digest);
    if (self.scheme == EDLANES_SCHEME_PH) {
        edlanes_finish_hash(&self.head, digest, EDLANES_PREHASH_BYTES, digest);
    }
    uint8_t valid = 0;
    return edlanes_verify_digests(
        rule, &(edlanes_item){self.public_key, self.signature, digest, EDLANES_SIGNATURE_BYTES}, 1, &valid);
}
