/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The library's choice of backend and method, which the environment can force. A bundle has its own. */
#include <stdlib.h>

#include "edlanes_dispatch.h"

/* An empty variable counts as unset. */
static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

edlanes_choice edlanes_default_choice(void) {
    /* 0 until the first call, -1 if the choice failed, and otherwise 1 + backend * EDLANES_METHODS + method. */
    static EDLANES_SHARED int remembered;
    int code = remembered;
    if (!code) {
        const edlanes_choice first = edlanes_choose(setting("EDLANES_BACKEND"), setting("EDLANES_METHOD"));
        code = first.kernels ? 1 + (int)(first.kernels - edlanes_backends) * EDLANES_METHODS + (int)first.method : -1;
        remembered = code;
    }
    edlanes_choice choice = {.kernels = NULL};
    if (code > 0) {
        choice.kernels = &edlanes_backends[(code - 1) / EDLANES_METHODS];
        choice.method = (edlanes_method)((code - 1) % EDLANES_METHODS);
    }
    return choice;
}
