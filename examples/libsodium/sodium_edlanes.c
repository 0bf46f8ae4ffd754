/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* libsodium's crypto_sign_* and crypto_scalarmult_* over edlanes. It needs no sodium_init.
 *
 *     cc -O2 program.c sodium_edlanes.c -ledlanes -lsodium
 *
 * `make` also builds it as libedlanes_sodium.so, which LD_PRELOAD puts in front of a shared libsodium.
 *
 * libsodium may be shared or static. On ELF, a program that uses none of its other functions needs only its headers.
 *
 * Callers do not expect libsodium to fail at making a key or a signature. So where this cannot go on, as without
 * randomness or with an EDLANES_BACKEND that the CPU lacks, it aborts as libsodium does, after any misuse handler.
 *
 * The results are libsodium's, except that signing derives the public key from the seed. It ignores the second half of
 * `sk`, since a wrong one would leak the secret. It also aborts if asked to sign from a state that has ended, where
 * libsodium signs a meaningless digest. Left to libsodium: the functions on Edwards and ristretto255 points, the
 * conversions to X25519 keys, and the deprecated crypto_sign_edwards25519sha512batch. */
#include <edlanes.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

/* A weak function is NULL unless something else links it in, as choosing a generator or a misuse handler does. */
#if defined(__ELF__)
#pragma weak randombytes_buf
#pragma weak sodium_misuse
#define IS_LINKED(function) ((function) != NULL)
#else
#define IS_LINKED(function) 1
#endif

_Static_assert(sizeof(edlanes_prehash) <= sizeof(crypto_sign_state), "libsodium's state holds a prehash");

typedef unsigned char byte;
typedef unsigned long long length;

static const edlanes_variant PREHASHED = {EDLANES_ED25519PH_DIGEST, NULL, 0};

static void require(int condition) {
    if (!condition) {
        if (IS_LINKED(sodium_misuse)) {
            sodium_misuse();
        }
        abort();
    }
}

/* -1 says that the input is bad, so it must not stand for an error of the library's. */
static int result(edlanes_status status) {
    require(status == EDLANES_OK || status == EDLANES_INVALID);
    return status == EDLANES_OK ? 0 : -1;
}

static size_t as_size(length count) {
    require(count <= SIZE_MAX);
    return (size_t)count;
}

static void wipe(void *secret, size_t size) {
    void *(*const volatile set)(void *, int, size_t) = memset;
    set(secret, 0, size);
}

static int with_length(int failed, length *out, length value) {
    if (out) {
        *out = failed ? 0 : value;
    }
    return failed;
}

static edlanes_status sign_a_copy(const edlanes_variant *variant, byte *sig, const byte *m, size_t mlen,
                                  const byte *sk) {
    byte *copy = malloc(mlen ? mlen : 1);
    require(copy != NULL);
    const byte *steady = memcpy(copy, m, mlen);
    const edlanes_status status = edlanes_sign_many_variant(variant, sk, &steady, &mlen, 1, sig);
    wipe(copy, mlen);
    free(copy);
    return status;
}

/* It never fails. The signature is made aside, since libsodium lets `sig` overlap its inputs. */
static int sign(const edlanes_variant *variant, byte *sig, length *siglen, const byte *m, size_t mlen, const byte *sk) {
    byte made[64];
    edlanes_status status = edlanes_sign_many_variant(variant, sk, &m, &mlen, 1, made);
    if (status == EDLANES_ERROR_CHANGED) {
        status = sign_a_copy(variant, made, m, mlen, sk);
    }
    require(status == EDLANES_OK);
    memcpy(sig, made, sizeof made);
    return with_length(0, siglen, sizeof made);
}

static int verify(const edlanes_variant *variant, const byte *sig, const byte *m, size_t mlen, const byte *pk) {
    return result(edlanes_verify_variant(variant, EDLANES_RULE_STRICT, &(edlanes_item){pk, sig, m, mlen}));
}

static int seed_keypair(byte *pk, byte *sk, const byte *seed) {
    memmove(sk, seed, 32);
    require(edlanes_public_keys(sk, 1, sk + 32) == EDLANES_OK);
    memmove(pk, sk + 32, 32);
    return 0;
}

static int keypair(byte *pk, byte *sk) {
    if (IS_LINKED(randombytes_buf)) {
        randombytes_buf(sk, 32);
    } else {
        require(getentropy(sk, 32) == 0);
    }
    return seed_keypair(pk, sk, sk);
}

int crypto_sign_seed_keypair(byte *pk, byte *sk, const byte *seed) { return seed_keypair(pk, sk, seed); }
int crypto_sign_keypair(byte *pk, byte *sk) { return keypair(pk, sk); }

/* libsodium.a has these two in one object with the conversions to X25519 keys. They give way to it where a program
 * uses those. */
__attribute__((weak)) int crypto_sign_ed25519_seed_keypair(byte *pk, byte *sk, const byte *seed) {
    return seed_keypair(pk, sk, seed);
}

__attribute__((weak)) int crypto_sign_ed25519_keypair(byte *pk, byte *sk) { return keypair(pk, sk); }

/* Defines a function under its specific name and its generic one. */
#define TWICE(specific, generic, arguments, ...)                                                                       \
    int generic(__VA_ARGS__) { return specific arguments; }                                                            \
    int specific(__VA_ARGS__)

TWICE(crypto_sign_ed25519_detached, crypto_sign_detached, (sig, siglen_p, m, mlen, sk), byte *sig, length *siglen_p,
      const byte *m, length mlen, const byte *sk) {
    return sign(NULL, sig, siglen_p, m, as_size(mlen), sk);
}

