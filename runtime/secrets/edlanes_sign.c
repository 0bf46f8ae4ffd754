/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_sign.h"

/* The longest message that is copied when it is signed alone. A longer one is read twice. */
enum { LONGEST_COPY = (EDLANES_TINY ? 1 : 4) * EDLANES_SHORT_MESSAGE_BYTES };

_Static_assert(EDLANES_BATCH * sizeof(edlanes_digest) <= EDLANES_SCRATCH_BYTES, "the scratch can hold the digests");
_Static_assert(EDLANES_BYTES + EDLANES_NONCE_CHECK_BYTES <= 2 * EDLANES_SHORT_MESSAGE_BYTES, "a key each leaves room");

/* A call under way. In the workspace, the entries of a batch's keys come first, and then those of its nonces. No output
 * is read back. */
typedef struct {
    const edlanes_workspace *space;
    const edlanes_signing *call;
    edlanes_messages messages;
    uint8_t *kept; /* each key's prefix, and then the messages' room */
    size_t kept_bytes;
    int has_key; /* one key signs all, and its entry and prefix are in place */
    unsigned invalid, fault, changed;
} signing;

/* As many messages as fill whole packs. A public key that is yet to be computed takes a lane beside the nonces, unless
 * the scheme hashes it into them. */
static size_t batch_size(const signing *self) {
    const size_t batch = self->space->batch;
    const size_t lanes = self->messages.kernels->lanes;
    const int shares_packs = !self->has_key && !self->call->texts->nonce_has_key;
    if (batch == 1) {
        return 1;
    }
    if (self->messages.key_step) {
        return shares_packs ? batch / 2 : batch / 2 / lanes * lanes;
    }
    return shares_packs ? batch - 1 : batch;
}

/* Writes the signatures of the pack that starts at `first`. One is zeros if anything has gone wrong with it, since a
 * response to a wrong R or a wrong challenge would give the key away. */
EDLANES_OWN_FRAME static void respond(signing *self, size_t first, uint8_t *signatures) {
    const edlanes_messages *batch = &self->messages;
    const size_t lanes = batch->kernels->lanes;
    edlanes_entry keys[EDLANES_MOST_LANES] = {{{0}, {0}}};
    edlanes_row made[EDLANES_MOST_LANES][2] = {{{0}}};
    for (size_t lane = 0; lane < lanes; lane++) {
        keys[lane] = batch->keys[(first + lane) * batch->key_step];
    }
    edlanes_call_sign_pack(batch->kernels, made, batch->challenges + first, keys, batch->nonces + first);
    for (size_t lane = 0, index = first; lane < lanes && index < batch->count; lane++, index++) {
        uint8_t *signature = signatures + index * EDLANES_SIGNATURE_BYTES;
        const unsigned no_key = edlanes_is_zero(keys[lane].point, EDLANES_BYTES);
        const unsigned withheld = self->fault | no_key | batch->changed[index];
        edlanes_copy_unless(withheld, signature, made[lane][0], 0);
        edlanes_copy_unless(withheld, signature + EDLANES_S_AT, made[lane][1], 0);
        self->invalid |= no_key;
        self->changed |= batch->changed[index];
    }
}

static void sign_batch(signing *self, size_t done, size_t count) {
    const edlanes_signing *call = self->call;
    edlanes_messages *batch = &self->messages;
    const edlanes_kernels *kernels = batch->kernels;
    edlanes_entry *entries = self->space->entries;
    const size_t keys = batch->key_step ? count : 1;
    size_t multiplied = self->has_key ? keys : 0; /* how many entries hold their points already */
    batch->count = count;
    batch->nonces = entries + keys;
    batch->room = self->kept + keys * EDLANES_BYTES;
    batch->room_bytes = self->kept_bytes - keys * EDLANES_BYTES;

    if (!self->has_key) {
        const uint8_t *private_keys = (const uint8_t *)call->keys + done * batch->key_step * EDLANES_BYTES;
        edlanes_expand_keys(kernels, private_keys, keys, entries, self->kept);
    }
    if (!self->has_key && call->texts->nonce_has_key) {
        self->fault |= edlanes_multiply(kernels, edlanes_by_base(kernels), self->space, 0, keys);
        multiplied = keys;
    }
    for (size_t index = 0, key = 0; index < count; index++, key += batch->key_step) {
        const uint8_t *public_key = call->texts->nonce_has_key ? entries[key].point : NULL;
        batch->jobs[index] =
            (edlanes_hash_job){self->kept + key * EDLANES_BYTES, public_key, call->messages[done + index],
                               call->message_lens[done + index], (uint8_t *)&entries[keys + index]};
    }
    edlanes_hash_nonces(batch);
    self->fault |=
        edlanes_multiply(kernels, edlanes_by_base(kernels), self->space, multiplied, keys + count - multiplied);

    memset(batch->challenges, 0, edlanes_packs(kernels, count) * kernels->lanes * sizeof *batch->challenges);
    edlanes_hash_challenges(batch);
    for (size_t first = 0; first < count; first += kernels->lanes) {
        respond(self, first, call->signatures + done * EDLANES_SIGNATURE_BYTES);
    }
    self->has_key = !batch->key_step;
}

