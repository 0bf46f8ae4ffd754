/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Signing under a context: both hashes start with the domain. A prehashed scheme signs each message's digest. */
#include "edlanes_sign.h"
#include "edlanes_variant.h"

/* How many digests lie on the stack at a time, in a small call and in a large one. */
enum { FEW = 3, MANY = EDLANES_TINY ? FEW : 48 };

/* Room for the digests of some messages, and for what a call needs to take them as its messages. */
typedef struct {
    edlanes_digest *digests;
    const uint8_t **starts;
    size_t *lengths;
    size_t most;
} room;

/* Hashes the part's messages, and gives it their digests in their place. */
EDLANES_OWN_FRAME static void prehash(const edlanes_kernels *kernels, edlanes_signing *part, room held) {
    edlanes_hash_job jobs[MANY];
    for (size_t index = 0; index < part->count; index++) {
        jobs[index] =
            (edlanes_hash_job){NULL, NULL, part->messages[index], part->message_lens[index], held.digests[index]};
        held.starts[index] = held.digests[index];
        held.lengths[index] = EDLANES_PREHASH_BYTES;
    }
    edlanes_hash(kernels, NULL, jobs, part->count);
    part->messages = held.starts;
    part->message_lens = held.lengths;
}

/* Signs the digests of as many messages at a time as there is room for. */
static edlanes_status sign_digests(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                   const edlanes_signing *call, room held) {
    /* Statuses are joined by OR, to take no branch. A digest cannot change, so all parts that fail give the same. */
    unsigned status = 0;
    for (size_t done = 0; done < call->count; done += held.most) {
        edlanes_signing part = *call;
        part.keys = (const uint8_t *)call->keys + (call->signatory == EDLANES_KEY_EACH ? done * EDLANES_BYTES : 0);
        part.messages += done;
        part.message_lens += done;
        part.count = edlanes_smaller(call->count - done, held.most);
        part.signatures += done * EDLANES_SIGNATURE_BYTES;
        prehash(kernels, &part, held);
        status |= (unsigned)edlanes_sign_by_any(kernels, space, &part);
    }
    return (edlanes_status)(int)status;
}

EDLANES_OWN_FRAME static edlanes_status sign_few_digests(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                                         const edlanes_signing *call) {
    edlanes_digest digests[FEW];
    const uint8_t *starts[FEW];
    size_t lengths[FEW];
    return sign_digests(kernels, space, call, (room){digests, starts, lengths, FEW});
}

/* A key that all the messages share takes a lane too. */
EDLANES_OWN_FRAME static edlanes_status sign_many_digests(const edlanes_kernels *kernels,
                                                          const edlanes_workspace *space, const edlanes_signing *call) {
    edlanes_digest digests[MANY];
    const uint8_t *starts[MANY];
    size_t lengths[MANY];
    const size_t most = call->signatory == EDLANES_KEY_EACH ? MANY : MANY - 1;
    return sign_digests(kernels, space, call, (room){digests, starts, lengths, most});
}

static edlanes_status with_prehashing(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                      const void *arguments) {
    return (space->scratch ? sign_many_digests : sign_few_digests)(kernels, space, arguments);
}

/* The context is copied into the domain, so it cannot change between the nonce and the challenge. */
edlanes_status edlanes_sign_under(const struct edlanes_variant *variant, edlanes_signing call) {
    const int takes_digests = edlanes_has_scheme(variant, EDLANES_SCHEME_PH_DIGEST);
    for (size_t index = 0; takes_digests && call.message_lens && index < call.count; index++) {
        if (call.message_lens[index] != EDLANES_PREHASH_BYTES) {
            return EDLANES_ERROR_LENGTH;
        }
    }
    edlanes_hash_state domain;
    const edlanes_status status = edlanes_open_domain(&domain, variant);
    const edlanes_texts texts = edlanes_texts_after(&domain);
    edlanes_batched_task *task = edlanes_has_scheme(variant, EDLANES_SCHEME_PH) ? with_prehashing : edlanes_sign_by_any;
    call.texts = &texts;
    return status != EDLANES_OK ? status : edlanes_run_signing(task, call);
}
