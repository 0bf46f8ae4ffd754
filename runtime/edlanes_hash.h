/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* SHA-512 of many messages, which share the lanes whatever their lengths. */
#ifndef EDLANES_HASH_H
#define EDLANES_HASH_H

#include "edlanes_dispatch.h"

EDLANES_BEGIN_INTERNAL

/* Zeros follow a digest, to fill its EDLANES_DIGEST_BYTES. A prehash is its start. */
enum { EDLANES_HASH_CHUNK = EDLANES_TINY ? 1 : 64, EDLANES_PREHASH_BYTES = 64 };

/* The message is `first`, `second` and `body` in turn. The first two have EDLANES_BYTES each, or are NULL. */
typedef struct {
    const uint8_t *first;
    const uint8_t *second;
    const uint8_t *body;
    size_t body_len;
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
    edlanes_text before;  /* a job's `first` */
    edlanes_text between; /* its `second` and its `body` */
} edlanes_framing;

/* A job may read the place of its own digest. A single job takes little stack. */
void edlanes_hash_framed(const edlanes_kernels *kernels, const edlanes_framing *framing, const edlanes_hash_job *jobs,
                         size_t count, uint8_t *digests);

static inline void edlanes_hash_after(const edlanes_kernels *kernels, const edlanes_hash_state *start,
                                      const edlanes_hash_job *jobs, size_t count, uint8_t *digests) {
    const edlanes_framing framing = {start, {NULL, 0}, {NULL, 0}};
    edlanes_hash_framed(kernels, &framing, jobs, count, digests);
}

static inline void edlanes_hash_jobs(const edlanes_kernels *kernels, const edlanes_hash_job *jobs, size_t count,
                                     uint8_t *digests) {
    edlanes_hash_after(kernels, NULL, jobs, count, digests);
}

#if !defined(EDLANES_WITHOUT_RULES)
/* What a signature's hashes start with when there is no context: dom2 with two zeros, or else NULL. */
static inline const edlanes_hash_state *edlanes_plain_domain(void) {
#ifdef EDLANES_ALWAYS_HAS_DOMAIN
    _Static_assert(EDLANES_HASH_IS_SPONGE, "the state starts as zeros");
    static const edlanes_hash_state plain = {{0}, sizeof((uint8_t[])EDLANES_DOMAIN_LABEL) + 2, EDLANES_DOMAIN_LABEL};
    return &plain;
#else
    return NULL;
#endif /* of the domain */
}

static inline edlanes_hash_job edlanes_job_of(const edlanes_item *item) {
    const edlanes_hash_job job = {item->signature, item->public_key, item->message, item->message_len};
    return job;
}

/* The challenge's digest for each item. The lanes are shared within each EDLANES_HASH_CHUNK of them. */
void edlanes_hash_items(const edlanes_kernels *kernels, const edlanes_item *items, size_t count, uint8_t *digests);

/* Another way from items to the digests that are their challenges. It may be the first member of a larger structure. */
typedef struct edlanes_hashing {
    void (*run)(const struct edlanes_hashing *self, const edlanes_kernels *kernels, const edlanes_item *items,
                size_t count, uint8_t *digests);
} edlanes_hashing;

/* Every way to verify takes its digests from one of these two. */
static inline void edlanes_challenges(edlanes_choice choice, const edlanes_item *items, size_t count,
                                      uint8_t *digests) {
    if (choice.hashing) {
        choice.hashing->run(choice.hashing, choice.kernels, items, count, digests);
    } else {
        edlanes_hash_items(choice.kernels, items, count, digests);
    }
}

static inline void edlanes_challenge(edlanes_choice choice, const edlanes_item *item, uint8_t *digest) {
    if (choice.hashing) {
        choice.hashing->run(choice.hashing, choice.kernels, item, 1, digest);
    } else {
        const edlanes_hash_job job = edlanes_job_of(item);
        edlanes_hash_after(choice.kernels, edlanes_plain_domain(), &job, 1, digest);
    }
}
#endif

EDLANES_END_INTERNAL

#endif
