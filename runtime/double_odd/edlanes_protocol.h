/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What tells the two specifications apart, and the texts of their signatures. */
#ifndef EDLANES_PROTOCOL_H
#define EDLANES_PROTOCOL_H

#include "edlanes_hash.h"

EDLANES_BEGIN_INTERNAL

#define EDLANES_TEXT(literal)                                                                                          \
    { literal, sizeof(literal) - 1 }
#define EDLANES_NO_SEED "\0\0\0\0\0\0\0\0" /* the length of an empty nonce seed */

/* A message follows a mark, which says whether it is a digest, and of which hash. */
typedef struct {
    edlanes_text before_hash_name;
    uint8_t after_hash_name;
    /* A key exchange hashes a label, and then in some order both public keys and a flag with what is shared. */
    edlanes_text exchange_label;
    size_t keys_at;
    size_t flag_at;
    int keys_are_big_endian; /* when they are compared, since the lesser comes first */
    uint8_t shared_flag;
    uint8_t failed_flag;
} edlanes_protocol;

/* The file of the curve's specification defines this, and edlanes_plain_texts. */
extern const edlanes_protocol edlanes_own_protocol;

enum { EDLANES_SEED_LENGTH_SIZE = 8 };

/* A variant's texts. They point into `between`, which holds the nonce seed's length, the seed and the mark. So a
 * variant is read once. */
typedef struct {
    edlanes_texts texts;
    uint8_t between[EDLANES_SEED_LENGTH_SIZE + 2 * EDLANES_HASH_BLOCK_BYTES];
} edlanes_marked_texts;

struct edlanes_variant;
edlanes_status edlanes_mark_texts(edlanes_marked_texts *self, const struct edlanes_variant *variant);

edlanes_status edlanes_verify_framed(const edlanes_framing *challenge, const edlanes_item *items, size_t count,
                                     uint8_t *valid);

EDLANES_END_INTERNAL

#endif
