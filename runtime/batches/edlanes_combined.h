/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Combined verification with a given backend and seed. */
#ifndef EDLANES_COMBINED_H
#define EDLANES_COMBINED_H

#include "edlanes_dispatch.h"

EDLANES_BEGIN_INTERNAL

/* `seed` has 32 bytes that no signer can guess; with NULL, the items are verified one by one. If `settled` is not
 * NULL, it is raised by the number of items whose verdict came from a combination that held. */
edlanes_status edlanes_combined_with(edlanes_choice choice, edlanes_rule rule, const edlanes_item *items, size_t count,
                                     uint8_t *valid, const uint8_t *seed, size_t *settled);

/* The same with a seed from the operating system. */
edlanes_status edlanes_combined_seeded(edlanes_choice choice, edlanes_rule rule, const edlanes_item *items,
                                       size_t count, uint8_t *valid);

EDLANES_END_INTERNAL

#endif
