/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_edwards25519.h"

#include "edlanes_clamp.h"
#include "edlanes_hash.h"

const edlanes_encoding edlanes_edwards25519 = {edlanes_call_decode_edwards, edlanes_call_validate_edwards,
                                               edlanes_call_encode_edwards};

/* A key that is refused gives zeros: a point of small order, which X25519 refuses in turn. */
static edlanes_status convert_keys(const edlanes_bulk_call *call) {
    const size_t lanes = call->kernels->lanes;
    unsigned bad = 0;
    edlanes_desk desk;
    edlanes_open_desk(&desk, call);
    for (size_t done = 0; done < call->count; done += lanes) {
        const size_t first = done % (2 * lanes);
        if (!first) {
            edlanes_validate_two(&desk, call->first, done);
        }
        edlanes_call_montgomery_u(call->kernels, desk.results, desk.rows + first * EDLANES_BYTES);
        for (size_t lane = 0; lane < edlanes_smaller(call->count - done, lanes); lane++) {
            bad |= edlanes_give(call, done + lane, desk.results + lane * EDLANES_BYTES, desk.good[first + lane] & 1, 0);
        }
    }
    return (edlanes_status)bad;
}

static edlanes_status convert_seeds(const edlanes_bulk_call *call) {
    edlanes_hash_job jobs[EDLANES_HASH_CHUNK];
    uint8_t digests[EDLANES_HASH_CHUNK * EDLANES_DIGEST_BYTES];
    for (size_t done = 0; done < call->count; done += EDLANES_HASH_CHUNK) {
        const size_t count = edlanes_smaller(call->count - done, EDLANES_HASH_CHUNK);
        for (size_t index = 0; index < count; index++) {
            jobs[index] = (edlanes_hash_job){.first = call->first + (done + index) * EDLANES_BYTES};
        }
        edlanes_hash_jobs(call->kernels, jobs, count, digests);
        for (size_t index = 0; index < count; index++) {
            edlanes_clamp(digests + index * EDLANES_DIGEST_BYTES);
        }
        edlanes_read_rows(call->out + done * EDLANES_BYTES, count, digests, EDLANES_DIGEST_BYTES, count);
    }
    return EDLANES_OK;
}

const edlanes_operation edlanes_key_conversion = {convert_keys, EDLANES_GIVES_EACH | EDLANES_GIVES_VALID};
const edlanes_operation edlanes_seed_conversion = {convert_seeds, EDLANES_GIVES_EACH};

edlanes_status edlanes_x25519_from_public_keys(const uint8_t *public_keys, size_t count, uint8_t *out, uint8_t *valid) {
    return edlanes_bulk(&edlanes_edwards25519, &edlanes_key_conversion, public_keys, NULL, count, out, valid);
}

edlanes_status edlanes_x25519_from_seeds(const uint8_t *seeds, size_t count, uint8_t *out) {
    return edlanes_bulk(NULL, &edlanes_seed_conversion, seeds, NULL, count, out, NULL);
}

edlanes_status edlanes_edwards25519_is_valid(const uint8_t *points, size_t count, uint8_t *valid) {
    return edlanes_bulk(&edlanes_edwards25519, &edlanes_validation, points, NULL, count, NULL, valid);
}

edlanes_status edlanes_edwards25519_add(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_edwards25519, &edlanes_addition, a, b, count, out, valid);
}

edlanes_status edlanes_edwards25519_sub(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_edwards25519, &edlanes_subtraction, a, b, count, out, valid);
}

edlanes_status edlanes_edwards25519_mul(const uint8_t *scalars, const uint8_t *points, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_edwards25519, &edlanes_multiples, scalars, points, count, out, valid);
}

edlanes_status edlanes_edwards25519_mul_base(const uint8_t *scalars, size_t count, uint8_t *out, uint8_t *valid) {
    return edlanes_bulk(&edlanes_edwards25519, &edlanes_base_multiples, scalars, NULL, count, out, valid);
}

edlanes_status edlanes_edwards25519_multiscalar(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                uint8_t out[32]) {
    return edlanes_bulk(&edlanes_edwards25519, &edlanes_secret_sum, scalars, points, count, out, NULL);
}

edlanes_status edlanes_edwards25519_multiscalar_vartime(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                        uint8_t out[32]) {
    return edlanes_bulk(&edlanes_edwards25519, &edlanes_public_sum, scalars, points, count, out, NULL);
}
