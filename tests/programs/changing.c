/* Changes a call's input while it runs, as another thread or process might. It builds with any curve's bundle.
 *
 *   changing sign                  flips a bit of a message, and prints each signature that is not right for it
 *   changing verify FIRST SECOND   swaps between two invalid items, and prints each call that accepts one
 *
 * An item is a key and a signature in hex, for the message "m". The changes come from a timer's signal, so they fall
 * inside calls even on one core. */
#define _DEFAULT_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "edlanes.h"

enum { KEY = EDLANES_POINT_BYTES, SIGNATURE = EDLANES_SIGNATURE_BYTES, ITEM = KEY + SIGNATURE };
enum { MOST = 70, LONGEST = 10000, CHANGES = 400, PERIOD_US = 47 };

static uint8_t shared[LONGEST], versions[2][ITEM];
static volatile sig_atomic_t changes;
static int failures;

static void change(int signal_number) {
    (void)signal_number;
    changes++;
    for (size_t at = 0; at < ITEM; at++)
        ((volatile uint8_t *)shared)[at] = versions[changes % 2][at];
}

static void keep_changing(long period_us) {
    const struct itimerval timer = {{0, period_us}, {0, period_us}};
    changes = 0;
    signal(SIGALRM, change);
    setitimer(ITIMER_REAL, &timer, NULL);
}

static void expect(int holds, const char *what, size_t count, size_t length) {
    if (!holds && failures++ < 10)
        printf("%s: %zu items, %zu bytes\n", what, count, length);
}

/* Only the last message changes. The others are as long, so they take the same route. */
static void sign_changing(int each, size_t count, size_t length) {
    static const uint8_t steady[LONGEST], zeros[SIGNATURE];
    static uint8_t seeds[MOST * KEY], right[2][MOST * SIGNATURE], got[MOST * SIGNATURE];
    const uint8_t *messages[MOST];
    size_t lengths[MOST];
    const size_t last = (count - 1) * SIGNATURE;
    for (size_t index = 0; index < count; index++) {
        seeds[index * KEY] = (uint8_t)(index + 1);
        messages[index] = index + 1 < count ? steady : shared;
        lengths[index] = length;
    }
    edlanes_status (*const sign)(const uint8_t *, const uint8_t *const *, const size_t *, size_t, uint8_t *) =
        each ? edlanes_sign_each : edlanes_sign_many;
    for (int version = 0; version < 2; version++) {
        shared[0] = versions[version][0] = (uint8_t)version;
        expect(sign(seeds, messages, lengths, count, right[version]) == EDLANES_OK, "no signature", count, length);
    }
    int refusals = 0;
    keep_changing(PERIOD_US);
    for (int round = 0; round < 30 || changes < CHANGES; round++) {
        const edlanes_status status = sign(seeds, messages, lengths, count, got);
        const int is_right =
            !memcmp(got + last, right[0] + last, SIGNATURE) || !memcmp(got + last, right[1] + last, SIGNATURE);
        const int is_refused = status == EDLANES_ERROR_CHANGED && !memcmp(got + last, zeros, SIGNATURE);
        expect(is_refused || (status == EDLANES_OK && is_right), "a nonce is reused", count, length);
        expect(!memcmp(got, right[0], last), "a steady message is spoilt", count, length);
        refusals += is_refused;
    }
    keep_changing(0);
    expect(length > 32 || !refusals, "a short message is refused", count, length);
    expect(length < LONGEST || refusals, "no change was noticed", count, length);
}

#ifdef EDLANES_HASH_WORDS /* the curve has rules */
#define RULE rule,
#else
#define RULE
typedef int edlanes_rule;
#endif

typedef enum { MANY, KNOWN, COMBINED } route;

static void verify_changing(route way, edlanes_rule rule, size_t count) {
    edlanes_item items[2 * MOST];
    uint8_t valid[2 * MOST];
    for (size_t index = 0; index < count; index++)
        items[index] = (edlanes_item){shared, shared + KEY, (const uint8_t *)"m", 1};
#ifdef WITH_EVERY_ROUTE
    uint8_t keys[2][KEY];
    memcpy(keys[0], versions[0], KEY);
    memcpy(keys[1], versions[1], KEY);
    edlanes_keyset *set = edlanes_keyset_new(keys[0], 2);
#endif
    (void)rule;
    memcpy(shared, versions[0], ITEM);
    keep_changing(PERIOD_US);
    for (int round = 0; round < 20 || changes < 5 * CHANGES; round++) {
        if (way == MANY)
            edlanes_verify_many(RULE items, count, valid);
#ifdef WITH_EVERY_ROUTE
        else if (way == KNOWN)
            edlanes_verify_known(set, rule, items, count, valid);
        else
            edlanes_verify_combined(rule, items, count, valid);
#endif
        expect(!memchr(valid, 1, count), "a forgery is accepted", count, (size_t)way);
    }
    keep_changing(0);
#ifdef WITH_EVERY_ROUTE
    edlanes_keyset_free(set);
#endif
}

int main(int argc, char **argv) {
    if (argc == 2) {
        const size_t counts[] = {1, 9}, lengths[] = {32, 1100, LONGEST};
        for (int each = 0; each < 2; each++)
            for (size_t count = 0; count < 2; count++)
                for (size_t length = 0; length < 3; length++)
                    sign_changing(each, counts[count], lengths[length]);
    } else {
        for (int version = 0; version < 2; version++)
            for (size_t at = 0; at < ITEM; at++)
                versions[version][at] =
                    (uint8_t)strtoul((char[]){argv[2 + version][2 * at], argv[2 + version][2 * at + 1], 0}, NULL, 16);
        verify_changing(MANY, (edlanes_rule)1, 1);
        verify_changing(MANY, (edlanes_rule)1, 9);
#ifdef WITH_EVERY_ROUTE
        verify_changing(KNOWN, EDLANES_RULE_STRICT, 1);
        verify_changing(KNOWN, EDLANES_RULE_ZIP215, 17);
        verify_changing(COMBINED, EDLANES_RULE_ZIP215, 2 * MOST);
#endif
    }
    printf("%d failures\n", failures);
    return 0;
}
