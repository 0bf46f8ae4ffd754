/* Fills the upper SSE registers, makes a public key, and prints how many of those registers are not zero afterwards. */
#include "edlanes.h"

#include <stdio.h>

#define FOR_EACH_REGISTER(instruction) ".irp n, 8, 9, 10, 11, 12, 13, 14, 15\n" instruction "\n.endr"
enum { REGISTERS = 8 };

int main(void) {
    static const uint8_t seed[32] = {1};
    uint8_t key[32];
    uint64_t after[REGISTERS][2] = {{0}};
    __asm__ volatile(FOR_EACH_REGISTER("pcmpeqd %%xmm\\n, %%xmm\\n") : : : "memory");
    const edlanes_status status = edlanes_public_keys(seed, 1, key);
    __asm__ volatile(FOR_EACH_REGISTER("movdqu %%xmm\\n, 16 * (\\n - 8)(%0)") : : "r"(after) : "memory");
    int left = 0;
    for (int index = 0; index < REGISTERS; index++) {
        left += after[index][0] || after[index][1];
    }
    printf("%d\n", left);
    return status;
}
