/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Points as RFC 8032 encodes them, and the keys of X25519 that belong to those of Ed25519. */
#include "edlanes_bulk.h"
#include "edlanes_rfc.h"

static const edlanes_encoding edwards = {edlanes_call_read_edwards, edlanes_call_write_edwards};

static void validate_edwards(edlanes_desk *desk) {
    edwards.read(desk->kernels, desk->good + desk->second, desk->decoded, desk->rows + desk->second, 1);
    edlanes_call_validate_points(desk->kernels, desk->good + desk->second, desk->decoded, 1);
}

static void convert(edlanes_desk *desk) {
    validate_edwards(desk);
    edlanes_call_convert_keys(desk->kernels, desk->rows, desk->rows + desk->second, desk->packs);
}

static void expand_seeds(edlanes_desk *desk) {
    edlanes_hash_job jobs[2 * EDLANES_MOST_LANES];
    edlanes_digest digests[2 * EDLANES_MOST_LANES];
    for (size_t index = 0; index < desk->count; index++) {
        jobs[index] = (edlanes_hash_job){.first = desk->rows[index], .digest = digests[index]};
    }
    edlanes_hash(desk->kernels, NULL, jobs, desk->count);
    for (size_t index = 0; index < desk->count; index++) {
        memcpy(desk->rows[index], digests[index], sizeof *desk->rows);
        edlanes_clamp(desk->rows[index]);
    }
}

/* A key that is refused gives zeros: a point of small order, which X25519 refuses in turn. */
edlanes_status edlanes_x25519_from_public_keys(const uint8_t *public_keys, size_t count, uint8_t *out, uint8_t *valid) {
    static const edlanes_operation operation = {edlanes_map, convert,
                                                EDLANES_SECOND | EDLANES_RESULTS | EDLANES_VERDICTS, 0};
    return edlanes_bulk(&operation, &edwards, NULL, public_keys, count, out, valid);
}

edlanes_status edlanes_x25519_from_seeds(const uint8_t *seeds, size_t count, uint8_t *out) {
    static const edlanes_operation operation = {edlanes_map, expand_seeds, EDLANES_FIRST | EDLANES_RESULTS, 0};
    return edlanes_bulk(&operation, NULL, seeds, NULL, count, out, NULL);
}

edlanes_status edlanes_edwards25519_is_valid(const uint8_t *points, size_t count, uint8_t *valid) {
    static const edlanes_operation operation = {edlanes_map, validate_edwards, EDLANES_SECOND | EDLANES_VERDICTS, 0};
    return edlanes_bulk(&operation, &edwards, NULL, points, count, NULL, valid);
}

edlanes_status edlanes_edwards25519_add(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_addition, &edwards, a, b, count, out, valid);
}

edlanes_status edlanes_edwards25519_sub(const uint8_t *a, const uint8_t *b, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_subtraction, &edwards, a, b, count, out, valid);
}

edlanes_status edlanes_edwards25519_mul(const uint8_t *scalars, const uint8_t *points, size_t count, uint8_t *out,
                                        uint8_t *valid) {
    return edlanes_bulk(&edlanes_multiples, &edwards, scalars, points, count, out, valid);
}

edlanes_status edlanes_edwards25519_mul_base(const uint8_t *scalars, size_t count, uint8_t *out, uint8_t *valid) {
    return edlanes_bulk(&edlanes_base_multiples, &edwards, scalars, NULL, count, out, valid);
}

edlanes_status edlanes_edwards25519_multiscalar(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                uint8_t out[32]) {
    return edlanes_bulk(&edlanes_secret_sum, &edwards, scalars, points, count, out, NULL);
}

edlanes_status edlanes_edwards25519_multiscalar_vartime(const uint8_t *scalars, const uint8_t *points, size_t count,
                                                        uint8_t out[32]) {
    return edlanes_bulk(&edlanes_public_sum, &edwards, scalars, points, count, out, NULL);
}
