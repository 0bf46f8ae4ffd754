/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* The floating-point state: exception masks, sticky flags, the rounding mode and flushing to zero. <fenv.h> would do,
 * but glibc keeps its functions in libm, and the library needs only libc.
 *
 * EDLANES_GET_FLOATS and EDLANES_SET_FLOATS read and write a variable of the type edlanes_floats. Where they stay
 * undefined the state is out of reach, and the runtime computes no doubles. */
#ifndef EDLANES_FLOAT_H
#define EDLANES_FLOAT_H

#include <stdint.h>

#include "edlanes_kernels.h"

#if defined(__x86_64__)
typedef uint32_t edlanes_float_register;
#else
typedef uintptr_t edlanes_float_register;
#endif

typedef struct {
    edlanes_float_register control; /* with the flags, where one register holds both */
    edlanes_float_register flags;
} edlanes_floats;

/* The state that rounds to nearest, traps nothing and flushes nothing. */
static inline edlanes_floats edlanes_quiet_floats(edlanes_floats current) {
#if defined(__x86_64__) || defined(_M_X64)
    current.control = 0x1f80;
#elif defined(__arm__)
    current.control &= 0x70000; /* on Armv8.1-M these bits are LTPSIZE, which a loop instruction faults without */
#else
    current.control = 0;
#endif
    current.flags = 0;
    return current;
}

/* The kernels in assembly use these registers even where the C may not. */
#if defined(__x86_64__) && (defined(__SSE2_MATH__) || defined(EDLANES_HAS_AVX2) || defined(EDLANES_HAS_AVX512) ||      \
                            defined(EDLANES_HAS_AVXIFMA) || defined(EDLANES_HAS_IFMA))
#define EDLANES_GET_FLOATS(state) __asm__ volatile("stmxcsr %0" : "=m"((state).control))
#define EDLANES_SET_FLOATS(state) __asm__ volatile("ldmxcsr %0" : : "m"((state).control))

#elif defined(_M_X64)
#include <xmmintrin.h>
#define EDLANES_GET_FLOATS(state) ((state).control = _mm_getcsr())
#define EDLANES_SET_FLOATS(state) _mm_setcsr((unsigned)(state).control)

#elif defined(__aarch64__) && defined(__ARM_FP) && !defined(__ILP32__)
#define EDLANES_GET_FLOATS(state)                                                                                      \
    __asm__ volatile("mrs %0, fpcr\nmrs %1, fpsr" : "=r"((state).control), "=r"((state).flags))
#define EDLANES_SET_FLOATS(state)                                                                                      \
    __asm__ volatile("msr fpcr, %0\nmsr fpsr, %1" : : "r"((state).control), "r"((state).flags))

#elif defined(__GNUC__) && defined(__arm__) && defined(__ARM_FP)
#define EDLANES_GET_FLOATS(state) __asm__ volatile("vmrs %0, fpscr" : "=r"((state).control))
#define EDLANES_SET_FLOATS(state) __asm__ volatile("vmsr fpscr, %0" : : "r"((state).control))

#elif defined(__GNUC__) && defined(__s390x__)
#define EDLANES_GET_FLOATS(state) __asm__ volatile("efpc %0" : "+d"((state).control))
#define EDLANES_SET_FLOATS(state) __asm__ volatile("sfpc %0" : : "d"((state).control))

#elif defined(__GNUC__) && defined(__riscv_flen)
#define EDLANES_GET_FLOATS(state) __asm__ volatile("frcsr %0" : "=r"((state).control))
#define EDLANES_SET_FLOATS(state) __asm__ volatile("fscsr %0" : : "r"((state).control))

#elif defined(__GNUC__) && defined(__powerpc64__) && !defined(_SOFT_FLOAT)
#define EDLANES_GET_FLOATS(state) __asm__ volatile("mffs %0" : "=d"((state).control))
#define EDLANES_SET_FLOATS(state) __asm__ volatile("mtfsf 255, %0" : : "d"((state).control))
#endif

#endif
