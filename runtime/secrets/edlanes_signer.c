/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* A signer holds a key that is expanded once, for signing one message at a time. */
#include "edlanes_sign.h"

static const uint32_t READY = 0x5e1f9e27; /* anything that neither wiped nor stray memory is likely to hold */

typedef struct {
    edlanes_key_pair pair;
    uint32_t state;
} contents;

_Static_assert(sizeof(contents) <= sizeof(edlanes_signer), "a signer holds its contents");

typedef struct {
    const uint8_t *private_key;
    edlanes_signer *signer;
} making;

/* After a fault, or with a key that is refused, the signer is not ready. */
static edlanes_status make(const edlanes_kernels *kernels, const edlanes_workspace *space, const void *arguments) {
    const making *call = arguments;
    contents made;
    memset(&made, 0, sizeof made);
    edlanes_expand_keys(kernels, call->private_key, 1, space->entries, made.pair.prefix);
    const unsigned fault = edlanes_multiply(kernels, edlanes_by_base(kernels), space, 0, 1);
    const unsigned no_key = edlanes_is_zero(space->entries[0].point, EDLANES_BYTES);
    made.pair.entry = space->entries[0];
    made.state = READY ^ (fault | no_key);
    memset(call->signer, 0, sizeof *call->signer);
    memcpy(call->signer, &made, sizeof made);
    return edlanes_status_of(no_key, fault);
}

static void write_unless(uint8_t mask, uint8_t *out, const uint8_t *signature) {
    const volatile uint8_t opposite = (uint8_t)~mask; /* so that no compiler mixes the old bytes into the new */
    const uint8_t wanted = opposite;
    for (size_t index = 0; index < EDLANES_SIGNATURE_BYTES; index++) {
        out[index] = (uint8_t)((out[index] & mask) | (signature[index] & wanted));
    }
}

/* The signer is read once. No branch depends on any byte of it, not even on its state. */
edlanes_status edlanes_sign_by_signer(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                      const void *arguments) {
    const edlanes_signing *call = arguments;
    uint8_t signature[EDLANES_SIGNATURE_BYTES];
    contents signer;
    edlanes_signing aside = *call;
    aside.signatures = signature;
    edlanes_read_once((uint8_t *)&signer, call->keys, sizeof signer);
    const edlanes_status status = edlanes_sign_batches(kernels, space, &aside, &signer.pair);
    const volatile uint8_t unready = (uint8_t)((0 - (uint64_t)(signer.state ^ READY)) >> 32); /* all ones or zero */
    write_unless(unready, call->signatures, signature);
    return edlanes_error_if(unready & 1, EDLANES_ERROR_SIGNER, status);
}

edlanes_status edlanes_signer_init(edlanes_signer *signer, const uint8_t private_key[EDLANES_POINT_BYTES]) {
    const edlanes_kernels *kernels = edlanes_default_choice().kernels;
    if (!kernels) {
        return EDLANES_ERROR_UNSUPPORTED;
    }
    const making call = {private_key, signer};
    return signer && private_key ? edlanes_run_batched(make, kernels, &call, 1) : EDLANES_ERROR_NULL;
}

edlanes_status edlanes_sign(const edlanes_signer *signer, const uint8_t *message, size_t message_len,
                            uint8_t signature[EDLANES_SIGNATURE_BYTES]) {
    const edlanes_signing call = {EDLANES_BY_SIGNER, signer, &message, &message_len, 1, signature, NULL};
    return edlanes_run_signing(edlanes_sign_by_signer, call);
}

void edlanes_signer_wipe(edlanes_signer *signer) {
    if (signer) {
        edlanes_wipe(signer, sizeof *signer);
    }
}
