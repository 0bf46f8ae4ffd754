/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_signer.h"

#include "edlanes_messages.h"

static const uint32_t READY = 0x5e1f9e27; /* anything that neither wiped nor stray memory is likely to hold */

enum { LONGEST_COPY = (EDLANES_TINY ? 1 : 16) * EDLANES_SHORT_MESSAGE_BYTES }; /* for a copy of the message */

/* What a signer holds. */
typedef struct {
    uint8_t scalar[EDLANES_ROW_BYTES]; /* a, reduced */
    uint8_t prefix[EDLANES_BYTES];
    uint8_t public_key[EDLANES_ROW_BYTES];
    uint32_t state;
} expanded_key;

_Static_assert(sizeof(expanded_key) <= sizeof(edlanes_signer), "a signer holds an expanded key");

/* The scalar kernels work on whole packs. The first lane is the one in use, and the others hold zeros. */
EDLANES_OWN_FRAME static void reduce(const edlanes_kernels *kernels, uint8_t *scalar, const uint8_t *digest) {
    uint8_t digests[EDLANES_MOST_LANES * EDLANES_DIGEST_BYTES] = {0};
    edlanes_lane_rows scalars = {{0}};
    memcpy(digests, digest, EDLANES_DIGEST_BYTES);
    edlanes_call_reduce_digests(kernels, scalars, digests);
    memcpy(scalar, scalars, EDLANES_ROW_BYTES);
}

EDLANES_OWN_FRAME static void respond(const edlanes_kernels *kernels, uint8_t *s, const uint8_t *h, const uint8_t *a,
                                      const uint8_t *r) {
    edlanes_lane_rows rows[4] = {{{0}}};
    edlanes_spread(kernels, rows[1][0], h);
    edlanes_spread(kernels, rows[2][0], a);
    edlanes_spread(kernels, rows[3][0], r);
    edlanes_call_respond(kernels, rows[0], rows[1], rows[2], rows[3]);
    memcpy(s, rows[0], EDLANES_BYTES);
}

/* Gives 1 for a fault, after which the key is not ready. */
static unsigned expand(const edlanes_kernels *kernels, expanded_key *key, const uint8_t *seed) {
    const edlanes_multiplication how = edlanes_base_multiplication(kernels);
    uint8_t digest[EDLANES_DIGEST_BYTES];
    edlanes_hash_jobs(kernels, &(edlanes_hash_job){seed, NULL, NULL, 0}, 1, digest);
    *key = (expanded_key){.state = 0};
    memcpy(key->prefix, digest + EDLANES_BYTES, EDLANES_BYTES);
    memset(digest + EDLANES_ROW_BYTES, 0, EDLANES_ROW_BYTES);
    edlanes_clamp(digest);
    reduce(kernels, key->scalar, digest);
    const unsigned fault = edlanes_multiply_one(kernels, &how, key->public_key, key->scalar);
    key->state = READY ^ fault;
    return fault;
}

/* The signature is zeros if anything goes wrong: a response to a wrong R or challenge would give the key away. */
static edlanes_outcome sign(const edlanes_secret_call *call, size_t index, const expanded_key *key,
                            uint8_t signature[2][EDLANES_ROW_BYTES]) {
    const edlanes_kernels *kernels = call->kernels;
    const edlanes_multiplication how = edlanes_base_multiplication(kernels);
    const edlanes_framing framing = {.start = call->domain};
    edlanes_hash_job job = {key->prefix, NULL, call->messages[index], call->message_lens[index]};
    uint8_t room[LONGEST_COPY];
    edlanes_messages message = {
        .kernels = kernels,
        .nonce_framing = &framing,
        .challenge_framing = &framing,
        .jobs = &job,
        .count = 1,
        .room = room,
        .room_bytes = sizeof room,
    };
    uint8_t digest[EDLANES_DIGEST_BYTES];
    uint8_t r[EDLANES_ROW_BYTES];
    uint8_t h[EDLANES_ROW_BYTES];
    uint8_t changed = 0;

    edlanes_hash_nonces(&message, digest);
    reduce(kernels, r, digest);
    memset(signature[0], 0, EDLANES_ROW_BYTES);
    const unsigned fault = edlanes_multiply_one(kernels, &how, signature[0], r);

    edlanes_hash_challenges(&message, &(edlanes_challenge_heads){signature[0], key->public_key, 0}, digest, &changed);
    reduce(kernels, h, digest);
    respond(kernels, signature[1], h, key->scalar, r);
    edlanes_copy_unless(fault | changed, signature[0], signature[0]);
    edlanes_copy_unless(fault | changed, signature[1], signature[1]);
    return (edlanes_outcome){fault, changed};
}

edlanes_status edlanes_derive_keys_alone(const edlanes_secret_call *call) {
    unsigned fault = 0;
    for (size_t at = 0; at < call->count * EDLANES_BYTES; at += EDLANES_BYTES) {
        expanded_key key;
        fault |= expand(call->kernels, &key, call->secrets + at);
        memcpy(call->out + at, key.public_key, EDLANES_BYTES);
    }
    return edlanes_unless_fault(fault, EDLANES_OK);
}

