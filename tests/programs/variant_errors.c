/* Bad arguments to the calls on digests, variants and pieces give the stated error, and accept or write nothing. */
#include <stdio.h>
#include <string.h>

#include "edlanes.h"

static int failures;

static void expect(int holds, int line) {
    if (!holds)
        printf("line %d\n", line);
    failures += !holds;
}

#define EXPECT(condition) expect(condition, __LINE__)

static const uint8_t zeros[256];
/* As a key and R, zeros have order 4. So ZIP215 accepts this item whatever its digest, and only an error refuses it. */
static const edlanes_item lax = {zeros, zeros, zeros, 64};
static const edlanes_rule RULE = EDLANES_RULE_ZIP215;

static void check_variant(const edlanes_variant *variant, size_t length, edlanes_status wanted) {
    const edlanes_item items[] = {lax, {zeros, zeros, zeros, length}};
    const uint8_t *messages[] = {zeros, zeros};
    const size_t lengths[] = {64, length};
    const uint8_t verdict = wanted == EDLANES_OK;
    edlanes_keyset *keys = edlanes_keyset_new(zeros, 1);
    uint8_t valid[6] = {2, 2, 2, 2, 2, 2}, out[256] = {0};
    EXPECT(edlanes_verify_variant(variant, RULE, &items[1]) == wanted);
    EXPECT(edlanes_verify_many_variant(variant, RULE, items, 2, valid) == wanted);
    EXPECT(edlanes_verify_combined_variant(variant, RULE, items, 2, valid + 2) == wanted);
    EXPECT(edlanes_verify_known_variant(variant, keys, RULE, items, 2, valid + 4) == wanted);
    for (size_t i = 0; i < sizeof valid; i++)
        EXPECT(valid[i] == verdict);
    edlanes_keyset_free(keys);

    edlanes_signer signer;
    EXPECT(edlanes_signer_init(&signer, zeros) == EDLANES_OK);
    EXPECT(edlanes_sign_variant(variant, &signer, zeros, length, out) == wanted);
    EXPECT(edlanes_sign_many_variant(variant, zeros, messages, lengths, 2, out) == wanted);
    EXPECT(edlanes_sign_each_variant(variant, zeros, messages, lengths, 2, out + 128) == wanted);
    EXPECT((memcmp(out, zeros, sizeof out) != 0) == verdict);

    edlanes_verifier verifier;
    EXPECT(edlanes_verifier_init(&verifier, NULL, zeros, zeros) == EDLANES_OK); /* a later failure must undo this */
    const int begun = wanted == EDLANES_OK || wanted == EDLANES_ERROR_LENGTH;
    EXPECT(edlanes_verifier_init(&verifier, variant, zeros, zeros) == (begun ? EDLANES_OK : wanted));
    edlanes_verifier_update(&verifier, zeros, length);
    EXPECT(edlanes_verifier_check(&verifier, RULE) == (begun ? wanted : EDLANES_ERROR_STREAM));
}

static void check_pointers(const edlanes_variant *variant) {
    const edlanes_item absent = {zeros, zeros, NULL, 64};
    uint8_t valid = 1, out[128] = {0};
    const uint8_t *message = out + 63, *none = NULL;
    const size_t length = 64;
    edlanes_signer signer;
    EXPECT(edlanes_verify_many_variant(variant, RULE, NULL, 0, NULL) == EDLANES_OK);
    EXPECT(edlanes_verify_many_variant(variant, RULE, &absent, 1, &valid) == EDLANES_ERROR_NULL && !valid);
    EXPECT(edlanes_verify_known_variant(variant, NULL, RULE, &lax, 1, &valid) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verify_variant(variant, RULE, NULL) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verify_variant(variant, (edlanes_rule)0, &lax) == EDLANES_ERROR_RULE); /* NOLINT */
    EXPECT(edlanes_sign_many_variant(variant, NULL, NULL, NULL, 0, NULL) == EDLANES_OK);
    EXPECT(edlanes_sign_many_variant(variant, zeros, &message, NULL, 1, out) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_sign_each_variant(variant, zeros, &none, &length, 1, out) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_sign_many_variant(variant, zeros, &message, &length, 1, out) == EDLANES_ERROR_OVERLAP);
    EXPECT(edlanes_sign_variant(variant, NULL, zeros, length, out) == EDLANES_ERROR_NULL);
    edlanes_signer_wipe(&signer);
    EXPECT(edlanes_sign_variant(variant, &signer, message, length, out) == EDLANES_ERROR_OVERLAP);
    EXPECT(edlanes_sign_variant(variant, &signer, zeros, length, out) == EDLANES_ERROR_SIGNER);
    EXPECT(!memcmp(out, zeros, sizeof out));
}

