"""Bundles built as their README says, and linked in the ways that adopters link."""

import re
import shutil
from functools import cache

import pytest

from ...harness.cases import flip_bit, honest_cases
from ...harness.paths import ROOT, run
from ...harness.targets import NATIVE_BACKENDS
from .support import (
    PROGRAMS,
    SIMD,
    STRICTLY,
    SYNTAXES,
    assembled,
    assembly_objects,
    c_objects,
    check_verdicts,
    declared,
    defined,
    everything,
    linked,
    made,
    manifest_of,
    native_c_objects,
    new_folder,
    on_x86_64,
    self_test_of,
    source,
    sources_of,
)

pytestmark = on_x86_64
HONEST = honest_cases(9)
CASES = [*HONEST, *(flip_bit(case, "signature", 3) for case in HONEST[:4])]
SELF_TEST = PROGRAMS / "self_test.c"


@cache
def shared_library(syntax):
    """Without the C library's start files, which many distributions build without CET."""
    output = new_folder() / "libedlanes.so"
    flags = ["-shared", "-nostartfiles", "-Wl,-z,text,-z,defs,-z,cet-report=error,--fatal-warnings"]
    run("gcc", *flags, *native_c_objects(), *assembly_objects(syntax), "-o", output)
    return output


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_shared_library_has_no_text_relocations_and_keeps_its_hardening(syntax):
    library = shared_library(syntax)
    assert "x86 feature: IBT, SHSTK" in run("readelf", "--notes", library)
    assert re.search(r"GNU_STACK.* RW +0x", run("readelf", "--wide", "--segments", library))
    assert run(linked("gcc", SELF_TEST, library)) == "0\n"


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_position_independent_program_verifies_whatever_the_environment_says(syntax):
    program = linked(
        "gcc -fPIE -pie -Wl,-z,text", PROGRAMS / "verdicts.c", *native_c_objects(), *assembly_objects(syntax)
    )
    assert check_verdicts([program], CASES, EDLANES_BACKEND="portable", EDLANES_METHOD="x") == NATIVE_BACKENDS[-1]


def test_no_file_mentions_the_environment():
    assert "getenv" not in run("nm", "--dynamic", shared_library("gas"))
    assert not [path for path in everything().glob("*.[ch]") if re.search("getenv|environ", path.read_text())]


def test_a_shared_library_exports_what_the_public_headers_declare():
    headers = [everything() / f"edlanes{name}.h" for name in ("", "_kernels", "_self_test")]
    assert defined("-D", shared_library("gas")) == {name for name in declared(*headers) if "_neon_" not in name}


def test_the_operations_cover_the_whole_interface():
    assert declared(everything() / "edlanes.h") == declared(ROOT / "generated/edlanes.h")


def test_a_header_declares_only_the_operations_that_the_bundle_has(tmp_path):
    header = made(tmp_path, "--backend", "portable", "--ops", "x25519") / "edlanes.h"
    assert declared(header) == {
        "edlanes_x25519_many",
        "edlanes_x25519_public_keys",
        "edlanes_backend",
        "edlanes_version",
    }
    assert "WITHOUT" not in header.read_text()


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_every_header_stands_alone_in_cpp_and_gives_c_linkage(compiler, tmp_path):
    headers = sorted(everything().glob("*.h"))
    run(compiler, "-x", "c++", "-std=c++11", "-fsyntax-only", "-Wall", "-Werror", "-Wno-unused-function", *headers)
    names = sorted(defined(*native_c_objects(), *assembly_objects("gas")))
    lines = [f'#include "{path.name}"' for path in headers]
    for name in names:
        is_declared = "defined(EDLANES_HAS_AVXIFMA)" if "_avxifma_" in name else "1"  # an old compiler leaves it out
        lines += [f"#if {is_declared}", f"auto *volatile use_{name} = &{name};", "#endif"]
    (tmp_path / "main.cpp").write_text("\n".join([*lines, "int main() { return edlanes_self_test(); }"]))
    program = linked(f"{compiler} -pedantic", tmp_path / "main.cpp", *native_c_objects(), *assembly_objects("gas"))
    assert run(program) == ""