TWICE(crypto_sign_ed25519_verify_detached, crypto_sign_verify_detached, (sig, m, mlen, pk), const byte *sig,
      const byte *m, length mlen, const byte *pk) {
    return verify(NULL, sig, m, as_size(mlen), pk);
}

TWICE(crypto_sign_ed25519, crypto_sign, (sm, smlen_p, m, mlen, sk), byte *sm, length *smlen_p, const byte *m,
      length mlen, const byte *sk) {
    if (mlen) {
        memmove(sm + 64, m, as_size(mlen));
    }
    return with_length(sign(NULL, sm, NULL, sm + 64, as_size(mlen), sk), smlen_p, mlen + 64);
}

TWICE(crypto_sign_ed25519_open, crypto_sign_open, (m, mlen_p, sm, smlen, pk), byte *m, length *mlen_p, const byte *sm,
      length smlen, const byte *pk) {
    if (smlen < 64 || smlen - 64 > crypto_sign_MESSAGEBYTES_MAX) {
        return with_length(-1, mlen_p, 0);
    }
    const size_t mlen = (size_t)(smlen - 64);
    const int failed = verify(NULL, sm, sm + 64, mlen, pk);
    if (m && failed) {
        memset(m, 0, mlen);
    } else if (m) {
        memmove(m, sm + 64, mlen);
    }
    return with_length(failed, mlen_p, mlen);
}

TWICE(crypto_sign_ed25519ph_init, crypto_sign_init, (state), crypto_sign_state *state) {
    return result(edlanes_prehash_init((edlanes_prehash *)state));
}

TWICE(crypto_sign_ed25519ph_update, crypto_sign_update, (state, m, mlen), crypto_sign_state *state, const byte *m,
      length mlen) {
    const edlanes_status status = edlanes_prehash_update((edlanes_prehash *)state, m, as_size(mlen));
    require(status == EDLANES_OK || status == EDLANES_ERROR_STREAM);
    return 0;
}

/* Whether there is a digest. As in libsodium, this ends the state, which still takes pieces but verifies nothing. */
static int finish(crypto_sign_state *state, byte digest[64]) {
    const edlanes_status status = edlanes_prehash_digest((edlanes_prehash *)state, digest);
    require(status == EDLANES_OK || status == EDLANES_ERROR_STREAM);
    wipe(state, sizeof *state);
    return status == EDLANES_OK;
}

TWICE(crypto_sign_ed25519ph_final_create, crypto_sign_final_create, (state, sig, siglen_p, sk),
      crypto_sign_state *state, byte *sig, length *siglen_p, const byte *sk) {
    byte digest[64];
    require(finish(state, digest));
    return sign(&PREHASHED, sig, siglen_p, digest, 64, sk);
}

TWICE(crypto_sign_ed25519ph_final_verify, crypto_sign_final_verify, (state, sig, pk), crypto_sign_state *state,
      const byte *sig, const byte *pk) {
    byte digest[64];
    return finish(state, digest) ? verify(&PREHASHED, sig, digest, 64, pk) : -1;
}

int crypto_sign_ed25519_sk_to_seed(byte *seed, const byte *sk) {
    memmove(seed, sk, 32);
    return 0;
}

int crypto_sign_ed25519_sk_to_pk(byte *pk, const byte *sk) {
    memmove(pk, sk + 32, 32);
    return 0;
}

/* The product is made aside, since libsodium lets `q` overlap its inputs. */
static int hand_over(edlanes_status status, byte *q, byte product[32]) {
    const int failed = result(status);
    memcpy(q, product, 32);
    wipe(product, 32);
    return failed;
}

TWICE(crypto_scalarmult_curve25519, crypto_scalarmult, (q, n, p), byte *q, const byte *n, const byte *p) {
    byte product[32];
    return hand_over(edlanes_x25519_many(n, p, 1, product), q, product);
}

TWICE(crypto_scalarmult_curve25519_base, crypto_scalarmult_base, (q, n), byte *q, const byte *n) {
    byte product[32];
    return hand_over(edlanes_x25519_public_keys(n, 1, product), q, product);
}

/* sodium_init calls this. Without it, libsodium.a would bring in its own X25519 beside the one above. */
int _crypto_scalarmult_curve25519_pick_best_implementation(void) { return 0; } /* NOLINT: libsodium's name */

/* The headers' constants as functions, for bindings. */
/* clang-format off */
#define SIZE(family, lower, upper)                                                                                     \
    size_t family##_##lower(void) { return family##_##upper; }
#define SIGN_SIZES(family)                                                                                             \
    SIZE(family, bytes, BYTES)                                                                                         \
    SIZE(family, seedbytes, SEEDBYTES) SIZE(family, publickeybytes, PUBLICKEYBYTES)                                    \
    SIZE(family, secretkeybytes, SECRETKEYBYTES) SIZE(family, messagebytes_max, MESSAGEBYTES_MAX)
#define SCALARMULT_SIZES(family) SIZE(family, bytes, BYTES) SIZE(family, scalarbytes, SCALARBYTES)
/* clang-format on */

SIGN_SIZES(crypto_sign)
SIGN_SIZES(crypto_sign_ed25519)
SCALARMULT_SIZES(crypto_scalarmult)
SCALARMULT_SIZES(crypto_scalarmult_curve25519)

size_t crypto_sign_statebytes(void) { return sizeof(crypto_sign_state); }
size_t crypto_sign_ed25519ph_statebytes(void) { return sizeof(crypto_sign_state); }
const char *crypto_sign_primitive(void) { return crypto_sign_PRIMITIVE; }
const char *crypto_scalarmult_primitive(void) { return crypto_scalarmult_PRIMITIVE; }
