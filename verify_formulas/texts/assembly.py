"""An assembly file may have one guard round all its code, and no other conditional, macro or inclusion."""

import re
from functools import partial
from pathlib import Path

from ..errors import ProofError
from ..machine.architecture import Architecture
from ..machine.assemble import NASM_FORMATS
from ..machine.x86 import X86
from .lines import NEW_COMPILER, RESERVED, TextError, read, refuse, without_c_comments

_CONDITION = r"!?defined\(\w+\)(?: && !?defined\(\w+\))*"
_DIRECTIVES = (
    "text|const|section|subsections_via_symbols|att_syntax|p2align|balign|globl|hidden|private_extern|type|size|"
    r"def|scl|endef|cfi_\w+|seh_\w+|set|equ|byte|short|long|quad|zero|asciz"
)
# Where the guard is false, the object has only the notes that keep a program's stack unexecutable and its jumps
# protected. `.ifndef` hides them where no preprocessor is run.
_GAS_PROPERTY = '.section .note.gnu.property, "a", %note\n.p2align 3\n.long 4, 16, 5\n.asciz "GNU"\n.long {}, 0\n'
_GAS_STACK = '.section .note.GNU-stack, "", %progbits\n'
_NASM_NOTES = """%elifidn __OUTPUT_FORMAT__, elf64
section .note.gnu.property note alloc noexec nowrite align=8
dd 4, 16, 5
db "GNU", 0
dd 0xc0000002, 4, 3, 0
section .note.GNU-stack progbits noalloc noexec nowrite
"""
_NASM_HEAD = re.compile(
    r'\s*(?:%if __NASM_VERSION_ID__ < 0x\w+\s+%fatal "[\w .]*"\s+%elifidn|%ifidn) __OUTPUT_FORMAT__, (\w+)\s*?\n'
)
_ONLY_GUARD = "`{}`: the preprocessor may only be used for the guard round the whole file"


def _gas_notes(condition: str, properties: str = "") -> str:
    notes = (_GAS_PROPERTY.format(properties) if properties else "") + _GAS_STACK
    return re.escape(f"#elif {condition}\n") + rf"\.ifndef \w+\n{re.escape(notes)}\.endif\n"


def _gas_tail(*, is_every_x86_elf: bool) -> str:
    """A pattern. The notes for x86-64 are needless if the guard lets every such build in."""
    x86 = _gas_notes("defined(__ELF__) && defined(__LP64__) && defined(__x86_64__)", "0xc0000002, 4, 3")
    arm = _gas_notes("defined(__ELF__) && defined(__LP64__) && defined(__aarch64__)", "0xc0000000, 4, 7")
    return f"(?:{x86}){'?' if is_every_x86_elf else ''}{arm}{_gas_notes('defined(__ELF__)')}#endif\n"


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + "\n" * text.count("\n", start, end) + text[end:]


def _guarded(text: str, head: re.Match[str], mark: str, tail: str) -> str:
    """The text between the guard's start and its tail, on the same lines."""
    text = _blanked(text, *head.span())
    end = re.search(rf"(?m)^[ \t]*{mark}", text)
    rest = "".join(f"{line.strip()}\n" for line in text[end.start() :].split("\n") if line.strip()) if end else ""
    if not end or not re.fullmatch(tail, re.sub(r"[ \t]+", " ", rest)):
        if end and re.match(rf"{mark}(elif defined\(__ELF__|elifidn __OUTPUT_FORMAT__, elf64|endif\n$)", rest):
            raise ProofError("where its guard is false, it must have just the notes that keep a program's protections")
        refuse(text, rf"(?m)^[ \t]*{mark}.*", _ONLY_GUARD)
        raise ProofError("its guard has no end")
    return text[: end.start()]


def _conditions(guard: str) -> set[str]:
    return set(guard.split(" && "))


def _check_gas(text: str, object_format: str, architecture: Architecture) -> None:
    needed = _conditions(architecture.platforms[object_format].guard)
    text = without_c_comments(text)
    head = re.match(rf"\s*#if ({_CONDITION}){NEW_COMPILER}[ \t]*\n", text)
    if not head or not needed <= _conditions(head[1]):
        raise ProofError(f"it must start with the guard #if {' && '.join(sorted(needed))}")
    is_every_x86_elf = _conditions(head[1]) == _conditions(X86.platforms["elf"].guard)
    is_every_x86_elf &= not text[head.end(1) : head.end()].strip()
    text = _guarded(text, head, "#", _gas_tail(is_every_x86_elf=is_every_x86_elf))
    text = re.sub(r'"[\w .]*"|\b__TEXT,__(?:const|text)\b', "", text)
    if architecture is X86:  # elsewhere, that character starts an immediate and not a comment
        text = re.sub(r'#[^\n"]*', "", text)
    refuse(text, rf"{architecture.stray_characters}|[^\0-~]", "assemblers or preprocessors differ over `{}`")
    refuse(text, RESERVED, "the preprocessor may replace `{}`")
    statements = re.sub(r"[\w.$]+[ \t]*[:=]", ";", text)
    directive = rf"(?m)(?:^|(?<=;))[ \t]*\.(?!(?:{_DIRECTIVES})(?![\w.$]))[\w.$]*"
    refuse(statements, directive, "the directive `{}` may make another build differ, and is not allowed")


def _check_nasm(text: str, object_format: str) -> None:
    text = re.sub(r'("[\w .]*")|;.*', r"\1", text) + "\n"
    head = _NASM_HEAD.match(text)
    if not head or head[1] != NASM_FORMATS[object_format]:
        raise ProofError(f"it must start with the guard %ifidn __OUTPUT_FORMAT__, {NASM_FORMATS[object_format]}")
    tail = ("" if object_format == "elf" else _NASM_NOTES) + "%endif\n"
    text = _guarded(text, head, "%", re.escape(tail))
    text = re.sub(r'"[\w .]*"|\b__TEXT,__(?:const|text)\b|\b__LD,__compact_unwind\b', "", text)
    refuse(text, r"[^\w\s.,:=$()\[\]{}+*-].*|[^\0-~]|\b__\w*", _ONLY_GUARD)
    refuse(text, r"(?i)\bincbin\b", "`{}` reads another file")


def check_assembly(path: Path, object_format: str, architecture: Architecture = X86) -> None:
    check = _check_nasm if path.suffix == ".asm" else partial(_check_gas, architecture=architecture)
    try:
        check(read(path), object_format)
    except TextError as error:
        before = path.read_bytes().split(b"\n")[: error.line]
        labels = re.findall(r"(?m)^_?([a-z]\w*):", b"\n".join(before).decode(errors="replace"))
        raise ProofError(f"{labels[-1]}, {error}" if labels else str(error)) from None
