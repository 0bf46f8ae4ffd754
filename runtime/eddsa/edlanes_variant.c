/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_variant.h"

enum { LONGEST_CONTEXT = 255 };

/* A block that lies wholly in the piece is read where it is. */
void edlanes_absorb(edlanes_hash_state *state, const uint8_t *piece, size_t length) {
    while (length) {
        const size_t waiting = (size_t)(state->length % EDLANES_HASH_BLOCK_BYTES);
        const size_t taken = edlanes_smaller(length, EDLANES_HASH_BLOCK_BYTES - waiting);
        const uint8_t *block = piece;
        if (taken < EDLANES_HASH_BLOCK_BYTES) {
            memcpy(state->block + waiting, piece, taken);
            block = state->block;
        }
        if (waiting + taken == EDLANES_HASH_BLOCK_BYTES) {
            edlanes_call_hash_blocks(edlanes_portable_kernels(), state->words, &block);
        }
        state->length += taken;
        piece += taken;
        length -= taken;
    }
}

void edlanes_finish_hash(const edlanes_hash_state *state, const uint8_t *piece, size_t length, uint8_t *digest) {
    const edlanes_hash_job job = {NULL, NULL, piece, length, digest};
    edlanes_hash(edlanes_portable_kernels(), &(edlanes_framing){.start = state}, &job, 1);
}

void edlanes_open_hash(edlanes_hash_state *state) {
    *state = (edlanes_hash_state){.length = 0};
    memcpy(state->words, edlanes_hash_initial, sizeof state->words);
}

edlanes_status edlanes_open_domain(edlanes_hash_state *domain, const edlanes_variant *variant) {
    static const uint8_t label[] = EDLANES_DOMAIN_LABEL;
    edlanes_open_hash(domain);
    if (!variant) {
        const edlanes_hash_state *plain = edlanes_plain_domain();
        *domain = plain ? *plain : *domain;
        return EDLANES_OK;
    }
    const int prehashed = variant->scheme == EDLANES_SCHEME_PH || variant->scheme == EDLANES_SCHEME_PH_DIGEST;
    if ((!prehashed && variant->scheme != EDLANES_SCHEME_CTX) || variant->context_len > LONGEST_CONTEXT) {
        return EDLANES_ERROR_VARIANT;
    }
    if (!variant->context && variant->context_len) {
        return EDLANES_ERROR_NULL;
    }
    const uint8_t flag_and_length[] = {(uint8_t)prehashed, (uint8_t)variant->context_len};
    edlanes_absorb(domain, label, sizeof label);
    edlanes_absorb(domain, flag_and_length, sizeof flag_and_length);
    edlanes_absorb(domain, variant->context, variant->context_len);
    return EDLANES_OK;
}
