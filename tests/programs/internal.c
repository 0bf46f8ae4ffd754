#include "internal.h"

#include "edlanes_combined.h"
#include "edlanes_dsm.h"
#include "edlanes_known.h"
#include "edlanes_ladder.h"
#include "edlanes_sign.h"
#include "edlanes_verify.h"

int edlanes_internal_supported(const char *backend) { return edlanes_choose(backend, NULL).kernels != NULL; }

edlanes_status edlanes_internal_verify_many(const char *backend, const char *method, edlanes_rule rule,
                                            const edlanes_item *items, size_t count, uint8_t *valid) {
    return edlanes_verify_with(edlanes_choose(backend, method), rule, items, count, valid);
}

edlanes_status edlanes_internal_dsm_many(const char *backend, const char *method, const uint8_t *s, const uint8_t *h,
                                         const uint8_t *points, size_t count, uint8_t *out, uint8_t *valid) {
    return edlanes_dsm_with(edlanes_choose(backend, method), s, h, points, count, out, valid);
}

edlanes_status edlanes_internal_verify_combined(const char *backend, edlanes_rule rule, const edlanes_item *items,
                                                size_t count, uint8_t *valid, const uint8_t *seed, size_t *settled) {
    return edlanes_combined_with(edlanes_choose(backend, NULL), rule, items, count, valid, seed, settled);
}

edlanes_keyset *edlanes_internal_keyset_new(const char *backend, const uint8_t *public_keys, size_t count) {
    return edlanes_keyset_with(edlanes_choose(backend, NULL).kernels, public_keys, count);
}

edlanes_status edlanes_internal_verify_known(const edlanes_keyset *keys, edlanes_rule rule, const edlanes_item *items,
                                             size_t count, uint8_t *valid) {
    return edlanes_known_with(edlanes_choose(keys ? keys->kernels->name : NULL, NULL), keys, rule, items, count, valid);
}

edlanes_status edlanes_internal_hash_many(const char *backend, const edlanes_item *items, size_t count,
                                          uint8_t *digests) {
    const edlanes_kernels *kernels = edlanes_choose(backend, NULL).kernels;
    if (!kernels) {
        return EDLANES_ERROR_UNSUPPORTED;
    }
    edlanes_hash_items(kernels, items, count, digests);
    return EDLANES_OK;
}

edlanes_status edlanes_internal_verify_hashed(const char *backend, const char *method, edlanes_rule rule,
                                              const edlanes_item *items, const uint8_t *digests, const uint8_t *splits,
                                              size_t count, uint8_t *valid) {
    const edlanes_choice choice = edlanes_choose(backend, method);
    const edlanes_status status = edlanes_check_call(choice, rule, items, count, valid);
    if (status != EDLANES_OK) {
        return status;
    }
    for (size_t done = 0; done < count; done += choice.kernels->lanes) {
        edlanes_verify_pack(choice, rule, items + done, edlanes_smaller(count - done, choice.kernels->lanes),
                            digests + done * EDLANES_DIGEST_BYTES, splits ? splits + done * EDLANES_SPLIT_BYTES : NULL,
                            valid + done);
    }
    return edlanes_summary(valid, count);
}

edlanes_status edlanes_internal_public_keys(const char *backend, const uint8_t *seeds, size_t count,
                                            uint8_t *public_keys) {
    return edlanes_public_keys_with(edlanes_choose(backend, NULL).kernels, seeds, count, public_keys);
}

edlanes_status edlanes_internal_sign(const char *backend, const uint8_t *seeds, int each,
                                     const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                     uint8_t *signatures) {
    const edlanes_signatory signatory = each ? EDLANES_KEY_EACH : EDLANES_ONE_KEY;
    const edlanes_signing call = {edlanes_plain_texts(), signatory, seeds, messages, message_lens, count, signatures};
    return edlanes_run_signing(edlanes_sign_by_keys, edlanes_choose(backend, NULL).kernels, &call);
}

edlanes_status edlanes_internal_signer_init(const char *backend, edlanes_signer *signer, const uint8_t *seed) {
    return edlanes_signer_init_with(edlanes_choose(backend, NULL).kernels, signer, seed);
}

edlanes_status edlanes_internal_sign_one(const char *backend, const edlanes_signer *signer, const uint8_t *message,
                                         size_t message_len, uint8_t *signature) {
    const edlanes_signing call = {
        edlanes_plain_texts(), EDLANES_BY_SIGNER, signer, &message, &message_len, 1, signature};
    return edlanes_run_signing(edlanes_sign_by_signer, edlanes_choose(backend, NULL).kernels, &call);
}

edlanes_status edlanes_internal_x25519_many(const char *backend, const uint8_t *scalars, const uint8_t *points,
                                            size_t count, uint8_t *shared) {
    return edlanes_ladder_with(edlanes_choose(backend, NULL).kernels, scalars, points, count, shared);
}

edlanes_status edlanes_internal_x25519_public_keys(const char *backend, const uint8_t *scalars, size_t count,
                                                   uint8_t *public_keys) {
    return edlanes_ladder_keys_with(edlanes_choose(backend, NULL).kernels, scalars, count, public_keys);
}
