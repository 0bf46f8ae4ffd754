/* Turns the floating-point unit on, and runs the self-test. */
#include <stdint.h>

#include "edlanes_self_test.h"

int main(void) {
    volatile uint32_t *const coprocessor_access =
        (volatile uint32_t *)0xe000ed88; /* NOLINT(performance-no-int-to-ptr) */
    *coprocessor_access |= 0xf << 20;
    __asm__ volatile("dsb\n\tisb" : : : "memory");
    return edlanes_self_test();
}
