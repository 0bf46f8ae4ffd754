/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Arithmetic modulo the group order. */
#ifndef EDLANES_SCALARS_H
#define EDLANES_SCALARS_H

#include "edlanes_bulk.h"

EDLANES_BEGIN_INTERNAL

extern const edlanes_operation edlanes_scalar_reduction, edlanes_scalar_addition, edlanes_scalar_subtraction;
extern const edlanes_operation edlanes_scalar_negation, edlanes_scalar_multiplication, edlanes_scalar_inversion;

EDLANES_END_INTERNAL

#endif
