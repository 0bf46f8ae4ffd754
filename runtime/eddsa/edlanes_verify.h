/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verification with a given backend and method. */
#ifndef EDLANES_VERIFY_H
#define EDLANES_VERIFY_H

#include "edlanes_domain.h"
#include "edlanes_pack.h"

EDLANES_BEGIN_INTERNAL

enum { EDLANES_MOST_ALONE = 2 }; /* so few signatures are done sooner one after another than as a pack */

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

/* EDLANES_OK if verification can go ahead. Otherwise the error, with `valid` cleared. */
edlanes_status edlanes_check_call(edlanes_choice choice, edlanes_rule rule, const edlanes_item *items, size_t count,
                                  uint8_t *valid);

/* Puts 1 to `lanes` items into a pack, with their digests reduced. Spare lanes hold zeros, for which every method
 * takes its shortest path. */
void edlanes_fill_pack(const edlanes_kernels *kernels, edlanes_pack *pack, const edlanes_item *items, size_t count,
                       const uint8_t *digests);

/* Proposals for the half method, from each lane's h. `splits` holds zeros beforehand. */
void edlanes_propose_splits(const edlanes_kernels *kernels, uint8_t *splits, edlanes_pack *pack);

/* The verdict on one lane of a pack, given a set of findings. */
uint8_t edlanes_verdict(edlanes_rule rule, edlanes_pack *pack, size_t lane, unsigned findings);

/* The verdicts on the first `count` lanes, given the findings as a kernel wrote them. */
void edlanes_verdicts(edlanes_rule rule, edlanes_pack *pack, const uint64_t *findings, size_t count, uint8_t *valid);

/* The verdicts on 1 to `lanes` items, given their digests. `splits` is NULL, or proposals for the half method. */
void edlanes_verify_pack(edlanes_choice choice, edlanes_rule rule, const edlanes_item *items, size_t count,
                         const uint8_t *digests, const uint8_t *splits, uint8_t *valid);

edlanes_status edlanes_verify_with(edlanes_choice choice, edlanes_rule rule, const edlanes_item *items, size_t count,
                                   uint8_t *valid);

EDLANES_END_INTERNAL

#endif