static edlanes_status sign_all(signing *self, const edlanes_key_pair *pair, uint8_t *kept, size_t kept_bytes) {
    self->kept = kept;
    self->kept_bytes = kept_bytes;
    if (pair) {
        self->space->entries[0] = pair->entry;
        memcpy(kept, pair->prefix, EDLANES_BYTES);
        self->has_key = 1;
    }
    for (size_t done = 0; done < self->call->count; done += self->messages.count) {
        sign_batch(self, done, edlanes_smaller(self->call->count - done, batch_size(self)));
    }
    const edlanes_status status = edlanes_status_of(self->invalid, self->fault);
    return edlanes_error_if(self->changed & ~self->fault, EDLANES_ERROR_CHANGED, status);
}

static signing opened(const edlanes_kernels *kernels, const edlanes_workspace *space, const edlanes_signing *call) {
    signing self = {.space = space, .call = call};
    self.messages = (edlanes_messages){.kernels = kernels, .texts = call->texts, .keys = space->entries};
    self.messages.key_step = call->signatory == EDLANES_KEY_EACH;
    return self;
}

EDLANES_OWN_FRAME static edlanes_status sign_alone(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                                   const edlanes_signing *call, const edlanes_key_pair *pair) {
    edlanes_hash_job job;
    uint8_t changed = 0;
    edlanes_digest challenges[EDLANES_MOST_LANES];
    uint8_t kept[EDLANES_BYTES + LONGEST_COPY];
    signing self = opened(kernels, space, call);
    self.messages.jobs = &job;
    self.messages.changed = &changed;
    self.messages.challenges = challenges;
    return sign_all(&self, pair, kept, sizeof kept);
}

/* Between multiplications the scratch holds the digests. */
EDLANES_OWN_FRAME static edlanes_status sign_together(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                                      const edlanes_signing *call, const edlanes_key_pair *pair) {
    edlanes_hash_job jobs[EDLANES_BATCH];
    uint8_t changed[EDLANES_BATCH];
    uint8_t kept[EDLANES_BYTES + EDLANES_BATCH * EDLANES_SHORT_MESSAGE_BYTES];
    signing self = opened(kernels, space, call);
    self.messages.jobs = jobs;
    self.messages.changed = changed;
    self.messages.challenges = (edlanes_digest *)space->scratch;
    return sign_all(&self, pair, kept, sizeof kept);
}

edlanes_status edlanes_sign_batches(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                    const edlanes_signing *call, const edlanes_key_pair *pair) {
    return space->scratch ? sign_together(kernels, space, call, pair) : sign_alone(kernels, space, call, pair);
}

edlanes_status edlanes_sign_by_any(const edlanes_kernels *kernels, const edlanes_workspace *space,
                                   const void *arguments) {
    const edlanes_signing *call = arguments;
    return call->signatory == EDLANES_BY_SIGNER ? edlanes_sign_by_signer(kernels, space, call)
                                                : edlanes_sign_batches(kernels, space, call, NULL);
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

edlanes_status edlanes_run_signing(edlanes_batched_task *task, edlanes_signing call) {
    const edlanes_kernels *kernels = edlanes_default_choice().kernels;
    if (!kernels) {
        return EDLANES_ERROR_UNSUPPORTED;
    }
    const edlanes_texts plain = edlanes_plain_texts();
    call.texts = call.texts ? call.texts : &plain;
    const int by_signer = call.signatory == EDLANES_BY_SIGNER;
    const size_t keys = call.signatory == EDLANES_KEY_EACH ? call.count : 1;
    const edlanes_status status = check(&call, by_signer ? sizeof(edlanes_signer) : keys * EDLANES_BYTES);
    const int goes_alone = by_signer || keys + call.count <= kernels->base_multiples_alone.whole;
    return status != EDLANES_OK ? status : edlanes_run_batched(task, kernels, &call, goes_alone);
}

edlanes_status edlanes_sign_many(const uint8_t private_key[EDLANES_POINT_BYTES], const uint8_t *const *messages,
                                 const size_t *message_lens, size_t count, uint8_t *signatures) {
    const edlanes_signing call = {EDLANES_ONE_KEY, private_key, messages, message_lens, count, signatures, NULL};
    return edlanes_run_signing(edlanes_sign_by_any, call);
}

edlanes_status edlanes_sign_each(const uint8_t *private_keys, const uint8_t *const *messages,
                                 const size_t *message_lens, size_t count, uint8_t *signatures) {
    const edlanes_signing call = {EDLANES_KEY_EACH, private_keys, messages, message_lens, count, signatures, NULL};
    return edlanes_run_signing(edlanes_sign_by_any, call);
}
