/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_ristretto255.h"

const edlanes_encoding edlanes_ristretto255 = {edlanes_call_decode_ristretto, NULL, edlanes_call_encode_ristretto};

/* An element is the sum of what the two halves of its string are mapped to. */
static edlanes_status derive(const edlanes_bulk_call *call) {
    const size_t lanes = call->kernels->lanes;
    edlanes_desk desk;
    edlanes_open_desk(&desk, call);
    memset(desk.good, UINT8_MAX, sizeof desk.good);
    for (size_t done = 0; done < call->count; done += lanes) {
        for (size_t half = 0; half < 2; half++) {
            edlanes_read_rows(desk.rows + half * lanes * EDLANES_BYTES, lanes,
                              call->first + (2 * done + half) * EDLANES_BYTES, (size_t)2 * EDLANES_BYTES,
                              call->count - done);
        }
        edlanes_call_map_ristretto(call->kernels, desk.spare, desk.rows);
        edlanes_join_two(&desk, 0);
        edlanes_give_points(&desk, done);
    }
    return EDLANES_OK;
}

const edlanes_operation edlanes_derivation = {derive, EDLANES_TAKES_WIDE | EDLANES_GIVES_EACH};

edlanes_status edlanes_ristretto255_from_uniform(const uint8_t *strings, size_t count, uint8_t *out) {
    return edlanes_bulk(&edlanes_ristretto255, &edlanes_derivation, strings, NULL, count, out, NULL);
}

edlanes_status edlanes_ristretto255_is_valid(const uint8_t *points, size_t count, uint8_t *valid) {
    return edlanes_bulk(&edlanes_ristretto255, &edlanes_validation, points, NULL, count, NULL, valid);
}

edlanes_status edlanes_ristretto255_add(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_ristretto255, &edlanes_addition, a, b, count, out, valid);
}

edlanes_status edlanes_ristretto255_sub(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_ristretto255, &edlanes_subtraction, a, b, count, out, valid);
}

edlanes_status edlanes_ristretto255_mul(const uint8_t *scalars, const uint8_t *points, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_ristretto255, &edlanes_multiples, scalars, points, count, out, valid);
}

edlanes_status edlanes_ristretto255_mul_base(const uint8_t *scalars, size_t count, uint8_t *out, uint8_t *valid) {
    return edlanes_bulk(&edlanes_ristretto255, &edlanes_base_multiples, scalars, NULL, count, out, valid);
}

edlanes_status edlanes_ristretto255_multiscalar(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                uint8_t out[32]) {
    return edlanes_bulk(&edlanes_ristretto255, &edlanes_secret_sum, scalars, points, count, out, NULL);
}

edlanes_status edlanes_ristretto255_multiscalar_vartime(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                        uint8_t out[32]) {
    return edlanes_bulk(&edlanes_ristretto255, &edlanes_public_sum, scalars, points, count, out, NULL);
}
