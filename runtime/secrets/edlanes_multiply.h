/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Multiplication by secret scalars: in packs that share one inversion, or alone. */
#ifndef EDLANES_MULTIPLY_H
#define EDLANES_MULTIPLY_H

#include "edlanes_secret.h"

EDLANES_BEGIN_INTERNAL

enum {
    /* The scalars in a batch. It is whole packs, and 256 messages with their key fit in two batches. */
    EDLANES_BATCH = EDLANES_TINY ? 2 : 136,
    /* The stack for results that wait for their shared inversion. A batch goes in parts if they would not fit. */
    EDLANES_SCRATCH_BYTES = EDLANES_TINY ? 2 * EDLANES_MOST_PENDING_BYTES : 40 * 1024
};

/* A multiplication leaves its result as the point. That of the base point takes both rows as a digest. */
typedef struct {
    edlanes_row scalar, point;
} edlanes_entry;

typedef struct {
    edlanes_entry *entries; /* a batch, and then a spare pack with zeros or earlier data */
    uint8_t *scratch;       /* NULL where every item goes alone */
    size_t batch;
} edlanes_workspace;

/* A task whose memory is that workspace. */
typedef edlanes_status edlanes_batched_task(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                            const void *arguments);

/* Runs the task, and wipes what it leaves. One that goes alone gets a small workspace, and so takes little stack. */
edlanes_status edlanes_run_batched(edlanes_batched_task *task, const edlanes_kernels *kernels, const void *arguments,
                                   int goes_alone);

/* A kernel for packs, and its counterpart for one item. */
typedef struct {
    void (*in_packs)(const edlanes_kernels *kernels, void *entries, void *pending, size_t packs);
    void (*alone)(const edlanes_kernels *kernels, void *entries, void *right, const void *entry);
    edlanes_few most_alone;
    int is_dealt; /* whether the second shares its work among the lanes, even without quads */
} edlanes_multiplication;

/* Multiplies `count` entries of the workspace from `first` on, and may spoil the pack's worth after them. Gives 0, or 1
 * for a fault, which leaves zeros for the point that it concerns. */
unsigned edlanes_multiply(const edlanes_kernels *kernels, edlanes_multiplication how, const edlanes_workspace *space,
                          size_t first, size_t count);

/* Checks the backend, and three buffers of `size` bytes. Either input may be the very same buffer as the output. */
edlanes_status edlanes_check_operands(const edlanes_kernels *kernels, const uint8_t *secrets, const uint8_t *points,
                                      const uint8_t *out, size_t size);

/* A call that makes one point of each secret. `read` fills the entries of the items from `first` on. */
typedef struct edlanes_column {
    edlanes_multiplication (*by)(const edlanes_kernels *kernels);
    void (*read)(const edlanes_kernels *kernels, const struct edlanes_column *call, size_t first, size_t count,
                 edlanes_entry *entries);
    const uint8_t *secrets, *points; /* a call without points has its secrets here too */
    size_t width, count;
    uint8_t *out;
} edlanes_column;

/* A result of zeros makes the status EDLANES_INVALID. */
edlanes_status edlanes_multiply_column(const edlanes_column *call);

/* Each scheme defines this. It reads each private key once, and gives an entry to multiply the base point by, and the
 * prefix that its nonces are hashed with. A key that is refused gets the scalar 0, whose public key is zeros.
 * `prefixes` may be NULL. */
void edlanes_expand_keys(const edlanes_kernels *kernels, const uint8_t *private_keys, size_t count,
                         edlanes_entry *entries, uint8_t *prefixes);

edlanes_multiplication edlanes_by_base(const edlanes_kernels *kernels);

EDLANES_END_INTERNAL

#endif
