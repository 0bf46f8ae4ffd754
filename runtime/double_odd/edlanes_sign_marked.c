/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Signing digests, and signing with a nonce seed. */
#include "edlanes_protocol.h"
#include "edlanes_sign.h"

edlanes_status edlanes_sign_under(const struct edlanes_variant *variant, edlanes_signing call) {
    edlanes_marked_texts marked;
    const edlanes_status status = edlanes_mark_texts(&marked, variant);
    call.texts = &marked.texts;
    return status != EDLANES_OK ? status : edlanes_run_signing(edlanes_sign_by_any, call);
}
