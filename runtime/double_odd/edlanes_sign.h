/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Signing with a given backend and texts. */
#ifndef EDLANES_SIGN_H
#define EDLANES_SIGN_H

#include "edlanes_texts.h"
#include "edlanes_wipe.h"

EDLANES_BEGIN_INTERNAL

/* `private_keys` holds one for each message if `each` is not 0, and otherwise one for all. */
edlanes_status edlanes_sign_with(const edlanes_kernels *kernels, const edlanes_texts *texts,
                                 const uint8_t *private_keys, int each, const uint8_t *const *messages,
                                 const size_t *message_lens, size_t count, uint8_t *signatures);

EDLANES_END_INTERNAL

#endif
