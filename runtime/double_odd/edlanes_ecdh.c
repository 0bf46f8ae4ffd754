/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Key exchange. Each secret is the hash of the shared point and of both public keys. */
#include "edlanes_multiply.h"
#include "edlanes_protocol.h"

/* The items in a batch. The workspace holds their key pairs, and then as many entries for their shared points. */
enum { PAIRS = EDLANES_BATCH / 2 / EDLANES_MOST_LANES * EDLANES_MOST_LANES };
enum { INPUT_BYTES = 3 * EDLANES_BYTES + 1 };

/* After the multiplications the scratch holds the digests, and then what is hashed. */
_Static_assert((int)PAIRS *(EDLANES_DIGEST_BYTES + INPUT_BYTES) <= (int)EDLANES_SCRATCH_BYTES,
               "the digests and their inputs fit");

typedef struct {
    const uint8_t *private_keys;
    const uint8_t *peers;
    size_t count;
    uint8_t *secrets;
} exchange;

/* Sets the entries after the key pairs to what each pair shares with its peer: zeros if either is no key. Gives 0, or 1
 * for a fault. */
static unsigned multiply(const edlanes_kernels *kernels, const edlanes_workspace *space, const uint8_t *peers,
                         size_t count) {
    const edlanes_multiplication how = {edlanes_call_shared_points, edlanes_call_shared_points_alone,
                                        kernels->shared_points_alone, 0};
    edlanes_entry *shared = space->entries + PAIRS;
    unsigned fault = 0;
    for (size_t index = 0; index < count; index++) {
        shared[index] = space->entries[index];
        memcpy(shared[index].point, peers + index * EDLANES_BYTES, EDLANES_BYTES);
    }
#ifdef EDLANES_HAS_KERNEL_HALVE_KEYS
    for (size_t first = 0; first < count; first += kernels->lanes) {
        edlanes_row excess[EDLANES_MOST_LANES] = {{0}};
        edlanes_call_halve_keys(kernels, excess, shared + first);
        fault |=
            edlanes_is_zero((uint8_t *)excess, edlanes_smaller(count - first, kernels->lanes) * sizeof *excess) ^ 1;
    }
#endif
    return fault | edlanes_multiply(kernels, how, space, PAIRS, count);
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
        const size_t at = edlanes_own_protocol.keys_are_big_endian ? EDLANES_BYTES - 1 - index : index;
        borrow = (((unsigned)a[at] - b[at] - borrow) >> 8) & 1;
    }
    return borrow;
}

/* Where nothing is shared, the private key takes its place. Gives 1 in that case. */
static unsigned write_input(uint8_t *input, const edlanes_workspace *space, size_t index, const uint8_t *peer) {
    const edlanes_protocol *protocol = &edlanes_own_protocol;
    const uint8_t *own = space->entries[index].point;
    const uint8_t *shared = space->entries[PAIRS + index].point;
    const unsigned failed = edlanes_is_zero(shared, EDLANES_BYTES);
    const unsigned own_first = is_less(own, peer);
    choose(own_first, input + protocol->keys_at, own, peer, EDLANES_BYTES);
    choose(own_first, input + protocol->keys_at + EDLANES_BYTES, peer, own, EDLANES_BYTES);
    choose(failed, input + protocol->flag_at, &protocol->failed_flag, &protocol->shared_flag, 1);
    choose(failed, input + protocol->flag_at + 1, space->entries[index].scalar, shared, EDLANES_BYTES);
    return failed;
}

static edlanes_status agree(const edlanes_kernels *kernels, const edlanes_workspace *space, const void *arguments) {
    const exchange *call = arguments;
    const edlanes_framing label = {.before = edlanes_own_protocol.exchange_label};
    edlanes_hash_job jobs[PAIRS];
    unsigned invalid = 0;
    unsigned fault = 0;
    for (size_t done = 0; done < call->count; done += PAIRS) {
        const size_t count = edlanes_smaller(call->count - done, PAIRS);
        uint8_t peers[PAIRS * EDLANES_BYTES]; /* they are multiplied, and then hashed */
        edlanes_read_once(peers, call->peers + done * EDLANES_BYTES, count * EDLANES_BYTES);
        edlanes_expand_keys(kernels, call->private_keys + done * EDLANES_BYTES, count, space->entries, NULL);
        fault |= edlanes_multiply(kernels, edlanes_by_base(kernels), space, 0, count);
        fault |= multiply(kernels, space, peers, count);
        for (size_t index = 0; index < count; index++) {
            uint8_t *input = space->scratch + count * EDLANES_DIGEST_BYTES + index * INPUT_BYTES;
            invalid |= write_input(input, space, index, peers + index * EDLANES_BYTES);
            jobs[index] =
                (edlanes_hash_job){NULL, NULL, input, INPUT_BYTES, space->scratch + index * EDLANES_DIGEST_BYTES};
        }
        edlanes_hash(kernels, &label, jobs, count);
        for (size_t index = 0; index < count; index++) {
            const unsigned withheld = fault | edlanes_is_zero(space->entries[index].point, EDLANES_BYTES);
            edlanes_copy_unless(withheld, call->secrets + (done + index) * EDLANES_ECDH_BYTES, jobs[index].digest, 0);
        }
    }
    return edlanes_status_of(invalid, fault);
}

edlanes_status edlanes_ecdh_many(const uint8_t *private_keys, const uint8_t *peers, size_t count, uint8_t *secrets) {
    const edlanes_kernels *kernels = edlanes_default_choice().kernels;
    const exchange call = {private_keys, peers, count, secrets};
    const edlanes_status status = edlanes_check_operands(kernels, private_keys, peers, secrets, count * EDLANES_BYTES);
    return status != EDLANES_OK ? status : edlanes_run_batched(agree, kernels, &call, 0);
}
