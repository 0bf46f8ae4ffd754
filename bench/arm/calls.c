/* One kind of call, on the backend that EDLANES_BACKEND names.
 *
 *     calls                         writes the inputs
 *     calls OPERATION COUNT ROUNDS  reads them, makes so many calls, and prints the nanoseconds of the quickest
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "edlanes.h"

enum { MOST = 256, BYTES = 32 };

static struct { uint8_t seeds[MOST][BYTES], keys[MOST][BYTES], signatures[MOST][2 * BYTES]; } inputs;
static const uint8_t *messages[MOST];
static size_t lengths[MOST];
static edlanes_item items[MOST];

static int write_inputs(void) {
    uint32_t state = 1;
    for (size_t at = 0; at < sizeof inputs.seeds; at++) {
        state = state * 1664525 + 1013904223;
        inputs.seeds[at / BYTES][at % BYTES] = (uint8_t)(state >> 24);
    }
    return edlanes_public_keys(inputs.seeds[0], MOST, inputs.keys[0]) ||
           edlanes_sign_each(inputs.seeds[0], messages, lengths, MOST, inputs.signatures[0]) ||
           fwrite(&inputs, sizeof inputs, 1, stdout) != 1;
}

static edlanes_status call(const char *operation, size_t count) {
    static uint8_t out[MOST * 2 * BYTES];
    if (!strcmp(operation, "verify")) {
        return edlanes_verify_many(EDLANES_RULE_ZIP215, items, count, out);
    }
    if (!strcmp(operation, "sign")) {
        return edlanes_sign_many(inputs.seeds[0], messages, lengths, count, out);
    }
    return edlanes_x25519_many(inputs.seeds[0], inputs.keys[0], count, out);
}

static double nanoseconds(void) {
    struct timespec now = {0};
    return timespec_get(&now, TIME_UTC) ? (double)now.tv_sec * 1e9 + (double)now.tv_nsec : 0;
}

int main(int argc, char **argv) {
    for (size_t index = 0; index < MOST; index++) {
        messages[index] = inputs.seeds[index];
        lengths[index] = BYTES;
        items[index] = (edlanes_item){inputs.keys[index], inputs.signatures[index], messages[index], BYTES};
    }
    if (argc != 4) {
        return write_inputs();
    }
    const size_t count = strtoul(argv[2], NULL, 10);
    if (count > MOST || fread(&inputs, sizeof inputs, 1, stdin) != 1) {
        return 1;
    }
    double best = 0;
    for (size_t left = strtoul(argv[3], NULL, 10); left; left--) {
        const double start = nanoseconds();
        if (call(argv[1], count) != EDLANES_OK) {
            return 1;
        }
        const double taken = nanoseconds() - start;
        best = best == 0 || taken < best ? taken : best;
    }
    return printf("%.0f\n", best) < 0;
}
