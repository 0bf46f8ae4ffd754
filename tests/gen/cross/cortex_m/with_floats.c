/* Turns the floating-point unit on, and runs the self-test. The linker sends each call of the split here, where it
 * first runs a loop instruction, as a compiler may put anywhere in it. */
#include <stddef.h>
#include <stdint.h>

#include "edlanes_self_test.h"

typedef void kernel(void *, const void *, size_t);
extern kernel *const real_splits[] __asm__("__real_edlanes_each_propose_splits");
static int splits;

static void loop_and_split(void *out, const void *in, size_t packs) {
#ifdef __arm__
    __asm__ volatile("dls lr, %0\n1:\tnop\n\tle lr, 1b" : : "r"(2) : "lr");
#endif
    splits++;
    real_splits[0](out, in, packs);
}

kernel *const wrapped[] __asm__("__wrap_edlanes_each_propose_splits") = {loop_and_split};

int main(void) {
    volatile uint32_t *const coprocessor_access =
        (volatile uint32_t *)0xe000ed88; /* NOLINT(performance-no-int-to-ptr) */
    *coprocessor_access |= 0xf << 20;
#ifdef __arm__
    __asm__ volatile("dsb\n\tisb" : : : "memory");
#endif
    return edlanes_self_test() || !splits;
}
