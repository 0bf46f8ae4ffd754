/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Signing with Ed25519ctx and Ed25519ph: both hashes start with dom2, and Ed25519ph signs each message's digest. */
#include "edlanes_sign.h"
#include "edlanes_signer.h"
#include "edlanes_variant.h"

/* Of digests at a time. They lie on the stack. */
enum { FEW = 3, MANY = EDLANES_TINY ? FEW : 48 };

/* Room for the digests of some messages, and for what a call needs to take them as its messages. */
typedef struct {
    uint8_t (*digests)[EDLANES_DIGEST_BYTES];
    const uint8_t **starts;
    size_t *lengths;
    size_t most;
} room;

EDLANES_OWN_FRAME static void prehash(const edlanes_secret_call *call, uint8_t *digests) {
    edlanes_hash_job jobs[MANY] = {{NULL, NULL, NULL, 0}};
    for (size_t index = 0; index < call->count; index++) {
        jobs[index] = (edlanes_hash_job){NULL, NULL, call->messages[index], call->message_lens[index]};
    }
    edlanes_hash_jobs(call->kernels, jobs, call->count, digests);
}

/* Runs the task on the digests of as many messages at a time as there is room for. */
static edlanes_status on_digests(edlanes_secret_task *task, const edlanes_secret_call *call, const room *held) {
    unsigned status = 0; /* with no branch. A digest cannot change, so all the parts that fail do so in one way */
    for (size_t done = 0; done < call->count; done += held->most) {
        edlanes_secret_call part = *call;
        part.secrets += call->each ? done * EDLANES_BYTES : 0;
        part.messages += done;
        part.message_lens += done;
        part.count = edlanes_smaller(call->count - done, held->most);
        part.out += done * EDLANES_SIGNATURE_BYTES;
        prehash(&part, *held->digests);
        for (size_t index = 0; index < part.count; index++) {
            held->starts[index] = held->digests[index];
            held->lengths[index] = EDLANES_PREHASH_BYTES;
        }
        part.messages = held->starts;
        part.message_lens = held->lengths;
        status |= (unsigned)task(&part);
    }
    return (edlanes_status)(int)status;
}

static edlanes_status on_few_digests(edlanes_secret_task *task, const edlanes_secret_call *call) {
    uint8_t digests[FEW][EDLANES_DIGEST_BYTES];
    const uint8_t *starts[FEW];
    size_t lengths[FEW];
    return on_digests(task, call, &(room){digests, starts, lengths, FEW});
}

static edlanes_status prehash_for_signer(const edlanes_secret_call *call) {
    return on_few_digests(edlanes_use_signer, call);
}

static edlanes_status prehash_alone(const edlanes_secret_call *call) {
    return on_few_digests(edlanes_sign_alone, call);
}

/* A key that all the messages share takes a lane too. */
static edlanes_status prehash_together(const edlanes_secret_call *call) {
    uint8_t digests[MANY][EDLANES_DIGEST_BYTES];
    const uint8_t *starts[MANY];
    size_t lengths[MANY];
    return on_digests(edlanes_sign_together, call, &(room){digests, starts, lengths, call->each ? MANY : MANY - 1});
}

/* Completes the call. The context is copied into `domain`, so it cannot change between the nonce and the challenge. */
static edlanes_status open_variant(edlanes_secret_call *call, edlanes_hash_state *domain,
                                   const edlanes_variant *variant) {
    call->kernels = edlanes_default_choice().kernels;
    call->domain = domain;
    const int takes_digests = edlanes_has_scheme(variant, EDLANES_ED25519PH_DIGEST);
    for (size_t index = 0; takes_digests && call->message_lens && index < call->count; index++) {
        if (call->message_lens[index] != EDLANES_PREHASH_BYTES) {
            return EDLANES_ERROR_LENGTH;
        }
    }
    return edlanes_open_domain(domain, variant);
}

static edlanes_status sign(const edlanes_variant *variant, edlanes_secret_call call) {
    edlanes_hash_state domain;
    const edlanes_status status = open_variant(&call, &domain, variant);
    if (status != EDLANES_OK) {
        return status;
    }
    return edlanes_has_scheme(variant, EDLANES_ED25519PH)
               ? edlanes_run_signing(&call, prehash_alone, prehash_together)
               : edlanes_run_signing(&call, edlanes_sign_alone, edlanes_sign_together);
}

edlanes_status edlanes_sign_many_variant(const edlanes_variant *variant, const uint8_t seed[EDLANES_POINT_BYTES],
                                         const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                         uint8_t *signatures) {
    return sign(variant, (edlanes_secret_call){NULL, seed, NULL, messages, message_lens, 0, count, signatures, NULL});
}

edlanes_status edlanes_sign_each_variant(const edlanes_variant *variant, const uint8_t *seeds,
                                         const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                         uint8_t *signatures) {
    return sign(variant, (edlanes_secret_call){NULL, seeds, NULL, messages, message_lens, 1, count, signatures, NULL});
}

edlanes_status edlanes_sign_variant(const edlanes_variant *variant, const edlanes_signer *signer,
                                    const uint8_t *message, size_t message_len,
                                    uint8_t signature[EDLANES_SIGNATURE_BYTES]) {
    edlanes_secret_call call = {NULL, (const uint8_t *)signer, NULL, &message, &message_len, 0, 1, signature, NULL};
    edlanes_hash_state domain;
    const edlanes_status status = open_variant(&call, &domain, variant);
    if (status != EDLANES_OK) {
        return status;
    }
    return edlanes_run_signer(&call,
                              edlanes_has_scheme(variant, EDLANES_ED25519PH) ? prehash_for_signer : edlanes_use_signer);
}
