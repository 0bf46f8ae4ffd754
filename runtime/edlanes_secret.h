/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What key generation, signing and key exchange share: their arguments, and checks of them. */
#ifndef EDLANES_SECRET_H
#define EDLANES_SECRET_H

#include "edlanes_pack.h"

EDLANES_BEGIN_INTERNAL

/* The arguments of one call. */
typedef struct {
    const edlanes_kernels *kernels;
    const uint8_t *secrets; /* seeds, scalars or a signer */
    const uint8_t *points;
    const uint8_t *const *messages;
    const size_t *message_lens;
    int each; /* whether each message has its own seed */
    size_t count;
    uint8_t *out;
    const struct edlanes_hash_state *domain; /* what a signature's two hashes start with, or NULL */
} edlanes_secret_call;

/* Checks an input of `width` bytes an item, which may be the very same buffer as the output. */
edlanes_status edlanes_check_column(const uint8_t *in, const uint8_t *out, size_t count, size_t width);

/* Checks the pointers of a call that signs, and that the signatures overlap nothing. */
edlanes_status edlanes_check_signing(const edlanes_secret_call *call);

/* 1 or 0, with no branch. */
static inline unsigned edlanes_is_zero(const uint8_t *bytes, size_t size) {
    unsigned any = 0;
    for (size_t index = 0; index < size; index++) {
        any |= bytes[index];
    }
    return (any - 1) >> 8 & 1;
}

#if !defined(EDLANES_WITHOUT_RULES)
/* Of a whole row. */
static inline void edlanes_clamp(uint8_t *scalar) {
    enum { TOP_BYTE = EDLANES_CLAMP_TOP_BIT / 8, TOP = 1 << EDLANES_CLAMP_TOP_BIT % 8 };
    scalar[0] = (uint8_t)(scalar[0] >> EDLANES_CLAMP_LOW_BITS << EDLANES_CLAMP_LOW_BITS);
    scalar[TOP_BYTE] = (uint8_t)((scalar[TOP_BYTE] & (TOP - 1)) | TOP);
    memset(scalar + TOP_BYTE + 1, 0, EDLANES_ROW_BYTES - (TOP_BYTE + 1));
}
#endif

EDLANES_END_INTERNAL

#endif
