/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Which vector instructions this CPU has, and its operating system allows. */
#ifndef EDLANES_CPU_H
#define EDLANES_CPU_H

#include <stdint.h>

#include "edlanes_compiler.h"

EDLANES_BEGIN_INTERNAL

enum {
    EDLANES_CPU_AVX2 = 1 << 0,
    EDLANES_CPU_FMA = 1 << 1,
    EDLANES_CPU_AVX512F = 1 << 2,
    EDLANES_CPU_AVX512DQ = 1 << 3,
    EDLANES_CPU_AVX512BW = 1 << 4,
    EDLANES_CPU_AVX512VL = 1 << 5,
    EDLANES_CPU_AVX512IFMA = 1 << 6,
    EDLANES_CPU_AVXIFMA = 1 << 7,
    EDLANES_CPU_ASIMD = 1 << 9,
    /* These three describe timing, and name no instructions. */
    EDLANES_CPU_MXCSR_TIMING = 1 << 8,  /* the time of a multiplication may depend on MXCSR */
    EDLANES_CPU_SLOW_VECTORS = 1 << 10, /* vectors are not known to beat 64-bit products in general registers */
    EDLANES_CPU_SLOW_PRODUCTS = 1 << 11 /* such products take longer for one item than vectors do for a pack */
};

/* What CPUID, XGETBV and the operating system said. */
typedef struct {
    uint32_t highest_leaf;
    uint32_t leaf1_ecx;
    uint32_t leaf7_ebx;
    uint32_t xcr0;
    uint32_t highest_subleaf7;
    uint32_t leaf7_1_eax;
    uint32_t zmm_on_first_use; /* not 0 if the system adds AVX-512 to XCR0 once a thread uses it, as macOS does */
    uint32_t vendor_ebx;
    uint32_t leaf7_2_edx;
} edlanes_cpu_report;

/* The features that are safe to use. A field that the ones before it do not vouch for is ignored. */
unsigned edlanes_cpu_decode(const edlanes_cpu_report *report);

/* Those of an AArch64 core, by its MIDR_EL1. 0 stands for one that is not known. */
unsigned edlanes_cpu_decode_midr(uint32_t midr);

/* The same for this CPU; none on any other architecture. */
unsigned edlanes_cpu_features(void);

EDLANES_END_INTERNAL

#endif
