/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Signing digests, and signing with a nonce seed. */
#include "edlanes_marks.h"
#include "edlanes_sign.h"

edlanes_status edlanes_sign_under(const struct edlanes_variant *variant, edlanes_signatory signatory, const void *keys,
                                  const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                  uint8_t *signatures) {
    edlanes_marked_texts marked;
    const edlanes_status status = edlanes_mark_texts(&marked, variant);
    if (status != EDLANES_OK) {
        return status;
    }
    const edlanes_signing call = {marked.texts, signatory, keys, messages, message_lens, count, signatures};
    edlanes_batched_task *task = signatory == EDLANES_BY_SIGNER ? edlanes_sign_by_signer : edlanes_sign_by_keys;
    return edlanes_run_signing(task, edlanes_default_choice().kernels, &call);
}
