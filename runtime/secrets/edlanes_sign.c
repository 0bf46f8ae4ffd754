/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_sign.h"

#include "edlanes_messages.h"

/* Of a message that goes alone and is still copied. */
enum { LONGEST_COPY = (EDLANES_TINY ? 1 : 4) * EDLANES_SHORT_MESSAGE_BYTES };

_Static_assert(EDLANES_BATCH *EDLANES_DIGEST_BYTES <= EDLANES_SCRATCH_BYTES, "the scratch can hold the digests");
_Static_assert(EDLANES_BYTES + EDLANES_NONCE_CHECK_BYTES <= 2 * EDLANES_SHORT_MESSAGE_BYTES, "a key each leaves room");

/* A call under way. In the workspace, the rows of a batch's keys come first, and then those of its nonces. No output is
 * read back. */
typedef struct {
    const edlanes_kernels *kernels;
    const edlanes_workspace *space;
    const edlanes_signing *call;
    edlanes_hash_job *jobs;
    uint8_t *changed; /* whether each message has */
    uint8_t *digests; /* for whole packs */
    uint8_t *kept;    /* each key's prefix, and then the messages' room */
    size_t kept_bytes;
    int has_key; /* one key signs all, and its scalar, prefix and public key are in place */
    edlanes_outcome outcome;
    unsigned any_changed;
} signing;

static size_t keys_for(const signing *self, size_t count) {
    return self->call->signatory == EDLANES_KEY_EACH ? count : 1;
}

/* The row of the key that signs this message of a batch. */
static size_t key_row(const signing *self, size_t index) {
    return self->call->signatory == EDLANES_KEY_EACH ? index : 0;
}

/* As many messages as fill whole packs. Public keys that are still to come share those, unless a nonce needs its key.
 */
static size_t batch_size(const signing *self) {
    const size_t batch = self->space->batch;
    const int shares_packs = !self->has_key && !self->call->texts.nonce_has_key;
    if (batch == 1) {
        return 1;
    }
    if (self->call->signatory == EDLANES_KEY_EACH) {
        return shares_packs ? batch / 2 : batch / 2 / self->kernels->lanes * self->kernels->lanes;
    }
    return shares_packs ? batch - 1 : batch;
}

/* Writes the signatures of the pack that starts at `first`. One is zeros if anything has gone wrong with it, since a
 * response to a wrong R or a wrong challenge would give the key away. */
EDLANES_OWN_FRAME static void respond(signing *self, size_t first, size_t count, unsigned fault, uint8_t *signatures) {
    const edlanes_kernels *kernels = self->kernels;
    const edlanes_workspace *space = self->space;
    const size_t nonces = keys_for(self, count);
    const uint8_t *digests = self->digests + first * EDLANES_DIGEST_BYTES;
    edlanes_lane_rows a;
    edlanes_lane_rows h = {{0}};
    edlanes_lane_rows s = {{0}};
    for (size_t lane = 0; lane < kernels->lanes; lane++) {
        memcpy(a[lane], space->scalars[key_row(self, first + lane)], EDLANES_ROW_BYTES);
        if (!EDLANES_SIGNATURE_HAS_R) {
            memcpy(h[lane], digests + lane * EDLANES_DIGEST_BYTES, EDLANES_S_AT);
        }
    }
    if (EDLANES_SIGNATURE_HAS_R) {
        edlanes_call_reduce_digests(kernels, h, digests);
    }
    edlanes_call_respond(kernels, s, h, a, space->scalars[nonces + first]);
    for (size_t lane = 0, index = first; lane < kernels->lanes && index < count; lane++, index++) {
        uint8_t *signature = signatures + index * EDLANES_SIGNATURE_BYTES;
        const unsigned no_key = edlanes_is_zero(space->points[key_row(self, index)], EDLANES_BYTES);
        const unsigned withheld = fault | no_key | self->changed[index];
        edlanes_copy_unless(withheld, signature, EDLANES_SIGNATURE_HAS_R ? space->points[nonces + index] : h[lane]);
        edlanes_copy_unless(withheld, signature + EDLANES_S_AT, s[lane]);
        self->outcome.invalid |= no_key;
        self->any_changed |= self->changed[index];
    }
}

