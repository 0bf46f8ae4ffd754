"""`edlanes audit DIR` on a small generated folder, and on hand edits of it."""

import json
import re
import shutil
import sys

import pytest

from edlanes.verify_formulas.command import main

from ..harness.editing import change_json
from ..harness.paths import run


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    run(sys.executable, "-m", "edlanes", "generate", "--prime", "2^130-5", "--backend", "avx2", "--out", folder)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "folder")


@pytest.fixture
def failures(folder, capsys):
    def audit():
        status = main([str(folder), "--json", "--backend", "avx2"])
        report = json.loads(capsys.readouterr().out)
        found = [
            f"{each['file']} {each['subject']}: {each['detail']}"
            for each in report["claims"]
            if each["result"] == "FAILED"
        ]
        assert (status, report["passed"]) == (int(bool(found)), not found)
        return "\n".join(found)

    return audit


def edit(path, pattern, replacement, routine=""):
    """Changes the first match, from the routine's label on."""
    text = path.read_text()
    start = re.search(f"^edlanes_{routine}:$", text, re.MULTILINE).end() if routine else 0
    changed = text[:start] + re.sub(pattern, replacement, text[start:], count=1)
    assert changed != text
    path.write_text(changed)


def edit_manifest(folder, change):
    change_json(folder / "manifest.json", lambda manifest: change(manifest["backends"]["avx2"]))


