/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The entries of edlanes, each as a bench_operation. */
#define _POSIX_C_SOURCE 200809L
#include "call.h"

#include <malloc.h>
#include <string.h>

#include "edlanes_kernels.h"
#include "edlanes_system.h"
#include "internal.h"

enum { ELEMENT_BYTES = 32, MAX_DSM_COUNT = 4096 };

int bench_supported(const char *backend) { return edlanes_internal_supported(backend); }

void bench_verify_many(bench_call *call) {
    edlanes_internal_verify_many(call->backend, call->method, call->rule, call->columns[0], call->count, call->out);
}

/* Columns: items, digests. */
void bench_verify_hashed(bench_call *call) {
    edlanes_internal_verify_hashed(call->backend, call->method, call->rule, call->columns[0], call->columns[1], NULL,
                                   call->count, call->out);
}

/* Drawing the seed is part of the time, as it is in edlanes_verify_combined. */
void bench_verify_combined(bench_call *call) {
    uint8_t seed[EDLANES_SEED_BYTES];
    if (edlanes_random_seed(seed))
        edlanes_internal_verify_combined(call->backend, call->rule, call->columns[0], call->count, call->out, seed,
                                         NULL);
}

edlanes_keyset *bench_lasting_keyset(const char *backend, const uint8_t *keys, size_t count) {
    return edlanes_internal_keyset_new(backend, keys, count);
}

/* Columns: items, digests, and a pointer to the set beside each item. */
void bench_verify_known(bench_call *call) {
    const edlanes_keyset *const *sets = call->columns[2];
    edlanes_internal_verify_known(sets[0], call->rule, call->columns[0], call->count, call->out);
}

/* The memory goes back to the system, so that every round pays for its page faults, as a first set would. */
void bench_keyset_new(bench_call *call) {
    edlanes_keyset *set = edlanes_internal_keyset_new(call->backend, call->columns[0], call->count);
    call->untimed_ns -= bench_now_ns();
    memset(call->out, set != NULL, call->count);
    edlanes_keyset_free(set);
    malloc_trim(0);
    call->untimed_ns += bench_now_ns();
}

void bench_public_keys(bench_call *call) {
    edlanes_internal_public_keys(call->backend, call->columns[0], call->count, call->out);
}

static void sign(bench_call *call, int each) {
    enum { MOST = 1024 };
    const uint8_t *messages[MOST];
    size_t lengths[MOST];
    if (call->count > MOST)
        return;
    for (size_t i = 0; i < call->count; i++) {
        messages[i] = bench_cell(call, 1, i, BENCH_MESSAGE_BYTES);
        lengths[i] = BENCH_MESSAGE_BYTES;
    }
    edlanes_internal_sign(call->backend, call->columns[0], each, messages, lengths, call->count, call->out);
}

void bench_sign_many(bench_call *call) { sign(call, 0); }

void bench_sign_each(bench_call *call) { sign(call, 1); }

/* The key is expanded only when the seed changes. */
void bench_sign(bench_call *call) {
    static _Thread_local edlanes_signer signer;
    static _Thread_local uint8_t seed[ELEMENT_BYTES];
    for (size_t i = 0; i < call->count; i++) {
        if (memcmp(seed, bench_cell(call, 0, i, sizeof seed), sizeof seed) != 0) {
            memcpy(seed, bench_cell(call, 0, i, sizeof seed), sizeof seed);
            edlanes_internal_signer_init(call->backend, &signer, seed);
        }
        edlanes_internal_sign_one(call->backend, &signer, bench_cell(call, 1, i, BENCH_MESSAGE_BYTES),
                                  BENCH_MESSAGE_BYTES, call->out + i * 2 * ELEMENT_BYTES);
    }
}

void bench_x25519_many(bench_call *call) {
    edlanes_internal_x25519_many(call->backend, call->columns[0], call->columns[1], call->count, call->out);
}

void bench_x25519_public_keys(bench_call *call) {
    edlanes_internal_x25519_public_keys(call->backend, call->columns[0], call->count, call->out);
}

/* Columns: s, h, points. An element that is refused comes out as zeros, so `valid` needs no check of its own. */
void bench_dsm_many(bench_call *call) {
    uint8_t valid[MAX_DSM_COUNT];
    if (call->count <= sizeof valid)
        edlanes_internal_dsm_many(call->backend, call->method, call->columns[0], call->columns[1], call->columns[2],
                                  call->count, call->out, valid);
}

/* Columns: scalars, points. An item that is refused comes out as no point, so only decoding needs its verdicts. */
static void ristretto255(bench_call *call, const char *name) {
    uint8_t valid[MAX_DSM_COUNT];
    const int decodes = strstr(name, "is_valid") != NULL;
    if (call->count <= sizeof valid)
        edlanes_internal_bulk(call->backend, name, call->columns[decodes], call->columns[1], call->count, call->out,
                              decodes ? call->out : valid);
    const int sums = strstr(name, "multiscalar") != NULL;
    for (size_t i = 1; sums && i < call->count; i++)
        memcpy(call->out + i * ELEMENT_BYTES, call->out, ELEMENT_BYTES);
}

void bench_ristretto255_is_valid(bench_call *call) { ristretto255(call, "ristretto255.is_valid"); }

void bench_ristretto255_mul(bench_call *call) { ristretto255(call, "ristretto255.mul"); }

void bench_ristretto255_mul_base(bench_call *call) { ristretto255(call, "ristretto255.mul_base"); }

void bench_ristretto255_multiscalar(bench_call *call) { ristretto255(call, "ristretto255.multiscalar"); }

void bench_ristretto255_multiscalar_vartime(bench_call *call) {
    ristretto255(call, "ristretto255.multiscalar_vartime");
}

/* The same for whole packs, with decoding and encoding left out of the time. */
#define DSM_KERNEL(backend, lanes)                                                                                     \
    void bench_dsm_kernel_##backend(bench_call *call) {                                                                \
        const uint8_t *s = call->columns[0], *h = call->columns[1], *points = call->columns[2];                        \
        for (size_t pack = 0; pack < call->count / (lanes); pack++) {                                                  \
            size_t at = pack * (lanes)*ELEMENT_BYTES;                                                                  \
            edlanes_ed25519_##backend##_decoded a;                                                                     \
            edlanes_ed25519_##backend##_point result;                                                                  \
            call->untimed_ns -= bench_now_ns();                                                                        \
            edlanes_ed25519_##backend##_decode(&a, points + at);                                                       \
            call->untimed_ns += bench_now_ns();                                                                        \
            edlanes_ed25519_##backend##_dsm_separate(&result, s + at, h + at, &a);                                     \
            call->untimed_ns -= bench_now_ns();                                                                        \
            edlanes_ed25519_##backend##_encode(call->out + at, &result);                                               \
            call->untimed_ns += bench_now_ns();                                                                        \
        }                                                                                                              \
    }

#ifdef EDLANES_HAS_AVX2
DSM_KERNEL(avx2, EDLANES_P25519_AVX2_LANES)
#endif
#ifdef EDLANES_HAS_AVX512
DSM_KERNEL(avx512, EDLANES_P25519_AVX512_LANES)
#endif
#ifdef EDLANES_HAS_AVXIFMA
DSM_KERNEL(avxifma, EDLANES_P25519_AVXIFMA_LANES)
#endif
#ifdef EDLANES_HAS_IFMA
DSM_KERNEL(ifma, EDLANES_P25519_IFMA_LANES)
#endif
