/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_secret.h"

edlanes_status edlanes_check_column(const uint8_t *in, const uint8_t *out, size_t count, size_t width) {
    if (count && (!in || !out)) {
        return EDLANES_ERROR_NULL;
    }
    const size_t size = count * width;
    return in != out && edlanes_overlap(in, size, out, size) ? EDLANES_ERROR_OVERLAP : EDLANES_OK;
}

edlanes_status edlanes_check_signing(const edlanes_secret_call *call) {
    const size_t count = call->count;
    const size_t size = count * EDLANES_SIGNATURE_BYTES;
    if (count && (!call->secrets || !call->messages || !call->message_lens || !call->out)) {
        return EDLANES_ERROR_NULL;
    }
    int overlap = edlanes_overlap(call->out, size, call->secrets, (call->each ? count : 1) * EDLANES_BYTES) ||
                  edlanes_overlap(call->out, size, (const void *)call->messages, count * sizeof *call->messages) ||
                  edlanes_overlap(call->out, size, call->message_lens, count * sizeof *call->message_lens);
    for (size_t index = 0; index < count; index++) {
        if (!call->messages[index] && call->message_lens[index]) {
            return EDLANES_ERROR_NULL;
        }
        overlap |= edlanes_overlap(call->out, size, call->messages[index], call->message_lens[index]);
    }
    return overlap ? EDLANES_ERROR_OVERLAP : EDLANES_OK;
}
