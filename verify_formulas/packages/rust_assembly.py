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
from ..machine.formats import read_contents
from ..machine.objects import Object, link
from ..machine.terms import WORD
from ..texts.lines import TextError, read, without_c_comments

_TARGET = "x86_64-unknown-linux-gnu"
_UNCHANGED = re.compile(
    r"|\.p2align \d|\.globl \{\w+\}|\.set \.L[\w.]+, -?\d+|\.cfi_\w+(?: [%\w, -]+)?"
    r"|(?:\{\{vex\}\} )?[a-z][a-z\d]*(?: [\w.,%$()+*{}-]+)?",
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


def assemble_rust(path: Path, pool: str, constants: bytes) -> Object:
    """`pool` names the constants, which the description of the backend holds."""
    require(shutil.which("rustc"), "it cannot be assembled without Rust; install rustc")
    original = read(path)
    require("//" not in original and "#" not in original, "assemblers differ over where a comment with // or # ends")
    text = "\n".join(_copy(original))
    names = sorted(set(re.findall(r"(?<!\{)\{(\w+)\}", text)))
    declared = "".join(f"static {name}: u8; " for name in names)
    operands = "".join(f"{name} = sym {name}, " for name in names)
    source = f'#![no_std] extern "C" {{ {declared} }} '
    source += f'core::arch::global_asm!(include_str!("code.s"), {operands} options(att_syntax));'
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "code.s").write_text(text)
        (folder / "code.rs").write_text(source)
        command = ["rustc", "--edition=2021", "--crate-type=lib", "--emit=obj", f"--target={_TARGET}", "code.rs"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
        require(done.returncode == 0, f"rustc refused it: {' '.join(done.stderr.splitlines()[:3])}")
        binary = link(read_contents((folder / "code.o").read_bytes()))
    binary.constants[pool], binary.alignments[pool] = constants, WORD
    return binary
