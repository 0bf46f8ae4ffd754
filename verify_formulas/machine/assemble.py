"""Runs an assembler, and keeps the local labels. The result is only ever read."""

import platform
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from ..errors import ProofError, require
from .architecture import Architecture
from .architectures import ARCHITECTURES
from .formats import ALIAS, Contents, read_contents
from .objects import Object, link, read_constants
from .x86 import X86

NASM_FORMATS = {"elf": "elf64", "macho": "macho64", "coff": "win64"}
_TIMEOUT = 100
_CLANGS = ("clang", *(f"clang-{version}" for version in range(16, 40)))  # Debian's later ones have such names


@cache
def _takes_avxifma(compiler: str) -> bool:
    """Whether a compiler is recent enough for AVX-IFMA, by the same test as the guard in a generated file."""
    if not shutil.which(compiler):
        return False
    command = [compiler, "-dM", "-E", "-x", "assembler-with-cpp", "-"]
    macros = subprocess.run(command, input="", capture_output=True, text=True, errors="replace", check=False).stdout
    versions = {name: int(value) for name, value in re.findall(r"#define __(GNUC|clang_major)__ (\d+)", macros)}
    return versions.get("GNUC", 0) >= 12 or versions.get("clang_major", 0) >= 16


def assemblers(source: Path, object_format: str, architecture: Architecture = X86) -> list[str]:
    """The programs here that can translate a file. Each may choose other encodings."""
    if source.suffix == ".asm":
        require(shutil.which("nasm"), "it cannot be assembled without NASM; install nasm")
        return ["nasm"]
    is_native = (object_format, sys.platform) == ("elf", "linux") and platform.machine() in architecture.machines
    cross = architecture.cross_compilers.get(object_format)
    cross_programs = ["clang", cross] if cross else ["clang"]
    programs = ["cc", "gcc", "clang"] if is_native else cross_programs
    advice = "Clang; install clang"
    if b"\t{vex} " in source.read_bytes():
        clang = next(filter(_takes_avxifma, _CLANGS), "clang")
        programs = list(filter(_takes_avxifma, (clang if name == "clang" else name for name in programs)))
        advice = "Clang 16 or later; install clang-16"
    # Where several names lead to one program, the first stands for it.
    found = {Path(path).resolve(): name for name in reversed(programs) if (path := shutil.which(name))}
    require(found, f"it cannot be assembled for {object_format} here without {advice}")
    return [name for name in programs if name in found.values()]


def _options(program: str, object_format: str, architecture: Architecture) -> list[str]:
    if program == "nasm":
        return ["-f", NASM_FORMATS[object_format]]
    target = [f"--target={architecture.platforms[object_format].triple}"] if program in _CLANGS else []
    return [*target, "-c", "-ffreestanding", *([] if object_format == "macho" else ["-Wa,-L"])]


def _with_aliases(source: Path, copy: Path) -> Path:
    """Keeping Mach-O's local labels would lengthen the jumps across them. An alias for each changes no byte."""
    text = source.read_bytes()
    labels = re.findall(rb"(?m)^[ \t]*(L[\w.]+):", text)
    copy.write_bytes(text + b"".join(b'\n.set "%s%s", %s' % (ALIAS.encode(), each, each) for each in labels) + b"\n")
    return copy


def translate(source: Path, object_format: str, program: str, architecture: Architecture) -> bytes:
    program = program or assemblers(source, object_format, architecture)[0]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "code.o"
        command = [program, *_options(program, object_format, architecture), "-o", str(output), str(source.resolve())]
        try:
            done = subprocess.run(
                command, capture_output=True, text=True, errors="replace", timeout=_TIMEOUT, check=False
            )
        except subprocess.TimeoutExpired:
            raise ProofError(f"{command[0]} did not finish in {_TIMEOUT} s") from None
        require(done.returncode == 0, f"{command[0]} refused it: {' '.join(done.stderr.splitlines()[:3])}")
        return output.read_bytes()


def assemble_unlinked(
    source: Path, object_format: str, program: str = "", architecture: Architecture = X86
) -> Contents:
    with tempfile.TemporaryDirectory() as folder:
        if (object_format, source.suffix) == ("macho", ".S"):
            source = _with_aliases(source, Path(folder) / source.name)
        contents = read_contents(translate(source, object_format, program, architecture))
    require(contents.architecture == architecture.name, f"the object is not for {architecture.name}")
    return contents


def assemble(source: Path, object_format: str = "elf", program: str = "", architecture: Architecture = X86) -> Object:
    return link(assemble_unlinked(source, object_format, program, architecture))


def compile_tables(source: Path) -> dict[str, bytes]:
    """The bytes of each table that a C file defines. They are the same on every architecture that has assembly."""
    own = next((each for each in ARCHITECTURES.values() if platform.machine() in each.machines), X86)
    return read_constants(translate(source, "elf", "", own))
