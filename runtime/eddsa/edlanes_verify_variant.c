/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verifying EdDSA's variants. They differ only in the challenge, whose hash starts with the domain. */
#include "edlanes_variant.h"
#include "edlanes_verify.h"

static edlanes_status under(const edlanes_variant *variant, edlanes_route *route, edlanes_verifying how,
                            const edlanes_item *items, size_t count, uint8_t *valid) {
    edlanes_hash_state domain;
    const edlanes_status status = edlanes_open_domain(&domain, variant);
    how.domain = &domain;
    how.kind = edlanes_has_scheme(variant, EDLANES_SCHEME_PH) ? EDLANES_TO_PREHASH : EDLANES_TO_HASH;
    how.message_len = edlanes_has_scheme(variant, EDLANES_SCHEME_PH_DIGEST) ? EDLANES_PREHASH_BYTES : 0;
    return status != EDLANES_OK ? edlanes_fail(status, valid, count)
                                : edlanes_take_route(route, &how, items, count, valid);
}

edlanes_status edlanes_verify_many_variant(const edlanes_variant *variant, edlanes_rule rule, const edlanes_item *items,
                                           size_t count, uint8_t *valid) {
    return under(variant, edlanes_ordinary_route, (edlanes_verifying){.rule = rule}, items, count, valid);
}

edlanes_status edlanes_verify_variant(const edlanes_variant *variant, edlanes_rule rule, const edlanes_item *item) {
    uint8_t valid = 0;
    return edlanes_verify_many_variant(variant, rule, item, 1, &valid);
}

#ifdef EDLANES_HAS_KERNEL_VERDICTS_DECODED
edlanes_status edlanes_verify_combined_variant(const edlanes_variant *variant, edlanes_rule rule,
                                               const edlanes_item *items, size_t count, uint8_t *valid) {
    return under(variant, edlanes_combined_route, (edlanes_verifying){.rule = rule}, items, count, valid);
}
#endif

#ifdef EDLANES_HAS_KERNEL_VERDICTS_KNOWN
edlanes_status edlanes_verify_known_variant(const edlanes_variant *variant, const edlanes_keyset *keys,
                                            edlanes_rule rule, const edlanes_item *items, size_t count,
                                            uint8_t *valid) {
    return under(variant, edlanes_known_route, (edlanes_verifying){.rule = rule, .keys = keys}, items, count, valid);
}
#endif
