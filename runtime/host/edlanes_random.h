/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Random bytes from the operating system. */
#ifndef EDLANES_RANDOM_H
#define EDLANES_RANDOM_H

#include <stdint.h>

#include "edlanes_compiler.h"

EDLANES_BEGIN_INTERNAL

enum { EDLANES_SEED_BYTES = 32 };

/* 1 if the seed was filled. Never waits. */
int edlanes_random_seed(uint8_t seed[EDLANES_SEED_BYTES]);

EDLANES_END_INTERNAL

#endif
