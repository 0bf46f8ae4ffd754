/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_sign.h"

#include "edlanes_messages.h"
#include "edlanes_signer.h"

enum { DIGESTS_BYTES = EDLANES_BATCH * EDLANES_DIGEST_BYTES };

/* Between multiplications the scratch holds digests. */
_Static_assert((int)DIGESTS_BYTES <= (int)EDLANES_SCRATCH_BYTES, "the digests fit");
_Static_assert(EDLANES_BYTES + EDLANES_NONCE_CHECK_BYTES <= 2 * EDLANES_SHORT_MESSAGE_BYTES, "a key each leaves room");

static uint8_t *digest(edlanes_workspace *space, size_t index) { return space->scratch + index * EDLANES_DIGEST_BYTES; }

/* Hashes the seeds into the digests from `first` on. Each then holds its secret scalar, unreduced, and its prefix. */
static void expand(const edlanes_kernels *kernels, const uint8_t *seeds, size_t count, edlanes_hash_job *jobs,
                   edlanes_workspace *space, size_t first) {
    for (size_t index = 0; index < count; index++) {
        jobs[index] = (edlanes_hash_job){seeds + index * EDLANES_BYTES, NULL, NULL, 0};
    }
    memset(digest(space, 0), 0, DIGESTS_BYTES);
    edlanes_hash_jobs(kernels, jobs, count, digest(space, first));
}

/* Turns the digests into scalars and their multiples of B. The first are nonces, and the rest expanded seeds. */
static unsigned commit(const edlanes_kernels *kernels, edlanes_workspace *space, size_t nonces, size_t count) {
    const edlanes_multiplication how = edlanes_base_multiplication(kernels);
    for (size_t index = nonces; index < count; index++) {
        edlanes_clamp(digest(space, index));
        memset(digest(space, index) + EDLANES_ROW_BYTES, 0, EDLANES_ROW_BYTES);
    }
    for (size_t index = 0; index < count; index += kernels->lanes) {
        edlanes_call_reduce_digests(kernels, space->scalars[index], digest(space, index));
    }
    return edlanes_multiply_batch(kernels, &how, space, count);
}

static edlanes_status derive_keys(const edlanes_secret_call *call) {
    edlanes_workspace space;
    edlanes_open_workspace(&space);
    edlanes_hash_job jobs[EDLANES_BATCH];
    unsigned fault = 0;
    for (size_t done = 0; done < call->count; done += EDLANES_BATCH) {
        const size_t count = edlanes_smaller(call->count - done, EDLANES_BATCH);
        expand(call->kernels, call->secrets + done * EDLANES_BYTES, count, jobs, &space, 0);
        fault |= commit(call->kernels, &space, 0, count);
        for (size_t index = 0; index < count; index++) {
            memcpy(call->out + (done + index) * EDLANES_BYTES, space.points[index], EDLANES_BYTES);
        }
    }
    return edlanes_unless_fault(fault, EDLANES_OK);
}

/* Writes the signatures of a batch, given the digests of its challenges. Gives 1 if a message has changed. */
static unsigned respond(const edlanes_secret_call *call, edlanes_workspace *space, size_t count, unsigned fault,
                        const uint8_t *changed, uint8_t *signatures) {
    const edlanes_kernels *kernels = call->kernels;
    edlanes_lane_rows h = {{0}};
    edlanes_lane_rows s = {{0}};
    unsigned any_changed = 0;
    if (!call->each) {
        edlanes_spread(kernels, space->scalars[count], space->scalars[count]);
    }
    for (size_t first = 0; first < count; first += kernels->lanes) {
        edlanes_call_reduce_digests(kernels, h, digest(space, first));
        edlanes_call_respond(kernels, s, h, space->scalars[count + (call->each ? first : 0)], space->scalars[first]);
        for (size_t index = first; index < edlanes_smaller(count, first + kernels->lanes); index++) {
            uint8_t *signature = signatures + index * EDLANES_SIGNATURE_BYTES;
            edlanes_copy_unless(fault | changed[index], signature, space->points[index]);
            edlanes_copy_unless(fault | changed[index], signature + EDLANES_BYTES, s[index - first]);
            any_changed |= changed[index];
        }
    }
    return any_changed;
}

/* The scalars and points are r and R for each message, and then a and A for each key. A seed is read once, and no
 * output is read back. */
