// SPDX-License-Identifier: MIT OR Apache-2.0

//! Which vector instructions this CPU has, and its operating system allows.

pub const AVX2: u32 = 1 << 0;
pub const FMA: u32 = 1 << 1;
pub const AVXIFMA: u32 = 1 << 2;
pub const AVX512F: u32 = 1 << 3;
pub const AVX512DQ: u32 = 1 << 4;
pub const AVX512BW: u32 = 1 << 5;
pub const AVX512VL: u32 = 1 << 6;
pub const AVX512IFMA: u32 = 1 << 7;
pub const ASIMD: u32 = 1 << 9;
/// A fact of timing: the vectors are not known to beat 64-bit products in general registers.
pub const SLOW_VECTORS: u32 = 1 << 10;
/// A fact of timing: those products take longer for one item than the vectors do for a pack.
pub const SLOW_PRODUCTS: u32 = 1 << 11;

#[allow(unused_imports)] // only operations on secrets need the second
pub use platform::{features, in_fixed_time};

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2", not(target_env = "sgx"), not(miri))))]
mod platform {
    #[cfg(target_arch = "aarch64")]
    pub use super::arm::features;

    #[cfg(not(target_arch = "aarch64"))]
    pub fn features() -> u32 {
        0
    }

    pub fn in_fixed_time<T>(task: impl FnOnce() -> T) -> T {
        task()
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use super::*;

    const ARM: u64 = 0x41;
    const APPLE: u64 = 0x61;

    #[cfg(all(any(target_os = "linux", target_os = "android"), not(miri)))]
    fn midr() -> u64 {
        use core::ffi::c_ulong;
        const AT_HWCAP: c_ulong = 16;
        const HWCAP_CPUID: c_ulong = 1 << 11;
        extern "C" {
            fn getauxval(kind: c_ulong) -> c_ulong;
        }
        let mut midr = 0;
        // SAFETY: the function takes any number, and HWCAP_CPUID says that the kernel answers for the register.
        unsafe {
            if getauxval(AT_HWCAP) & HWCAP_CPUID != 0 {
                core::arch::asm!("mrs {}, midr_el1", out(reg) midr, options(nomem, nostack));
            }
        }
        midr
    }

    #[cfg(not(all(any(target_os = "linux", target_os = "android"), not(miri))))]
    fn midr() -> u64 {
        u64::from(cfg!(target_vendor = "apple")) * (APPLE << 24)
    }

    pub fn features() -> u32 {
        const CORTEX_A76: u64 = 0xd0b;
        const NEOVERSE_N1: u64 = 0xd0c;
        const NEOVERSE_V1: u64 = 0xd40;
        const NEOVERSE_V2: u64 = 0xd4f;
        static REMEMBERED: AtomicU32 = AtomicU32::new(0); // asking traps to the kernel
        if REMEMBERED.load(Relaxed) == 0 {
            let midr = midr();
            let speed = match ((midr >> 24) & 0xff, (midr >> 4) & 0xfff) {
                (ARM, CORTEX_A76 | NEOVERSE_N1) => SLOW_PRODUCTS,
                (ARM, NEOVERSE_V1 | NEOVERSE_V2) | (APPLE, _) => 0,
                _ => SLOW_VECTORS,
            };
            REMEMBERED.store(ASIMD | speed, Relaxed);
        }
        REMEMBERED.load(Relaxed)
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(target_env = "sgx"), not(miri)))]
mod platform {
    use core::arch::asm;
    use core::arch::x86_64::{__cpuid_count, CpuidResult};
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use super::*;

    /// The time of a multiplication may depend on MXCSR.
    const MXCSR_TIMING: u32 = 1 << 8;
    const KNOWN: u32 = 1 << 31;

    #[allow(unused_unsafe)] // later versions of Rust call it safe
    fn cpuid(leaf: u32, subleaf: u32) -> CpuidResult {
        // SAFETY: every x86-64 CPU has the instruction.
        unsafe { __cpuid_count(leaf, subleaf) }
    }

    fn feature_if(bits: u32, bit: u32, feature: u32) -> u32 {
        ((bits >> bit) & 1) * feature
    }

    fn vector_features() -> u32 {
        const OSXSAVE_AND_AVX: u32 = (1 << 27) | (1 << 28);
        const SAVES_YMM: u32 = 0x06;
        const SAVES_ZMM: u32 = 0xe6;
        let leaf1 = cpuid(1, 0).ecx;
        if cpuid(0, 0).eax < 7 || leaf1 & OSXSAVE_AND_AVX != OSXSAVE_AND_AVX {
            return 0;
        }
        let saved: u32;
        // SAFETY: OSXSAVE says that the instruction is allowed.
        unsafe { asm!("xgetbv", in("ecx") 0, out("eax") saved, out("edx") _, options(nomem, nostack)) };
        let leaf7 = cpuid(7, 0);
        let subleaf1 = if leaf7.eax >= 1 { cpuid(7, 1).eax } else { 0 };
        let narrow = feature_if(leaf7.ebx, 5, AVX2) | feature_if(leaf1, 12, FMA) | feature_if(subleaf1, 23, AVXIFMA);
        let wide = [(16, AVX512F), (17, AVX512DQ), (21, AVX512IFMA), (30, AVX512BW), (31, AVX512VL)];
        // On macOS, signal handlers have corrupted the mask registers of AVX-512.
        if saved & SAVES_ZMM == SAVES_ZMM && !cfg!(target_vendor = "apple") {
            wide.iter().fold(narrow, |all, &(bit, feature)| all | feature_if(leaf7.ebx, bit, feature))
        } else if saved & SAVES_YMM == SAVES_YMM {
            narrow
        } else {
            0
        }
    }

    /// Intel's CPUs count as affected unless they say that they are not.
    fn timing_features() -> u32 {
        const INTEL: u32 = 0x756e_6547;
        let leaf0 = cpuid(0, 0);
        let is_immune = leaf0.eax >= 7 && cpuid(7, 0).eax >= 2 && (cpuid(7, 2).edx >> 5) & 1 == 1;
        u32::from(leaf0.ebx == INTEL && !is_immune) * MXCSR_TIMING
    }

    pub fn features() -> u32 {
        static REMEMBERED: AtomicU32 = AtomicU32::new(0); // CPUID is slow in a virtual machine
        if REMEMBERED.load(Relaxed) == 0 {
            REMEMBERED.store(vector_features() | timing_features() | KNOWN, Relaxed);
        }
        REMEMBERED.load(Relaxed)
    }

    /// Sets the sticky flags of MXCSR, which are its lowest six bits, and gives what they were. Intel asks for a fence
    /// between each change of that register and the code on secrets.
    fn swap_flags(flags: u32) -> u32 {
        const FLAGS: u32 = 0x3f;
        let mut state = 0u32;
        // SAFETY: it writes `state`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut state, options(nostack)) };
        // SAFETY: it changes no control bit, and Rust lets assembly change the flags.
        unsafe { asm!("lfence", "ldmxcsr [{}]", "lfence", in(reg) &(state & !FLAGS | flags), options(nostack)) };
        state & FLAGS
    }

    /// On some Intel CPUs a vector multiplication can take a cycle longer for some values, unless MXCSR holds 0x1fbf.
    /// That is Rust's own state, with every sticky flag set.
    pub fn in_fixed_time<T>(task: impl FnOnce() -> T) -> T {
        let callers = (features() & MXCSR_TIMING != 0).then(|| swap_flags(0x3f));
        let result = task();
        callers.map(swap_flags);
        result
    }
}
