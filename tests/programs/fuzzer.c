/* A libFuzzer target: every method of every backend that this CPU runs must agree with the portable one,
 * and so must its key sets and its combined verification.
 *
 * An input is a byte that picks the rule, and then items: the key, the signature, a length byte and the message. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "choices.h"
#include "internal.h"

enum { MOST_ITEMS = 9, MOST_COMBINED = 323, HEADER = 32 + 64 + 1 };

typedef struct {
    uint8_t digests[MOST_ITEMS][64], valid[MOST_ITEMS];
    uint8_t points[MOST_ITEMS][32], has_point[MOST_ITEMS], valid_with_chosen_hash[MOST_ITEMS];
} answers;

static void require(int holds, const char *backend, const char *method, const char *what) {
    if (!holds) {
        fprintf(stderr, "%s, %s: %s\n", backend, method, what);
        abort();
    }
}

static size_t parse(const uint8_t *data, size_t size, edlanes_item *items) {
    size_t count = 0;
    while (count < MOST_ITEMS && size >= HEADER) {
        size_t length = data[HEADER - 1] < size - HEADER ? data[HEADER - 1] : size - HEADER;
        items[count++] = (edlanes_item){data, data + 32, length ? data + HEADER : NULL, length};
        data += HEADER + length;
        size -= HEADER + length;
    }
    return count;
}

/* Mutation never finds a valid signature, nor steers a hash. So this reads each R as the hash h, and signs by
 * computing R = S·B − h·A. The result must be valid wherever that R exists. */
static void sign_with_chosen_hashes(const char *backend, const char *method, const edlanes_item *items, size_t count,
                                    answers *got) {
    uint8_t s[MOST_ITEMS][32], h[MOST_ITEMS][32], keys[MOST_ITEMS][32];
    uint8_t signatures[MOST_ITEMS][64], digests[MOST_ITEMS][64] = {{0}};
    edlanes_item signed_items[MOST_ITEMS];
    for (size_t i = 0; i < count; i++) {
        memcpy(h[i], items[i].signature, 32);
        memcpy(s[i], items[i].signature + 32, 32);
        memcpy(keys[i], items[i].public_key, 32);
        h[i][31] &= 0x0f;
    }
    edlanes_internal_dsm_many(backend, method, *s, *h, *keys, count, *got->points, got->has_point);
    for (size_t i = 0; i < count; i++) {
        memcpy(signatures[i], got->points[i], 32);
        memcpy(signatures[i] + 32, s[i], 32);
        memcpy(digests[i], h[i], 32);
        signed_items[i] = (edlanes_item){keys[i], signatures[i], NULL, 0};
    }
    edlanes_internal_verify_hashed(backend, method, EDLANES_RULE_CLASSIC, signed_items, *digests, NULL, count,
                                   got->valid_with_chosen_hash);
    require(!memcmp(got->valid_with_chosen_hash, got->has_point, count), backend, method, "rejects its own R");
}

static answers ask(const char *backend, const char *method, edlanes_rule rule, const edlanes_item *items,
                   size_t count) {
    answers got = {0};
    require(edlanes_internal_hash_many(backend, items, count, *got.digests) >= 0, backend, method, "hashing failed");
    edlanes_status status = edlanes_internal_verify_many(backend, method, rule, items, count, got.valid);
    require(status == (memchr(got.valid, 0, count) ? EDLANES_INVALID : EDLANES_OK), backend, method, "wrong status");
    sign_with_chosen_hashes(backend, method, items, count, &got);
    return got;
}

/* The set has the first item's key and the last one's. */
static void check_known(const char *backend, edlanes_rule rule, const edlanes_item *items, size_t count,
                        const uint8_t *expected) {
    uint8_t keys[2][32], valid[MOST_ITEMS];
    memcpy(keys[0], items[0].public_key, 32);
    memcpy(keys[1], items[count - 1].public_key, 32);
    edlanes_keyset *set = edlanes_internal_keyset_new(backend, *keys, 2);
    edlanes_status status = edlanes_internal_verify_known(set, rule, items, count, valid);
    require(status >= 0 && !memcmp(valid, expected, count), backend, "known", "disagrees with portable");
    edlanes_keyset_free(set);
}

/* Repeats the items until there are enough to combine on eight lanes: under a cofactored rule, under any rule, or by
 * Pippenger's method. */
static void check_combined(const char *backend, edlanes_rule rule, const edlanes_item *items, size_t count,
                           const uint8_t *expected) {
    static const uint8_t seed[32] = {1};
    static const size_t totals[] = {67, 131, MOST_COMBINED};
    const size_t total = totals[(count - 1) % COUNT_OF(totals)];
    edlanes_item repeated[MOST_COMBINED];
    uint8_t valid[MOST_COMBINED];
    for (size_t i = 0; i < total; i++)
        repeated[i] = items[i % count];
    edlanes_status status = edlanes_internal_verify_combined(backend, rule, repeated, total, valid, seed, NULL);
    for (size_t i = 0; i < total; i++)
        require(status >= 0 && valid[i] == expected[i % count], backend, "combined", "disagrees with portable");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    edlanes_item items[MOST_ITEMS];
    size_t count = size ? parse(data + 1, size - 1, items) : 0;
    if (!count)
        return 0;
    edlanes_rule rule = (edlanes_rule)(EDLANES_RULE_STRICT + data[0] % EDLANES_RULE_ALGORAND);

    answers expected = ask(backends[0], methods[0], rule, items, count);
    for (size_t b = 0; b < COUNT_OF(backends); b++) {
        if (!edlanes_internal_supported(backends[b]))
            continue;
        check_known(backends[b], rule, items, count, expected.valid);
        check_combined(backends[b], rule, items, count, expected.valid);
        for (size_t m = b == 0; m < COUNT_OF(methods); m++) {
            answers got = ask(backends[b], methods[m], rule, items, count);
            require(!memcmp(&got, &expected, sizeof got), backends[b], methods[m], "disagrees with portable");
        }
    }
    return 0;
}
