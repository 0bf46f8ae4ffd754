/* Usage: differential COUNT [SEED [STRIDE]]
 *
 * Makes COUNT honest, corrupted and torsion-laden signatures. libsodium, OpenSSL, and every method of every backend
 * that this CPU runs must give the verdict that follows from how each was made. So must key sets and combining. Ours
 * are asked under each rule in turn. The slow ones, OpenSSL and the portable backend, see only one batch in
 * STRIDE. */
#include <errno.h>
#include <openssl/evp.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "choices.h"
#include "internal.h"
#include "samples.h"

enum { LARGEST_BATCH = 300, KNOWN_KEYS = 16, PROGRESS_STEP = 100000, UNWRITTEN = 0xa5 };

static void print_hex(const char *name, const uint8_t *bytes, size_t length, const char *end) {
    printf("\"%s\":\"", name);
    for (size_t i = 0; i < length; i++)
        printf("%02x", bytes[i]);
    printf("\"%s", end);
}

/* On a disagreement, prints a record that `edlanes verify` reads, and stops. */
static void expect(const sample *made, edlanes_rule rule, int verdict, const char *who, const char *how) {
    if (verdict == is_valid(made, rule))
        return;
    printf("{\"disagreement\":\"%s %s gave %d under rule %d\",", who, how, verdict, rule);
    print_hex("public_key", made->public_key, 32, ",");
    print_hex("message", made->message, made->message_len, ",");
    print_hex("signature", made->signature, 64, "}\n");
    exit(1);
}

static int openssl_accepts(const sample *made) {
    EVP_PKEY *key = EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, made->public_key, 32);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    int accepted = EVP_DigestVerifyInit(context, NULL, NULL, NULL, key) == 1 &&
                   EVP_DigestVerify(context, made->signature, 64, made->message, made->message_len) == 1;
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(key);
    return accepted;
}

static void check_peers(const sample *made, int with_slow) {
    int refused = crypto_sign_verify_detached(made->signature, made->message, made->message_len, made->public_key);
    expect(made, EDLANES_RULE_STRICT, !refused, "libsodium", sodium_version_string());
    if (with_slow)
        expect(made, EDLANES_RULE_CLASSIC, openssl_accepts(made), "OpenSSL", "EVP");
}

/* One call, on some samples of a batch. */
typedef struct {
    const sample *made[LARGEST_BATCH];
    edlanes_item items[LARGEST_BATCH];
    uint8_t valid[LARGEST_BATCH];
    size_t count;
    edlanes_rule rule;
} question;

/* Leaves out the corrupted samples after the first `corrupted` of them. */
static question pose(const sample *batch, size_t count, edlanes_rule rule, size_t corrupted) {
    question asked = {.rule = rule};
    memset(asked.valid, UNWRITTEN, sizeof asked.valid);
    for (size_t i = 0, seen = 0; i < count; i++) {
        if (batch[i].kind != CORRUPTED || seen++ < corrupted) {
            asked.made[asked.count] = &batch[i];
            asked.items[asked.count++] = as_item(&batch[i]);
        }
    }
    return asked;
}

static void expect_all(const question *asked, edlanes_status status, const char *who, const char *how) {
    for (size_t i = 0; i < asked->count; i++)
        expect(asked->made[i], asked->rule, status < 0 ? status : asked->valid[i], who, how);
}

static void check_methods(const char *backend, question posed) {
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        question asked = posed; /* without the last method's verdicts */
        edlanes_status status =
            edlanes_internal_verify_many(backend, methods[m], asked.rule, asked.items, asked.count, asked.valid);
        expect_all(&asked, status, backend, methods[m]);
    }
}

/* A key's tables cost as much as many signatures, so only a few keys of each batch are known. */
static void check_known(const char *backend, const sample *batch, question asked) {
    uint8_t keys[KNOWN_KEYS][32];
    for (size_t i = 0; i < KNOWN_KEYS; i++)
        memcpy(keys[i], batch[random_below(asked.count)].public_key, 32);
    edlanes_keyset *set = edlanes_internal_keyset_new(backend, *keys, KNOWN_KEYS);
    edlanes_status status = edlanes_internal_verify_known(set, asked.rule, asked.items, asked.count, asked.valid);
    expect_all(&asked, status, backend, "known");
    edlanes_keyset_free(set);
}

static void check_combined(const char *backend, question asked) {
    uint8_t seed[32];
    for (size_t i = 0; i < sizeof seed; i++)
        seed[i] = (uint8_t)random_below(256);
    edlanes_status status =
        edlanes_internal_verify_combined(backend, asked.rule, asked.items, asked.count, asked.valid, seed, NULL);
    expect_all(&asked, status, backend, "combined");
}

static void check_ours(const char *backend, const sample *batch, size_t count, edlanes_rule rule) {
    check_methods(backend, pose(batch, count, rule, count));
    check_known(backend, batch, pose(batch, count, rule, count));
    check_combined(backend, pose(batch, count, rule, random_below(3)));
}

static _Noreturn void usage(void) {
    fputs("usage: differential COUNT [SEED [STRIDE]], all whole numbers, such as 10000000 1\n", stderr);
    exit(2);
}

static unsigned long long number(const char *text) {
    char *end;
    errno = 0;
    unsigned long long value = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno)
        usage();
    return value;
}

int main(int argc, char **argv) {
    static const sample_kind mix[] = {HONEST, HONEST, HONEST, CORRUPTED, CORRUPTED, TORSION, TORSION, SMALL};
    static sample batch[LARGEST_BATCH];
    if (argc < 2 || argc > 4)
        usage();
    unsigned long long total = number(argv[1]), seed = argc >= 3 ? number(argv[2]) : 0, of_kind[KINDS] = {0};
    unsigned long long stride = argc == 4 ? number(argv[3]) : 1;
    if (!stride)
        usage();
    start_samples(seed);

    for (unsigned long long done = 0, round = 0; done < total; round++) {
        size_t count = 1 + random_below(total - done < LARGEST_BATCH ? total - done : LARGEST_BATCH);
        int with_slow = round % stride == 0;
        for (size_t i = 0; i < count; i++) {
            make_sample(&batch[i], mix[random_below(COUNT_OF(mix))]);
            of_kind[batch[i].kind]++;
            check_peers(&batch[i], with_slow);
        }
        for (size_t b = 0; b < COUNT_OF(backends); b++)
            if (edlanes_internal_supported(backends[b]) && (with_slow || strcmp(backends[b], "portable") != 0))
                check_ours(backends[b], batch, count,
                           (edlanes_rule)(EDLANES_RULE_STRICT + round % EDLANES_RULE_ALGORAND));
        done += count;
        if (done % PROGRESS_STEP < count && done >= PROGRESS_STEP)
            fprintf(stderr, "seed %llu: %llu of %llu\n", seed, done, total);
    }

    printf("%llu signatures from seed %llu (%llu honest, %llu corrupted, %llu with torsion, %llu with small points): ",
           total, seed, of_kind[HONEST], of_kind[CORRUPTED], of_kind[TORSION], of_kind[SMALL]);
    printf("no disagreement on");
    for (size_t b = 0; b < COUNT_OF(backends); b++)
        if (edlanes_internal_supported(backends[b]))
            printf(" %s", backends[b]);
    putchar('\n');
    return 0;
}
