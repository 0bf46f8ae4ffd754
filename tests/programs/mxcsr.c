/* Prints the MXCSR that a kernel for secrets sees, and the caller's afterwards: first on a CPU whose timing does not
 * depend on that register, and then on one whose timing does. The linker sends the CPU's features and that kernel here.
 */
#include <stdio.h>

#include "edlanes_cpu.h"
#include "edlanes_dispatch.h"

typedef uintptr_t kernel(void *);
extern kernel *const real_kernels[] __asm__("__real_edlanes_each_open_batch");
unsigned real_features(void) __asm__("__real_edlanes_cpu_features");
unsigned features(void) __asm__("__wrap_edlanes_cpu_features");

static unsigned timing, seen;

unsigned features(void) { return (real_features() & ~(unsigned)EDLANES_CPU_MXCSR_TIMING) | timing; }

static uintptr_t spy(void *product) {
    seen = __builtin_ia32_stmxcsr();
    return real_kernels[edlanes_default_choice().kernels->index](product);
}

kernel *const spies[] __asm__("__wrap_edlanes_each_open_batch") = {spy, spy, spy, spy, spy, spy};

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
