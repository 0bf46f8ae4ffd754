/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Ed25519, with one item in each SIMD lane.
 *
 * Every function is reentrant. None aborts, prints or starts a thread. None depends on the floating-point state, or
 * changes it. Buffers need no alignment. An output must not overlap an input, except where a function allows it.
 * Each verdict comes from one reading of its key and signature, even if another thread is changing them. */
#ifndef EDLANES_H
#define EDLANES_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define EDLANES_API __attribute__((visibility("default")))
#else
#define EDLANES_API
#endif

/* The release. The build and the Python package read it from here. */
#define EDLANES_VERSION_MAJOR 0
#define EDLANES_VERSION_MINOR 2
#define EDLANES_VERSION_PATCH 0
#define EDLANES_VERSION EDLANES_SPELL(EDLANES_VERSION_MAJOR, EDLANES_VERSION_MINOR, EDLANES_VERSION_PATCH)
#define EDLANES_SPELL(major, minor, patch) EDLANES_QUOTE(major) "." EDLANES_QUOTE(minor) "." EDLANES_QUOTE(patch)
#define EDLANES_QUOTE(number) #number

/* The sizes that depend on the curve. A public key, a private key and a scalar are as long as a point. */
#define EDLANES_POINT_BYTES 32
#define EDLANES_SIGNATURE_BYTES 64
#define EDLANES_STACK_KIB 96 /* the most stack that a call takes */

