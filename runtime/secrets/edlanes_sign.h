/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Signing under any scheme: the nonce r and R = r*B, the challenge h, and then s = h*a + r. */
#ifndef EDLANES_SIGN_H
#define EDLANES_SIGN_H

#include "edlanes_hash.h"
#include "edlanes_keys.h"

EDLANES_BEGIN_INTERNAL

/* Whose keys sign. */
typedef enum { EDLANES_ONE_KEY, EDLANES_KEY_EACH, EDLANES_BY_SIGNER } edlanes_signatory;

typedef struct {
    edlanes_texts texts;
    edlanes_signatory signatory;
    const void *keys; /* private keys, or a signer */
    const uint8_t *const *messages;
    const size_t *message_lens;
    size_t count;
    uint8_t *signatures;
} edlanes_signing;

/* A key that is expanded, with its public key. A signer holds one. */
typedef struct {
    edlanes_row scalar;
    uint8_t prefix[EDLANES_BYTES];
    edlanes_row public_key;
} edlanes_key_pair;

/* Signs with the call's private keys, or else with `pair` if that is not NULL. */
edlanes_status edlanes_sign_batches(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                    const edlanes_signing *call, const edlanes_key_pair *pair);

/* These two take an edlanes_signing: the first with private keys, and the second with a signer and one message. */
edlanes_batched_task edlanes_sign_by_keys, edlanes_sign_by_signer;

/* Checks the call, and runs the task. */
edlanes_status edlanes_run_signing(edlanes_batched_task *task, const edlanes_kernels *kernels,
                                   const edlanes_signing *call);

/* Each scheme defines this, beside the variants that it has. */
struct edlanes_variant;
edlanes_status edlanes_sign_under(const struct edlanes_variant *variant, edlanes_signatory signatory, const void *keys,
                                  const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                  uint8_t *signatures);

edlanes_status edlanes_signer_init_with(const edlanes_kernels *kernels, edlanes_signer *signer,
                                        const uint8_t *private_key);

EDLANES_END_INTERNAL

#endif