/* Zeros for the spare lanes of the last pack. */
static void clear_spare_digests(const signing *self, size_t count) {
    const size_t lanes = self->kernels->lanes;
    memset(self->digests + count * EDLANES_DIGEST_BYTES, 0, (lanes - count % lanes) % lanes * EDLANES_DIGEST_BYTES);
}

static void sign_batch(signing *self, size_t done, size_t count) {
    const edlanes_kernels *kernels = self->kernels;
    const edlanes_workspace *space = self->space;
    const edlanes_signing *call = self->call;
    const size_t keys = keys_for(self, count);
    edlanes_messages messages = {
        .kernels = kernels,
        .texts = &call->texts,
        .jobs = self->jobs,
        .count = count,
        .room = self->kept + keys * EDLANES_BYTES,
        .room_bytes = self->kept_bytes - keys * EDLANES_BYTES,
    };
    size_t multiplied = self->has_key ? keys : 0; /* rows */
    unsigned fault = 0;

    if (!self->has_key) {
        const uint8_t *private_keys = (const uint8_t *)call->keys + key_row(self, done) * EDLANES_BYTES;
        edlanes_expand_keys(kernels, private_keys, keys, space->scalars, self->kept);
    }
    if (!self->has_key && call->texts.nonce_has_key) {
        fault |= edlanes_multiply_base(kernels, space, 0, keys);
        multiplied = keys;
    }

    for (size_t index = 0; index < count; index++) {
        const size_t key = key_row(self, index);
        const uint8_t *public_key = call->texts.nonce_has_key ? space->points[key] : NULL;
        self->jobs[index] = (edlanes_hash_job){self->kept + key * EDLANES_BYTES, public_key,
                                               call->messages[done + index], call->message_lens[done + index]};
    }
    clear_spare_digests(self, count);
    edlanes_hash_nonces(&messages, self->digests);
    for (size_t first = 0; first < count; first += kernels->lanes) {
        edlanes_call_reduce_digests(kernels, space->scalars[keys + first],
                                    self->digests + first * EDLANES_DIGEST_BYTES);
    }
    fault |= edlanes_multiply_base(kernels, space, multiplied, keys + count - multiplied);

    const edlanes_challenge_heads heads = {space->points[keys], space->points[0], key_row(self, 1) * EDLANES_ROW_BYTES};
    edlanes_hash_challenges(&messages, &heads, self->digests, self->changed);
    for (size_t first = 0; first < count; first += kernels->lanes) {
        respond(self, first, count, fault, call->signatures + done * EDLANES_SIGNATURE_BYTES);
    }
    self->outcome.fault |= fault;
    self->has_key = call->signatory != EDLANES_KEY_EACH;
}

static edlanes_status sign_all(signing *self, const edlanes_key_pair *pair) {
    if (pair) {
        memcpy(self->space->scalars[0], pair->scalar, EDLANES_ROW_BYTES);
        memcpy(self->space->points[0], pair->public_key, EDLANES_ROW_BYTES);
        memcpy(self->kept, pair->prefix, EDLANES_BYTES);
        self->has_key = 1;
    }
    for (size_t done = 0; done < self->call->count;) {
        const size_t count = edlanes_smaller(self->call->count - done, batch_size(self));
        sign_batch(self, done, count);
        done += count;
    }
    const unsigned only_changed = self->any_changed & ~self->outcome.fault;
    return edlanes_error_if(only_changed, EDLANES_ERROR_CHANGED, edlanes_status_of(self->outcome));
}

EDLANES_OWN_FRAME static edlanes_status sign_alone(signing *self, const edlanes_key_pair *pair) {
    edlanes_hash_job job;
    uint8_t changed = 0;
    uint8_t digests[EDLANES_MOST_LANES * EDLANES_DIGEST_BYTES];
    uint8_t kept[EDLANES_BYTES + LONGEST_COPY];
    self->jobs = &job;
    self->changed = &changed;
    self->digests = digests;
    self->kept = kept;
    self->kept_bytes = sizeof kept;
    return sign_all(self, pair);
}

