/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The operations of another curve's bundle, on a chosen backend. It is compiled with that bundle's files. */
#define _POSIX_C_SOURCE 200809L
#include "call.h"
#include "edlanes_dispatch.h"

static _Thread_local edlanes_choice chosen;

/* This stands in for the bundle's edlanes_choice.c, so that the public functions run on the call's backend. */
edlanes_choice edlanes_default_choice(void) { return chosen; }

static void choose(const bench_call *call) { chosen = edlanes_choose(call->backend, NULL); }

#if defined(EDLANES_X448_BYTES) || defined(EDLANES_ECDH_BYTES)
enum { MOST_MESSAGES = 256 };

#ifdef EDLANES_ECDH_BYTES
void bench_verify(bench_call *call) {
    choose(call);
    edlanes_verify_many(call->columns[0], call->count, call->out);
}

void bench_ecdh(bench_call *call) {
    choose(call);
    edlanes_ecdh_many(call->columns[0], call->columns[1], call->count, call->out);
}
#else
void bench_verify(bench_call *call) {
    choose(call);
    edlanes_verify_many((edlanes_rule)call->rule, call->columns[0], call->count, call->out);
}

void bench_x448(bench_call *call) {
    choose(call);
    edlanes_x448_many(call->columns[0], call->columns[1], call->count, call->out);
}
#endif

void bench_sign(bench_call *call) {
    const uint8_t *messages[MOST_MESSAGES];
    size_t lengths[MOST_MESSAGES];
    const size_t count = call->count < MOST_MESSAGES ? call->count : MOST_MESSAGES;
    for (size_t index = 0; index < count; index++) {
        messages[index] = bench_cell(call, 1, index, BENCH_MESSAGE_BYTES);
        lengths[index] = BENCH_MESSAGE_BYTES;
    }
    choose(call);
    edlanes_sign_many(call->columns[0], messages, lengths, count, call->out);
}

/* The key is expanded outside the time. */
void bench_sign_by_signer(bench_call *call) {
    edlanes_signer signer;
    choose(call);
    const int64_t start = bench_now_ns();
    edlanes_signer_init(&signer, call->columns[0]);
    call->untimed_ns += bench_now_ns() - start;
    for (size_t index = 0; index < call->count; index++) {
        edlanes_sign(&signer, bench_cell(call, 1, index, BENCH_MESSAGE_BYTES), BENCH_MESSAGE_BYTES,
                     call->out + index * EDLANES_SIGNATURE_BYTES);
    }
}
#else
enum { MOST_POINTS = 256 };

void bench_dsm(bench_call *call) {
    uint8_t valid[MOST_POINTS];
    choose(call);
    edlanes_dsm_many(call->columns[0], call->columns[1], call->columns[2],
                     call->count < MOST_POINTS ? call->count : MOST_POINTS, call->out, valid);
}
#endif
