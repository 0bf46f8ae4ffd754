/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Signing under any scheme: the nonce r and R = r*B, the challenge h, and then s = h*a + r. */
#ifndef EDLANES_SIGN_H
#define EDLANES_SIGN_H

#include "edlanes_hash.h"
#include "edlanes_multiply.h"

EDLANES_BEGIN_INTERNAL

/* Whose keys sign. */
typedef enum { EDLANES_ONE_KEY, EDLANES_KEY_EACH, EDLANES_BY_SIGNER } edlanes_signatory;

typedef struct {
    edlanes_signatory signatory;
    const void *keys; /* private keys, or a signer */
    const uint8_t *const *messages;
    const size_t *message_lens;
    size_t count;
    uint8_t *signatures;
    const edlanes_texts *texts; /* NULL for those of a signature with no variant */
} edlanes_signing;

/* A key that is expanded and multiplied. A signer holds one. */
typedef struct {
    edlanes_entry entry;
    uint8_t prefix[EDLANES_BYTES];
} edlanes_key_pair;

/* Signs with the call's private keys, or else with `pair` if that is not NULL. */
edlanes_status edlanes_sign_batches(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                    const edlanes_signing *call, const edlanes_key_pair *pair);

/* These take an edlanes_signing: the first with any signatory, and the second with a signer and one message. */
edlanes_batched_task edlanes_sign_by_any, edlanes_sign_by_signer;

/* Checks the call, and runs the task. */
edlanes_status edlanes_run_signing(edlanes_batched_task *task, edlanes_signing call);

/* Each scheme defines this, beside the variants that it has. */
struct edlanes_variant;
edlanes_status edlanes_sign_under(const struct edlanes_variant *variant, edlanes_signing call);

/* The average room for a message's copy. A message that is not copied keeps the start of its nonce's digest there. */
enum { EDLANES_SHORT_MESSAGE_BYTES = 64, EDLANES_NONCE_CHECK_BYTES = 32 };

/* The messages of one batch, on their way through both hashes. */
typedef struct {
    const edlanes_kernels *kernels;
    const edlanes_texts *texts;
    size_t count;
    edlanes_hash_job *jobs;             /* for the nonces. What they read must last until the challenges are hashed */
    const edlanes_entry *keys, *nonces; /* whose points the challenges hash */
    size_t key_step;                    /* 0 where all have the same key, and else 1 */
    edlanes_digest *challenges;
    uint8_t *changed; /* 1 where the challenge is of another message than its nonce was, and else 0 */
    uint8_t *room;    /* at least EDLANES_NONCE_CHECK_BYTES for each message */
    size_t room_bytes;
    int are_copied; /* set by edlanes_hash_nonces */
} edlanes_messages;

void edlanes_hash_nonces(edlanes_messages *self);
void edlanes_hash_challenges(const edlanes_messages *self);

EDLANES_END_INTERNAL

#endif
