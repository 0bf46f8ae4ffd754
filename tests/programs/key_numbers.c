/* Takes public keys in hex, and prints the number that combined verification gives to each. */
#include <stdio.h>

#include "edlanes_chunk.h"
#include "edlanes_system.h"

int main(int argc, char **argv) {
    static uint8_t keys[EDLANES_LARGEST_CHUNK][EDLANES_SIGNATURE_BYTES];
    static edlanes_item items[EDLANES_LARGEST_CHUNK];
    const size_t count = (size_t)argc - 1;
    if (count > EDLANES_LARGEST_CHUNK) {
        return 2;
    }
    for (size_t item = 0; item < count; item++) {
        for (size_t byte = 0; byte < EDLANES_BYTES; byte++) {
            const char digits[] = {argv[item + 1][2 * byte], argv[item + 1][2 * byte + 1], 0};
            keys[item][byte] = (uint8_t)strtoul(digits, NULL, 16);
        }
        items[item] = (edlanes_item){keys[item], keys[item], NULL, 0};
    }
    edlanes_chunk chunk = {.kernels = edlanes_widest_kernels()};
    const size_t packs = edlanes_packs(chunk.kernels, count);
    void *block = NULL;
    uint8_t *memory = edlanes_allocate(edlanes_place_chunk(&chunk, NULL, packs), &block);
    if (!block) {
        return 2;
    }
    edlanes_place_chunk(&chunk, memory, packs);
    chunk.count = count;
    chunk.packs = packs;
    edlanes_hold_items(chunk.kernels, chunk.held, items, count);
    edlanes_decode_chunk(&chunk);
    for (size_t item = 0; item < count; item++) {
        printf("%u\n", (unsigned)chunk.key_of[item]);
    }
    free(block);
    return 0;
}
