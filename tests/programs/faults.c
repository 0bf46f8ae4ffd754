/* Spoils the proposed inverse, as faulty hardware might, and prints each expectation that then fails.
 * It is linked with kernels that flip these bits of `spoiling` in the number that they are about to invert. */
#include <stdio.h>
#include <string.h>

#include "edlanes_dispatch.h"

enum { ITEMS = 9, SIGNATURE_BYTES = 2 * EDLANES_BYTES };

uint8_t spoiling;
static int failures;
static uint8_t out[ITEMS * SIGNATURE_BYTES];

static void expect(int holds, const char *what) {
    if (!holds) {
        printf("%s\n", what);
        failures++;
    }
}

static void expect_fault(edlanes_status status, size_t size, const char *call) {
    static const uint8_t zeros[sizeof out];
    expect(status == EDLANES_ERROR_FAULT && !memcmp(out, zeros, size), call);
    memset(out, 1, sizeof out);
}

#define EXPECT(condition) expect(condition, #condition)
#define EXPECT_FAULT(call, size) expect_fault(call, size, #call)

int main(void) {
    static const uint8_t seeds[ITEMS * EDLANES_BYTES] = {9};
    const uint8_t *const messages[ITEMS] = {NULL};
    const size_t lengths[ITEMS] = {0};
    uint8_t key[EDLANES_BYTES];
    uint8_t signature[SIGNATURE_BYTES];
    edlanes_signer signer;
    EXPECT(edlanes_public_keys(seeds, 1, key) == EDLANES_OK);
    EXPECT(edlanes_signer_init(&signer, seeds) == EDLANES_OK);
    EXPECT(edlanes_sign(&signer, NULL, 0, signature) == EDLANES_OK);

    spoiling = 1;
    memset(out, 1, sizeof out);
    EXPECT_FAULT(edlanes_public_keys(seeds, 1, out), EDLANES_BYTES);
    EXPECT_FAULT(edlanes_x25519_many(seeds, seeds, 1, out), EDLANES_BYTES);
    EXPECT_FAULT(edlanes_x25519_public_keys(seeds, 1, out), EDLANES_BYTES);
    EXPECT_FAULT(edlanes_sign(&signer, NULL, 0, out), SIGNATURE_BYTES);
    if (edlanes_default_choice().kernels->lanes > 1) { /* in the second call, the key alone is the tail */
        EXPECT_FAULT(edlanes_sign_many(seeds, messages, lengths, 1, out), SIGNATURE_BYTES);
        EXPECT_FAULT(edlanes_sign_many(seeds, messages, lengths, ITEMS - 1, out), sizeof out - SIGNATURE_BYTES);
    }
    EXPECT(edlanes_signer_init(&signer, seeds) == EDLANES_ERROR_FAULT);

    edlanes_keyset *keys = edlanes_keyset_new(key, 1);
    const edlanes_item honest = {key, signature, NULL, 0};
    const edlanes_item forged = {key, signature, key, 1};
    EXPECT(edlanes_verify_known(keys, EDLANES_RULE_STRICT, &honest, 1, out) == EDLANES_OK);
    EXPECT(edlanes_verify_known(keys, EDLANES_RULE_STRICT, &forged, 1, out) == EDLANES_INVALID);
    edlanes_keyset_free(keys);

    spoiling = 0;
    EXPECT(edlanes_sign(&signer, NULL, 0, out) == EDLANES_ERROR_SIGNER);
    printf("%d failures\n", failures);
    return 0;
}
