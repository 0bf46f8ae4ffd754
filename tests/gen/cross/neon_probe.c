/* Calls a NEON kernel with canaries in the registers that it must keep. Then makes it fault in a routine two calls
 * down, and unwinds from there. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

#include "edlanes_kernels.h"

#ifdef EDLANES_HAS_NEON
typedef edlanes_p1305_neon_element element;
int main(void);

static int keeps_registers(void) {
    static element out;
    static const element in = {{{3, 5}}};
    uint64_t changed = 0;
    register element *first __asm__("x0") = &out;
    register const element *second __asm__("x1") = &in;
    __asm__ volatile(
        ".irp n,8,9,10,11,12,13,14,15\n mov x9,\\n\n fmov d\\n,x9\n .endr\n"
        ".irp n,18,19,20,21,22,23,24,25,26\n mov x\\n,\\n\n .endr\n"
        "blr %[kernel]\n mov %[changed],0\n"
        ".irp n,8,9,10,11,12,13,14,15\n fmov x9,d\\n\n sub x9,x9,\\n\n orr %[changed],%[changed],x9\n .endr\n"
        ".irp n,18,19,20,21,22,23,24,25,26\n sub x9,x\\n,\\n\n orr %[changed],%[changed],x9\n .endr"
        : [changed] "=&r"(changed), "+r"(first), "+r"(second)
        : [kernel] "r"(edlanes_p1305_neon_invert)
        : "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18",
          "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x30", "d8", "d9", "d10", "d11", "d12", "d13", "d14",
          "d15", "cc", "memory");
    return !changed;
}

static _Unwind_Reason_Code look_for_main(struct _Unwind_Context *context, void *unused) {
    (void)unused;
    if (_Unwind_GetRegionStart(context) == (uintptr_t)main) {
        exit(puts("unwound to main") < 0);
    }
    return _URC_NO_REASON;
}

static void on_fault(int number) {
    _Unwind_Backtrace(look_for_main, NULL);
    _Exit(number);
}

int main(void) {
    static element out;
    printf("%s; ", keeps_registers() ? "kept" : "CHANGED");
    if (signal(SIGSEGV, on_fault) != SIG_ERR) {
        edlanes_p1305_neon_invert(&out, NULL);
    }
    return 1;
}
#endif
