/* The library has no entries for tests. So two of its files are compiled again here, in place of its own objects: one
 * so that a call can force the choice of backend, and one so that it can give the seed and see what a combination
 * settled. */
#include "internal.h"

#include "edlanes_chunk.h"
#include "edlanes_keyset.h"
#include "edlanes_system.h"

static _Thread_local struct {
    int is_on;
    edlanes_choice choice;
    int has_seed;
    const uint8_t *seed;
    size_t settled, last_chunk;
} forced;

static int forced_seed(uint8_t *seed) {
    if (forced.has_seed && forced.seed)
        memcpy(seed, forced.seed, EDLANES_SEED_BYTES);
    return forced.has_seed ? forced.seed != NULL : edlanes_random_seed(seed);
}

edlanes_choice choice_of_the_environment(void);

#define edlanes_default_choice choice_of_the_environment
#include "edlanes_environment.c" // NOLINT(bugprone-suspicious-include)
#undef edlanes_default_choice

#define edlanes_random_seed forced_seed
#define edlanes_decode_chunk(chunk) (forced.settled += forced.last_chunk = (chunk)->count, edlanes_decode_chunk(chunk))
#define edlanes_propose_splits(...) (forced.settled -= forced.last_chunk, edlanes_propose_splits(__VA_ARGS__))
#include "edlanes_combined.c" // NOLINT(bugprone-suspicious-include)
#undef edlanes_propose_splits

edlanes_choice edlanes_default_choice(void) { return forced.is_on ? forced.choice : choice_of_the_environment(); }

static void force(const char *backend, const char *method) {
    forced.is_on = 1;
    forced.choice = edlanes_choose(backend, method);
}

static edlanes_status release(edlanes_status status) {
    forced.is_on = forced.has_seed = 0;
    return status;
}

#define ON(backend, method, call) (force(backend, method), release(call))

int edlanes_internal_supported(const char *backend) { return edlanes_choose(backend, NULL).kernels != NULL; }

edlanes_status edlanes_internal_verify_many(const char *backend, const char *method, edlanes_rule rule,
                                            const edlanes_item *items, size_t count, uint8_t *valid) {
    return ON(backend, method, edlanes_verify_many(rule, items, count, valid));
}

edlanes_status edlanes_internal_dsm_many(const char *backend, const char *method, const uint8_t *s, const uint8_t *h,
                                         const uint8_t *points, size_t count, uint8_t *out, uint8_t *valid) {
    return ON(backend, method, edlanes_dsm_many(s, h, points, count, out, valid));
}

edlanes_status edlanes_internal_verify_combined(const char *backend, edlanes_rule rule, const edlanes_item *items,
                                                size_t count, uint8_t *valid, const uint8_t *seed, size_t *settled) {
    forced.has_seed = 1;
    forced.seed = seed;
    forced.settled = 0;
    const edlanes_status status = ON(backend, NULL, edlanes_verify_combined(rule, items, count, valid));
    if (settled)
        *settled += forced.settled;
    return status;
}

edlanes_keyset *edlanes_internal_keyset_new(const char *backend, const uint8_t *public_keys, size_t count) {
    force(backend, NULL);
    edlanes_keyset *set = edlanes_keyset_new(public_keys, count);
    release(EDLANES_OK);
    return set;
}

edlanes_status edlanes_internal_verify_known(const edlanes_keyset *keys, edlanes_rule rule, const edlanes_item *items,
                                             size_t count, uint8_t *valid) {
    return ON(keys ? keys->kernels->name : NULL, NULL, edlanes_verify_known(keys, rule, items, count, valid));
}

enum { AT_A_TIME = 256 };

edlanes_status edlanes_internal_hash_many(const char *backend, const edlanes_item *items, size_t count,
                                          uint8_t *digests) {
    const edlanes_kernels *kernels = edlanes_choose(backend, NULL).kernels;
    for (size_t done = 0; kernels && done < count; done += EDLANES_HASH_CHUNK) {
        const size_t taken = edlanes_smaller(count - done, EDLANES_HASH_CHUNK);
        edlanes_hash_job jobs[EDLANES_HASH_CHUNK];
        for (size_t i = 0; i < taken; i++) {
            const edlanes_item *it = &items[done + i];
            uint8_t *digest = digests + (done + i) * EDLANES_DIGEST_BYTES;
            jobs[i] = (edlanes_hash_job){it->signature, it->public_key, it->message, it->message_len, digest};
        }
        edlanes_hash(kernels, NULL, jobs, taken);
    }
    return kernels ? EDLANES_OK : EDLANES_ERROR_UNSUPPORTED;
}

/* Up to one pack. A tail that the library would spread over the lanes is spread here too. */
static void verify_with_splits(const edlanes_kernels *kernels, edlanes_rule rule, const edlanes_item *items,
                               const uint8_t *given, size_t count, uint8_t *valid) {
    edlanes_held held[EDLANES_MOST_LANES];
    edlanes_split splits[EDLANES_MOST_LANES] = {{{0}}};
    uint64_t verdicts[EDLANES_RULES * EDLANES_MOST_LANES];
    edlanes_read_items(&(edlanes_verifying){.kind = EDLANES_HASHED}, kernels, held, items, count);
    memcpy(splits, given, count * sizeof *splits);
    if (kernels->lanes >= EDLANES_QUAD && count <= EDLANES_MOST_ALONE) {
        for (size_t i = 0; i < count; i++) {
            edlanes_call_verdicts_half_alone(kernels, verdicts, &held[i], splits[i]);
            edlanes_pick_verdicts(kernels, rule, verdicts, 1, &valid[i]);
        }
    } else {
        edlanes_call_verdicts_half(kernels, verdicts, held, splits, 1);
        edlanes_pick_verdicts(kernels, rule, verdicts, count, valid);
    }
}