edlanes_status edlanes_sign_alone(const edlanes_secret_call *call) {
    expanded_key key;
    edlanes_outcome all = {0, 0};
    for (size_t index = 0; index < call->count; index++) {
        uint8_t signature[2][EDLANES_ROW_BYTES];
        if (call->each || !index) {
            all.fault |= expand(call->kernels, &key, call->secrets + index * EDLANES_BYTES);
        }
        const edlanes_outcome outcome = sign(call, index, &key, signature);
        all.fault |= outcome.fault;
        all.changed |= outcome.changed;
        edlanes_copy_unless(all.fault, call->out + index * EDLANES_SIGNATURE_BYTES, signature[0]);
        edlanes_copy_unless(all.fault, call->out + index * EDLANES_SIGNATURE_BYTES + EDLANES_BYTES, signature[1]);
    }
    return edlanes_status_of(all, EDLANES_OK);
}

static edlanes_status make_signer(const edlanes_secret_call *call) {
    expanded_key key;
    const unsigned fault = expand(call->kernels, &key, call->secrets);
    memset(call->out, 0, sizeof(edlanes_signer));
    memcpy(call->out, &key, sizeof key);
    return edlanes_unless_fault(fault, EDLANES_OK);
}

static void write_unless(uint8_t mask, uint8_t *out, const uint8_t *bytes) {
    const volatile uint8_t opposite = (uint8_t)~mask; /* so that no compiler mixes the old bytes into the new */
    const uint8_t wanted = opposite;
    for (size_t index = 0; index < EDLANES_BYTES; index++) {
        out[index] = (uint8_t)((out[index] & mask) | (bytes[index] & wanted));
    }
}

/* The signer is read once. No branch depends on any byte of it, not even on its state. */
edlanes_status edlanes_use_signer(const edlanes_secret_call *call) {
    uint8_t signature[2][EDLANES_ROW_BYTES];
    expanded_key key;
    edlanes_read_once((uint8_t *)&key, call->secrets, sizeof key);
    const edlanes_outcome outcome = sign(call, 0, &key, signature);
    const volatile uint8_t unready = (uint8_t)((0 - (uint64_t)(key.state ^ READY)) >> 32); /* all ones or zero */
    write_unless(unready, call->out, signature[0]);
    write_unless(unready, call->out + EDLANES_BYTES, signature[1]);
    return edlanes_error_if(unready & 1, EDLANES_ERROR_SIGNER, edlanes_status_of(outcome, EDLANES_OK));
}

edlanes_status edlanes_signer_init_with(const edlanes_kernels *kernels, edlanes_signer *signer, const uint8_t *seed) {
    if (!kernels) {
        return EDLANES_ERROR_UNSUPPORTED;
    }
    edlanes_secret_call call = {.kernels = kernels, .secrets = seed, .out = (uint8_t *)signer};
    return signer && seed ? edlanes_run_and_wipe(make_signer, &call) : EDLANES_ERROR_NULL;
}

edlanes_status edlanes_run_signer(edlanes_secret_call *call, edlanes_secret_task *task) {
    if (!call->kernels) {
        return EDLANES_ERROR_UNSUPPORTED;
    }
    if (!call->secrets || !call->out || (!*call->messages && *call->message_lens)) {
        return EDLANES_ERROR_NULL;
    }
    if (edlanes_overlap(call->out, EDLANES_SIGNATURE_BYTES, *call->messages, *call->message_lens) ||
        edlanes_overlap(call->out, EDLANES_SIGNATURE_BYTES, call->secrets, sizeof(edlanes_signer))) {
        return EDLANES_ERROR_OVERLAP;
    }
    return edlanes_run_and_wipe(task, call);
}

edlanes_status edlanes_sign_one_with(const edlanes_kernels *kernels, const edlanes_signer *signer,
                                     const uint8_t *message, size_t message_len, uint8_t *signature) {
    edlanes_secret_call call = {kernels,   (const uint8_t *)signer, NULL, &message, &message_len, 0, 1,
                                signature, edlanes_plain_domain()};
    return edlanes_run_signer(&call, edlanes_use_signer);
}

edlanes_status edlanes_signer_init(edlanes_signer *signer, const uint8_t seed[EDLANES_POINT_BYTES]) {
    return edlanes_signer_init_with(edlanes_default_choice().kernels, signer, seed);
}

edlanes_status edlanes_sign(const edlanes_signer *signer, const uint8_t *message, size_t message_len,
                            uint8_t signature[EDLANES_SIGNATURE_BYTES]) {
    return edlanes_sign_one_with(edlanes_default_choice().kernels, signer, message, message_len, signature);
}

void edlanes_signer_wipe(edlanes_signer *signer) {
    if (signer) {
        edlanes_wipe(signer, sizeof *signer);
    }
}
