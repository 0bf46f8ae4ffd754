/* SPDX-License-Identifier: MIT OR Apache-2.0 */
#include "edlanes_cpu.h"

#include <stddef.h>

#if defined(__APPLE__) && defined(__x86_64__) && defined(EDLANES_ALLOW_MACOS_AVX512)
#include <sys/sysctl.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

enum { LEAF1_FMA = 12, LEAF1_OSXSAVE = 27, LEAF1_AVX = 28 };
enum { LEAF7_AVX2 = 5, LEAF7_F = 16, LEAF7_DQ = 17, LEAF7_IFMA = 21, LEAF7_BW = 30, LEAF7_VL = 31 };
enum { LEAF7_1_IFMA = 23 };
enum { XCR0_YMM = 0x06, XCR0_ZMM = 0xe6 };
enum { LEAF7_2_MCDT_NO = 5 };
enum { VENDOR_INTEL = 0x756e6547 }; /* "Genu" */

static int has_bit(uint32_t bits, int bit) { return (int)((bits >> bit) & 1); }

static unsigned feature_if(uint32_t bits, int bit, unsigned feature) { return has_bit(bits, bit) ? feature : 0; }

static unsigned vector_features(const edlanes_cpu_report *report) {
    const uint32_t ecx = report->leaf1_ecx;
    const uint32_t ebx = report->leaf7_ebx;
    if (report->highest_leaf < 7 || !has_bit(ecx, LEAF1_OSXSAVE) || !has_bit(ecx, LEAF1_AVX) ||
        (report->xcr0 & XCR0_YMM) != XCR0_YMM) {
        return 0;
    }
    const unsigned narrow =
        feature_if(ebx, LEAF7_AVX2, EDLANES_CPU_AVX2) | feature_if(ecx, LEAF1_FMA, EDLANES_CPU_FMA) |
        feature_if(report->highest_subleaf7 >= 1 ? report->leaf7_1_eax : 0, LEAF7_1_IFMA, EDLANES_CPU_AVXIFMA);
    if (((report->xcr0 & XCR0_ZMM) != XCR0_ZMM && !report->zmm_on_first_use) || !has_bit(ebx, LEAF7_F)) {
        return narrow;
    }
    return narrow | EDLANES_CPU_AVX512F | feature_if(ebx, LEAF7_DQ, EDLANES_CPU_AVX512DQ) |
           feature_if(ebx, LEAF7_BW, EDLANES_CPU_AVX512BW) | feature_if(ebx, LEAF7_VL, EDLANES_CPU_AVX512VL) |
           feature_if(ebx, LEAF7_IFMA, EDLANES_CPU_AVX512IFMA);
}

/* Intel's CPUs count as affected unless they say that they are not. */
static unsigned timing_features(const edlanes_cpu_report *report) {
    const int is_told = report->highest_leaf >= 7 && report->highest_subleaf7 >= 2;
    const int is_immune = is_told && has_bit(report->leaf7_2_edx, LEAF7_2_MCDT_NO);
    return report->vendor_ebx == VENDOR_INTEL && !is_immune ? EDLANES_CPU_MXCSR_TIMING : 0;
}

unsigned edlanes_cpu_decode(const edlanes_cpu_report *report) {
    return vector_features(report) | timing_features(report);
}

enum { MAKER_ARM = 0x41, MAKER_APPLE = 0x61 };
enum { CORTEX_A76 = 0xd0b, NEOVERSE_N1 = 0xd0c, NEOVERSE_V1 = 0xd40, NEOVERSE_V2 = 0xd4f };

unsigned edlanes_cpu_decode_midr(uint32_t midr) {
    const uint32_t maker = midr >> 24;
    const uint32_t part = maker == MAKER_ARM ? (midr >> 4) & 0xfff : 0;
    if (part == CORTEX_A76 || part == NEOVERSE_N1) {
        return EDLANES_CPU_ASIMD | EDLANES_CPU_SLOW_PRODUCTS;
    }
    if (maker == MAKER_APPLE || part == NEOVERSE_V1 || part == NEOVERSE_V2) {
        return EDLANES_CPU_ASIMD;
    }
    return EDLANES_CPU_ASIMD | EDLANES_CPU_SLOW_VECTORS;
}

#if defined(__x86_64__)
typedef struct {
    uint32_t eax, ebx, ecx, edx;
} answer;

/* Clang's <cpuid.h> fails under -masm=intel. This reads alike in both dialects, and keeps rbx, which may be the
 * compiler's base pointer. */
static answer cpuid(uint32_t leaf, uint32_t subleaf) {
    answer got = {leaf, 0, subleaf, 0};
    __asm__ volatile("xchg {%%|}rbx, {%%|}rsi\n\tcpuid\n\txchg {%%|}rbx, {%%|}rsi"
                     : "+a"(got.eax), "=S"(got.ebx), "+c"(got.ecx), "=d"(got.edx));
    return got;
}

static unsigned ask_cpu(void) {
    const answer leaf0 = cpuid(0, 0);
    edlanes_cpu_report report = {.highest_leaf = leaf0.eax, .vendor_ebx = leaf0.ebx};
    if (report.highest_leaf >= 7) {
        const answer leaf7 = cpuid(7, 0);
        report.leaf1_ecx = cpuid(1, 0).ecx;
        report.leaf7_ebx = leaf7.ebx;
        report.highest_subleaf7 = leaf7.eax;
        report.leaf7_1_eax = cpuid(7, 1).eax;
        report.leaf7_2_edx = cpuid(7, 2).edx;
    }
    if (has_bit(report.leaf1_ecx, LEAF1_OSXSAVE)) {
        __asm__ volatile("xgetbv" : "=a"(report.xcr0) : "c"(0) : "edx");
    }
#if defined(__APPLE__) && defined(EDLANES_ALLOW_MACOS_AVX512)
    int offered = 0;
    size_t size = sizeof offered;
    report.zmm_on_first_use = !sysctlbyname("hw.optional.avx512f", &offered, &size, NULL, 0) && offered;
#elif defined(__APPLE__)
    report.xcr0 &= XCR0_YMM; /* signal handlers there have corrupted the AVX-512 mask registers */
#endif
    return edlanes_cpu_decode(&report);
}
#elif defined(__aarch64__)
static unsigned ask_cpu(void) {
    uint64_t midr = 0;
#if defined(__APPLE__)
    midr = (uint64_t)MAKER_APPLE << 24;
#elif defined(__linux__)
    enum { KERNEL_ANSWERS = 1 << 11 }; /* HWCAP_CPUID. Without it, the instruction would be fatal */
    if (getauxval(AT_HWCAP) & KERNEL_ANSWERS) {
        __asm__ volatile("mrs %0, midr_el1" : "=r"(midr));
    }
#endif
    return edlanes_cpu_decode_midr((uint32_t)midr);
}
#endif

#if defined(__x86_64__) || defined(__aarch64__)
enum { KNOWN = 1 << 30 };

unsigned edlanes_cpu_features(void) {
    static EDLANES_SHARED int remembered; /* asking may trap to the kernel or the hypervisor */
    int features = remembered;
    if (!features) {
        features = (int)ask_cpu() | KNOWN;
        remembered = features;
    }
    return (unsigned)(features & ~KNOWN);
}
#else
/* Nothing is remembered, so a core without atomic instructions needs no library for them. */
unsigned edlanes_cpu_features(void) { return 0; }
#endif