/* Between multiplications the scratch holds the digests. */
EDLANES_OWN_FRAME static edlanes_status sign_in_packs(signing *self, const edlanes_key_pair *pair) {
    edlanes_hash_job jobs[EDLANES_BATCH];
    uint8_t changed[EDLANES_BATCH];
    uint8_t kept[EDLANES_BYTES + EDLANES_BATCH * EDLANES_SHORT_MESSAGE_BYTES];
    self->jobs = jobs;
    self->changed = changed;
    self->digests = self->space->scratch;
    self->kept = kept;
    self->kept_bytes = sizeof kept;
    return sign_all(self, pair);
}

edlanes_status edlanes_sign_batches(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                    const edlanes_signing *call, const edlanes_key_pair *pair) {
    signing self = {.kernels = kernels, .space = space, .call = call};
    return space->scratch ? sign_in_packs(&self, pair) : sign_alone(&self, pair);
}

edlanes_status edlanes_sign_by_keys(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                    const void *arguments) {
    return edlanes_sign_batches(kernels, space, arguments, NULL);
}

/* Checks the pointers, and that the signatures overlap nothing. */
static edlanes_status check(const edlanes_signing *call, size_t keys_bytes) {
    const size_t count = call->count;
    const uint8_t *out = call->signatures;
    const size_t size = count * EDLANES_SIGNATURE_BYTES;
    if (count && (!call->keys || !call->messages || !call->message_lens || !out)) {
        return EDLANES_ERROR_NULL;
    }
    int overlap = edlanes_overlap(out, size, call->keys, keys_bytes) ||
                  edlanes_overlap(out, size, (const void *)call->messages, count * sizeof *call->messages) ||
                  edlanes_overlap(out, size, call->message_lens, count * sizeof *call->message_lens);
    for (size_t index = 0; index < count; index++) {
        if (!call->messages[index] && call->message_lens[index]) {
            return EDLANES_ERROR_NULL;
        }
        overlap |= edlanes_overlap(out, size, call->messages[index], call->message_lens[index]);
    }
    return overlap ? EDLANES_ERROR_OVERLAP : EDLANES_OK;
}

edlanes_status edlanes_run_signing(edlanes_batched_task *task, const edlanes_kernels *kernels,
                                   const edlanes_signing *call) {
    if (!kernels) {
        return EDLANES_ERROR_UNSUPPORTED;
    }
    const int by_signer = call->signatory == EDLANES_BY_SIGNER;
    const size_t keys = call->signatory == EDLANES_KEY_EACH ? call->count : 1;
    const edlanes_status status = check(call, by_signer ? sizeof(edlanes_signer) : keys * EDLANES_BYTES);
    const int goes_alone = by_signer || edlanes_few_points(kernels, keys + call->count);
    return status != EDLANES_OK ? status : edlanes_run_batched(task, kernels, call, goes_alone);
}

edlanes_status edlanes_sign_many(const uint8_t private_key[EDLANES_POINT_BYTES], const uint8_t *const *messages,
                                 const size_t *message_lens, size_t count, uint8_t *signatures) {
    const edlanes_signing call = {edlanes_plain_texts(), EDLANES_ONE_KEY, private_key, messages,
                                  message_lens,          count,           signatures};
    return edlanes_run_signing(edlanes_sign_by_keys, edlanes_default_choice().kernels, &call);
}

edlanes_status edlanes_sign_each(const uint8_t *private_keys, const uint8_t *const *messages,
                                 const size_t *message_lens, size_t count, uint8_t *signatures) {
    const edlanes_signing call = {
        edlanes_plain_texts(), EDLANES_KEY_EACH, private_keys, messages, message_lens, count, signatures};
    return edlanes_run_signing(edlanes_sign_by_keys, edlanes_default_choice().kernels, &call);
}
