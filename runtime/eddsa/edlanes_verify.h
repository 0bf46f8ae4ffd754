/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What the three routes of verification share: ordinary, combined, and with known keys. */
#ifndef EDLANES_VERIFY_H
#define EDLANES_VERIFY_H

#include "edlanes_items.h"
#include "edlanes_rfc.h"

EDLANES_BEGIN_INTERNAL

enum { EDLANES_MOST_ALONE = 2 }; /* so few signatures are done sooner one after another than as a pack */

/* How the items of a call are judged. Zeros for all but the rule give plain EdDSA. */
typedef struct edlanes_verifying {
    edlanes_rule rule;
    const struct edlanes_keyset *keys;
    edlanes_message_kind kind;
    size_t message_len; /* that every item must have, unless it is 0 */
    const edlanes_hash_state *domain;
    edlanes_choice choice;
} edlanes_verifying;

/* A route gives the verdicts on items that have been checked, and sums them up. */
typedef edlanes_status edlanes_route(const edlanes_verifying *how, const edlanes_item *items, size_t count,
                                     uint8_t *valid);
edlanes_route edlanes_ordinary_route, edlanes_combined_route, edlanes_known_route;

/* Checks the call, chooses the backend, and takes the route. */
edlanes_status edlanes_take_route(edlanes_route *route, edlanes_verifying *how, const edlanes_item *items, size_t count,
                                  uint8_t *valid);

/* Copies the items for these kernels, and hashes them. */
void edlanes_read_items(const edlanes_verifying *how, const edlanes_kernels *kernels, edlanes_held *held,
                        const edlanes_item *items, size_t count);

typedef edlanes_row edlanes_split[2]; /* a proposal for the half method */

void edlanes_propose_splits(const edlanes_kernels *kernels, edlanes_split *splits, const edlanes_held *held,
                            size_t packs);

/* Picks each item's verdict under one rule. For each pack in turn, a kernel gives a word a lane for every rule. */
void edlanes_pick_verdicts(const edlanes_kernels *kernels, edlanes_rule rule, const uint64_t *verdicts, size_t count,
                           uint8_t *valid);

static inline int edlanes_is_cofactored(edlanes_rule rule) { return (EDLANES_COFACTORED_RULES >> rule) & 1; }

EDLANES_END_INTERNAL

#endif
