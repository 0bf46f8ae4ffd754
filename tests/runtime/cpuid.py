"""What CPUID and XCR0 tell the runtime."""

from typing import NamedTuple

FMA, OSXSAVE, AVX = 1 << 12, 1 << 27, 1 << 28
AVXIFMA = 1 << 23
MCDT_NO = 1 << 5
INTEL, AMD = (int.from_bytes(name, "little") for name in (b"Genu", b"Auth"))
LEAF7 = {"AVX2": 5, "AVX512F": 16, "AVX512DQ": 17, "AVX512IFMA": 21, "AVX512BW": 30, "AVX512VL": 31}


class Report(NamedTuple):
    highest_leaf: int = 0x10
    leaf1_ecx: int = FMA | OSXSAVE | AVX
    leaf7_ebx: int = sum(1 << bit for bit in LEAF7.values())
    xcr0: int = 0xE7
    highest_subleaf7: int = 1
    leaf7_1_eax: int = 0
    zmm_on_first_use: int = 0
    vendor_ebx: int = 0
    leaf7_2_edx: int = 0
