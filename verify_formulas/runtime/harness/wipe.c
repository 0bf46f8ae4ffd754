/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* In place of the runtime's wiping, which measures a stack that CBMC does not have. */
#include <string.h>

#include "edlanes_secret.h"

edlanes_status edlanes_run_and_wipe(edlanes_secret_task *task, const edlanes_kernels *kernels, const void *arguments) {
    return task(kernels, arguments);
}

void edlanes_wipe(void *bytes, size_t size) { memset(bytes, 0, size); }
