/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_cpu.h"
#include "edlanes_float.h"
#include "edlanes_secret.h"

/* The frames of a task and of its kernels are measured as they run. Only code that is not ours goes unmeasured: helpers
 * such as memcpy and a compiler's long multiplication, and a dynamic linker, which saves every vector register when it
 * binds a function of the C library. A microcontroller has no such linker. */
enum { HELPERS_DEPTH = 64 * sizeof(void *) };
#if !__STDC_HOSTED__ || (defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M')
enum { LINKER_DEPTH = 0 };
#else
enum { LINKER_DEPTH = 4096 };
#endif

#if defined(__has_attribute) && (defined(__x86_64__) || defined(__aarch64__))
#if __has_attribute(zero_call_used_regs)
#define CLEARS_REGISTERS __attribute__((zero_call_used_regs("all")))
#endif
#endif
#ifndef CLEARS_REGISTERS
#define CLEARS_REGISTERS
#endif

/* The stack grows downward on every supported platform. */
struct edlanes_stack_watch {
    uintptr_t lowest;
};

static void lower_to(struct edlanes_stack_watch *watch, uintptr_t address) {
    watch->lowest = address < watch->lowest ? address : watch->lowest;
}

EDLANES_OWN_FRAME void edlanes_note_stack(struct edlanes_stack_watch *watch, uintptr_t lowest) {
    if (watch) {
        lower_to(watch, lowest);
        lower_to(watch, EDLANES_FRAME_ADDRESS(watch) - LINKER_DEPTH);
    }
}

/* A call through a volatile pointer can be neither inlined nor left out. */
void edlanes_wipe(void *bytes, size_t size) {
    void *(*const volatile set)(void *, int, size_t) = memset;
    set(bytes, 0, size);
}

/* The compiler clears registers where a function returns, and not before a tail call. So this one calls nothing. */
CLEARS_REGISTERS static void return_cleared(void) {}

/* The C library may have copied secrets through registers that a forced, narrower backend does not know of. */
static void wipe_registers(void) {
    void (*const volatile clear_the_rest)(void) = return_cleared;
    edlanes_call_wipe_registers(edlanes_widest_kernels());
    clear_the_rest();
}

/* Where the caller's frame ends, but for a few words. */
static uintptr_t stack_end(void) {
    volatile uintptr_t address = 0;
    address = EDLANES_FRAME_ADDRESS(address);
    return address;
}

/* The wipe starts below its caller's frame by some padding, so the task must start lower still. */
static edlanes_status run_lower(edlanes_secret_task *task, const edlanes_kernels *kernels, const void *arguments) {
    edlanes_secret_task *const volatile run[16] = {task};
    const volatile edlanes_status status = run[0](kernels, arguments); /* no tail call */
    return status;
}

static edlanes_status run_and_wipe(edlanes_secret_task *task, const edlanes_kernels *kernels, const void *arguments) {
    edlanes_status (*const volatile run)(edlanes_secret_task *, const edlanes_kernels *, const void *) = run_lower;
    void (*const volatile clear_registers)(void) = wipe_registers;
    uintptr_t (*const volatile find_end)(void) = stack_end;
    const uintptr_t top = find_end();
    struct edlanes_stack_watch watch = {top};
    edlanes_kernels watched = *kernels;
    watched.watch = &watch;

    const edlanes_status status = run(task, &watched, arguments);

    clear_registers(); /* first, since a signal would save the registers on the stack */
    const size_t size = top - watch.lowest + HELPERS_DEPTH;
    EDLANES_TAKE_STACK(frames, size);
    edlanes_wipe(frames, size);
    return status;
}

#if defined(EDLANES_GET_FLOATS) && defined(__x86_64__)
/* On some Intel CPUs a vector multiplication can take a cycle longer for some values, unless MXCSR holds 0x1fbf. Intel
 * asks for a fence between each change of that register and the code on secrets. */
edlanes_status edlanes_run_and_wipe(edlanes_secret_task *task, const edlanes_kernels *kernels, const void *arguments) {
    if (!(edlanes_cpu_features() & EDLANES_CPU_MXCSR_TIMING)) {
        return run_and_wipe(task, kernels, arguments);
    }
    const edlanes_floats fixed_time = {0x1fbf, 0};
    edlanes_floats callers = {0, 0};
    EDLANES_GET_FLOATS(callers);
    EDLANES_SET_FLOATS(fixed_time);
    __asm__ volatile("lfence" : : : "memory");
    const edlanes_status status = run_and_wipe(task, kernels, arguments);
    __asm__ volatile("lfence" : : : "memory");
    EDLANES_SET_FLOATS(callers);
    return status;
}
#else
edlanes_status edlanes_run_and_wipe(edlanes_secret_task *task, const edlanes_kernels *kernels, const void *arguments) {
    return run_and_wipe(task, kernels, arguments);
}
#endif
