"""The audit accepts neon in each language and for each curve, and rejects harmful edits and mutants."""

import shutil
from functools import cache

import pytest

from edlanes.verify_formulas.assembly import audit_assembly
from edlanes.verify_formulas.files_in_c import described_sources
from edlanes.verify_formulas.folder import read_inputs
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.report import Report

from ...harness.editing import substitute
from ...verify_formulas.mutation import REJECTED, draw, mutator_of
from ...verify_formulas.reference import DIFFERS
from ..bundle.support import made, new_folder
from ..packages.support import failures, package

ENTRY, ROUTINE, LEAF = (rf"(?s)(\n_?edlanes_{name}:.*?\t)" for name in ("p1305_neon_invert", "neon_invert", "neon_mul"))
# By name: a pattern, what replaces its first match, and words of the fault.
EDITS = {
    "a product is subtracted": (LEAF + "umlal", r"\1umlsl", "not what the formula says"),
    "the upper halves": (LEAF + r"xtn (v\d+\.2s,v\d+\.2d)", r"\1shrn \2,32", "not what the formula says"),
    "a signed product": (LEAF + "umull", r"\1smull", "no model"),
    "the second half of a product": (
        LEAF + r"umull (v\d+\.2d),(v\d+)\.2s,(v\d+)\.2s",
        r"\1umull2 \2,\3.4s,\4.4s",
        "no model",
    ),
    "the platform's register": (ENTRY + "and sp", r"\1mov x18,0\n\tand sp", "no model"),
    "a saved register": (ENTRY + "and sp", r"\1mov x19,0\n\tand sp", "does not preserve x19"),
    "a saved vector": (ENTRY + "ldp d8,d9", r"\1ldp d9,d8", "does not preserve d8"),
    "no authentication": (ROUTINE + "hint 29", r"\1nop", "return address"),
    "authentication before the frame is gone": (
        ROUTINE + r"(add sp,sp,\d+)(.*?)hint 29",
        r"\1hint 29\n\t\2\3nop",
        "return address",
    ),
    "the link register is lost": (ROUTINE + r"ldp x29,x30,\[sp\]", r"\1ldr x29,[sp]\n\tmov x30,0", "return address"),
    "a misaligned stack": (ENTRY + "and sp", r"\1sub sp,sp,8\n\tand sp", "misaligns"),
    "a guard page": (ROUTINE + "hint 25", r"\1sub sp,sp,8192\n\tadd sp,sp,8192\n\thint 25", "guard page"),
    "below the stack pointer": (ROUTINE + "hint 25", r"\1str xzr,[sp,-16]\n\thint 25", "below the stack pointer"),
    "no landing pad": (ENTRY + "hint 34", r"\1nop", "bti c"),
    "no BTI": (r"0xc0000000, 4, 7", "0xc0000000, 4, 6", "BTI, PAC and GCS"),
    "a branch on a secret": (
        ROUTINE + r"(mov x29,sp)",
        r"\1\2\n\tldr x9,[x1]\n\tcmp x9,0\n\tb.eq 1f\n\tnop\n1:",
        "a secret reaches a branch",
    ),
    "a division of a secret": (
        ROUTINE + r"(mov x29,sp)",
        r"\1\2\n\tldr q1,[x1]\n\tfdiv v0.2d,v1.2d,v1.2d",
        "variable-time",
    ),
    "another page": (r"adrp (x\d+),(\w+)", r"adrp \1,\2+4096", "no model"),
    "half an address": (r"(adrp x\d+,\w+\n)", r"\1\tnop\n", "no model"),
    "a semicolon": (LEAF + "umull", r"\1nop; umull", "differ"),
    "a constant": (r"\.quad 0x3ffffff,", ".quad 0x3fffffe,", "not what the formula says"),
}
GO, RUST, TABLE = "lanes_neon_arm64.s", "lanes_neon.s", "lanes_backends.rs"
PACKAGE_EDITS = {
    "a word": ("go", GO, r"WORD \$0x2ea[0-9a-f]8", lambda found: found[0][:-1] + "a"),
    "the goroutine": ("go", GO, r"\tAND \$-64, R26, R26", r"\tMOVD $0, g\n\g<0>"),
    "the goroutine's stack": ("go", GO, r"(\tFMOVQ F\d+, )\S*\(R26\)", r"\g<1>16(RSP)"),
    "another argument": ("go", GO, r"entries\+8\(FP\)", "entries+16(FP)"),
    "registers are not cleared": ("go", GO, r"(?s)(TEXT ·\w+_ladder_keys\(.*?)\tWORD \S+ // movi v7\.[^\n]*\n", r"\1"),
    "a sum becomes a difference": ("rust", RUST, r"\tumlal", r"\tumlsl"),
    "another macro": ("rust", TABLE, r"@PAGEOFF", "@PAGEOFF + 16"),
}


@cache
def field():
    manifest = read_manifest(made(new_folder(), "--prime=2^130-5", "--backend=neon,portable", "--format=elf,macho"))
    return manifest, read_inputs(manifest, Report())


def faults_in(source):
    manifest, inputs = field()
    return " ".join(each.detail for each in audit_assembly(manifest, [source], *inputs).failures())


def test_both_formats_pass():
    assert [faults_in(source) for source in described_sources(field()[0])] == ["", ""]


@pytest.mark.parametrize(("pattern", "new", "words"), EDITS.values(), ids=EDITS)
def test_a_harmful_edit_is_rejected(pattern, new, words, tmp_path):
    source = next(each for each in described_sources(field()[0]) if each.object_format == "elf")
    path = tmp_path / source.path.name
    shutil.copy(source.path, path)
    substitute(path, pattern, new)
    assert words in faults_in(source._replace(path=path))


@pytest.mark.parametrize("options", [["--curve=ed448", "--ops=verify,x448"], ["--curve=jq255s", "--ops=sign"]], ids=str)
def test_other_curves_pass(options, tmp_path):
    assert failures(made(tmp_path, "--backend=neon", "--no-fallback", *options)) == []


@cache
def small(language):
    return package(language, "--ops", "x25519", "--small", "--backend", "neon")


@pytest.mark.parametrize("language", ["go", "rust"])
def test_a_package_passes(language):
    assert failures(small(language)) == []


@pytest.mark.parametrize(("language", "file", "pattern", "new"), PACKAGE_EDITS.values(), ids=PACKAGE_EDITS)
def test_a_harmful_edit_of_a_package_is_rejected(language, file, pattern, new, tmp_path):
    folder = shutil.copytree(small(language), tmp_path / "lanes")
    substitute(folder / file, pattern, new)
    assert failures(folder)


def test_no_mutant_that_changes_a_result_is_accepted(tmp_path):
    mutator = mutator_of("neon", tmp_path)
    drawn = [draw(mutator, "neon", "sample", number) for number in range(12)]
    assert [each for each in drawn if each[-1] == DIFFERS] == []
    assert sum(outcome == REJECTED for *_, outcome in drawn) > len(drawn) / 2
