/* Prints the figures of each call, first with one secret and then with another. With SELF_TEST it runs that instead. */
#include <stdint.h>

#include "edlanes.h"
#include "edlanes_self_test.h"

#ifdef SELF_TEST
int main(void) { return edlanes_self_test(); }
#else
enum { FIGURES = 3 };

void print(const char *text);
int measure(int (*call)(void), uint32_t figures[FIGURES]);

static const uint8_t text[32] = "a message of thirty-two letters.";
static uint8_t secret[EDLANES_POINT_BYTES] = "0123456789abcdef0123456789abcde0";
static uint8_t key[EDLANES_POINT_BYTES], signature[EDLANES_SIGNATURE_BYTES];

static int make_key(void) { return edlanes_public_keys(secret, 1, key); }

static int sign(void) {
    const uint8_t *message = text;
    const size_t length = sizeof text;
    return edlanes_sign_many(secret, &message, &length, 1, signature);
}

static int verify(void) {
    const edlanes_item item = {key, signature, text, sizeof text};
#ifdef HAS_NO_RULES
    return edlanes_verify(&item);
#else
    return edlanes_verify(EDLANES_RULE_STRICT, &item);
#endif
}

static int exchange(void) {
#if defined(EDLANES_ECDH_BYTES)
    return edlanes_ecdh_many(secret, key, 1, signature);
#elif defined(EDLANES_X448_BYTES)
    return edlanes_x448_many(secret, key, 1, signature);
#elif defined(EDLANES_X25519_BYTES)
    return edlanes_x25519_many(secret, key, 1, signature);
#else
    return 0;
#endif
}

/* No other call with a secret has deeper frames above its kernels. */
static int sign_prehashed(void) {
#ifdef EDLANES_HASH_WORDS
    const edlanes_variant variant = {(edlanes_scheme)2, text, sizeof text};
    const uint8_t *message = text;
    const size_t length = sizeof text;
    return edlanes_sign_many_variant(&variant, secret, &message, &length, 1, signature);
#else
    return 0;
#endif
}

static void print_hex(uint32_t number) {
    char digits[] = "00000000 ";
    for (int at = 7; number; at--, number >>= 4) {
        digits[at] = "0123456789abcdef"[number & 15];
    }
    print(digits);
}

int main(void) {
    static int (*const calls[])(void) = {make_key, sign, verify, exchange, sign_prehashed};
    static uint32_t figures[FIGURES];
    static volatile size_t index;
    static volatile int failed;
    for (; secret[0] < '2'; secret[0]++) {
        for (index = 0; index < sizeof calls / sizeof *calls; index++) {
            failed |= measure(calls[index], figures);
            for (size_t at = 0; at < FIGURES; at++) {
                print_hex(figures[at]);
            }
        }
    }
    return failed;
}
#endif
