/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* A variant's texts: the nonce seed, and the mark that says what the message is. */
#ifndef EDLANES_MARKS_H
#define EDLANES_MARKS_H

#include "edlanes_protocol.h"

EDLANES_BEGIN_INTERNAL

enum { EDLANES_SEED_LENGTH_SIZE = 8 };

/* The texts point into `between`, which holds the seed's length, the seed and the mark. So a variant is read once. */
typedef struct {
    edlanes_texts texts;
    uint8_t between[EDLANES_SEED_LENGTH_SIZE + EDLANES_LONGEST_NONCE_SEED + EDLANES_LONGEST_HASH_NAME + 2];
} edlanes_marked_texts;

edlanes_status edlanes_mark_texts(edlanes_marked_texts *self, const edlanes_variant *variant);

EDLANES_END_INTERNAL

#endif
