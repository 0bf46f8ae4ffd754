/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The group of RFC 9496. */
#include "edlanes_bulk.h"

static const edlanes_encoding ristretto = {edlanes_call_read_ristretto, edlanes_call_write_ristretto};

static void validate_ristretto(edlanes_desk *desk) {
    ristretto.read(desk->kernels, desk->good + desk->second, desk->decoded, desk->rows + desk->second, 1);
}

static void derive(edlanes_desk *desk) {
    edlanes_call_derive_elements(desk->kernels, desk->points, desk->rows + desk->second, desk->packs);
    ristretto.write(desk->kernels, desk->rows, desk->points, desk->packs);
}

edlanes_status edlanes_ristretto255_from_uniform(const uint8_t *strings, size_t count, uint8_t *out) {
    static const edlanes_operation operation = {edlanes_map, derive, EDLANES_WIDE | EDLANES_RESULTS, 0};
    return edlanes_bulk(&operation, &ristretto, NULL, strings, count, out, NULL);
}

edlanes_status edlanes_ristretto255_is_valid(const uint8_t *points, size_t count, uint8_t *valid) {
    static const edlanes_operation operation = {edlanes_map, validate_ristretto, EDLANES_SECOND | EDLANES_VERDICTS, 0};
    return edlanes_bulk(&operation, &ristretto, NULL, points, count, NULL, valid);
}

edlanes_status edlanes_ristretto255_add(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_addition, &ristretto, a, b, count, out, valid);
}

edlanes_status edlanes_ristretto255_sub(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_subtraction, &ristretto, a, b, count, out, valid);
}

edlanes_status edlanes_ristretto255_mul(const uint8_t *scalars, const uint8_t *points, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_multiples, &ristretto, scalars, points, count, out, valid);
}

edlanes_status edlanes_ristretto255_mul_base(const uint8_t *scalars, size_t count, uint8_t *out, uint8_t *valid) {
    return edlanes_bulk(&edlanes_base_multiples, &ristretto, scalars, NULL, count, out, valid);
}

edlanes_status edlanes_ristretto255_multiscalar(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                uint8_t out[32]) {
    return edlanes_bulk(&edlanes_secret_sum, &ristretto, scalars, points, count, out, NULL);
}

edlanes_status edlanes_ristretto255_multiscalar_vartime(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                        uint8_t out[32]) {
    return edlanes_bulk(&edlanes_public_sum, &ristretto, scalars, points, count, out, NULL);
}
