/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verification against a key set. */
#ifndef EDLANES_KNOWN_H
#define EDLANES_KNOWN_H

#include "edlanes_keyset.h"

EDLANES_BEGIN_INTERNAL

/* `choice` verifies the items that the set's tables do not settle. */
edlanes_status edlanes_known_with(edlanes_choice choice, const edlanes_keyset *keys, edlanes_rule rule,
                                  const edlanes_item *items, size_t count, uint8_t *valid);

EDLANES_END_INTERNAL

#endif
