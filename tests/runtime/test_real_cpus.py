"""Which backend dispatch chooses, for the CPUID values of real CPUs."""

import struct
import subprocess

import pytest

from ..harness.paths import PROGRAMS, environment
from ..harness.targets import IS_X86_64
from .cpuid import AVXIFMA, LEAF7, Report

pytestmark = pytest.mark.skipif(not IS_X86_64, reason="only x86-64 has CPUID")

# From InstLatx64's dumps. XCR0 has all the state that leaf 13 offers.
ARROW_LAKE = Report(0x23, 0x7FFAFBFF, 0x239CA7EB, 0x207, 2, 0x44C009D7)  # Lunar Lake gives the same
METEOR_LAKE = Report(0x23, 0x7FFAFBFF, 0x239C27EB, 0x207, 2, 0x40400910)
GRANITE_RAPIDS = Report(0x24, 0x7FFEFBFF, 0xF3BFBFFB, 0x602E7, 2, 0x40201D30)
BOTH = GRANITE_RAPIDS._replace(leaf7_1_eax=GRANITE_RAPIDS.leaf7_1_eax | AVXIFMA)

TABLE = {
    "Core Ultra 5 245K": (ARROW_LAKE, "avxifma"),
    "Core Ultra 5 125H": (METEOR_LAKE, "avx2"),
    "Xeon 658X": (GRANITE_RAPIDS, "ifma"),
    "Arrow Lake with sub-leaf 1 hidden": (ARROW_LAKE._replace(highest_subleaf7=0), "avx2"),
    "Arrow Lake with AVX2 hidden": (ARROW_LAKE._replace(leaf7_ebx=ARROW_LAKE.leaf7_ebx & ~32), "portable64"),
    "Arrow Lake with no YMM state": (ARROW_LAKE._replace(xcr0=3), "portable64"),
    "both kinds of IFMA": (BOTH, "ifma"),
    "both, with no ZMM state": (BOTH._replace(xcr0=7), "avxifma"),
    "both, with AVX-512 IFMA hidden": (BOTH._replace(leaf7_ebx=BOTH.leaf7_ebx ^ (1 << LEAF7["AVX512IFMA"])), "avxifma"),
}


@pytest.mark.parametrize(("report", "expected"), TABLE.values(), ids=TABLE)
def test_the_choice(report, expected):
    data = struct.pack(f"<{len(report)}I", *report)
    chosen = subprocess.check_output([PROGRAMS / "chosen_backend"], input=data, env=environment())
    assert chosen.decode() == expected
