/* Exits with 0 if the system gives two different seeds. Without one, combined verification is right but slower. */
#include <string.h>

#include "edlanes_system.h"

int main(void) {
    uint8_t first[EDLANES_SEED_BYTES] = {0}, second[EDLANES_SEED_BYTES] = {0};
    return !edlanes_random_seed(first) || !edlanes_random_seed(second) || !memcmp(first, second, sizeof first);
}
