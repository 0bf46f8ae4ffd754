"""The Win64 build, from both syntaxes: linked by MinGW-w64 and run under Wine."""

import re
import subprocess
from functools import cache
from pathlib import Path

import pytest

from ...harness.paths import BUILD, environment, run
from ...harness.targets import NATIVE_BACKENDS
from ...harness.vectors import CRAFTED_FILES, HONEST_FILES, vector_cases
from ..bundle.probe import build_probe, probed
from ..bundle.support import (
    NATIVE_SIMD,
    PROGRAMS,
    SIMD,
    SYNTAXES,
    assembled,
    assembly_objects,
    c_objects,
    check_verdicts,
    described_backends,
    everything,
    linked,
    native_c_objects,
    new_folder,
    source,
)

MINGW = "x86_64-w64-mingw32-gcc"
pytestmark = pytest.mark.parametrize("syntax", SYNTAXES)
needs_a_kernel = pytest.mark.skipif(not NATIVE_SIMD, reason="this CPU runs no SIMD kernel for the probe to call")


@pytest.fixture(scope="module")
def wine():
    """The variables for a Wine of the tests' own."""
    variables = {
        "WINEPREFIX": str(BUILD.resolve() / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
    }
    (BUILD / "wine").mkdir(parents=True, exist_ok=True)
    # Wine's services would inherit the pipes of the first program to run, and keep them open.
    quietly = {"env": environment(**variables), "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent=300"], **quietly)
    subprocess.run(["wine", "wineboot"], **quietly, check=True)
    yield variables
    subprocess.run(["wineserver", "--kill"], **quietly)


@cache
def objects(syntax):
    """MinGW's own assembler takes the GAS files. Those for other formats are empty."""
    if syntax == "nasm":
        return [*c_objects(MINGW, "-O2"), *assembly_objects(syntax, "coff")]
    folder = new_folder()
    run("env", "-C", folder, MINGW, "-c", "-Wa,--fatal-warnings", *everything().glob("*.S"))
    return [*c_objects(MINGW, "-O2"), *folder.iterdir()]


@cache
def probe(syntax):
    return build_probe(MINGW, objects(syntax))


def test_the_vectors(wine, syntax):
    program = linked(MINGW, PROGRAMS / "verdicts.c", *objects(syntax))
    cases = vector_cases(*CRAFTED_FILES, *HONEST_FILES)
    assert check_verdicts(["wine", program], cases, **wine) == NATIVE_BACKENDS[-1]


def test_the_self_test_through_a_dll(wine, syntax):
    library = new_folder() / "edlanes.dll"
    run(MINGW, "-shared", *objects(syntax), "-o", library)
    program = linked(MINGW, PROGRAMS / "self_test.c", library)
    assert run("wine", program.rename(library.with_name(program.name)), **wine) == "0\n"


def test_windows_gives_combined_verification_a_seed(wine, syntax):
    assert run("wine", linked(MINGW, Path(__file__).with_name("seeds.c"), *objects(syntax)), **wine) == ""


@needs_a_kernel
def test_canaries_survive_and_the_results_are_those_of_linux(wine, syntax):
    linux = build_probe("gcc", [*native_c_objects(), *assembly_objects(syntax)])
    assert probed(NATIVE_SIMD, "wine", probe(syntax), "windows", **wine) == probed(NATIVE_SIMD, linux, "sysv")


@needs_a_kernel
def test_unwinding_reaches_the_caller_and_restores_its_registers(wine, syntax):
    assert all(steps > 10 for steps in probed(NATIVE_SIMD, "wine", probe(syntax), "unwind", **wine).values())


@pytest.mark.parametrize("backend", SIMD)
def test_every_function_has_an_unwind_table_for_its_frame(syntax, backend):
    report = run("llvm-readobj", "--unwind", assembled(source(backend, syntax, "coff"), "coff"))
    tables = dict(re.findall(r"StartAddress: (\w+).*?UnwindCodes \[(.*?)\]", report, re.DOTALL))
    described = described_backends()[backend]
    assert set(tables) == {*described["exports"], *described["routines"]}
    for name, routine in described["routines"].items():
        assert sum(map(int, re.findall(r"ALLOC_\w+ size=(\d+)", tables[name]))) == routine["frame"]["size"]
    for name in described["exports"]:
        assert set(re.findall(r"reg=(\w+)", tables[name])) >= {"RBP", "RDI", "RSI", *(f"XMM{n}" for n in range(6, 16))}
