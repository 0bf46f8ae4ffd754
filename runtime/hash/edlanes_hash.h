/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The scheme's hash of many messages, which share the lanes whatever their lengths. */
#ifndef EDLANES_HASH_H
#define EDLANES_HASH_H

#include "edlanes_buffers.h"

EDLANES_BEGIN_INTERNAL

enum { EDLANES_HASH_CHUNK = EDLANES_TINY ? 1 : 64 }; /* the most jobs that verification hashes at a time */

/* Zeros follow the hash's own bytes. */
typedef uint8_t edlanes_digest[EDLANES_DIGEST_BYTES];
enum { EDLANES_PREHASH_BYTES = 64 }; /* so much of its digest stands for a prehashed message */

/* The message is `first`, `second` and `body` in turn. The first two have EDLANES_BYTES each, or are NULL. */
typedef struct {
    const uint8_t *first;
    const uint8_t *second;
    const uint8_t *body;
    size_t body_len;
    uint8_t *digest; /* which may be where the message is */
} edlanes_hash_job;

/* The start of a message: its whole blocks are in `words`, and the rest waits in `block`. */
typedef struct edlanes_hash_state {
    uint64_t words[EDLANES_HASH_STATE_WORDS];
    uint64_t length;
    uint8_t block[EDLANES_HASH_BLOCK_BYTES];
} edlanes_hash_state;

typedef struct {
    const void *bytes;
    size_t length;
} edlanes_text;

/* What the messages of one call have in common. Each goes on from `start`, unless that is NULL. */
typedef struct {
    const edlanes_hash_state *start;
    edlanes_text before;  /* goes before a job's `first` */
    edlanes_text between; /* goes between its `second` and its `body` */
} edlanes_framing;

/* What stands around the keys and R in a signature's two hashes. What comes before the message in the one may be longer
 * than in the other by at most a block. */
typedef struct {
    edlanes_framing nonce;
    edlanes_framing challenge;
    int nonce_has_key; /* whether the public key follows the prefix there */
} edlanes_texts;

/* Each scheme defines this, for a signature with no variant. */
edlanes_texts edlanes_plain_texts(void);

/* `framing` may be NULL. A single job takes little stack. */
void edlanes_hash(const edlanes_kernels *kernels, const edlanes_framing *framing, const edlanes_hash_job *jobs,
                  size_t count);

EDLANES_END_INTERNAL

#endif
