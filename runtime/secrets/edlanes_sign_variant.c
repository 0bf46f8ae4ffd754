/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Signing under a variant, whose meaning is the scheme's. */
#include "edlanes_sign.h"

edlanes_status edlanes_sign_many_variant(const edlanes_variant *variant, const uint8_t private_key[EDLANES_POINT_BYTES],
                                         const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                         uint8_t *signatures) {
    const edlanes_signing call = {EDLANES_ONE_KEY, private_key, messages, message_lens, count, signatures, NULL};
    return edlanes_sign_under(variant, call);
}

edlanes_status edlanes_sign_each_variant(const edlanes_variant *variant, const uint8_t *private_keys,
                                         const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                         uint8_t *signatures) {
    const edlanes_signing call = {EDLANES_KEY_EACH, private_keys, messages, message_lens, count, signatures, NULL};
    return edlanes_sign_under(variant, call);
}

edlanes_status edlanes_sign_variant(const edlanes_variant *variant, const edlanes_signer *signer,
                                    const uint8_t *message, size_t message_len,
                                    uint8_t signature[EDLANES_SIGNATURE_BYTES]) {
    const edlanes_signing call = {EDLANES_BY_SIGNER, signer, &message, &message_len, 1, signature, NULL};
    return edlanes_sign_under(variant, call);
}