static edlanes_outcome sign_batch(const edlanes_secret_call *call, edlanes_workspace *space, size_t done,
                                  size_t count) {
    const edlanes_kernels *kernels = call->kernels;
    const size_t step = call->each ? 1 : 0;
    const size_t keys = call->each ? count : 1;
    const edlanes_framing framing = {.start = call->domain};
    edlanes_hash_job jobs[EDLANES_BATCH];
    uint8_t changed[EDLANES_BATCH];
    uint8_t kept[EDLANES_BATCH * EDLANES_SHORT_MESSAGE_BYTES]; /* each key's prefix, and then the messages' room */
    edlanes_messages messages = {
        .kernels = kernels,
        .nonce_framing = &framing,
        .challenge_framing = &framing,
        .jobs = jobs,
        .count = count,
        .room = kept + keys * EDLANES_BYTES,
        .room_bytes = sizeof kept - keys * EDLANES_BYTES,
    };

    expand(kernels, call->secrets + done * step * EDLANES_BYTES, keys, jobs, space, count);
    for (size_t key = 0; key < keys; key++) {
        memcpy(kept + key * EDLANES_BYTES, digest(space, count + key) + EDLANES_BYTES, EDLANES_BYTES);
    }
    for (size_t index = 0; index < count; index++) {
        const uint8_t *prefix = kept + index * step * EDLANES_BYTES;
        jobs[index] = (edlanes_hash_job){prefix, NULL, call->messages[done + index], call->message_lens[done + index]};
    }
    edlanes_hash_nonces(&messages, digest(space, 0));
    const unsigned fault = commit(kernels, space, count, count + keys);

    const edlanes_challenge_heads heads = {space->points[0], space->points[count], step * EDLANES_ROW_BYTES};
    edlanes_hash_challenges(&messages, &heads, digest(space, 0), changed);
    uint8_t *signatures = call->out + done * EDLANES_SIGNATURE_BYTES;
    return (edlanes_outcome){fault, respond(call, space, count, fault, changed, signatures)};
}

edlanes_status edlanes_sign_together(const edlanes_secret_call *call) {
    const size_t most = call->each ? EDLANES_BATCH / 2 : EDLANES_BATCH - 1;
    edlanes_workspace space;
    edlanes_open_workspace(&space);
    edlanes_outcome all = {0, 0};
    for (size_t done = 0; done < call->count; done += most) {
        const edlanes_outcome batch = sign_batch(call, &space, done, edlanes_smaller(call->count - done, most));
        all.fault |= batch.fault;
        all.changed |= batch.changed;
    }
    return edlanes_status_of(all, EDLANES_OK);
}

edlanes_status edlanes_public_keys_with(const edlanes_kernels *kernels, const uint8_t *seeds, size_t count,
                                        uint8_t *public_keys) {
    edlanes_secret_call call = {.kernels = kernels, .secrets = seeds, .count = count, .out = public_keys};
    const edlanes_status status =
        kernels ? edlanes_check_column(seeds, public_keys, count, EDLANES_BYTES) : EDLANES_ERROR_UNSUPPORTED;
    if (status != EDLANES_OK) {
        return status;
    }
    const int go_alone = count <= kernels->start_point_alone.whole;
    return edlanes_run_and_wipe(go_alone ? edlanes_derive_keys_alone : derive_keys, &call);
}

edlanes_status edlanes_run_signing(edlanes_secret_call *call, edlanes_secret_task *alone,
                                   edlanes_secret_task *together) {
    const edlanes_status status = call->kernels ? edlanes_check_signing(call) : EDLANES_ERROR_UNSUPPORTED;
    if (status != EDLANES_OK) {
        return status;
    }
    const size_t points = call->count + (call->each ? call->count : 1);
    return edlanes_run_and_wipe(points <= call->kernels->start_point_alone.whole ? alone : together, call);
}

edlanes_status edlanes_sign_with(const edlanes_kernels *kernels, const uint8_t *seeds, int each,
                                 const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                 uint8_t *signatures) {
    edlanes_secret_call call = {
        kernels, seeds, NULL, messages, message_lens, each, count, signatures, edlanes_plain_domain()};
    return edlanes_run_signing(&call, edlanes_sign_alone, edlanes_sign_together);
}

edlanes_status edlanes_public_keys(const uint8_t *seeds, size_t count, uint8_t *public_keys) {
    return edlanes_public_keys_with(edlanes_default_choice().kernels, seeds, count, public_keys);
}

edlanes_status edlanes_sign_many(const uint8_t seed[EDLANES_POINT_BYTES], const uint8_t *const *messages,
                                 const size_t *message_lens, size_t count, uint8_t *signatures) {
    return edlanes_sign_with(edlanes_default_choice().kernels, seed, 0, messages, message_lens, count, signatures);
}

edlanes_status edlanes_sign_each(const uint8_t *seeds, const uint8_t *const *messages, const size_t *message_lens,
                                 size_t count, uint8_t *signatures) {
    return edlanes_sign_with(edlanes_default_choice().kernels, seeds, 1, messages, message_lens, count, signatures);
}
