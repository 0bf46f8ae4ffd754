"""Every kernel, called under each convention: registers survive, and backtraces reach the caller."""

import re
from functools import cache

import pytest

from ...harness.emulator import emulated
from ...harness.paths import run
from ...harness.twin import DISPATCH, twin_of
from .probe import build_probe, probed
from .support import NATIVE_SIMD, SIMD, SYNTAXES, assembled, assembly_objects, native_c_objects, on_x86_64, source

pytestmark = on_x86_64
WHERE_ALL_RUN = [] if NATIVE_SIMD == SIMD else emulated("ifma")


@cache
def probe(syntax):
    return build_probe("gcc -static", [*native_c_objects(), *assembly_objects(syntax)])


def windows_code_as_elf(backend, folder):
    """The same instructions without the COFF directives, so that the emulator can run them."""
    code = source(backend, "gas", "coff").read_text().partition("_WIN64)")[2].partition("\n")[2].partition("#elif")[0]
    code = re.sub(r"\t\.(seh_|def ).*\n", "", code)
    code = re.sub(r'\.rdata\S*, "dr"', ".rodata", re.sub(r'\.text\S*, "xr"', ".text", code))
    path = folder / f"{backend}.S"
    path.write_text(code + '.section .note.GNU-stack, "", %progbits\n')
    return path


def probe_for_all(sources, folder):
    """Where the emulator runs it, avxifma is its twin."""
    if WHERE_ALL_RUN:
        sources = [twin_of(path, folder) if "avxifma" in path.name else path for path in sources]
    return build_probe("gcc -static", [*native_c_objects(), *map(assembled, sources), *DISPATCH])


def test_canaries_survive_under_both_conventions_and_the_results_agree(tmp_path):
    windows = probe_for_all([windows_code_as_elf(name, tmp_path) for name in SIMD], tmp_path)
    sysv = probe_for_all([source(name) for name in SIMD], tmp_path)
    assert probed(SIMD, *WHERE_ALL_RUN, windows, "windows") == probed(SIMD, *WHERE_ALL_RUN, sysv, "sysv")


@pytest.mark.skipif(not NATIVE_SIMD, reason="stepping needs signals, which the emulator lacks")
@pytest.mark.parametrize("syntax", SYNTAXES)
def test_unwinding_reaches_the_caller_from_inside_each_kernel(syntax):
    assert min(probed(NATIVE_SIMD, probe(syntax), "unwind").values()) > 10


@pytest.mark.skipif(not NATIVE_SIMD, reason="stepping needs signals, which the emulator lacks")
def test_the_probe_notices_missing_unwind_tables(tmp_path):
    bare = tmp_path / "avx2.S"
    bare.write_text(re.sub(r"\t\.cfi_.*\n", "", source("avx2").read_text()))
    objects = [assembled(path) for path in (bare, *map(source, SIMD[1:]))]
    first = run(build_probe("gcc", [*native_c_objects(), *objects]), "unwind").splitlines()[0]
    assert int(first.split()[1]) > 10
