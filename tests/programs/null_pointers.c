/* Gives the verifying functions and edlanes_dsm_many NULL for each of their pointers, and the latter buffers that
 * overlap. Prints the expectations that do not hold. */
#include <stdio.h>
#include <string.h>

#include "samples.h"

static int failures;

static void expect(int holds, const char *claim) {
    if (!holds)
        failures += printf("failed: %s\n", claim) > 0;
}

#define EXPECT(claim) expect(claim, #claim)

static void check_verify(edlanes_item item) {
    const edlanes_rule rule = EDLANES_RULE_STRICT;
    uint8_t valid = 1;
    EXPECT(edlanes_verify(rule, &item) == EDLANES_OK);
    EXPECT(edlanes_verify(rule, NULL) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verify_many(rule, &item, 1, NULL) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verify_many(rule, NULL, 1, &valid) == EDLANES_ERROR_NULL && !valid);
    EXPECT(edlanes_verify_many(rule, NULL, 0, NULL) == EDLANES_OK);

    item.message = NULL;
    item.message_len = valid = 1;
    EXPECT(edlanes_verify(rule, &item) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verify_many(rule, &item, 1, &valid) == EDLANES_ERROR_NULL && !valid);
}

static void check_combined(edlanes_item item) {
    enum { COUNT = 128 };
    const edlanes_rule rule = EDLANES_RULE_ZIP215;
    edlanes_item items[COUNT];
    uint8_t valid[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        items[i] = item;
    EXPECT(edlanes_verify_combined(rule, items, COUNT, valid) == EDLANES_OK && valid[0]);
    EXPECT(edlanes_verify_combined(rule, items, COUNT, NULL) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verify_combined(rule, NULL, COUNT, valid) == EDLANES_ERROR_NULL && !valid[0]);
    EXPECT(edlanes_verify_combined(rule, NULL, 0, NULL) == EDLANES_OK);
}

static void check_known(edlanes_item item) {
    const edlanes_rule rule = EDLANES_RULE_STRICT;
    edlanes_keyset *empty = edlanes_keyset_new(NULL, 0);
    uint8_t valid[2] = {1, 1};
    EXPECT(!edlanes_keyset_new(NULL, 1));
    EXPECT(edlanes_verify_known(empty, rule, &item, 1, valid) == EDLANES_OK);
    EXPECT(edlanes_verify_known(NULL, rule, &item, 1, &valid[0]) == EDLANES_ERROR_NULL && !valid[0]);
    EXPECT(edlanes_verify_known(empty, rule, NULL, 1, &valid[1]) == EDLANES_ERROR_NULL && !valid[1]);
    EXPECT(edlanes_verify_known(empty, rule, &item, 1, NULL) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_verify_known(empty, rule, NULL, 0, NULL) == EDLANES_OK);
    edlanes_keyset_free(empty);
    edlanes_keyset_free(NULL);
}

static void check_dsm(const uint8_t *point) {
    const uint8_t scalar[32] = {1};
    uint8_t out[32], valid[4] = {1, 1, 1, 1};
    EXPECT(edlanes_dsm_many(NULL, scalar, point, 1, out, &valid[0]) == EDLANES_ERROR_NULL && !valid[0]);
    EXPECT(edlanes_dsm_many(scalar, NULL, point, 1, out, &valid[1]) == EDLANES_ERROR_NULL && !valid[1]);
    EXPECT(edlanes_dsm_many(scalar, scalar, NULL, 1, out, &valid[2]) == EDLANES_ERROR_NULL && !valid[2]);
    EXPECT(edlanes_dsm_many(scalar, scalar, point, 1, NULL, &valid[3]) == EDLANES_ERROR_NULL && !valid[3]);
    EXPECT(edlanes_dsm_many(scalar, scalar, point, 1, out, NULL) == EDLANES_ERROR_NULL);
    EXPECT(edlanes_dsm_many(NULL, NULL, NULL, 0, NULL, NULL) == EDLANES_OK);
}

/* Moves an output across each input. The call gives the right results, or is refused with nothing marked valid. */
static void check_dsm_overlaps(const uint8_t *key) {
    enum { COUNT = 17, SIZE = 32 * COUNT };
    static const int shifts[] = {-SIZE, -33, -1, 0, 1, 32, SIZE - 1, SIZE};
    uint8_t inputs[3][SIZE] = {{0}}, right[SIZE], spare[SIZE], memory[3 * SIZE];
    for (int i = 0; i < COUNT; i++) {
        inputs[0][32 * i] = inputs[1][32 * i + 1] = (uint8_t)(i + 1);
        memcpy(&inputs[2][32 * i], key, 32);
    }
    EXPECT(edlanes_dsm_many(inputs[0], inputs[1], inputs[2], COUNT, right, spare) == EDLANES_OK);
    for (int trial = 0; trial < 6; trial++) {
        for (size_t i = 0; i < sizeof shifts / sizeof *shifts; i++) {
            const uint8_t *in[3] = {inputs[0], inputs[1], inputs[2]};
            uint8_t *moved = memory + SIZE + shifts[i];
            uint8_t *out = trial < 3 ? moved : spare, *valid = trial < 3 ? spare : moved;
            in[trial % 3] = memcpy(memory + SIZE, inputs[trial % 3], SIZE);
            const edlanes_status status = edlanes_dsm_many(in[0], in[1], in[2], COUNT, out, valid);
            if (0 < shifts[i] && shifts[i] < SIZE)
                EXPECT(status == EDLANES_ERROR_OVERLAP && !memchr(valid, 1, COUNT));
            else
                EXPECT(status == EDLANES_OK && !memcmp(out, right, SIZE));
        }
    }
    EXPECT(edlanes_dsm_many(inputs[0], inputs[1], inputs[2], COUNT, spare, spare + SIZE - 1 - COUNT) ==
           EDLANES_ERROR_OVERLAP);
}

int main(void) {
    sample honest;
    start_samples(0);
    make_sample(&honest, HONEST);
    check_verify(as_item(&honest));
    check_combined(as_item(&honest));
    check_known(as_item(&honest));
    check_dsm(honest.public_key);
    check_dsm_overlaps(honest.public_key);
    return failures != 0;
}