def test_clang_builds_a_working_bundle_when_it_is_set_to_intels_syntax(tmp_path):
    folder = made(tmp_path, "--backend", "avx2")
    program = linked("clang -O0 -masm=intel", PROGRAMS / "verdicts.c", *sources_of(folder), folder=folder)
    assert check_verdicts([program], CASES) == ("avx2" if "avx2" in NATIVE_BACKENDS else "portable")


def test_no_file_needs_c11s_optional_headers():
    """MSVC has neither by default."""
    sources = [*everything().glob("*.[ch]"), *ROOT.glob("runtime/*/*.[ch]")]
    assert not [path for path in sources if re.search(r"<(stdatomic|threads)\.h>", path.read_text())]


def test_clang_has_no_warnings_either():
    assert c_objects("clang", "-fsyntax-only", "-std=c11", "-pedantic") == []


@pytest.mark.parametrize("backend", SIMD)
def test_a_macro_leaves_a_backend_out(backend):
    users = [everything() / f"edlanes_{name}.c" for name in ("dispatch", "self_test")]
    others = [path for path in native_c_objects() if path.stem not in {user.stem for user in users}]
    kernels = [assembled(source(name)) for name in SIMD if name != backend]
    program = linked(f"gcc -DEDLANES_NO_{backend.upper()}", PROGRAMS / "verdicts.c", *users, *others, *kernels)
    assert check_verdicts([program], CASES) == [name for name in NATIVE_BACKENDS if name != backend][-1]


def test_two_prefixes_link_into_one_program(tmp_path):
    """One is built by its README's own lines, from NASM."""
    first = made(tmp_path / "first", "--prefix", "left", "--backend", "avx2")
    second = made(tmp_path / "second", "--prefix", "right_2", "--backend", "avx2", "--syntax", "nasm")
    run("env", "-C", first, "cc", "-c", *STRICTLY, *sources_of(first))
    (lines,) = re.findall(r"```sh\n(.*?)```", (second / "README.md").read_text(), re.DOTALL)
    run("env", "-C", second, "sh", "-ec", lines.replace("-O2", "-O0") + "cc -c *.c")
    for folder, prefix in ((first, "left"), (second, "right_2")):
        assert {name[: len(prefix) + 1] for name in defined(*folder.glob("*.o"))} == {f"{prefix}_"}
    main = tmp_path / "main.c"
    includes = [f'#include "{path}"\n' for folder in (first, second) for path in sorted(folder.glob("*.h"))]
    main.write_text("".join(includes) + "int main(void) { return left_self_test() + right_2_self_test(); }\n")
    assert run(linked("gcc", main, *first.glob("*.o"), *second.glob("*.o"), folder=tmp_path)) == ""
    assert defined("-D", second / "libright_2.so") == declared(second / "right_2.h", second / "right_2_self_test.h")


def test_the_default_is_verification_by_one_method(tmp_path):
    exports = manifest_of(made(tmp_path, "--backend", "portable"))["backends"]["portable"]["exports"]
    assert [name for name in exports if re.search("verdicts|differences|p25519", name)] == [
        "edlanes_ed25519_portable_verdicts_half",
        "edlanes_ed25519_portable_verdicts_half_in_pairs",
    ]
    names = ("verify", "verify_many", "backend", "version")
    assert declared(tmp_path / "edlanes.h") == {f"edlanes_{name}" for name in names}
    assert not [path.name for path in tmp_path.iterdir() if re.search("digests|variant|verifier", path.name)]


def test_kernels_only_has_no_runtime_and_its_self_test_notices_a_wrong_instruction(tmp_path):
    folder = made(tmp_path / "good", "--kernels-only", "--backend", "avx2")
    assert {path.stem.removeprefix("edlanes_") for path in folder.glob("*.c")} == {
        "cpu",
        "portable",
        "portable64",
        "self_test",
        "tables",
    }
    assert run(self_test_of(folder)) == "0\n"
    broken = shutil.copytree(folder, tmp_path / "broken")
    path, right, wrong = broken / "edlanes_avx2.S", "vpmuludq", "vpaddq"
    if "avx2" not in NATIVE_BACKENDS:
        path, right, wrong = broken / "edlanes_portable.c", " + ", " ^ "
    path.write_text(path.read_text().replace(right, wrong))
    assert run(self_test_of(broken)) == "2\n"
