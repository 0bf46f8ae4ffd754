/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_sign.h"

#include "edlanes_keys.h"
#include "edlanes_messages.h"
#include "edlanes_protocol.h"

enum { MOST = EDLANES_BATCH - EDLANES_MOST_LANES, S_AT = EDLANES_SIGNATURE_BYTES - EDLANES_BYTES };

/* Between multiplications the scratch holds digests. */
_Static_assert((int)MOST *EDLANES_DIGEST_BYTES <= (int)EDLANES_SCRATCH_BYTES, "the digests fit");

typedef struct {
    edlanes_secret_call call;
    const edlanes_texts *texts;
} signing;

static uint8_t *digest(edlanes_workspace *space, size_t index) { return space->scratch + index * EDLANES_DIGEST_BYTES; }

/* The key pairs lie after the most messages that a batch has. With one for all, it fills a pack. */
static size_t pair_of(const edlanes_secret_call *call, size_t index) {
    return call->each ? EDLANES_PAIRS + index : MOST;
}

/* Writes the signatures of one pack, which starts at `at`. Gives 1 if it has a key that was refused. */
static unsigned respond(const edlanes_secret_call *call, edlanes_workspace *space, const uint8_t *spoilt, size_t at,
                        size_t count, uint8_t *out) {
    edlanes_lane_rows h = {{0}};
    edlanes_lane_rows s = {{0}};
    unsigned refused = 0;
    for (size_t lane = 0; lane < count; lane++) {
        memcpy(h[lane], digest(space, at + lane), EDLANES_CHALLENGE_BYTES);
    }
    edlanes_call_respond(call->kernels, s, h, space->scalars[pair_of(call, at)], space->scalars[at]);
    for (size_t lane = 0; lane < count; lane++, out += EDLANES_SIGNATURE_BYTES) {
        const unsigned no_key = edlanes_is_zero(space->points[pair_of(call, at + lane)], EDLANES_BYTES);
        const unsigned withheld = spoilt[at + lane] | no_key;
        edlanes_copy_unless(withheld, out, EDLANES_SIGNATURE_HAS_R ? space->points[at + lane] : h[lane]);
        edlanes_copy_unless(withheld, out + S_AT, s[lane]);
        refused |= no_key;
    }
    return refused;
}

/* Signs messages whose key pairs are in the workspace. Gives 1 if a key was refused. No output is read back. */
EDLANES_OWN_FRAME static unsigned sign_batch(const signing *self, edlanes_workspace *space, size_t done, size_t count,
                                             edlanes_outcome *outcome) {
    const edlanes_secret_call *call = &self->call;
    const edlanes_kernels *kernels = call->kernels;
    const edlanes_multiplication how = edlanes_base_multiplication(kernels);
    edlanes_hash_job jobs[MOST];
    uint8_t spoilt[MOST];
    uint8_t room[MOST * EDLANES_SHORT_MESSAGE_BYTES];
    edlanes_messages messages = {
        .kernels = kernels,
        .nonce_framing = &self->texts->nonce,
        .challenge_framing = &self->texts->challenge,
        .jobs = jobs,
        .count = count,
        .room = room,
        .room_bytes = sizeof room,
    };

    for (size_t index = 0; index < count; index++) {
        const size_t pair = pair_of(call, index);
        jobs[index] = (edlanes_hash_job){space->scalars[pair], EDLANES_NONCE_HAS_KEY ? space->points[pair] : NULL,
                                         call->messages[done + index], call->message_lens[done + index]};
    }
    memset(digest(space, count - 1), 0, (kernels->lanes - (count - 1) % kernels->lanes) * EDLANES_DIGEST_BYTES);
    edlanes_hash_nonces(&messages, digest(space, 0));
    for (size_t at = 0; at < count; at += kernels->lanes) {
        edlanes_call_reduce_digests(kernels, space->scalars[at], digest(space, at));
    }
    outcome->fault |= edlanes_multiply_batch(kernels, &how, space, count);

    const size_t key_stride = call->each ? EDLANES_ROW_BYTES : 0;
    const edlanes_challenge_heads heads = {space->points[0], space->points[pair_of(call, 0)], key_stride};
    edlanes_hash_challenges(&messages, &heads, digest(space, 0), spoilt);
    for (size_t index = 0; index < count; index++) {
        outcome->changed |= spoilt[index];
        spoilt[index] |= (uint8_t)outcome->fault;
    }
    unsigned refused = 0;
    for (size_t at = 0; at < count; at += kernels->lanes) {
        refused |= respond(call, space, spoilt, at, edlanes_smaller(count - at, kernels->lanes),
                           call->out + (done + at) * EDLANES_SIGNATURE_BYTES);
    }
    return refused;
}

/* A key is read once. */
static edlanes_status sign(const edlanes_secret_call *call) {
    const edlanes_kernels *kernels = call->kernels;
    const size_t most = call->each ? EDLANES_PAIRS : MOST;
    edlanes_workspace space;
    edlanes_open_workspace(&space);
    edlanes_outcome outcome = {0, 0};
    unsigned refused = 0;
    for (size_t done = 0; done < call->count; done += most) {
        const size_t count = edlanes_smaller(call->count - done, most);
        if (call->each) {
            outcome.fault |= edlanes_make_pairs(kernels, &space, call->secrets + done * EDLANES_BYTES, count, most);
        } else if (!done) {
            outcome.fault |= edlanes_make_pairs(kernels, &space, call->secrets, 1, most);
            edlanes_spread(kernels, space.scalars[most], space.scalars[most]);
        }
        refused |= sign_batch((const signing *)call, &space, done, count, &outcome);
    }
    return edlanes_status_of(outcome, (edlanes_status)refused);
}

edlanes_status edlanes_sign_with(const edlanes_kernels *kernels, const edlanes_texts *texts,
                                 const uint8_t *private_keys, int each, const uint8_t *const *messages,
                                 const size_t *message_lens, size_t count, uint8_t *signatures) {
    signing self = {{kernels, private_keys, NULL, messages, message_lens, each, count, signatures, NULL}, texts};
    const edlanes_status status = kernels ? edlanes_check_signing(&self.call) : EDLANES_ERROR_UNSUPPORTED;
    return status == EDLANES_OK ? edlanes_run_and_wipe(sign, &self.call) : status;
}

static const edlanes_texts PLAIN = {EDLANES_NONCE_FRAMING, EDLANES_CHALLENGE_FRAMING};

edlanes_status edlanes_sign_many(const uint8_t private_key[EDLANES_POINT_BYTES], const uint8_t *const *messages,
                                 const size_t *message_lens, size_t count, uint8_t *signatures) {
    return edlanes_sign_with(edlanes_default_choice().kernels, &PLAIN, private_key, 0, messages, message_lens, count,
                             signatures);
}

edlanes_status edlanes_sign_each(const uint8_t *private_keys, const uint8_t *const *messages,
                                 const size_t *message_lens, size_t count, uint8_t *signatures) {
    return edlanes_sign_with(edlanes_default_choice().kernels, &PLAIN, private_keys, 1, messages, message_lens, count,
                             signatures);
}
