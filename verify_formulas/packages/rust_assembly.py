"""A template for `global_asm!`, as `rustc` assembles it.

The file has nothing that depends on the object format, so the instructions are the same for ELF, Mach-O and COFF. The
audit's copy differs only in that each function has a section of its own, since a linker for Mach-O may move it, and in
that each numbered label has a name too.
"""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import require
from ..machine.aarch64 import AARCH64
from ..machine.architecture import Architecture
from ..machine.assemble import assemble
from ..machine.formats import read_contents
from ..machine.objects import Object, link
from ..machine.terms import WORD
from ..texts.lines import TextError, read, without_c_comments

_TARGET = "x86_64-unknown-linux-gnu"
_UNCHANGED = re.compile(
    r"|\.p2align \d|\.globl \{\w+\}|\.set \.L[\w.]+, -?\d+|\.cfi_\w+(?: [%\w, -]+)?"
    r"|(?:\{\{vex\}\} )?[a-z][a-z\d.]*(?: [\w.,%$()\[\]+*{}-]+)?",
    re.ASCII,
)


def _copy(text: str) -> Iterator[str]:
    function = ""
    for number, line in enumerate(map(str.strip, without_c_comments(text).split("\n")), 1):
        if found := re.fullmatch(r"\{(\w+)\}:|([a-z]\w*):", line, re.ASCII):
            function = found[1] or found[2]
            yield f'.section .text.{function}, "ax", @progbits; {line}'
        elif re.fullmatch(r"\d+:", line, re.ASCII):
            yield f"{line} {function}.L{line}"
        elif not _UNCHANGED.fullmatch(line):
            raise TextError(number, f"`{line[:60]}` may make another build differ, and is not allowed")
        else:
            yield "" if line.startswith(".p2align") else line


def _by_rustc(text: str, folder: Path) -> Object:
    """Assemblers for x86-64 choose among encodings, so it must be Rust's own."""
    require(shutil.which("rustc"), "it cannot be assembled without Rust; install rustc")
    names = sorted(set(re.findall(r"(?<!\{)\{(\w+)\}", text)))
    declared = "".join(f"static {name}: u8; " for name in names)
    operands = "".join(f"{name} = sym {name}, " for name in names)
    source = f'#![no_std] extern "C" {{ {declared} }} '
    source += f'core::arch::global_asm!(include_str!("code.s"), {operands} options(att_syntax));'
    (folder / "code.s").write_text(text)
    (folder / "code.rs").write_text(source)
    command = ["rustc", "--edition=2021", "--crate-type=lib", "--emit=obj", f"--target={_TARGET}", "code.rs"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    require(done.returncode == 0, f"rustc refused it: {' '.join(done.stderr.splitlines()[:3])}")
    return link(read_contents((folder / "code.o").read_bytes()))


def _by_any_assembler(text: str, folder: Path) -> Object:
    """An AArch64 instruction has one encoding. The macro `address` is replaced by what the description must define."""
    text = re.sub(r"(?m)^address (x\d+),(\{\w+\})$", r"adrp \1,\2; add \1,\1,:lo12:\2", text)
    text = text.replace("@progbits; ", "@progbits; .p2align 2; ")  # as whatever holds only instructions is aligned
    (folder / "code.s").write_text(re.sub(r"\{(\w+)\}", r"\1", text) + "\n")
    return assemble(folder / "code.s", architecture=AARCH64)


def assemble_rust(path: Path, architecture: Architecture, pool: str, constants: bytes) -> Object:
    """`pool` names the constants, which the description of the backend holds."""
    original = read(path)
    require("//" not in original and "#" not in original, "assemblers differ over where a comment with // or # ends")
    with TemporaryDirectory() as folder:
        translate = _by_any_assembler if architecture is AARCH64 else _by_rustc
        binary = translate("\n".join(_copy(original)), Path(folder))
    binary.constants[pool], binary.alignments[pool] = constants, WORD
    return binary
