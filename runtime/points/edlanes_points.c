/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Arithmetic on points, in either encoding. */
#include "edlanes_bulk.h"

static void join(edlanes_desk *desk,
                 void (*kernel)(const edlanes_kernels *, void *, const void *, const void *, size_t)) {
    const edlanes_kernels *kernels = desk->kernels;
    desk->encoding->read(kernels, desk->good, desk->decoded, desk->rows, desk->packs);
    kernel(kernels, desk->points, desk->decoded, desk->decoded + desk->packs * kernels->decoded_bytes, desk->packs);
    desk->encoding->write(kernels, desk->rows, desk->points, desk->packs);
}

static void add(edlanes_desk *desk) { join(desk, edlanes_call_add_points); }

static void subtract(edlanes_desk *desk) { join(desk, edlanes_call_subtract_points); }

static void multiply(edlanes_desk *desk) {
    edlanes_read_terms(desk);
    edlanes_call_multiply_points(desk->kernels, desk->points, desk->decoded, desk->rows, desk->packs);
    desk->encoding->write(desk->kernels, desk->rows, desk->points, desk->packs);
}

static void multiply_base(edlanes_desk *desk) {
    const edlanes_kernels *kernels = desk->kernels;
    edlanes_call_check_scalars(kernels, desk->good, desk->rows, desk->packs);
    if (desk->count == 1) {
        for (size_t lane = 1; lane < kernels->lanes; lane++) {
            memcpy(desk->rows[lane], desk->rows[0], sizeof *desk->rows);
        }
        edlanes_call_base_points_alone(kernels, desk->points, desk->rows);
    } else {
        edlanes_call_base_points(kernels, desk->points, desk->rows, desk->packs);
    }
    desk->encoding->write(kernels, desk->rows, desk->points, desk->packs);
}

enum { UNARY = EDLANES_FIRST | EDLANES_RESULTS | EDLANES_VERDICTS, BINARY = UNARY | EDLANES_SECOND };

const edlanes_operation edlanes_addition = {edlanes_map, add, BINARY, EDLANES_NO_POINT};
const edlanes_operation edlanes_subtraction = {edlanes_map, subtract, BINARY, EDLANES_NO_POINT};
const edlanes_operation edlanes_multiples = {edlanes_map, multiply, BINARY, EDLANES_NO_POINT};
const edlanes_operation edlanes_base_multiples = {edlanes_map, multiply_base, UNARY, EDLANES_NO_POINT};
