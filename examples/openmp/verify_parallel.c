/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Verifies a large batch on every core. edlanes starts no threads and is reentrant, so OpenMP simply shares out slices.
 *
 *     make
 *     cc -O2 -fopenmp -Igenerated examples/openmp/verify_parallel.c build/libedlanes.a -o build/verify_parallel
 *     OMP_PLACES=cores OMP_PROC_BIND=spread build/verify_parallel
 *
 * One thread for each physical core is enough: a core's two hardware threads share its vector multiplier. */
#include <edlanes.h>

#include <stdio.h>
#include <string.h>

/* A multiple of every backend's lanes, and small enough that the threads finish close together. */
enum { SLICE = 256 };

/* Gives the same status and verdicts as edlanes_verify_many. */
static edlanes_status verify_parallel(edlanes_rule rule, const edlanes_item *items, size_t count, uint8_t *valid) {
    if (count <= SLICE || !items || !valid)
        return edlanes_verify_many(rule, items, count, valid);

    int lowest = EDLANES_OK, highest = EDLANES_OK;
#pragma omp parallel for schedule(dynamic) reduction(min : lowest) reduction(max : highest)
    for (size_t first = 0; first < count; first += SLICE) {
        size_t size = count - first < SLICE ? count - first : SLICE;
        int status = edlanes_verify_many(rule, items + first, size, valid + first);
        lowest = status < lowest ? status : lowest;
        highest = status > highest ? status : highest;
    }
    if (lowest < 0) { /* an error in any slice leaves nothing marked valid */
        memset(valid, 0, count);
        return (edlanes_status)lowest;
    }
    return (edlanes_status)highest;
}

static const uint8_t message[] = "one signature in each lane";
static const uint8_t public_key[32] = {0x5c, 0x4e, 0x00, 0x35, 0x60, 0x32, 0x00, 0xa4, 0xa4, 0x13, 0xc9,
                                       0x89, 0x52, 0x4d, 0x62, 0xbf, 0x7f, 0x64, 0x23, 0xa6, 0xa9, 0xc5,
                                       0x56, 0xea, 0x78, 0x9d, 0x96, 0xe4, 0xff, 0x78, 0xb4, 0xa2};
static const uint8_t signature[64] = {0x6b, 0x3c, 0x19, 0x98, 0x2a, 0xd9, 0xe9, 0x4e, 0x37, 0xa4, 0xa7, 0x35, 0xbb,
                                      0x3e, 0x71, 0x54, 0x26, 0xee, 0xf1, 0x04, 0x40, 0x21, 0x81, 0x31, 0x5d, 0x01,
                                      0x4b, 0x71, 0x6b, 0x7f, 0x2e, 0xf7, 0xaa, 0xfc, 0xb7, 0x84, 0x3c, 0xe0, 0x54,
                                      0xd7, 0x1b, 0x80, 0xa8, 0x89, 0x87, 0xd8, 0xca, 0xe1, 0x47, 0xb4, 0xfb, 0xb0,
                                      0x34, 0xa8, 0x24, 0xeb, 0x5a, 0x1e, 0xd7, 0xa9, 0xca, 0xca, 0xa7, 0x0c};

enum { COUNT = 5000, CUT_EVERY = 1000 };

/* Verifies copies of one signature, a few with the message cut short, and fails if any verdict is unexpected. */
int main(void) {
    static edlanes_item items[COUNT];
    static uint8_t valid[COUNT];
    const size_t length = sizeof message - 1;
    for (size_t i = 0; i < COUNT; i++)
        items[i] = (edlanes_item){public_key, signature, message, (i + 1) % CUT_EVERY ? length : length - 1};

    edlanes_status status = verify_parallel(EDLANES_RULE_STRICT, items, COUNT, valid);
    if (status < 0) {
        fprintf(stderr, "edlanes gave error %d; see edlanes_status in edlanes.h\n", status);
        return 2;
    }

    int as_expected = status == EDLANES_INVALID;
    for (size_t i = 0; i < COUNT; i++) {
        if (!valid[i])
            printf("item %zu is invalid\n", i);
        as_expected &= valid[i] == (items[i].message_len == length);
    }
    printf("checked %d signatures with the %s backend\n", COUNT, edlanes_backend());
    return as_expected ? 0 : 1;
}
