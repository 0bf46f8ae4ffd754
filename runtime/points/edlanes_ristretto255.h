/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* ristretto255, as RFC 9496 defines it. */
#ifndef EDLANES_RISTRETTO255_H
#define EDLANES_RISTRETTO255_H

#include "edlanes_multiscalar.h"

EDLANES_BEGIN_INTERNAL

extern const edlanes_encoding edlanes_ristretto255;
extern const edlanes_operation edlanes_derivation;

EDLANES_END_INTERNAL

#endif
