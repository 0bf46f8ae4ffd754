"""What other projects' AArch64 assembly has got wrong, and the audit of built files."""

import re
from functools import cache
from pathlib import Path

import pytest

from ...harness.arm import CC, on_core
from ...harness.editing import audit
from ...harness.paths import run
from ..bundle.support import made, new_folder, sources_of

HARDENED = (CC, "-O1", "-fPIC", "-mbranch-protection=standard")


@cache
def field():
    return made(new_folder(), "--prime", "2^130-5", "--backend", "neon,portable", "--format", "elf,macho")


def lld(name):
    return Path(run("llvm-config", "--bindir").strip(), name)


def object_of(path, *compiler):
    output = new_folder() / "code.o"
    run(*compiler, "-c", "-Werror", path, "-o", output)
    return output


@pytest.mark.parametrize(
    "compiler", [[CC], ["clang", "--target=aarch64-linux-gnu"], [CC, "-mgeneral-regs-only"]], ids=str
)
def test_every_object_keeps_the_programs_protections(compiler):
    for path in field().glob("*.S"):
        built = object_of(path, *compiler)
        assert "BTI, PAC" in run("readelf", "--notes", built)
        assert ".note.GNU-stack" in run("readelf", "--sections", "--wide", built)


def test_a_kernel_keeps_registers_unwinds_and_runs_under_bti_and_pac():
    main, program = Path(__file__).with_name("neon_probe.c"), new_folder() / "probe"
    run(*HARDENED, "-static", "-funwind-tables", "-I", field(), main, *sources_of(field()), "-o", program)
    assert run(*on_core("max"), program) == "kept; unwound to main\n"


def test_no_code_names_x18():
    listing = run("aarch64-linux-gnu-objdump", "-d", object_of(field() / "edlanes_neon.S", CC))
    assert "umlal" in listing
    assert not re.search(r"\b[xw]18\b", listing)


def built(kind):
    output, source = new_folder() / "built", field() / "edlanes_neon.S"
    if kind == "object":
        return object_of(source, CC)
    if kind == "ld":
        run(CC, "-shared", "-Wl,-z,text,--fatal-warnings", source, "-o", output)
    elif kind == "lld":  # it shortens each adrp and add that it can
        flags = ["-shared", "-z", "text", "-z", "force-bti", "--fatal-warnings"]
        run(lld("ld.lld"), *flags, object_of(source, CC), "-o", output)
    else:
        code = object_of(field() / "edlanes_neon_macho.S", "clang", "--target=arm64-apple-macos11")
        platform = ["-arch", "arm64", "-platform_version", "macos", "11", "11"]
        run(lld("ld64.lld"), *platform, "-dylib", "-fatal_warnings", code, "-o", output)
    return output


@pytest.mark.parametrize("kind", ["object", "ld", "lld", "mach-o"])
@pytest.mark.parametrize(
    "spoilt", [b"", bytes.fromhex("bf2303d5"), b"\xff\xff\xff\x03\0\0\0\0" * 2], ids=["as built", "code", "constant"]
)
def test_the_audit_finds_the_proved_bytes_and_no_others(kind, spoilt, capsys):
    path = built(kind)
    data = path.read_bytes()
    assert spoilt in data
    path.write_bytes(data.replace(spoilt, b"\x1f" + spoilt[1:], 1) if spoilt else data)
    found = audit(capsys, path, "--source", field())
    assert found.status == bool(spoilt), found.text
