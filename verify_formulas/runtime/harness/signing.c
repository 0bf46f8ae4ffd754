/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Keys and signatures are those of RFC 8032, sections 5.1.5 and 5.1.6, whatever the kernels' functions are. */
#include "multiples.h"
#include "sha512.h"

#if SCHEME
#define edlanes_sign(...) edlanes_sign_variant(VARIANT, __VA_ARGS__)
#define edlanes_sign_many(...) edlanes_sign_many_variant(VARIANT, __VA_ARGS__)
#define edlanes_sign_each(...) edlanes_sign_each_variant(VARIANT, __VA_ARGS__)
#endif

/* Those that the specification computes: h·a + r modulo the order, where h is the residue of the challenge. */
static struct {
    digest challenge;
    number a, r, s;
} responses[COUNT + 1];
static size_t responded;

static number respond(digest challenge, number a, number r) {
    responses[responded].challenge = challenge;
    responses[responded].a = a;
    responses[responded].r = r;
    responses[responded].s = (number)any_result();
    return responses[responded++].s;
}

BEGIN_KERNELS

static void means_sign_pack(size_t lanes, digest *signatures, const digest *challenges, const digest *keys,
                            const digest *nonces) {
    EACH_LANE(lane) {
        const digest challenge = challenges[lane], nonce = nonces[lane];
        const number a = scalar_of(keys[lane]), r = scalar_of(nonce);
        number s = (number)any_result();
        for (size_t at = 0; at < responded; at++) {
            const bool is_it = (challenge == responses[at].challenge) & (a == responses[at].a) & (r == responses[at].r);
            s = is_it ? responses[at].s : s;
        }
        signatures[lane] = (digest)s << 256 | point_of(nonce);
    }
}

END_KERNELS

/* The number's residue, and that multiple of the base point. */
static digest times_base(digest given) {
    const number residue = marked((number)any_result()), encoding = marked((number)any_result());
    return multiple(EDWARDS_BASE, given, entry_of(residue, encoding));
}

typedef struct {
    number scalar, prefix, public_key;
} expanded;

static expanded expand(const number *seed) {
    const digest hash = SHA512({seed, BYTES});
    const digest entry = times_base(clamped((number)hash));
    return (expanded){scalar_of(entry), (number)(hash >> 256), point_of(entry)};
}

/* R in the low half, and S in the high one. */
static digest signature_of(expanded key, const uint8_t *message, size_t length) {
    const piece start = domain(), text = signed_text(message, length);
    const digest nonce = times_base(SHA512(start, {&key.prefix, BYTES}, text));
    const number commitment = point_of(nonce);
    const digest challenge = SHA512(start, {&commitment, BYTES}, {&key.public_key, BYTES}, text);
    return (digest)respond(challenge, key.scalar, scalar_of(nonce)) << 256 | commitment;
}

static void require_signature(digest given, digest wanted) {
    require_result((number)given, (number)wanted, "R comes from the hash of the prefix and the whole message");
    require_result(given, wanted, "S comes from the key, the nonce, and the hash of R, A and the whole message");
}

void public_keys_harness(void) {
    number seeds[COUNT], wanted[COUNT], keys[COUNT];
    EACH(i) {
        seeds[i] = any_marked_number();
        wanted[i] = expand(&seeds[i]).public_key;
    }
    require_status(edlanes_public_keys((const uint8_t *)seeds, COUNT, (uint8_t *)keys), EDLANES_OK);
    EACH(i) { require_result(keys[i], wanted[i], "the key comes from the clamped hash of its seed"); }
}

static void check_signing(size_t seed_count, bool each) {
    number *seeds = __CPROVER_allocate(seed_count * sizeof(number), 0);
    const uint8_t *messages[COUNT];
    digest wanted[COUNT], signatures[COUNT];
    expanded key;
    EACH(i) {
        if (i < seed_count) {
            seeds[i] = any_marked_number();
            key = expand(&seeds[i]);
        }
        messages[i] = any_marked_bytes(lengths[i]);
        wanted[i] = signature_of(key, messages[i], lengths[i]);
    }
    const edlanes_status status =
        each ? edlanes_sign_each((const uint8_t *)seeds, messages, lengths, COUNT, (uint8_t *)signatures)
             : edlanes_sign_many((const uint8_t *)seeds, messages, lengths, COUNT, (uint8_t *)signatures);
    require_status(status, EDLANES_OK);
    EACH(i) { require_signature(signatures[i], wanted[i]); }
}

void sign_many_harness(void) { check_signing(1, false); }

void sign_each_harness(void) { check_signing(COUNT, true); }

/* One signer signs the messages in turn. */
void signer_harness(void) {
    const number seed = any_marked_number();
    const expanded key = expand(&seed);
    edlanes_signer signer;
    require_status(edlanes_signer_init(&signer, (const uint8_t *)&seed), EDLANES_OK);
    EACH(i) {
        const uint8_t *message = any_marked_bytes(lengths[i]);
        const digest wanted = signature_of(key, message, lengths[i]);
        digest signature;
        require_status(edlanes_sign(&signer, message, lengths[i], (uint8_t *)&signature), EDLANES_OK);
        require_signature(signature, wanted);
    }
    edlanes_signer_wipe(&signer);
    for (size_t at = 0; at < sizeof signer; at++) {
        require(!((const uint8_t *)&signer)[at], "a wiped signer is zeros");
    }
}

/* The last message changes once its first block has gone into the nonce's hash. Its signature must be right for one of
 * its two texts, or be withheld. */
static void check_changing(bool by_signer) {
    enum { LAST = COUNT - 1 };
    const number seed = any_marked_number();
    const expanded key = expand(&seed);
    uint8_t *messages[COUNT];
    digest wanted[COUNT], signatures[COUNT];
    EACH(i) {
        messages[i] = any_marked_bytes(lengths[i]);
        change.compression = compressed;
        wanted[i] = signature_of(key, messages[i], lengths[i]);
    }
    change.place = &messages[LAST][MARKED_BYTE];
    const uint8_t old = *change.place;
    *change.place = change.value = new_mark();
    const digest other = signature_of(key, messages[LAST], lengths[LAST]);
    *change.place = old;

    edlanes_status status;
    if (by_signer) {
        edlanes_signer signer;
        edlanes_signer_init(&signer, (const uint8_t *)&seed);
        status = edlanes_sign(&signer, messages[LAST], lengths[LAST], (uint8_t *)&signatures[LAST]);
    } else {
        const uint8_t *const *texts = (const uint8_t *const *)messages;
        status = edlanes_sign_many((const uint8_t *)&seed, texts, lengths, COUNT, (uint8_t *)signatures);
    }
    const bool is_right = (signatures[LAST] == wanted[LAST]) | (signatures[LAST] == other);
    const bool is_withheld = (status == EDLANES_ERROR_CHANGED) & !signatures[LAST];
    require(((status == EDLANES_OK) & is_right) | is_withheld,
            "a message that changes gets a right signature, or zeros and an error");
    for (size_t index = 0; index < LAST; index++) {
        require_signature(signatures[index], wanted[index]);
    }
    can_happen(change.made, "the nonce is hashed");
}

void changing_one_harness(void) { check_changing(true); }

void changing_many_harness(void) { check_changing(false); }
