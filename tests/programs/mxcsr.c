/* Prints the MXCSR that a kernel for secrets sees, and the caller's afterwards: first on a CPU whose timing does not
 * depend on that register, and then on one whose timing does. The linker sends here the CPU's features, and
 * the call that follows each such kernel. */
#include <stdio.h>

#include "edlanes_cpu.h"
#include "edlanes_dispatch.h"

void real_note(struct edlanes_stack_watch *watch, uintptr_t lowest) __asm__("__real_edlanes_note_stack");
void note(struct edlanes_stack_watch *watch, uintptr_t lowest) __asm__("__wrap_edlanes_note_stack");
unsigned real_features(void) __asm__("__real_edlanes_cpu_features");
unsigned features(void) __asm__("__wrap_edlanes_cpu_features");

static unsigned timing, seen;

unsigned features(void) { return (real_features() & ~(unsigned)EDLANES_CPU_MXCSR_TIMING) | timing; }

void note(struct edlanes_stack_watch *watch, uintptr_t lowest) {
    seen = __builtin_ia32_stmxcsr();
    real_note(watch, lowest);
}

int main(void) {
    static const uint8_t secret[EDLANES_BYTES] = {9};
    uint8_t out[EDLANES_BYTES];
    uint8_t valid = 0;
    __builtin_ia32_ldmxcsr(0x7f81);
    for (int affected = 0; affected < 2; affected++) {
        timing = affected ? EDLANES_CPU_MXCSR_TIMING : 0;
        edlanes_public_keys(secret, 1, out);
        printf("%x ", seen);
        edlanes_x25519_many(secret, secret, 1, out);
        printf("%x ", seen);
        edlanes_ristretto255_mul_base(secret, 1, out, &valid);
        printf("%x %x\n", seen, __builtin_ia32_stmxcsr());
    }
    return 0;
}