#ifdef __cplusplus
extern "C" {
#endif

/* Negative values are errors, and leave nothing marked valid. */
typedef enum {
    EDLANES_OK = 0,                 /* every item is valid */
    EDLANES_INVALID = 1,            /* at least one item is not */
    EDLANES_ERROR_NULL = -1,        /* a pointer that is needed is NULL */
    EDLANES_ERROR_RULE = -2,        /* the rule is none of the seven */
    EDLANES_ERROR_UNSUPPORTED = -3, /* the forced backend or method is unknown, or this CPU lacks it */
    EDLANES_ERROR_OVERLAP = -4,     /* an output overlaps an input */
    EDLANES_ERROR_SIGNER = -5,      /* the signer is wiped, or was never made */
    EDLANES_ERROR_FAULT = -6,       /* a result failed its own check, as only faulty hardware should make it */
    EDLANES_ERROR_VARIANT = -7,     /* the scheme is unknown, or the context has over 255 bytes */
    EDLANES_ERROR_LENGTH = -8,      /* a digest has the wrong length */
    EDLANES_ERROR_STREAM = -9,      /* the verifier or prehash was never begun, or has met an error */
    EDLANES_ERROR_CHANGED = -10     /* a message changed while it was signed; its signature is zeros */
} edlanes_status;

#if !defined(EDLANES_WITHOUT_RULES)
/* Verifiers disagree on crafted signatures, so the caller names the rule. All seven require S < l and
 * reject encodings that are off the curve. A point is small when 8P is neutral.
 *
 *                        canonical A  canonical R  small A or R  equation
 * STRICT                 required     required     rejected      SB - hA = R
 * CLASSIC                any          required     accepted      SB - hA = R
 * RFC8032                required     required     accepted      8(SB - hA - R) = 0
 * RFC8032_COFACTORLESS   required     required     accepted      SB - hA = R
 * ZIP215                 any          any          accepted      8(SB - hA - R) = 0
 * STRICT_COFACTORED      required     required     rejected      8(SB - hA - R) = 0
 * ALGORAND               required     required     A rejected    8(SB - hA - R) = 0 */
typedef enum {
    EDLANES_RULE_STRICT = 1,
    EDLANES_RULE_CLASSIC = 2,
    EDLANES_RULE_RFC8032 = 3,
    EDLANES_RULE_RFC8032_COFACTORLESS = 4,
    EDLANES_RULE_ZIP215 = 5,
    EDLANES_RULE_STRICT_COFACTORED = 6,
    EDLANES_RULE_ALGORAND = 7
} edlanes_rule;
#endif

typedef struct {
    const uint8_t *public_key; /* EDLANES_POINT_BYTES */
    const uint8_t *signature;  /* EDLANES_SIGNATURE_BYTES */
    const uint8_t *message;    /* may be NULL when message_len is 0 */
    size_t message_len;
} edlanes_item;

#if !defined(EDLANES_WITHOUT_VERIFY)
/* Verifies one signature. */
EDLANES_API edlanes_status edlanes_verify(edlanes_rule rule, const edlanes_item *item);

/* Verifies `count` signatures and sets each valid[i] to 0 or 1. A verdict depends on the rule and its
 * item alone. With a count of 0 the pointers may be NULL. Uses no heap. */
EDLANES_API edlanes_status edlanes_verify_many(edlanes_rule rule, const edlanes_item *items, size_t count,
                                               uint8_t *valid);
#endif

#if !defined(EDLANES_WITHOUT_COMBINED)
/* The same verdicts as edlanes_verify_many, sooner where there are many items and nearly always all are valid. It
 * checks one random combination of up to 2,048 equations at a time, and each of them only if that fails. An invalid
 * signature passes with a probability of at most 2^-128, under every rule. Keys that repeat make it faster. Without a
 * seed from the operating system or 8 MiB of heap, it verifies the ordinary way. */
EDLANES_API edlanes_status edlanes_verify_combined(edlanes_rule rule, const edlanes_item *items, size_t count,
                                                   uint8_t *valid);
#endif

#if !defined(EDLANES_WITHOUT_KNOWN)
/* Precomputes tables for `count` public keys of 32 bytes each, in under 48 KiB a key. Any bytes are allowed, repeated
 * ones too. A set leaves out the keys past 4 GiB of tables; with the shipped CPU models it holds at least 100,000. It
 * never changes, so threads may share it. NULL if memory runs out, or where edlanes_backend is NULL. */
typedef struct edlanes_keyset edlanes_keyset;
EDLANES_API edlanes_keyset *edlanes_keyset_new(const uint8_t *public_keys, size_t count);

/* Accepts NULL. */
EDLANES_API void edlanes_keyset_free(edlanes_keyset *keys);

/* The same verdicts as edlanes_verify_many, sooner for the items whose keys are in the set. Uses no heap. */
EDLANES_API edlanes_status edlanes_verify_known(const edlanes_keyset *keys, edlanes_rule rule,
                                                const edlanes_item *items, size_t count, uint8_t *valid);
#endif

#if !defined(EDLANES_WITHOUT_DSM)
/* out[i] = s[i]*B - h[i]*points[i], EDLANES_POINT_BYTES an element, in variable time. valid[i] is 0, and out[i]
 * zeros, where a scalar is not below l or the point is off the curve. `out` may be any of the inputs. An output that
 * starts further inside an input, or overlaps the other output, gives EDLANES_ERROR_OVERLAP. */
EDLANES_API edlanes_status edlanes_dsm_many(const uint8_t *s, const uint8_t *h, const uint8_t *points, size_t count,
                                            uint8_t *out, uint8_t *valid);
#endif

#if !defined(EDLANES_WITHOUT_SIGN) || !defined(EDLANES_WITHOUT_X25519)
/* Key generation, signing and X25519 handle secrets. No branch or address in them depends on a seed, a scalar or a
 * point; counts and message lengths are public. They wipe their stack and the vector registers before they return, and
 * use no heap. With a count of 0 the pointers may be NULL. An error writes nothing, except that
 * EDLANES_ERROR_FAULT and EDLANES_ERROR_CHANGED leave zeros for the results that they concern. */
#endif

#if !defined(EDLANES_WITHOUT_SIGN)
/* The public key of each seed. `public_keys` may be `seeds`; any other overlap is refused. */
EDLANES_API edlanes_status edlanes_public_keys(const uint8_t *seeds, size_t count, uint8_t *public_keys);

/* Signs each message as RFC 8032 says. A message may be NULL when its length is 0. The public key
 * is always derived from the seed, since signing with a mismatched pair would leak the secret.
 *
 * A message that another thread or process changes during the call is signed as it was read. Failing that, its
 * signature is zeros and the status is EDLANES_ERROR_CHANGED; the other signatures are still right. `signatures` must
 * overlap no message and no other argument, or the status is EDLANES_ERROR_OVERLAP. */
EDLANES_API edlanes_status edlanes_sign_many(const uint8_t seed[EDLANES_POINT_BYTES], const uint8_t *const *messages,
                                             const size_t *message_lens, size_t count, uint8_t *signatures);

/* The same, but with a seed for each message. */
EDLANES_API edlanes_status edlanes_sign_each(const uint8_t *seeds, const uint8_t *const *messages,
                                             const size_t *message_lens, size_t count, uint8_t *signatures);

/* A key that is expanded once, with its own public key, for signing one message at a time. It is as secret as its
 * seed. Threads may share it and it may be copied, but its bytes are not for storing or changing. */
typedef struct {
    uint64_t opaque[EDLANES_POINT_BYTES / 2];
} edlanes_signer;

/* `seed` may lie inside `signer`. */
EDLANES_API edlanes_status edlanes_signer_init(edlanes_signer *signer, const uint8_t seed[EDLANES_POINT_BYTES]);

/* The same signature as edlanes_sign_many gives. `signature` must overlap neither the
 * message nor the signer, or the status is EDLANES_ERROR_OVERLAP. */
EDLANES_API edlanes_status edlanes_sign(const edlanes_signer *signer, const uint8_t *message, size_t message_len,
                                        uint8_t signature[EDLANES_SIGNATURE_BYTES]);

/* Sets every byte to zero, after which signing gives EDLANES_ERROR_SIGNER. Accepts NULL. */
EDLANES_API void edlanes_signer_wipe(edlanes_signer *signer);
#endif

#if !defined(EDLANES_WITHOUT_X25519)
#define EDLANES_X25519_BYTES 32 /* of a scalar, a point and a shared secret */

/* shared[i] = X25519(scalars[i], points[i]) of RFC 7748. It clamps the scalar, ignores any bit of the point above the
 * prime's, and accepts non-canonical and twist points. A point of small order gives zeros and makes the status
 * EDLANES_INVALID; the other results are still right. `shared` may be either input; any other overlap is refused. */
EDLANES_API edlanes_status edlanes_x25519_many(const uint8_t *scalars, const uint8_t *points, size_t count,
                                               uint8_t *shared);

/* The same for the base point, but faster. `public_keys` may be `scalars`; any other overlap is refused. */
EDLANES_API edlanes_status edlanes_x25519_public_keys(const uint8_t *scalars, size_t count, uint8_t *public_keys);
#endif

#if !defined(EDLANES_WITHOUT_DIGESTS)
/* As edlanes_verify_many, but each item's `message` is the digest that RFC 8032 makes the challenge from: SHA-512 of
 * any domain, R, A and the message. R is the first half of the signature, and A the key. It is as long as a signature.
 *
 * WARNING: compute each digest yourself. Whoever may choose a digest can forge a signature for it, under any key. */
EDLANES_API edlanes_status edlanes_verify_digests(edlanes_rule rule, const edlanes_item *items, size_t count,
                                                  uint8_t *valid);
#endif

#if !defined(EDLANES_WITHOUT_DIGESTS) && !defined(EDLANES_WITHOUT_COMBINED)
EDLANES_API edlanes_status edlanes_verify_combined_digests(edlanes_rule rule, const edlanes_item *items, size_t count,
                                                           uint8_t *valid);
#endif

#if !defined(EDLANES_WITHOUT_DIGESTS) && !defined(EDLANES_WITHOUT_KNOWN)
EDLANES_API edlanes_status edlanes_verify_known_digests(const edlanes_keyset *keys, edlanes_rule rule,
                                                        const edlanes_item *items, size_t count, uint8_t *valid);
#endif

#if !defined(EDLANES_WITHOUT_VERIFY_VARIANTS) || !defined(EDLANES_WITHOUT_SIGN_VARIANTS)
/* RFC 8032's contexts and prehashing. The keys are the same, but a signature holds only for its scheme and context. */
typedef enum {
    EDLANES_ED25519CTX = 1,
    EDLANES_ED25519PH = 2,       /* the library hashes each message, and reads it only once */
    EDLANES_ED25519PH_DIGEST = 3 /* the same signatures, but each `message` is the 64 bytes of SHA-512(message) */
} edlanes_scheme;

/* A function that ends in _variant is its namesake under this scheme and context. NULL stands for plain Ed25519. */
typedef struct {
    edlanes_scheme scheme;
    const uint8_t *context; /* may be NULL when context_len is 0 */
    size_t context_len;     /* at most 255. 0 gives the plain scheme only where that has a dom2 of its own */
} edlanes_variant;

#define EDLANES_HASH_WORDS 26 /* that a hash takes while it is under way */

/* SHA-512 of a message that comes in pieces, for EDLANES_ED25519PH_DIGEST. It holds no pointer and needs no freeing.
 * It may be copied, and may take more pieces after giving a digest. An error spoils it until it is begun again. */
typedef struct {
    uint64_t opaque[EDLANES_HASH_WORDS];
} edlanes_prehash;

EDLANES_API edlanes_status edlanes_prehash_init(edlanes_prehash *prehash);
EDLANES_API edlanes_status edlanes_prehash_update(edlanes_prehash *prehash, const uint8_t *piece, size_t piece_len);
EDLANES_API edlanes_status edlanes_prehash_digest(const edlanes_prehash *prehash, uint8_t digest[64]);
#endif

#if !defined(EDLANES_WITHOUT_VERIFY_VARIANTS)
EDLANES_API edlanes_status edlanes_verify_variant(const edlanes_variant *variant, edlanes_rule rule,
                                                  const edlanes_item *item);
EDLANES_API edlanes_status edlanes_verify_many_variant(const edlanes_variant *variant, edlanes_rule rule,
                                                       const edlanes_item *items, size_t count, uint8_t *valid);

/* Verifies one signature on a message that comes in pieces, under any variant or NULL. What is said of edlanes_prehash
 * holds here too. Trust no piece until edlanes_verifier_check has given EDLANES_OK. */
typedef struct {
    uint64_t opaque[2 * EDLANES_HASH_WORDS + 3 * EDLANES_POINT_BYTES / 8];
} edlanes_verifier;

EDLANES_API edlanes_status edlanes_verifier_init(edlanes_verifier *verifier, const edlanes_variant *variant,
                                                 const uint8_t public_key[EDLANES_POINT_BYTES],
                                                 const uint8_t signature[EDLANES_SIGNATURE_BYTES]);
EDLANES_API edlanes_status edlanes_verifier_update(edlanes_verifier *verifier, const uint8_t *piece, size_t piece_len);
EDLANES_API edlanes_status edlanes_verifier_check(const edlanes_verifier *verifier, edlanes_rule rule);
#endif

#if !defined(EDLANES_WITHOUT_VERIFY_VARIANTS) && !defined(EDLANES_WITHOUT_COMBINED)
EDLANES_API edlanes_status edlanes_verify_combined_variant(const edlanes_variant *variant, edlanes_rule rule,
                                                           const edlanes_item *items, size_t count, uint8_t *valid);
#endif

#if !defined(EDLANES_WITHOUT_VERIFY_VARIANTS) && !defined(EDLANES_WITHOUT_KNOWN)
EDLANES_API edlanes_status edlanes_verify_known_variant(const edlanes_variant *variant, const edlanes_keyset *keys,
                                                        edlanes_rule rule, const edlanes_item *items, size_t count,
                                                        uint8_t *valid);
#endif

#if !defined(EDLANES_WITHOUT_SIGN_VARIANTS)
/* The context is read once, before anything is written. */
EDLANES_API edlanes_status edlanes_sign_many_variant(const edlanes_variant *variant,
                                                     const uint8_t seed[EDLANES_POINT_BYTES],
                                                     const uint8_t *const *messages, const size_t *message_lens,
                                                     size_t count, uint8_t *signatures);
EDLANES_API edlanes_status edlanes_sign_each_variant(const edlanes_variant *variant, const uint8_t *seeds,
                                                     const uint8_t *const *messages, const size_t *message_lens,
                                                     size_t count, uint8_t *signatures);
EDLANES_API edlanes_status edlanes_sign_variant(const edlanes_variant *variant, const edlanes_signer *signer,
                                                const uint8_t *message, size_t message_len,
                                                uint8_t signature[EDLANES_SIGNATURE_BYTES]);
#endif

#if !defined(EDLANES_WITHOUT_POINTS) || !defined(EDLANES_WITHOUT_RISTRETTO255)
/* Points and scalars in bulk, 32 bytes each unless a function says otherwise. `out` may be an input; any other overlap
 * is refused. With a count of 0 the arrays may be NULL. An error leaves `out` as it was. Except where its name ends in
 * _vartime, no branch or address in a function depends on its inputs, and it uses no heap. All wipe their stack, of at
 * most 96 KiB, and the vector registers.
 *
 * is_valid      valid[i] = whether points[i] is valid, as each group says below
 * add, sub      out[i] = a[i] + b[i], or a[i] - b[i]
 * mul           out[i] = scalars[i] * points[i]
 * mul_base      out[i] = scalars[i] * B
 * multiscalar   out = the sum of all scalars[i] * points[i]. For no items it is the neutral element
 *
 * Where a point does not decode, or its scalar is not below l, the status is EDLANES_INVALID, valid[i] is 0, and every
 * byte of that result is 0xff, which is no point. The other results are still right. multiscalar_vartime is sooner, and
 * for public inputs only. It takes up to 1 MiB of heap, and is slower without. */

/* Arithmetic modulo l. An input is any little-endian number, and a result is below l. `wide` has 64 bytes an item. */
EDLANES_API edlanes_status edlanes_scalars_reduce(const uint8_t *wide, size_t count, uint8_t *out);
EDLANES_API edlanes_status edlanes_scalars_add(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out);
EDLANES_API edlanes_status edlanes_scalars_sub(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out);
EDLANES_API edlanes_status edlanes_scalars_negate(const uint8_t *a, size_t count, uint8_t *out);
EDLANES_API edlanes_status edlanes_scalars_mul(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out);

/* A multiple of l is not valid, and gives zeros. */
EDLANES_API edlanes_status edlanes_scalars_invert(const uint8_t *a, size_t count, uint8_t *out, uint8_t *valid);
#endif

#if !defined(EDLANES_WITHOUT_POINTS)
/* Points as RFC 8032 encodes them. A valid one is canonical, not small, and in the subgroup of prime order. The other
 * functions are exact for every canonical point of the curve. So validate another party's point before you multiply it
 * by a secret, or the result may show the secret modulo 8. */
EDLANES_API edlanes_status edlanes_edwards25519_is_valid(const uint8_t *points, size_t count, uint8_t *valid);
EDLANES_API edlanes_status edlanes_edwards25519_add(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                                    uint8_t *valid);
EDLANES_API edlanes_status edlanes_edwards25519_sub(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                                    uint8_t *valid);
EDLANES_API edlanes_status edlanes_edwards25519_mul(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                    uint8_t *out, uint8_t *valid);
EDLANES_API edlanes_status edlanes_edwards25519_mul_base(const uint8_t *scalars, size_t count, uint8_t *out,
                                                         uint8_t *valid);
EDLANES_API edlanes_status edlanes_edwards25519_multiscalar(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                            uint8_t out[32]);
EDLANES_API edlanes_status edlanes_edwards25519_multiscalar_vartime(const uint8_t *scalars, const uint8_t *points,
                                                                    size_t count, uint8_t out[32]);

/* The X25519 public key for each Ed25519 public key. One that is not a valid point gives zeros. */
EDLANES_API edlanes_status edlanes_x25519_from_public_keys(const uint8_t *public_keys, size_t count, uint8_t *out,
                                                           uint8_t *valid);

/* The X25519 scalar, clamped, for each Ed25519 seed. */
EDLANES_API edlanes_status edlanes_x25519_from_seeds(const uint8_t *seeds, size_t count, uint8_t *out);
#endif

#if !defined(EDLANES_WITHOUT_RISTRETTO255)
/* The group of RFC 9496. Every encoding that decodes is valid, and 32 zeros is the neutral element. */
EDLANES_API edlanes_status edlanes_ristretto255_is_valid(const uint8_t *points, size_t count, uint8_t *valid);
EDLANES_API edlanes_status edlanes_ristretto255_add(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                                    uint8_t *valid);
EDLANES_API edlanes_status edlanes_ristretto255_sub(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                                    uint8_t *valid);
EDLANES_API edlanes_status edlanes_ristretto255_mul(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                    uint8_t *out, uint8_t *valid);
EDLANES_API edlanes_status edlanes_ristretto255_mul_base(const uint8_t *scalars, size_t count, uint8_t *out,
                                                         uint8_t *valid);
EDLANES_API edlanes_status edlanes_ristretto255_multiscalar(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                            uint8_t out[32]);
EDLANES_API edlanes_status edlanes_ristretto255_multiscalar_vartime(const uint8_t *scalars, const uint8_t *points,
                                                                    size_t count, uint8_t out[32]);

/* The element that RFC 9496 derives from each string of 64 uniform bytes, such as a SHA-512 digest. */
EDLANES_API edlanes_status edlanes_ristretto255_from_uniform(const uint8_t *strings, size_t count, uint8_t *out);
#endif

/* The EDLANES_VERSION that the library was built with, such as "0.2.0". */
EDLANES_API const char *edlanes_version(void);

/* The name of the backend in use, such as "portable" or "avx2". */
EDLANES_API const char *edlanes_backend(void);

#if !defined(EDLANES_WITHOUT_ENVIRONMENT)
/* The environment variables EDLANES_BACKEND and EDLANES_METHOD force a choice. If it is unknown, or this CPU
 * lacks it, that name is NULL and the other functions give EDLANES_ERROR_UNSUPPORTED. */
#endif

#ifdef __cplusplus
}
#endif

#endif
