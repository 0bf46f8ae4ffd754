/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Sums of many multiples, in either encoding. */
#ifndef EDLANES_MULTISCALAR_H
#define EDLANES_MULTISCALAR_H

#include "edlanes_points.h"

EDLANES_BEGIN_INTERNAL

extern const edlanes_operation edlanes_secret_sum, edlanes_public_sum;

EDLANES_END_INTERNAL

#endif
