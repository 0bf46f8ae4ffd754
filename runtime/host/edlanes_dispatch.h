/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The backends that this build has, and the choice of one. */
#ifndef EDLANES_DISPATCH_H
#define EDLANES_DISPATCH_H

#include "edlanes.h"
#include "edlanes_backends.h"
#include "edlanes_compiler.h"

EDLANES_BEGIN_INTERNAL

/* `kernels` is NULL when what was asked for is unknown, or will not run here. */
typedef struct {
    const edlanes_kernels *kernels;
    edlanes_method method;
} edlanes_choice;

edlanes_choice edlanes_fastest_choice(void);

/* NULL for either name picks the fastest. */
edlanes_choice edlanes_choose(const char *backend, const char *method);

/* What the public functions use. */
edlanes_choice edlanes_default_choice(void);

/* Of those that this CPU runs, one with the most lanes, and so with the most registers. */
const edlanes_kernels *edlanes_widest_kernels(void);

static inline const edlanes_kernels *edlanes_portable_kernels(void) { return &edlanes_backends[0]; }

enum { EDLANES_QUAD = 4 }; /* the fewest lanes over which a kernel spreads one item */

/* The backend for an item that would have a pack of `kernels` to itself. Where no kernel can spread it over the lanes,
 * 64-bit products in general registers are sooner done on most CPUs. */
const edlanes_kernels *edlanes_lone_kernels(const edlanes_kernels *kernels);

/* How many of the items that are left to take next, and on which backend. */
static inline size_t edlanes_choose_next(const edlanes_kernels **kernels, size_t left) {
    const edlanes_kernels *lone = edlanes_lone_kernels(*kernels);
    if (left == 1) {
        *kernels = lone;
    }
    return lone != *kernels && left % (*kernels)->lanes == 1 ? left - 1 : left;
}

/* The backend that hashes in general registers, for a call that otherwise runs on `kernels`. */
static inline edlanes_kernels edlanes_portable_beside(const edlanes_kernels *kernels) {
    edlanes_kernels portable = *edlanes_portable_kernels();
    portable.watch = kernels->watch;
    return portable;
}

EDLANES_END_INTERNAL

#endif
