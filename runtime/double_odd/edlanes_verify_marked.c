/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verifying signatures on digests. */
#include "edlanes_protocol.h"

edlanes_status edlanes_verify_many_variant(const edlanes_variant *variant, const edlanes_item *items, size_t count,
                                           uint8_t *valid) {
    edlanes_marked_texts marked;
    const edlanes_status status = edlanes_mark_texts(&marked, variant);
    if (status != EDLANES_OK) {
        return edlanes_fail(status, valid, count);
    }
    return edlanes_verify_framed(&marked.texts.challenge, items, count, valid);
}

edlanes_status edlanes_verify_variant(const edlanes_variant *variant, const edlanes_item *item) {
    uint8_t valid = 0;
    return edlanes_verify_many_variant(variant, item, 1, &valid);
}
