/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verifying EdDSA's variants. They differ only in the challenge, whose hash starts with the domain. */
#include "edlanes_digests.h"
#include "edlanes_variant.h"
#include "edlanes_verify.h"

#ifdef EDLANES_HAS_KERNEL_VERIFY_DECODED
#include "edlanes_combined.h"
#endif

#ifdef EDLANES_HAS_KERNEL_START_KNOWN
#include "edlanes_known.h"
#endif

enum { CHUNK = EDLANES_HASH_CHUNK };

typedef struct {
    edlanes_hashing hashing;
    edlanes_hash_state domain;
    int prehashes;
    edlanes_choice choice;
} opened;

static void hash_items(const edlanes_hashing *hashing, const edlanes_kernels *kernels, const edlanes_item *items,
                       size_t count, uint8_t *digests) {
    const opened *self = (const opened *)hashing;
    edlanes_hash_job jobs[CHUNK];
    for (size_t done = 0; done < count; done += CHUNK) {
        const size_t chunk = edlanes_smaller(count - done, CHUNK);
        uint8_t *out = digests + done * EDLANES_DIGEST_BYTES;
        if (self->prehashes) {
            for (size_t index = 0; index < chunk; index++) {
                const edlanes_item *item = &items[done + index];
                jobs[index] = (edlanes_hash_job){NULL, NULL, item->message, item->message_len};
            }
            edlanes_hash_jobs(kernels, jobs, chunk, out);
        }
        for (size_t index = 0; index < chunk; index++) {
            jobs[index] = edlanes_job_of(&items[done + index]);
            if (self->prehashes) {
                jobs[index].body = out + index * EDLANES_DIGEST_BYTES;
                jobs[index].body_len = EDLANES_PREHASH_BYTES;
            }
        }
        edlanes_hash_after(kernels, &self->domain, jobs, chunk, out);
    }
}

/* EDLANES_OK if `self->choice` is ready. Otherwise the error, with `valid` cleared. */
static edlanes_status open_variant(opened *self, const edlanes_variant *variant, const edlanes_item *items,
                                   size_t count, uint8_t *valid) {
    self->hashing.run = hash_items;
    self->prehashes = edlanes_has_scheme(variant, EDLANES_SCHEME_PH);
    self->choice = edlanes_default_choice();
    self->choice.hashing = variant ? &self->hashing : NULL;
    const edlanes_status status = edlanes_open_domain(&self->domain, variant);
    if (status != EDLANES_OK) {
        return edlanes_fail(status, valid, count);
    }
    return edlanes_has_scheme(variant, EDLANES_SCHEME_PH_DIGEST)
               ? edlanes_check_digests(items, count, EDLANES_PREHASH_BYTES, valid)
               : EDLANES_OK;
}

edlanes_status edlanes_verify_many_variant(const edlanes_variant *variant, edlanes_rule rule, const edlanes_item *items,
                                           size_t count, uint8_t *valid) {
    opened self;
    const edlanes_status status = open_variant(&self, variant, items, count, valid);
    return status != EDLANES_OK ? status : edlanes_verify_with(self.choice, rule, items, count, valid);
}

edlanes_status edlanes_verify_variant(const edlanes_variant *variant, edlanes_rule rule, const edlanes_item *item) {
    uint8_t valid = 0;
    return edlanes_verify_many_variant(variant, rule, item, 1, &valid);
}

#ifdef EDLANES_HAS_KERNEL_VERIFY_DECODED
edlanes_status edlanes_verify_combined_variant(const edlanes_variant *variant, edlanes_rule rule,
                                               const edlanes_item *items, size_t count, uint8_t *valid) {
    opened self;
    const edlanes_status status = open_variant(&self, variant, items, count, valid);
    return status != EDLANES_OK ? status : edlanes_combined_seeded(self.choice, rule, items, count, valid);
}
#endif

#ifdef EDLANES_HAS_KERNEL_START_KNOWN
edlanes_status edlanes_verify_known_variant(const edlanes_variant *variant, const edlanes_keyset *keys,
                                            edlanes_rule rule, const edlanes_item *items, size_t count,
                                            uint8_t *valid) {
    opened self;
    const edlanes_status status = open_variant(&self, variant, items, count, valid);
    return status != EDLANES_OK ? status : edlanes_known_with(self.choice, keys, rule, items, count, valid);
}
#endif
