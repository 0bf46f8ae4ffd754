/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Ed25519 keys and signatures on a given backend. */
#ifndef EDLANES_SIGN_H
#define EDLANES_SIGN_H

#include "edlanes_wipe.h"

EDLANES_BEGIN_INTERNAL

edlanes_status edlanes_public_keys_with(const edlanes_kernels *kernels, const uint8_t *seeds, size_t count,
                                        uint8_t *public_keys);

/* `seeds` holds one seed for each message if `each` is not 0, and otherwise one for all. */
edlanes_status edlanes_sign_with(const edlanes_kernels *kernels, const uint8_t *seeds, int each,
                                 const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                 uint8_t *signatures);

/* Signing in packs. */
edlanes_secret_task edlanes_sign_together;

/* Checks the call, and runs the task that suits its size. */
edlanes_status edlanes_run_signing(edlanes_secret_call *call, edlanes_secret_task *alone,
                                   edlanes_secret_task *together);

EDLANES_END_INTERNAL

#endif
