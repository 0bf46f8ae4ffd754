/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Signatures as the kernels take them, under any scheme. */
#ifndef EDLANES_ITEMS_H
#define EDLANES_ITEMS_H

#include "edlanes_hash.h"

EDLANES_BEGIN_INTERNAL

/* A copy of an item. The hash and the equation must see the same key and signature, or a forgery could pass by changing
 * between them. */
typedef struct {
    edlanes_row key, commitment, response;
    edlanes_digest digest; /* of the challenge */
} edlanes_held;

/* What the `message` of each item is. */
typedef enum { EDLANES_TO_HASH, EDLANES_TO_PREHASH, EDLANES_HASHED } edlanes_message_kind;

/* EDLANES_OK if the items can be verified. Otherwise the error, with `valid` cleared. */
edlanes_status edlanes_check_items(const edlanes_kernels *kernels, const edlanes_item *items, size_t count,
                                   uint8_t *valid);

/* Copies the keys and the signatures. Zeros fill the last pack. */
void edlanes_hold_items(const edlanes_kernels *kernels, edlanes_held *held, const edlanes_item *items, size_t count);

/* Gives each copy the digest of its commitment, its key and its item's message. */
void edlanes_hash_items(const edlanes_kernels *kernels, const edlanes_framing *framing, edlanes_message_kind kind,
                        edlanes_held *held, const edlanes_item *items, size_t count);

EDLANES_END_INTERNAL

#endif
