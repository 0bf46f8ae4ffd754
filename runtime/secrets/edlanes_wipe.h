/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Runs a call on secrets, and leaves nothing of them on the stack or in the vector registers. */
#ifndef EDLANES_WIPE_H
#define EDLANES_WIPE_H

#include "edlanes_dispatch.h"

EDLANES_BEGIN_INTERNAL

/* All its memory is on the stack. It must make every call of a kernel through `kernels`. */
typedef edlanes_status edlanes_secret_task(const edlanes_kernels *kernels, const void *arguments);

/* Runs the task, and then wipes the vector registers and as much stack as the task was seen to take. */
edlanes_status edlanes_run_and_wipe(edlanes_secret_task *task, const edlanes_kernels *kernels, const void *arguments);

/* A memset to zero that no compiler leaves out. */
void edlanes_wipe(void *bytes, size_t size);

EDLANES_END_INTERNAL

#endif
