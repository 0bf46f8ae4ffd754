"""Edits of a bundle that once passed the audit. Each harmful one must be rejected, with its routine and its cause.

Only what leads to `verdicts_half` is proved here. With EDLANES_TEST_EVERYTHING=1 each edit gets the whole audit.
"""

import re
import shutil
from functools import partial

import pytest

from edlanes.verify_formulas import folder as whole
from edlanes.verify_formulas.assembly import AssemblyAudit
from edlanes.verify_formulas.files_in_c import described_sources
from edlanes.verify_formulas.machine.assemble import assemble
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.printed.audit import PrintedAudit
from edlanes.verify_formulas.report import Report
from edlanes.verify_formulas.texts.assembly import check_assembly

from ..gen.bundle.support import made
from ..harness.editing import change_json
from ..harness.targets import EVERYTHING
from .exports import prove

KERNEL = "verdicts_half"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = made(tmp_path_factory.mktemp("bundle"), "--backend=avx2", "--backend=portable")
    path = folder / "edlanes_avx2.S"
    path.write_text(re.sub(r"(?s)[ \t]*/\*.*?\*/", "", path.read_text()))
    path.write_text(re.sub(r"\n+", "\n", path.read_text()))
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "bundle")


def prove_kernel(manifest, backend, *inputs):
    if backend == "portable":
        audit = PrintedAudit(manifest, backend, manifest.printed_source(backend), *inputs)
    else:
        (source,) = described_sources(manifest)
        check_assembly(source.path, "elf")
        audit = AssemblyAudit(manifest, source, assemble(source.path), *inputs)
        audit.check_instructions()
    prove(audit, KERNEL)


def failures(folder, backend="avx2"):
    manifest, report = read_manifest(folder), Report()
    if EVERYTHING:
        report = whole.audit_folder([manifest])
    else:
        formulas, tables, _ = whole.begin_audit(manifest, report)
        if not report.failures():  # as in the whole audit
            name = f"edlanes_{backend}_verify_half"  # the primitive, whose contract a harmful edit breaks
            report.check("", name, "", "walk", partial(prove_kernel, manifest, backend, formulas, tables))
    return "\n".join(f"{each.subject}: {each.detail}" for each in report.failures())


def body(folder, routine):
    return re.search(rf"(?s)\nedlanes_avx2_{routine}:.*?\.size", (folder / "edlanes_avx2.S").read_text())[0]


def replace(path, old, new):
    text = path.read_text()
    assert old in text
    assert old != new
    path.write_text(text.replace(old, new, 1))


def edit(routine, pattern, replacement, folder, count=1):
    old = body(folder, routine)
    replace(folder / "edlanes_avx2.S", old, re.sub(pattern, replacement, old, count=count))


def find(folder, routine, pattern):
    return re.search(pattern, body(folder, routine))[1]


def unless_magic(pointer, offset):
    """Jumps to the label 1 unless the first lane's S starts with a chosen word."""
    return (
        f"\tmov {pointer},%rax\n\tmov {offset}(%rax),%rax\n\tmov $0x212121434947414d,%rcx\n\tcmp %rcx,%rax\n\tjne 1f\n"
    )


DOUBLING = r"(\tlea \S+,%rdi\n\tcall edlanes_avx2_double\n)"
BEFORE_THE_SUM = r"(?<=\tcall edlanes_avx2_decode_pair\n)"
LAST_STORES = r"(\tvmovdqu (%ymm\d+),\S*\(%rdi\)\n)(\tvmovdqu %ymm\d+,\S*\(%rdi\)\n)(?=\.L)"


def main_loop(folder):
    """The labels at the head of the loop over the digits, and after it."""
    return re.findall(r"\tjmp (\S+)\n(\S+):", body(folder, "half_sum"))[-1]


def extra_doublings(folder):
    """The cofactorless rules become cofactored."""
    end = f"{main_loop(folder)[1]}:\n"
    edit("half_sum", re.escape(end), end + 3 * find(folder, "half_sum", DOUBLING), folder)


def features_manifest(folder):
    """An instruction of AVX-512, which only the manifest asks for."""
    edit("judge", "vpxor ", "vpxorq ", folder)
    change_json(folder / "manifest.json", lambda it: it["backends"]["avx2"]["features"].extend(["avx512f", "avx512vl"]))


def ifdef_hosted(folder):
    """Every sum is neutral, but only in a real build."""
    edit("judge", LAST_STORES, r"#if __STDC_HOSTED__\n\tvpcmpeqq \2,\2,\2\n#endif\n\1\3", folder)


def ignore_s(folder):
    """u·h in place of u·S."""
    h = find(folder, "short_scalars", r"(\tlea \S+,%rdx\n)\tcall edlanes_avx2_check_split")
    edit("short_scalars", r"\tlea \S+,%rdx\n(?=\tcall edlanes_avx2_scalar_mul\n)", h, folder)


def portable(folder):
    """The portable backend compares y with itself."""
    path = folder / "edlanes_portable.c"
    old = re.search(r"(?s)void edlanes_portable_judge\([^;{]*\)\s*\{.*?_sub\(.*?\);", path.read_text())[0]
    replace(path, old, re.sub(r", ([^,]*), [^,]*\);$", r", \1, \1);", old))