edlanes_status edlanes_internal_verify_hashed(const char *backend, const char *method, edlanes_rule rule,
                                              const edlanes_item *items, const uint8_t *digests, const uint8_t *splits,
                                              size_t count, uint8_t *valid) {
    const edlanes_choice choice = edlanes_choose(backend, method);
    const int takes_splits = splits && choice.kernels && choice.method == EDLANES_HALF;
    const size_t most = takes_splits ? choice.kernels->lanes : AT_A_TIME;
    for (size_t done = 0; done < count; done += most) {
        const size_t taken = edlanes_smaller(count - done, most);
        edlanes_item hashed[AT_A_TIME];
        for (size_t i = 0; i < taken; i++) {
            const uint8_t *digest = digests + (done + i) * EDLANES_DIGEST_BYTES;
            hashed[i] =
                (edlanes_item){items[done + i].public_key, items[done + i].signature, digest, EDLANES_DIGEST_BYTES};
        }
        if (takes_splits) {
            verify_with_splits(choice.kernels, rule, hashed, splits + done * sizeof(edlanes_split), taken,
                               valid + done);
            continue;
        }
        const edlanes_status status = ON(backend, method, edlanes_verify_digests(rule, hashed, taken, valid + done));
        if (status < 0)
            return edlanes_fail(status, valid, count);
    }
    return edlanes_summary(valid, count);
}

edlanes_status edlanes_internal_public_keys(const char *backend, const uint8_t *seeds, size_t count,
                                            uint8_t *public_keys) {
    return ON(backend, NULL, edlanes_public_keys(seeds, count, public_keys));
}

edlanes_status edlanes_internal_sign(const char *backend, const uint8_t *seeds, int each,
                                     const uint8_t *const *messages, const size_t *message_lens, size_t count,
                                     uint8_t *signatures) {
    return ON(backend, NULL,
              (each ? edlanes_sign_each : edlanes_sign_many)(seeds, messages, message_lens, count, signatures));
}

edlanes_status edlanes_internal_signer_init(const char *backend, edlanes_signer *signer, const uint8_t *seed) {
    return ON(backend, NULL, edlanes_signer_init(signer, seed));
}

edlanes_status edlanes_internal_sign_one(const char *backend, const edlanes_signer *signer, const uint8_t *message,
                                         size_t message_len, uint8_t *signature) {
    return ON(backend, NULL, edlanes_sign(signer, message, message_len, signature));
}

edlanes_status edlanes_internal_x25519_many(const char *backend, const uint8_t *scalars, const uint8_t *points,
                                            size_t count, uint8_t *shared) {
    return ON(backend, NULL, edlanes_x25519_many(scalars, points, count, shared));
}

edlanes_status edlanes_internal_x25519_public_keys(const char *backend, const uint8_t *scalars, size_t count,
                                                   uint8_t *public_keys) {
    return ON(backend, NULL, edlanes_x25519_public_keys(scalars, count, public_keys));
}

#define CALL(text, function, ...)                                                                                      \
    if (!strcmp(name, text))                                                                                           \
    return edlanes_##function(__VA_ARGS__)
#define CALLS_IN(group)                                                                                                \
    CALL(#group ".is_valid", group##_is_valid, first, count, valid);                                                   \
    CALL(#group ".add", group##_add, first, second, count, out, valid);                                                \
    CALL(#group ".sub", group##_sub, first, second, count, out, valid);                                                \
    CALL(#group ".mul", group##_mul, first, second, count, out, valid);                                                \
    CALL(#group ".mul_base", group##_mul_base, first, count, out, valid);                                              \
    CALL(#group ".multiscalar", group##_multiscalar, first, second, count, out);                                       \
    CALL(#group ".multiscalar_vartime", group##_multiscalar_vartime, first, second, count, out)

static edlanes_status by_name(const char *name, const uint8_t *first, const uint8_t *second, size_t count, uint8_t *out,
                              uint8_t *valid) {
    CALLS_IN(ristretto255);
    CALLS_IN(edwards25519);
    CALL("ristretto255.from_uniform", ristretto255_from_uniform, first, count, out);
    CALL("edwards25519.x25519_from_public_keys", x25519_from_public_keys, first, count, out, valid);
    CALL("edwards25519.x25519_from_seeds", x25519_from_seeds, first, count, out);
    CALL("scalars.reduce", scalars_reduce, first, count, out);
    CALL("scalars.add", scalars_add, first, second, count, out);
    CALL("scalars.sub", scalars_sub, first, second, count, out);
    CALL("scalars.negate", scalars_negate, first, count, out);
    CALL("scalars.mul", scalars_mul, first, second, count, out);
    CALL("scalars.invert", scalars_invert, first, count, out, valid);
    abort();
}

edlanes_status edlanes_internal_bulk(const char *backend, const char *name, const uint8_t *first, const uint8_t *second,
                                     size_t count, uint8_t *out, uint8_t *valid) {
    return ON(backend, NULL, by_name(name, first, second, count, out, valid));
}
