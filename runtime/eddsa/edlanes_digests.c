/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verification from digests that the caller has made. */
#include "edlanes_verify.h"

static edlanes_verifying unhashed(edlanes_rule rule, const struct edlanes_keyset *keys) {
    return (edlanes_verifying){
        .rule = rule, .keys = keys, .kind = EDLANES_HASHED, .message_len = EDLANES_SIGNATURE_BYTES};
}

edlanes_status edlanes_verify_digests(edlanes_rule rule, const edlanes_item *items, size_t count, uint8_t *valid) {
    edlanes_verifying how = unhashed(rule, NULL);
    return edlanes_take_route(edlanes_ordinary_route, &how, items, count, valid);
}

#ifdef EDLANES_HAS_KERNEL_VERDICTS_DECODED
edlanes_status edlanes_verify_combined_digests(edlanes_rule rule, const edlanes_item *items, size_t count,
                                               uint8_t *valid) {
    edlanes_verifying how = unhashed(rule, NULL);
    return edlanes_take_route(edlanes_combined_route, &how, items, count, valid);
}
#endif

#ifdef EDLANES_HAS_KERNEL_VERDICTS_KNOWN
edlanes_status edlanes_verify_known_digests(const edlanes_keyset *keys, edlanes_rule rule, const edlanes_item *items,
                                            size_t count, uint8_t *valid) {
    edlanes_verifying how = unhashed(rule, keys);
    return edlanes_take_route(edlanes_known_route, &how, items, count, valid);
}
#endif
