/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_ecdh.h"

#include "edlanes_keys.h"
#include "edlanes_protocol.h"

enum { PAIRS = EDLANES_PAIRS, INPUT_BYTES = 3 * EDLANES_BYTES + 1 };

/* After the multiplications the scratch holds the digests, and then what is hashed. */
_Static_assert((int)PAIRS *(EDLANES_DIGEST_BYTES + INPUT_BYTES) <= (int)EDLANES_SCRATCH_BYTES, "those fit");

static void start(const edlanes_kernels *kernels, int alone, void *pending, void *product, const void *scalars,
                  const void *points) {
    (void)alone;
    edlanes_call_start_ecdh(kernels, pending, product, scalars, points);
}

/* Sets each point to what it shares with its scalar: zeros if either is no key. Gives 0, or 1 for a fault. */
static unsigned multiply(const edlanes_kernels *kernels, edlanes_workspace *space, size_t count) {
#ifdef EDLANES_HAS_KERNEL_FINISH_ECDH
    const edlanes_multiplication how = {start, edlanes_call_finish_ecdh, kernels->start_ecdh_alone};
#else
    const edlanes_multiplication how = {start, edlanes_call_finish_point, kernels->start_ecdh_alone};
#endif
    unsigned fault = 0;
#ifdef EDLANES_HAS_KERNEL_HALVE_KEYS
    for (size_t at = 0; at < count; at += kernels->lanes) {
        edlanes_lane_rows excess = {{0}};
        edlanes_call_halve_keys(kernels, space->scalars[at], excess, space->scalars[PAIRS + at]);
        fault |= edlanes_is_zero((const uint8_t *)excess, sizeof excess) ^ 1;
    }
#endif
    return fault | edlanes_multiply_batch(kernels, &how, space, count);
}

/* Writes `first` if `which` is 1, and `second` if it is 0. */
static void choose(unsigned which, uint8_t *out, const uint8_t *first, const uint8_t *second, size_t size) {
    const volatile uint8_t mask = (uint8_t)(0 - which); /* so that no compiler branches on it */
    const uint8_t chosen = mask;
    for (size_t index = 0; index < size; index++) {
        out[index] = (uint8_t)(second[index] ^ ((first[index] ^ second[index]) & chosen));
    }
}

static unsigned is_less(const uint8_t *a, const uint8_t *b) {
    unsigned borrow = 0;
    for (size_t index = 0; index < EDLANES_BYTES; index++) {
        const size_t at = EDLANES_KEYS_ORDER_BIG_ENDIAN ? EDLANES_BYTES - 1 - index : index;
        borrow = ((unsigned)a[at] - b[at] - borrow) >> 8 & 1;
    }
    return borrow;
}

/* Where nothing is shared, the private key takes its place. Gives 1 in that case. */
static unsigned write_input(uint8_t *input, const edlanes_workspace *space, size_t index, const uint8_t *peer) {
    static const uint8_t flags[] = {EDLANES_FLAG_SHARED, EDLANES_FLAG_FAILED};
    const uint8_t *own = space->points[PAIRS + index];
    const unsigned failed = edlanes_is_zero(space->points[index], EDLANES_BYTES);
    const unsigned own_first = is_less(own, peer);
    choose(own_first, input + EDLANES_KEYS_AT, own, peer, EDLANES_BYTES);
    choose(own_first, input + EDLANES_KEYS_AT + EDLANES_BYTES, peer, own, EDLANES_BYTES);
    choose(failed, input + EDLANES_FLAG_AT, flags + 1, flags, 1);
    choose(failed, input + EDLANES_FLAG_AT + 1, space->scalars[PAIRS + index], space->points[index], EDLANES_BYTES);
    return failed;
}

static edlanes_status exchange(const edlanes_secret_call *call) {
    edlanes_workspace workspace;
    edlanes_workspace *const space = &workspace;
    edlanes_open_workspace(space);
    static const edlanes_framing label = {NULL, EDLANES_TEXT(EDLANES_EXCHANGE_LABEL), EDLANES_TEXT("")};
    edlanes_hash_job jobs[PAIRS];
    unsigned failed = 0;
    unsigned fault = 0;
    for (size_t done = 0; done < call->count; done += PAIRS) {
        const size_t count = edlanes_smaller(call->count - done, PAIRS);
        uint8_t peers[PAIRS * EDLANES_BYTES]; /* they are multiplied, and then hashed */
        edlanes_read_once(peers, call->points + done * EDLANES_BYTES, count * EDLANES_BYTES);
        fault |= edlanes_make_pairs(call->kernels, space, call->secrets + done * EDLANES_BYTES, count, PAIRS);
        for (size_t index = 0; index < count; index++) {
            memcpy(space->points[index], peers + index * EDLANES_BYTES, EDLANES_BYTES);
        }
        fault |= multiply(call->kernels, space, count);
        for (size_t index = 0; index < count; index++) {
            uint8_t *input = space->scratch + count * EDLANES_DIGEST_BYTES + index * INPUT_BYTES;
            failed |= write_input(input, space, index, peers + index * EDLANES_BYTES);
            jobs[index] = (edlanes_hash_job){NULL, NULL, input, INPUT_BYTES};
        }
        edlanes_hash_framed(call->kernels, &label, jobs, count, space->scratch);
        for (size_t index = 0; index < count; index++) {
            edlanes_copy_unless(fault | edlanes_is_zero(space->points[PAIRS + index], EDLANES_BYTES),
                                call->out + (done + index) * EDLANES_ECDH_BYTES,
                                space->scratch + index * EDLANES_DIGEST_BYTES);
        }
    }
    return edlanes_unless_fault(fault, (edlanes_status)failed);
}

edlanes_status edlanes_ecdh_with(const edlanes_kernels *kernels, const uint8_t *private_keys, const uint8_t *peers,
                                 size_t count, uint8_t *secrets) {
    edlanes_secret_call call = {
        .kernels = kernels, .secrets = private_keys, .points = peers, .count = count, .out = secrets};
    edlanes_status status =
        kernels ? edlanes_check_column(peers, secrets, count, EDLANES_BYTES) : EDLANES_ERROR_UNSUPPORTED;
    if (status == EDLANES_OK) {
        status = edlanes_check_column(private_keys, secrets, count, EDLANES_BYTES);
    }
    return status == EDLANES_OK ? edlanes_run_and_wipe(exchange, &call) : status;
}

edlanes_status edlanes_ecdh_many(const uint8_t *private_keys, const uint8_t *peers, size_t count, uint8_t *secrets) {
    return edlanes_ecdh_with(edlanes_default_choice().kernels, private_keys, peers, count, secrets);
}