static void check_digests(void) {
    const edlanes_item items[] = {lax, {zeros, zeros, zeros, 32}, {zeros, zeros, NULL, 64}};
    edlanes_keyset *keys = edlanes_keyset_new(zeros, 1);
    uint8_t valid[6] = {1, 1, 1, 1, 1, 1};
    EXPECT(edlanes_verify_digests(RULE, items, 2, valid) == EDLANES_ERROR_LENGTH);
    EXPECT(edlanes_verify_combined_digests(RULE, items, 2, valid + 2) == EDLANES_ERROR_LENGTH);
    EXPECT(edlanes_verify_known_digests(keys, RULE, items, 2, valid + 4) == EDLANES_ERROR_LENGTH);
    EXPECT(!memcmp(valid, zeros, sizeof valid));
    EXPECT(edlanes_verify_digests(RULE, &items[2], 1, valid) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verify_digests(RULE, NULL, 1, valid) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verify_digests(RULE, NULL, 0, NULL) == EDLANES_OK);
    edlanes_keyset_free(keys);
}

static void check_streams(void) {
    edlanes_verifier verifier = {{0}};
    EXPECT(edlanes_verifier_update(&verifier, zeros, 1) == EDLANES_ERROR_STREAM);
    EXPECT(edlanes_verifier_check(&verifier, RULE) == EDLANES_ERROR_STREAM);
    EXPECT(edlanes_verifier_init(NULL, NULL, zeros, zeros) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verifier_init(&verifier, NULL, NULL, zeros) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verifier_init(&verifier, NULL, zeros, NULL) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verifier_update(NULL, zeros, 1) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verifier_check(NULL, RULE) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verifier_init(&verifier, NULL, zeros, zeros) == EDLANES_OK);
    EXPECT(edlanes_verifier_update(&verifier, NULL, 0) == EDLANES_OK);
    const edlanes_verifier copy = verifier;
    EXPECT(edlanes_verifier_update(&verifier, NULL, 1) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verifier_check(&verifier, RULE) == EDLANES_ERROR_STREAM);
    EXPECT(edlanes_verifier_check(&copy, RULE) == EDLANES_OK);
    EXPECT(edlanes_verifier_check(&copy, EDLANES_RULE_STRICT) == EDLANES_INVALID);

    edlanes_prehash prehash = {{0}};
    uint8_t digest[64] = {0};
    EXPECT(edlanes_prehash_digest(&prehash, digest) == EDLANES_ERROR_STREAM);
    EXPECT(edlanes_prehash_init(NULL) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_prehash_init(&prehash) == EDLANES_OK);
    EXPECT(edlanes_prehash_digest(&prehash, NULL) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_prehash_update(&prehash, NULL, 1) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_prehash_digest(&prehash, digest) == EDLANES_ERROR_STREAM);
    EXPECT(!memcmp(digest, zeros, sizeof digest));
}

int main(void) {
    check_variant(NULL, 3, EDLANES_OK);
    check_variant(&(edlanes_variant){.context = NULL}, 64, EDLANES_ERROR_VARIANT);
    check_variant(&(edlanes_variant){(edlanes_scheme)4, NULL, 0}, 64, EDLANES_ERROR_VARIANT); /* NOLINT */
    for (edlanes_scheme scheme = EDLANES_ED25519CTX; scheme <= EDLANES_ED25519PH_DIGEST; scheme++) {
        const edlanes_variant bare = {scheme, NULL, 0};
        check_variant(&(edlanes_variant){scheme, zeros, 255}, 64, EDLANES_OK);
        check_variant(&(edlanes_variant){scheme, zeros, 256}, 64, EDLANES_ERROR_VARIANT);
        check_variant(&(edlanes_variant){scheme, NULL, 1}, 64, EDLANES_ERROR_NULL);
        for (size_t length = 63; length <= 65; length += 2)
            check_variant(&bare, length, scheme == EDLANES_ED25519PH_DIGEST ? EDLANES_ERROR_LENGTH : EDLANES_OK);
        check_pointers(&bare);
    }
    check_digests();
    check_streams();
    printf("%d failures in %s, %s, %d.%d.%d\n", failures, edlanes_version(), EDLANES_VERSION, EDLANES_VERSION_MAJOR,
           EDLANES_VERSION_MINOR, EDLANES_VERSION_PATCH);
    return failures != 0;
}
