/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verification from digests that the caller has made. */
#ifndef EDLANES_DIGESTS_H
#define EDLANES_DIGESTS_H

#include "edlanes_dispatch.h"

EDLANES_BEGIN_INTERNAL

/* EDLANES_OK if each item's message has this length. Otherwise the error, with `valid` cleared. */
edlanes_status edlanes_check_digests(const edlanes_item *items, size_t count, size_t length, uint8_t *valid);

EDLANES_END_INTERNAL

#endif
