#include "samples.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint8_t stream_key[randombytes_SEEDBYTES];
static uint8_t torsion[8][32] = {{1}}; /* the multiples of a point of order 8 */

static void must(int status) {
    if (status < 0) {
        fputs("a call of libsodium failed\n", stderr);
        exit(2);
    }
}

static void random_bytes(void *bytes, size_t length) {
    randombytes_buf_deterministic(bytes, length, stream_key);
    sodium_increment(stream_key, 8);
}

size_t random_below(size_t limit) {
    uint32_t word;
    random_bytes(&word, sizeof word);
    return word % limit;
}

/* Finds a point of order 8 as ℓ·P, with additions alone, since libsodium multiplies no such point. */
static void find_torsion(void) {
    const uint8_t one[32] = {1};
    uint8_t order_less_one[32];
    crypto_core_ed25519_scalar_negate(order_less_one, one);
    for (uint8_t point[32] = {2};; point[0]++) {
        uint8_t power[32];
        if (crypto_core_ed25519_add(torsion[1], torsion[0], point))
            continue; /* off the curve */
        memcpy(power, point, 32);
        for (int bit = 0; bit < 253; bit++) {
            if ((order_less_one[bit / 8] >> (bit % 8)) & 1)
                must(crypto_core_ed25519_add(torsion[1], torsion[1], power));
            must(crypto_core_ed25519_add(power, power, power));
        }
        for (int i = 2; i < 8; i++)
            must(crypto_core_ed25519_add(torsion[i], torsion[i - 1], torsion[1]));
        if (memcmp(torsion[4], torsion[0], 32) != 0)
            return;
    }
}

void start_samples(uint64_t seed) {
    must(sodium_init());
    memcpy(stream_key + 8, &seed, sizeof seed);
    find_torsion();
}

/* point = scalar·B + torsion[index], where the scalar is random, or zero for a small point. */
static void make_point(uint8_t point[32], uint8_t scalar[32], size_t index, int is_small) {
    uint8_t wide[64];
    if (is_small) {
        memset(scalar, 0, 32);
        memcpy(point, torsion[index], 32);
        return;
    }
    random_bytes(wide, sizeof wide);
    crypto_core_ed25519_scalar_reduce(scalar, wide);
    must(crypto_scalarmult_ed25519_base_noclamp(point, scalar));
    if (index)
        must(crypto_core_ed25519_add(point, point, torsion[index]));
}

static void hash(uint8_t h[32], const sample *made) {
    uint8_t digest[64];
    crypto_hash_sha512_state state;
    crypto_hash_sha512_init(&state);
    crypto_hash_sha512_update(&state, made->signature, 32);
    crypto_hash_sha512_update(&state, made->public_key, 32);
    crypto_hash_sha512_update(&state, made->message, made->message_len);
    crypto_hash_sha512_final(&state, digest);
    crypto_core_ed25519_scalar_reduce(h, digest);
}

static void flip_a_bit(sample *made) {
    size_t byte = random_below(96 + (made->message_len ? 32 : 0));
    uint8_t *place = byte < 32   ? &made->public_key[byte]
                     : byte < 96 ? &made->signature[byte - 32]
                                 : &made->message[random_below(made->message_len)];
    *place ^= 1 << random_below(8);
}

void make_sample(sample *made, sample_kind kind) {
    size_t torsion_of_a = kind >= TORSION ? random_below(8) : 0, torsion_of_r = kind >= TORSION ? random_below(8) : 0;
    size_t small_parts = kind == SMALL ? 1 + random_below(3) : 0;
    uint8_t secret[32], nonce[32], h[32], product[32];

    made->kind = kind;
    made->message_len = random_below(LONGEST_MESSAGE + 1);
    random_bytes(made->message, made->message_len);
    made->has_small_a = (small_parts & 1) != 0;
    made->has_small_r = (small_parts & 2) != 0;
    make_point(made->public_key, secret, torsion_of_a, made->has_small_a);
    make_point(made->signature, nonce, torsion_of_r, made->has_small_r);
    hash(h, made);
    crypto_core_ed25519_scalar_mul(product, h, secret);
    crypto_core_ed25519_scalar_add(made->signature + 32, nonce, product);
    made->has_residue = (h[0] * torsion_of_a + torsion_of_r) % 8 != 0;
    if (kind == CORRUPTED)
        flip_a_bit(made);
}

int is_valid(const sample *made, edlanes_rule rule) {
    int rejects_small_r = rule == EDLANES_RULE_STRICT || rule == EDLANES_RULE_STRICT_COFACTORED;
    int rejects_small_a = rejects_small_r || rule == EDLANES_RULE_ALGORAND;
    int cofactored = rule == EDLANES_RULE_RFC8032 || rule == EDLANES_RULE_ZIP215 ||
                     rule == EDLANES_RULE_STRICT_COFACTORED || rule == EDLANES_RULE_ALGORAND;
    int too_small = (made->has_small_a && rejects_small_a) || (made->has_small_r && rejects_small_r);
    return made->kind != CORRUPTED && !too_small && (cofactored || !made->has_residue);
}

edlanes_item as_item(const sample *made) {
    return (edlanes_item){made->public_key, made->signature, made->message, made->message_len};
}