def portable_alone(folder):
    """The header turns the proved backend off."""
    replace(folder / "edlanes_backends.h", "#include", "#define EDLANES_NO_AVX2\n#include")


def recode_zero(folder):
    """Every digit's offset is zero, so every look-up gives the neutral point."""
    for routine in ("recode_windows", "recode_base_12"):
        edit(routine, r"vpmuludq \S+,(%ymm\d+)\n", r"vpxor \1,\1,\1\n", folder, count=0)


def skip_on_magic(folder):
    """One S skips the whole multiplication, so the neutral point is judged."""
    (head, end), scalars = main_loop(folder), find(folder, "half_sum", r"mov %rdx,(\S+)")
    edit("half_sum", re.escape(f"{head}:\n"), f"{unless_magic(scalars, 0)}\tjmp {end}\n1:\n{head}:\n", folder)


def split_even_u(folder):
    """The split's check no longer wants u odd, so u = v = 0 passes, and with it every signature."""
    odd = r"(\tvpand (%ymm\d+),%ymm\d+,(%ymm\d+)\n(?:.*\n){0,8}?\tvpxor )\2,\3,"
    edit("check_split", odd, r"\1\3,\3,", folder)


def table_moved(folder):
    """SHA-512's initial words go to another file, with one of them wrong."""
    table = re.search(r"(?s)[^\n]*edlanes_hash_initial\[.*?};", (folder / "edlanes_tables.c").read_text())[0]
    replace(folder / "edlanes_tables.c", table, "")
    (folder / "edlanes_extra.c").write_text(f'#include "edlanes_backends.h"\n{table.replace("c908", "c909")}\n')


def table_spacing(folder):
    """The multiples of 2^132·B are those of B."""
    table = re.search(r"(?s)edlanes_base_halves\[\d+\] = \{(.*?)\};", (folder / "edlanes_tables.c").read_text())[1]
    words = re.findall(r"\w+", table)
    replace(folder / "edlanes_tables.c", table, ", ".join(words[: len(words) // 2] * 2))


def wild_read(folder):
    """The signature's bytes give an address."""
    group = find(folder, "verify_half", r"mov %rsi,(\S+)")
    edit("verify_half", BEFORE_THE_SUM, f"\tmov {group},%rax\n\tmov 256(%rax),%ecx\n\tmov (%rax,%rcx),%rax\n", folder)


def zero_point(folder):
    """One S turns R into (0, 0), which is on no curve, and the sum into (0:0:0), which passes for neutral."""
    group, r = (find(folder, "verify_half", each) for each in (r"mov %rsi,(\S+)", r"lea (\S+),%rdx\n"))
    zeros = "".join(f"\tlea {r},%rdi\n\tadd ${at},%rdi\n\tcall edlanes_avx2_constant_0\n" for at in (0, 288))
    edit("verify_half", BEFORE_THE_SUM, f"{unless_magic(group, 256)}{zeros}1:\n", folder)


@pytest.mark.parametrize(
    ("harm", "named"),
    [
        (extra_doublings, "verify_half.*R's factor may be even"),
        (features_manifest, "edlanes_avx2_judge: vpxorq needs avx512"),
        (ifdef_hosted, "edlanes_avx2_judge, line"),
        (ignore_s, "verify_half.*B's factor does not follow from S"),
        (portable, "portable_judge: neutral is not what the formula says"),
        (portable_alone, "#define EDLANES_NO_AVX2"),
        (recode_zero, "verify_half.*R's factor may be even"),
        (skip_on_magic, "verify_half.*not shown to be a sum of known points"),
        (split_even_u, "verify_half.*R's factor may be even"),
        (table_moved, "edlanes_hash_initial must be"),
        (table_spacing, "verify_half.*B's factor does not follow from S|base_halves"),
        (wild_read, "edlanes_avx2_verify_half: it reads through a pointer that could be anything"),
        (zero_point, "verify_half.*its inputs are not a point"),
    ],
)
def test_a_harmful_edit_is_rejected_and_located(folder, harm, named):
    harm(folder)
    assert re.search(named, failures(folder, "portable" if harm is portable else "avx2"))


HARMLESS = [
    partial(edit, "judge", LAST_STORES, r"\3\1"),
    partial(edit, "judge", 2 * r"(\tlea.*\n\tlea.*\n\tcall \w+_inspect\n)", r"\2\1"),
    partial(edit, "half_sum", DOUBLING, r"\tnop\n.Lmine:\n\1\tjmp 2f\n\tint3\n2:\n"),
    partial(edit, "check_split", r"vpand (%ymm\d+),(%ymm\d+),", r"vpand \2,\1,", count=0),
    partial(edit, "recode_windows", r"vpmuludq (%ymm\d+),(%ymm\d+),", r"vpmuludq \2,\1,", count=0),
    partial(
        edit, "verify_half", BEFORE_THE_SUM, ".set spare, 7\n\tmov $spare,%eax /* a register that nothing reads */\n"
    ),
]


def test_edits_that_keep_the_meaning_are_accepted(folder):
    for each in HARMLESS:
        each(folder)
    assert failures(folder) == ""
