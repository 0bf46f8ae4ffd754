"""The Mach-O build, from both syntaxes: compiled, linked and inspected with LLVM's tools, and never run."""

import re
from functools import cache
from pathlib import Path

import pytest

from ...harness.paths import run
from ..bundle.support import (
    SIMD,
    SYNTAXES,
    TRIPLES,
    assembly_objects,
    c_objects,
    described_backends,
    everything,
    new_folder,
)

# Apple's headers are not here. The bundle needs only this much beyond the compiler's own.
HEADERS = {
    "string.h": """void *memchr(const void *, int, size_t), *memset(void *, int, size_t);
        void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
        int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *);""",
    "stdlib.h": """void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *);
        void arc4random_buf(void *, size_t);
        void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
        void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));""",
}
RBP_FRAME_WITH_ALL_SAVED, SEE_DWARF = 0x010514E5, 0x04000000


@cache
def c_objects_for(triple):
    headers = new_folder()
    for name, text in HEADERS.items():
        (headers / name).write_text(f"#include <stddef.h>\n{text}\n")
    return c_objects("clang", f"--target={triple}", "-O1", "-ffreestanding", "-nostdlibinc", "-isystem", headers)


def link(architecture, objects):
    output, linker = new_folder() / "libedlanes.dylib", Path(run("llvm-config", "--bindir").strip(), "ld64.lld")
    platform = ["-arch", architecture, "-platform_version", "macos", "11", "11"]
    run(linker, *platform, "-dylib", "-fatal_warnings", "-undefined", "dynamic_lookup", *objects, "-o", output)
    assert "edlanes" not in run("llvm-nm", "--undefined-only", "-j", output)
    return output


@cache
def library(syntax):
    return link("x86_64", [*c_objects_for(TRIPLES["macho"]), *assembly_objects(syntax, "macho")])


def described(part):
    backends = described_backends()
    return {f"_{name}": each for backend in SIMD for name, each in backends[backend][part].items()}


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_just_the_public_kernels_are_exported(syntax):
    exported = set(run("llvm-nm", "--extern-only", "--defined-only", "-j", library(syntax)).split())
    kernels = described("exports")
    assert exported & {*kernels, *described("routines")} == {name for name, each in kernels.items() if each["public"]}
    assert {"_edlanes_verify_many", "_edlanes_self_test"} <= exported


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_the_constants_are_aligned_and_outside_the_code(syntax):
    pools = re.findall(r"(\w+) \((.*)\) .*_pool\n", run("llvm-nm", "-m", library(syntax)))
    assert [(int(address, 16) % 64, section) for address, section in pools] == [(0, "__TEXT,__const")] * len(SIMD)


def test_nasm_gives_every_function_a_compact_unwind_record():
    report = run("llvm-objdump", "--unwind-info", *assembly_objects("nasm", "macho"))
    codes = [int(code, 16) for code in re.findall(r"encoding: +(\w+)", report)]
    assert codes == [RBP_FRAME_WITH_ALL_SAVED] * (len(described("exports")) + len(described("routines")))
    assert f"{RBP_FRAME_WITH_ALL_SAVED:#010x}" in run("llvm-objdump", "--unwind-info", library("nasm"))


def test_gas_gives_every_function_dwarf_and_no_compact_record_that_would_override_it():
    objects = assembly_objects("gas", "macho")
    frames = run("llvm-objdump", "--dwarf=frames", *objects)
    assert frames.count(" FDE ") == len(described("exports")) + len(described("routines"))
    codes = re.findall(r"encoding: +(\w+)", run("llvm-objdump", "--unwind-info", *objects))
    assert {int(code, 16) for code in codes} <= {0, SEE_DWARF}


def test_the_same_folder_links_for_apple_silicon():
    triple, folder = "arm64-apple-macos11", new_folder()
    run("env", "-C", folder, "clang", f"--target={triple}", "-c", "-Werror", *everything().glob("*.S"))
    names = run("llvm-nm", "-j", link("arm64", [*c_objects_for(triple), *folder.iterdir()]))
    assert "_portable_" in names
    assert "_avx2_" not in names
