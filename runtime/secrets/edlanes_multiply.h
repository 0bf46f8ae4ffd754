/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Multiplication by secret scalars: in packs that share one inversion, or alone. */
#ifndef EDLANES_MULTIPLY_H
#define EDLANES_MULTIPLY_H

#include "edlanes_alone.h"
#include "edlanes_secret.h"
#include "edlanes_wipe.h"

EDLANES_BEGIN_INTERNAL

enum {
    /* Of scalars. It is whole packs, and 256 messages with their key fit in two batches. */
    EDLANES_BATCH = EDLANES_TINY ? 2 : 136,
    /* Of stack for their results. A batch goes in parts where they would not fit. */
    EDLANES_SCRATCH_BYTES = EDLANES_TINY ? EDLANES_MOST_PRODUCT_BYTES + 2 * EDLANES_MOST_PENDING_BYTES : 40 * 1024
};

typedef uint8_t edlanes_row[EDLANES_ROW_BYTES];

/* The rows of a call. The kernels read and write whole packs, so spare rows follow, with zeros or earlier data. */
typedef struct {
    edlanes_row *scalars;
    edlanes_row *points;
    uint8_t *scratch; /* NULL where every item goes alone */
    size_t batch;     /* how many scalars are multiplied at a time */
} edlanes_workspace;

/* A task whose memory is that workspace. */
typedef edlanes_status edlanes_batched_task(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                            const void *arguments);

/* Runs the task, and wipes what it leaves. One that goes alone gets a small workspace, and so takes little stack. */
edlanes_status edlanes_run_batched(edlanes_batched_task *task, const edlanes_kernels *kernels, const void *arguments,
                                   int goes_alone);

/* A start that multiplies the base point ignores `points`. A backend of one lane has no other start for `alone`. */
typedef struct {
    void (*start)(const edlanes_kernels *kernels, int alone, void *pending, void *product, const void *scalars,
                  const void *points);
    void (*finish)(const edlanes_kernels *kernels, void *bytes, void *product, const void *pending);
    edlanes_few most_alone;
} edlanes_multiplication;

/* Sets `count` points of the workspace from their scalars, from row `first` on. It may spoil the pack's worth of points
 * after them. Gives 0, or 1 for a fault, which leaves zeros for the point that it concerns. */
unsigned edlanes_multiply(const edlanes_kernels *kernels, const edlanes_multiplication *how,
                          const edlanes_workspace *space, size_t first, size_t count);

EDLANES_END_INTERNAL

#endif
