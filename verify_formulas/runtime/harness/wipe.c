/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* In place of the runtime's wiping, which measures a stack that CBMC does not have. */
#include "edlanes_wipe.h"

edlanes_status edlanes_run_and_wipe(edlanes_secret_task *task, edlanes_secret_call *call) { return task(call); }

void edlanes_wipe(void *bytes, size_t size) { memset(bytes, 0, size); }