def test_the_report_classes_every_byte(folder, capsys):
    assert main([str(folder), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    shares = [each for each in report["routines"] if each["file"] == "edlanes_avx2.asm"]
    run("nasm", "-f", "elf64", "-o", folder / "code.o", folder / "edlanes_avx2.asm")
    size = sum(map(int, re.findall(r"\.text\S*\s+(\d+)", run("size", "-A", folder / "code.o"))))
    assert sum(each["bytes"] + each["padding_bytes"] for each in shares) == size
    assert all(each["proved_bytes"] == each["bytes"] > 0 for each in shares)
    assert {each["method"] for each in report["claims"]} <= report["methods"].keys()


def test_the_backends_in_c_are_proved_unless_they_are_left_out(folder, capsys):
    edit(folder / "edlanes_portable64.c", r" \+ \(\(u128\)", " + ((u64)")
    assert main([str(folder), "--backend", "portable"]) == 0
    out = capsys.readouterr().out
    assert "on portable, the kernels give" in out and "- The field routines are exact.\n" in out
    assert "the C compiler" in out
    assert "--backend leaves out are not checked (portable64, avx2)" in out
    assert main([str(folder)]) == 1
    assert "FAILED edlanes_portable64.c: edlanes_portable64_mul" in capsys.readouterr().out
    assert main([str(folder), "--backend", "ifma"]) == 2
    assert "has no backend ifma; it has avx2, portable, portable64" in capsys.readouterr().err


def test_the_table_names_each_claim(folder, capsys):
    assert main([str(folder), "--backend", "avx2"]) == 0
    out, err = capsys.readouterr()
    assert re.search(r"^mul +block +proved +proved +field_mul$", out, re.MULTILINE)
    assert re.search(r"^all the code +100% +100%$", out, re.MULTILINE)
    assert "no claim failed" in err


LAST_STORE = r"(\tvmovdqu %ymm\d+,\d*\(%rdi\).*\n)(?=\.L)"


@pytest.mark.parametrize(
    ("routine", "pattern", "replacement"),
    [
        ("avx2_mul", r"vpmuludq (%ymm\d+),(%ymm\d+),", r"vpmuludq \2,\1,"),
        ("avx2_mul", r"(vpand .*,(%ymm\d+)).*", r"\1; vpor \2,\2,\2"),
        ("avx2_mul", r"vmovdqu ", "vmovdqa "),
        ("avx2_mul", r"(vpsrlq \$)(\d+),(%ymm\d+),(%ymm\d+)", r"\g<1>1,\3,\4; nop; \g<1>\2-1,\4,\4"),
        ("avx2_sqr", r"(vpmuludq .*,(%ymm\d+)).*", r"\1; vpermq $0x1b,\2,\2; vpermq $0x1b,\2,\2"),
        ("avx2_carry", LAST_STORE, r"\1\1"),
        ("avx2_invert", r"\tcall", "\tjmp 1f\n\tint3\n1:\tcall"),
    ],
)
def test_an_edit_that_keeps_the_meaning_passes(folder, failures, routine, pattern, replacement):
    edit(folder / "edlanes_avx2.S", pattern, replacement, routine)
    assert failures() == ""


@pytest.mark.parametrize(
    ("routine", "pattern", "replacement", "complaint"),
    [
        ("avx2_mul", "vpaddq", "vpsubq", "is not what the formula says"),
        ("avx2_mul", "vpaddq", "vpaddd", "has no model"),
        ("avx2_mul", r"vpand .*,(%ymm\d+),(%ymm\d+)", r"vmovdqa \1,\2", "is not what the formula says"),
        ("avx2_mul", r"(vpmuludq .*,(%ymm\d+)).*", r"\1; vpermq $0xb4,\2,\2", "in lane 2"),
        ("avx2_mul", r"vpand ", "vpandq ", "dispatch does not ask for"),
        ("avx2_mul", LAST_STORE, r"\1\tvmovdqu %ymm0,-32(%rdi)\n", "writes memory that it does not declare"),
        ("avx2_mul", LAST_STORE, r"\1\tvmovdqu 4096(%rsi),%ymm0\n", "reads memory that it does not declare"),
        ("avx2_mul", LAST_STORE, r"\1\txor %ebx,%ebx\n", "does not preserve rbx"),
        ("avx2_add", LAST_STORE, r"\1\tvmovdqu (%rsi),%ymm0\n", "already overwritten"),
        ("avx2_add", r"\tret", "\tmovq $0, (%rdi)\n\tret", "not proved to be"),
        ("avx2_add", r"\tret", "\tmovq $0, (%rsp)\n\tret", "return address"),
        ("avx2_to_bytes", r"\tvpaddq .*_pool.*,(%ymm\d+),(%ymm\d+)", r"\tvmovdqa \1,\2", "least residue"),
        ("avx2_to_bytes", r"vmovdqu (%[xy]mm\d+,\d*\(%rdi\))", r"vmovdqa \1", "misaligned"),
        ("avx2_invert", r"mov \$(\d+),%esi", r"mov $\1+1,%esi", "is not what the formula says"),
        ("avx2_invert", r"call edlanes_avx2_mul", "call edlanes_avx2_add", "is not what the formula says"),
    ],
)
def test_an_edit_that_changes_the_meaning_names_its_routine(folder, failures, routine, pattern, replacement, complaint):
    edit(folder / "edlanes_avx2.S", pattern, replacement, routine)
    lines = failures().splitlines()
    assert any(complaint in line and routine in line for line in lines), lines
    assert all(line.startswith("edlanes_avx2.S") for line in lines)


@pytest.mark.parametrize("change", [("vpsubq", "vpaddq"), (r"(\bdq )", r"\g<1>1+"), (r"(call \w+)_add", r"\1_sub")])
def test_each_syntax_is_judged_by_itself(folder, failures, change):
    edit(folder / "edlanes_avx2.asm", *change)
    assert {line.split()[0] for line in failures().splitlines()} == {"edlanes_avx2.asm"}


def test_constants_must_be_read_only(folder, failures):
    edit(folder / "edlanes_avx2.S", r"\.section \.rodata.*", '.section .rodata.pool, "aw"')
    assert "edlanes_avx2_mul" in failures()


def test_an_export_that_calls_the_wrong_routine_fails(folder, failures):
    edit(folder / "edlanes_avx2.S", "call edlanes_avx2_add", "call edlanes_avx2_sub")
    assert "_avx2_add: out is not what the contract says" in failures()


def test_code_and_formula_cannot_be_changed_together(folder, failures):
    edit(folder / "formulas/field_add.txt", r"r = a\+b", "r = a+a")
    assert "formulas field_add: r is wrong" in failures()


def drop_claims(backend):
    backend["routines"]["edlanes_avx2_mul"]["body"][0]["claims"] = []


def drop_export(backend):
    del backend["exports"][next(name for name in backend["exports"] if name.endswith("_sqr"))]


def narrow_inputs(backend):
    backend["bounds"]["tiny"] = [1] * len(backend["positions"])
    backend["routines"]["edlanes_avx2_mul"]["body"][0]["claims"][0]["in"]["a"]["element"] = "tiny"


def widen_outputs(backend):
    backend["routines"]["edlanes_avx2_sqr"]["body"][0]["claims"][0]["out"]["r"]["element"] = "loose"


def widen_bounds(backend):
    backend["bounds"]["huge"] = [2**33] * len(backend["positions"])
    backend["routines"]["edlanes_avx2_mul"]["body"][0]["claims"][0]["in"]["a"]["element"] = "huge"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (drop_claims, "_avx2_mul: what it leaves at offset 0 of out is not proved"),
        (drop_export, "knows of no `EDLANES_KERNEL void edlanes_p1305_avx2_sqr("),
        (narrow_inputs, "may be past the bounds that it was proved for"),
        (widen_outputs, "may be past the bounds that it was proved for"),
        (widen_bounds, "a factor may exceed 32 bits"),
        (lambda backend: backend.pop("routines"), "the manifest is malformed"),
    ],
)
def test_the_manifest_is_not_believed(folder, failures, change, complaint):
    edit_manifest(folder, change)
    assert complaint in failures()


@pytest.mark.parametrize(
    ("pattern", "complaint"), [("edlanes_avx2.*", "no assembly file for avx2"), ("formulas/invert.txt", "is missing")]
)
def test_a_missing_file_fails(folder, failures, pattern, complaint):
    for path in folder.glob(pattern):
        path.unlink()
    assert complaint in failures()


def test_a_missing_tool_fails_the_run(failures, monkeypatch, tmp_path):
    for name in ("cc", "as"):
        (tmp_path / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "install nasm" in failures()
    monkeypatch.setenv("PATH", "")
    assert "install clang" in failures()


@pytest.mark.parametrize("text", [None, "{", "[]", '{"version": 99}'])
def test_a_folder_without_a_usable_manifest_is_bad_input(tmp_path, capsys, text):
    if text:
        (tmp_path / "manifest.json").write_text(text)
    assert main([str(tmp_path)]) == 2
    assert "manifest.json" in capsys.readouterr().err
