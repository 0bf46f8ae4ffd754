/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Signing one message at a time with an expanded key, on a given backend. */
#ifndef EDLANES_SIGNER_H
#define EDLANES_SIGNER_H

#include "edlanes_multiply.h"

EDLANES_BEGIN_INTERNAL

edlanes_status edlanes_signer_init_with(const edlanes_kernels *kernels, edlanes_signer *signer, const uint8_t *seed);

edlanes_status edlanes_sign_one_with(const edlanes_kernels *kernels, const edlanes_signer *signer,
                                     const uint8_t *message, size_t message_len, uint8_t *signature);

/* Key generation and signing, for a call whose items all go alone. */
edlanes_secret_task edlanes_derive_keys_alone, edlanes_sign_alone;

/* Signs the call's one message. Its `secrets` are a signer. */
edlanes_secret_task edlanes_use_signer;

/* Checks such a call, and runs the task. */
edlanes_status edlanes_run_signer(edlanes_secret_call *call, edlanes_secret_task *task);

EDLANES_END_INTERNAL

#endif
