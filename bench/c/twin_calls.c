/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verification by avxifma, in a library that holds its twin. */
#define _POSIX_C_SOURCE 200809L
#include "call.h"

#include "internal.h"

void bench_verify_many_by_twin(bench_call *call) {
    edlanes_internal_verify_many("avxifma", call->method, call->rule, call->columns[0], call->count, call->out);
}
