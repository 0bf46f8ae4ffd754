"""`bundle --single-file`: what it writes, that this builds and runs, and that the audit examines it."""

import json
import shutil
from functools import cache
from hashlib import sha256

import pytest

from edlanes.gen.schemes.eddsa import ED25519
from edlanes.verify_formulas.built import audit_built
from edlanes.verify_formulas.folder import audit_folder
from edlanes.verify_formulas.manifest import read_manifests

from ...harness.editing import substitute
from ...harness.paths import run
from .support import STRICTLY, bundle, made, new_folder, on_x86_64, snapshot

pytestmark = on_x86_64
BESIDE = {"LICENSE", "README.md", "bundle.json", "manifest.json"}


@cache
def single(*options):
    return made(new_folder(), "--single-file", "--prefix", "one", *options)


def field(*options):
    return single("--prime", "2^130-5", "--format", "elf,macho,coff", *options)


def failures(folder):
    return [f"{each.file}: {each.detail}" for each in audit_folder(read_manifests(folder)).failures()]


@pytest.mark.parametrize(("syntax", "suffix"), [("gas", ".S"), ("nasm", ".asm")])
def test_there_is_one_file_for_each_format_and_the_audit_proves_each(syntax, suffix):
    folder = field("--syntax", syntax)
    wanted = {"one.h", "one.c", *(f"one{tag}{suffix}" for tag in ("", "_macho", "_coff"))}
    assert {path.name for path in folder.iterdir()} == wanted | BESIDE
    report = audit_folder(read_manifests(folder))
    assert not report.failures()
    assert {each.file for each in report.kernels} >= {f"one_ifma_coff{suffix}", "one_portable.c"}


@pytest.mark.parametrize(
    "options",
    [
        ("--ops", ",".join(ED25519.operations), "--backend", "avx2", "--small"),
        ("--curve", "ed448", "--backend", "portable", "--small"),
        ("--curve", "jq255e", "--backend", "portable,portable64", "--small"),
    ],
    ids=["ed25519", "ed448", "jq255e"],
)
def test_every_part_of_the_runtime_builds_beside_the_others(options):
    folder, work = single(*options), new_folder()
    (main := work / "main.c").write_text('#include "one.h"\nint main(void) { return one_self_test(); }\n')
    run("clang", "-std=c11", *STRICTLY, "-I", folder, main, *folder.glob("*.[cS]"), "-o", work / "main")
    assert run(work / "main") == ""


@pytest.mark.parametrize("linker", ["bfd", "gold"])
def test_a_library_keeps_its_protections_and_passes_the_audit(linker, tmp_path):
    folder, library = field("--syntax", "gas"), tmp_path / "libone.so"
    flags = "-shared", "-fPIC", "-nostartfiles", "-fcf-protection", f"-fuse-ld={linker}"
    run("cc", *flags, folder / "one.S", folder / "one_macho.S", "-o", library)
    assert "IBT, SHSTK" in run("readelf", "-n", library)
    assert not audit_built(library, read_manifests(folder)).failures()


def test_a_bundle_goes_to_one_file_and_back(tmp_path):
    options = "--kernels-only", "--ops", "field", "--backend", "avx2"
    before = snapshot(made(tmp_path, *options))
    assert len([*made(tmp_path, "--single-file").iterdir()]) == len([*made(tmp_path).iterdir()]) == 3 + len(BESIDE)
    assert snapshot(made(tmp_path, "--no-single-file")) == before
    assert bundle(tmp_path / "go", "--single-file", "--lang", "go") == 2


@pytest.mark.parametrize(
    ("file", "pattern", "new", "message"),
    [
        ("one.S", "vpmuludq", "vpaddq", "not what the formula says"),
        ("one.S", r"\A", "\t.macro vpmuludq a, b, c\n\t.endm\n", "code before its first part"),
        ("one.S", r"(?s)/\* ---- one_ifma.S.*", "", "no assembly file for ifma"),
        ("one.S", r"/\* ---- one_avx512.S ---- \*/", "#undef __ELF__\n\\g<0>", "one_p1305_avx512"),
        ("one.c", r"\A", "#define uint64_t uint32_t\n", "code before its first part"),
        ("one.c", "#define ONE_COMPILER_H", "\\g<0>\n#define uint64_t uint32_t", "may not have"),
        ("one.c", "#define ONE_COMPILER_H", "\\g<0>\n#define ONE_HAS_PORTABLE64", "which a proved part uses"),
        (
            "one.c",
            r"/\* ---- one_portable.c ---- \*/",
            "/* ---- one_more.h ---- */\n#define u64 int\n\\g<0>",
            "must come after",
        ),
        (
            "one.c",
            "#define load one_portable_helper_load",
            "#define load one_portable_helper_store",
            "outside the C that is read",
        ),
        ("one.c", r"mul32\((\w+), (\w+)\)", r"mul32(\1, \1)", "not what the formula says"),
        ("one.h", "_LIMBS 5", "_LIMBS 4", "is not the same in one.h"),
    ],
)
def test_a_harmful_edit_is_rejected_even_if_the_record_is_made_to_match(file, pattern, new, message, tmp_path):
    folder = shutil.copytree(single("--prime", "2^130-5", "--backend", "avx2,avx512,ifma"), tmp_path / "edited")
    substitute(folder / file, pattern, new)
    record = json.loads((folder / "bundle.json").read_text())
    record["sha256"][file] = sha256((folder / file).read_bytes()).hexdigest()
    (folder / "bundle.json").write_text(json.dumps(record))
    assert message in " ".join(failures(folder))
