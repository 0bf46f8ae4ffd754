/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Points in the encoding of RFC 8032, and the way from Ed25519's keys to X25519's. */
#ifndef EDLANES_EDWARDS25519_H
#define EDLANES_EDWARDS25519_H

#include "edlanes_multiscalar.h"

EDLANES_BEGIN_INTERNAL

extern const edlanes_encoding edlanes_edwards25519;
extern const edlanes_operation edlanes_key_conversion, edlanes_seed_conversion;

EDLANES_END_INTERNAL

#endif
