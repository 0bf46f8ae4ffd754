/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The two hashes of a message that is signed: one for the nonce, and then one for the challenge.
 *
 * If the message changed between them, one nonce could end up in two signatures, and those give the key away. So short
 * messages are copied, and both hashes read the copies. Long ones are read again, a block at a time, and each block
 * goes both into the challenge and into a second hash for the nonce, which must come out as the first did. */
#ifndef EDLANES_MESSAGES_H
#define EDLANES_MESSAGES_H

#include "edlanes_hash.h"

EDLANES_BEGIN_INTERNAL

/* Of room for each message. What is kept of a nonce's digest fits in that too. */
enum { EDLANES_SHORT_MESSAGE_BYTES = 64, EDLANES_NONCE_CHECK_BYTES = 32 };

typedef struct {
    const edlanes_kernels *kernels;
    const edlanes_texts *texts;
    edlanes_hash_job *jobs; /* for the nonces. What they point to must last until the challenges are hashed */
    size_t count;
    uint8_t *room; /* at least EDLANES_NONCE_CHECK_BYTES for each message */
    size_t room_bytes;
    int are_copied; /* set by edlanes_hash_nonces */
} edlanes_messages;

/* Each challenge hashes its own row of `commitments`, and then a key. */
typedef struct {
    const uint8_t *commitments;
    const uint8_t *keys;
    size_t key_stride; /* 0 where all have the same */
} edlanes_challenge_heads;

void edlanes_hash_nonces(edlanes_messages *self, uint8_t *digests);

/* Sets changed[i] to 1 if that challenge is of another message than its nonce was, and otherwise to 0. */
void edlanes_hash_challenges(const edlanes_messages *self, const edlanes_challenge_heads *heads, uint8_t *digests,
                             uint8_t *changed);

EDLANES_END_INTERNAL

#endif
