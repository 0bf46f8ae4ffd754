"""The audit accepts a bundle for Go or Rust, and rejects harmful edits of each kind of file in it."""

import shutil
from functools import cache

import pytest

from ...harness.editing import substitute
from ..bundle.support import on_x86_64
from .support import failures, package

pytestmark = on_x86_64

GO_ASSEMBLY, GO_TABLE, GO_FALLBACK = "lanes_avx2_amd64.s", "lanes_backends_amd64.go", "lanes_portable.go"
GO_WIDE_FALLBACK = "lanes_portable64.go"
RUST_ASSEMBLY, RUST_TABLE, RUST_FALLBACK = "lanes_avx2.s", "lanes_backends.rs", "lanes_portable.rs"
# By name: the language, the file, a pattern, and what replaces its first match.
EDITS = {
    "a sum becomes a difference": ("go", GO_ASSEMBLY, r"VPADDQ", "VPSUBQ"),
    "a constant": ("go", GO_ASSEMBLY, r"\$0x1fffffff\n", "$0x1ffffffe\n"),
    "another argument": ("go", GO_ASSEMBLY, r"entries\+8\(FP\)", "entries+16(FP)"),
    "the goroutine's stack": ("go", GO_ASSEMBLY, r"(\tVMOVDQ\w+ Y\d+, )\S*\(R15\)", r"\1-64(SP)"),
    "the frame pointer": ("go", GO_ASSEMBLY, r"\tANDQ \$-64, R15", r"\tXORQ BP, BP\n\g<0>"),
    "a frame that is too small": (
        "go",
        GO_ASSEMBLY,
        r"(?s)SUBQ \$(\d{3,}), R15(.*?)ADDQ \$\1,",
        r"SUBQ $64, R15\2ADDQ $64,",
    ),
    "too little is wiped": ("go", GO_ASSEMBLY, r"(?s)(TEXT ·\w+_ladder_keys\(.*?LEAQ )-\d+", r"\1-64"),
    "registers are not cleared": ("go", GO_ASSEMBLY, r"(?s)(TEXT ·\w+_ladder_keys\(.*?)\tVPXOR X7, X7, X7\n", r"\1"),
    "code for some builds": ("go", GO_ASSEMBLY, r"\tVPADDQ", r"#ifdef GOOS_windows\n\tRET\n#endif\n\g<0>"),
    "too small a workspace": ("go", GO_TABLE, r"(stackBytes: +)\d+", r"\g<1>1024"),
    "too small a buffer": ("go", GO_TABLE, r"(pendingBytes: +)\d+", r"\g<1>64"),
    "another kernel": ("go", GO_TABLE, r"(ladderKeys: +\w+)_keys,", r"\1_multiples,"),
    "a feature is not asked for": ("go", GO_TABLE, r"hasAVX2,", "hasFMA,"),
    "a table": ("go", "lanes_tables.go", r"(?<=\t0x)[0-9a-f]{9,},", "1,"),
    "a fallback's shift": ("go", GO_FALLBACK, r"(\tv\d+ := \w+ >> )(\d+)\n", r"\g<1>1\n"),
    "a fallback's helper": ("go", GO_FALLBACK, r">> 63\)", ">> 62)"),
    "a dropped carry": ("go", GO_WIDE_FALLBACK, r"\.high, _carry\)", ".high, 0)"),
    "another operand's high half": ("go", GO_WIDE_FALLBACK, r"Add64\((v\d+)\.high, v\d+\.", r"Add64(\1.high, \1."),
    "a branch on a secret": ("go", GO_WIDE_FALLBACK, r"if address\(\w+\)", "if uintptr(v0.low)"),
    "a statement with no model": ("go", GO_FALLBACK, r"\t+store\(", r"println()\n\g<0>"),
    "a sum becomes a difference in Rust": ("rust", RUST_ASSEMBLY, r"vpaddq", "vpsubq"),
    "a directive for some systems": ("rust", RUST_ASSEMBLY, r"\tvpaddq", r".ifdef x\n\tret\n.endif\n\g<0>"),
    "a constant in Rust": ("rust", RUST_TABLE, r"0x0*1fffffff,", "0x1ffffffe,"),
    "another symbol": ("rust", RUST_TABLE, r"(_ladder_keys = sym \w+)_keys,", r"\1_multiples,"),
    "another convention": ("rust", RUST_TABLE, r'extern "sysv64"', 'extern "C"'),
    "swapped arguments": ("rust", RUST_TABLE, r"(\{ \w+_ladder_keys\()entries, pending", r"\1pending, entries"),
    "a depth is dropped": ("rust", RUST_TABLE, r"(_ladder_keys\(entries, pending, packs\))", r"\1; usize::MAX"),
    "a fallback's sum": ("rust", RUST_FALLBACK, r"(?<=u64 = u64::wrapping_)add", "sub"),
    "a fallback's frame": ("rust", RUST_FALLBACK, r"MaybeUninit::<\[u64; \d{2,}\]>", "MaybeUninit::<[u64; 1]>"),
}


@cache
def small(language):
    return package(language, "--ops", "x25519,dsm", "--small", "--backend", "avx2" + ",portable64" * (language == "go"))


@pytest.mark.parametrize("language", ["go", "rust"])
def test_a_bundle_passes(language):
    assert failures(small(language)) == []


@pytest.mark.parametrize(("language", "file", "pattern", "new"), EDITS.values(), ids=EDITS)
def test_a_harmful_edit_is_rejected(language, file, pattern, new, tmp_path):
    folder = shutil.copytree(small(language), tmp_path / "lanes")
    substitute(folder / file, pattern, new)
    assert failures(folder)
