/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* What the operating system gives: heap memory that is aligned for the kernels, and random bytes. */
#ifndef EDLANES_SYSTEM_H
#define EDLANES_SYSTEM_H

#include <stdint.h>
#include <stdlib.h>

#include "edlanes_compiler.h"

EDLANES_BEGIN_INTERNAL

enum { EDLANES_ALIGNMENT = 128 }; /* CPUs fetch cache lines in aligned pairs, and a table's entry is one pair */

/* Gives `size` aligned bytes, or NULL, and sets `*block` to what must be freed. */
static inline uint8_t *edlanes_allocate(size_t size, void **block) {
    *block = size <= SIZE_MAX - EDLANES_ALIGNMENT ? malloc(size + EDLANES_ALIGNMENT) : NULL;
    return *block ? (uint8_t *)*block + (EDLANES_ALIGNMENT - (uintptr_t)*block % EDLANES_ALIGNMENT) : NULL;
}

enum { EDLANES_SEED_BYTES = 32 };

/* 1 if the seed was filled. Never waits. */
int edlanes_random_seed(uint8_t seed[EDLANES_SEED_BYTES]);

EDLANES_END_INTERNAL

#endif
