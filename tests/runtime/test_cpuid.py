"""Which features the library trusts, for a table of CPUID and XCR0 values. One bit alone is never enough."""

import re
import struct

import pytest

from ..harness.driver import Request, run_driver
from ..harness.paths import PROGRAMS, ROOT
from .cpuid import AMD, AVX, AVXIFMA, FMA, INTEL, LEAF7, MCDT_NO, OSXSAVE, Report

NARROW = {"AVX2", "FMA"}
EVERYTHING = {*LEAF7, "FMA"}
AFFECTED = EVERYTHING | {"MXCSR_TIMING"}


def without(register, bits):
    return Report()._replace(**{register: getattr(Report(), register) & ~bits})


def having(*names):
    return Report(leaf7_ebx=sum(1 << LEAF7[name] for name in names))


TABLE = {
    "everything": (Report(), EVERYTHING),
    "every bit set": (Report(*[2**32 - 1] * 7), EVERYTHING | {"AVXIFMA"}),
    "nothing": (Report(0, 0, 0, 0), set()),
    "only other features": (Report(leaf1_ecx=2**32 - 1 - FMA, leaf7_ebx=2**32 - 1 - Report().leaf7_ebx), set()),
    "leaf 7 is the last": (Report(highest_leaf=7), EVERYTHING),
    "no leaf 7, so its register is junk": (Report(highest_leaf=6), set()),
    "no OSXSAVE, so XCR0 is junk": (without("leaf1_ecx", OSXSAVE), set()),
    "AVX masked, but AVX2 left on": (without("leaf1_ecx", AVX), set()),
    "FMA masked": (without("leaf1_ecx", FMA), EVERYTHING - {"FMA"}),
    "the system saves no XMM state": (without("xcr0", 0x02), set()),
    "the system saves no YMM state": (without("xcr0", 0x04), set()),
    "the system saves no mask registers": (without("xcr0", 0x20), NARROW),
    "the system saves no upper halves of ZMM": (without("xcr0", 0x40), NARROW),
    "the system saves no ZMM16 to ZMM31": (without("xcr0", 0x80), NARROW),
    "AVX-512 F masked, but its extensions left on": (without("leaf7_ebx", 1 << LEAF7["AVX512F"]), NARROW),
    "like Haswell": (having("AVX2")._replace(xcr0=7), NARROW),
    "like Arrow Lake": (having("AVX2")._replace(xcr0=7, leaf7_1_eax=AVXIFMA), NARROW | {"AVXIFMA"}),
    "only other features of leaf 7.1": (Report(leaf7_1_eax=2**32 - 1 - AVXIFMA), EVERYTHING),
    "no leaf 7.1, so its register is junk": (Report(highest_subleaf7=0, leaf7_1_eax=AVXIFMA), EVERYTHING),
    "AVX-IFMA with no YMM state": (Report(xcr0=3, leaf7_1_eax=AVXIFMA), set()),
    "macOS before a thread's first use of AVX-512": (Report(xcr0=7, zmm_on_first_use=1), EVERYTHING),
    "the same promise, on a CPU without it": (having("AVX2")._replace(xcr0=7, zmm_on_first_use=1), NARROW),
    "Intel, immune to MXCSR's timing": (Report(vendor_ebx=INTEL, highest_subleaf7=2, leaf7_2_edx=MCDT_NO), EVERYTHING),
    "Intel, not immune": (Report(vendor_ebx=INTEL, highest_subleaf7=2, leaf7_2_edx=2**32 - 1 - MCDT_NO), AFFECTED),
    "Intel with no leaf 7.2, so its register is junk": (Report(vendor_ebx=INTEL, leaf7_2_edx=MCDT_NO), AFFECTED),
    "Intel with no AVX, whose compilers use SSE2": (Report(5, 0, 0, 0, vendor_ebx=INTEL), {"MXCSR_TIMING"}),
    "AMD": (Report(vendor_ebx=AMD), EVERYTHING),
    "like Knights Landing": (having("AVX2", "AVX512F"), NARROW | {"AVX512F"}),
} | {
    f"{name} masked": (without("leaf7_ebx", 1 << bit), EVERYTHING - {name})
    for name, bit in LEAF7.items()
    if name != "AVX512F"
}


@pytest.mark.parametrize(("report", "expected"), TABLE.values(), ids=TABLE)
def test_features(report, expected):
    flags = re.findall(r"EDLANES_CPU_(\w+) = 1 << (\d+)", (ROOT / "runtime/host/edlanes_cpu.h").read_text())
    request = Request("cpu_features", None, None, b"", [struct.pack("<9I", *report)])
    (reply,) = run_driver(PROGRAMS / "driver_gas", [request])
    assert {name for name, bit in flags if (reply.status >> int(bit)) & 1} == expected
