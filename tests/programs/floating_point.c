/* Signs, exchanges keys and verifies by every route, under each floating-point state. The results must be those of the
 * default state, and the state must stay as it was. Prints the backend and the number of states.
 * Needs nothing but the library and libm. */
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>
#include <string.h>

#include "edlanes.h"

enum { ITEMS = 65 };

typedef struct {
    uint8_t keys[ITEMS][32], signatures[ITEMS][64], one[64], points[ITEMS][32], shared[32], own[32];
    uint8_t valid[5][ITEMS];
} results;

/* Every third message is changed after signing. The key set lacks half of the keys. */
static int compute(results *out) {
    static uint8_t seeds[ITEMS][32];
    const edlanes_rule rule = EDLANES_RULE_ZIP215;
    const uint8_t *messages[ITEMS];
    size_t lengths[ITEMS];
    edlanes_item items[ITEMS];
    edlanes_signer signer;
    memset(out, 0, sizeof *out);
    for (int i = 0; i < ITEMS; i++) {
        seeds[i][i % 31] = (uint8_t)(i + 1);
        messages[i] = seeds[i];
        lengths[i] = 32;
        items[i] = (edlanes_item){out->keys[i], out->signatures[i], seeds[i], i % 3 ? 32 : 31};
    }
    int failed = edlanes_public_keys(*seeds, ITEMS, *out->keys) != EDLANES_OK;
    failed |= edlanes_sign_each(*seeds, messages, lengths, ITEMS, *out->signatures) != EDLANES_OK;
    failed |= edlanes_signer_init(&signer, *seeds) != EDLANES_OK;
    failed |= edlanes_sign(&signer, *seeds, 32, out->one) != EDLANES_OK;
    failed |= edlanes_x25519_public_keys(*seeds, 1, out->own) != EDLANES_OK;
    failed |= edlanes_x25519_many(seeds[1], out->own, 1, out->shared) != EDLANES_OK;
    failed |= edlanes_dsm_many(*seeds, *seeds, *out->keys, 9, *out->points, out->valid[4]) != EDLANES_OK;

    edlanes_keyset *keys = edlanes_keyset_new(*out->keys, 2);
    edlanes_verify_known(keys, rule, items, ITEMS, out->valid[0]);
    edlanes_keyset_free(keys);
    edlanes_verify_many(rule, items, ITEMS, out->valid[1]);
    edlanes_verify_combined(rule, items, ITEMS, out->valid[2]);
    for (int i = 0; i < ITEMS; i++) {
        out->valid[3][i] = edlanes_verify(rule, &items[i]) == EDLANES_OK;
        for (int call = 0; call < 4; call++)
            failed |= out->valid[call][i] != (i % 3 != 0);
    }
    return failed;
}

/* Hashes of 0 and of powers of two, whose quotients in the split are zero or huge. Another method gives each R, and
 * then every third S is changed. */
static int extreme_hashes_fail(const uint8_t *keys) {
    static uint8_t digests[ITEMS][64], signatures[ITEMS][64];
    edlanes_item items[ITEMS];
    uint8_t valid[ITEMS];
    int failed = 0;
    for (size_t i = 0; i < ITEMS; i++) {
        uint8_t *s = signatures[i] + 32;
        digests[i][i / 2] = i == ITEMS - 1 ? 0 : 1 << (4 * (i % 2));
        memset(s, (int)i + 1, 31);
        failed |= edlanes_dsm_many(s, digests[i], keys + 32 * i, 1, signatures[i], valid) != EDLANES_OK;
        s[0] ^= i % 3 == 1;
        items[i] = (edlanes_item){keys + 32 * i, signatures[i], digests[i], sizeof *digests};
    }
    edlanes_verify_digests(EDLANES_RULE_STRICT, items, ITEMS, valid);
    for (int i = 0; i < ITEMS; i++)
        failed |= valid[i] != (i % 3 != 1);
    return failed;
}

typedef struct {
    int rounding, raised, trapped;
    unsigned mxcsr;
} state;

static state current(void) {
    state now = {fegetround(), fetestexcept(FE_ALL_EXCEPT), 0, 0};
#ifdef __GLIBC__
    now.trapped = fegetexcept();
#endif
#ifdef __x86_64__
    now.mxcsr = __builtin_ia32_stmxcsr();
#endif
    return now;
}

/* On x86-64, `mxcsr` flips bits that <fenv.h> does not reach. */
static void enter(state wanted) {
    fesetenv(FE_DFL_ENV);
    fesetround(wanted.rounding);
    feraiseexcept(wanted.raised);
#ifdef __GLIBC__
    feenableexcept(wanted.trapped);
#endif
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() ^ wanted.mxcsr);
#endif
}

int main(void) {
    enum { DENORMALS_ARE_ZERO = 0x40, DENORMAL_MASK = 0x100, FLUSH_TO_ZERO = 0x8000 };
    static const state states[] = {
        {FE_TONEAREST, 0, 0, 0},
        {FE_TONEAREST, 0, FE_ALL_EXCEPT, DENORMAL_MASK},
        {FE_UPWARD, FE_ALL_EXCEPT, 0, 0},
        {FE_DOWNWARD, FE_INVALID, FE_INEXACT, FLUSH_TO_ZERO},
        {FE_TOWARDZERO, 0, 0, FLUSH_TO_ZERO | DENORMALS_ARE_ZERO},
    };
    static results first, later;
    int count = 0;
    for (; count < (int)(sizeof states / sizeof *states); count++) {
        enter(states[count]);
        const state before = current();
        const int failed = compute(count ? &later : &first) || extreme_hashes_fail(*first.keys) ||
                           (count && memcmp(&first, &later, sizeof first) != 0);
        const state after = current();
        fesetenv(FE_DFL_ENV);
        if (failed || memcmp(&before, &after, sizeof before) != 0) {
            fprintf(stderr, "state %d: %s\n", count, failed ? "a wrong result" : "it was changed");
            return 1;
        }
    }
    printf("%s %d\n", edlanes_backend(), count);
    return 0;
}
