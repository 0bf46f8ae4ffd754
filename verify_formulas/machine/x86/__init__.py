"""x86-64."""

import re
import struct
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from ...errors import require
from ..architecture import Architecture, Convention, Hardening, Platform
from ..formats import X86_64
from .semantics import MODELS, execute, may_lower_the_stack, only_lowers_the_stack
from .timing import fault_of

SYSTEM_V = Convention(("rdi", "rsi", "rdx", "rcx", "r8", "r9"), ("rbx", "rbp", "r12", "r13", "r14", "r15"), "rax")
WINDOWS = replace(
    SYSTEM_V,
    arguments=("rcx", "rdx", "r8", "r9"),
    saved=(*SYSTEM_V.saved, "rsi", "rdi"),
    saved_vectors=tuple(range(6, 16)),
    vector_name="xmm",
    shadow=32,
)
# From the x86-64 psABI: a note of the type NT_GNU_PROPERTY_TYPE_0, whose X86_FEATURE_1_AND has IBT and SHSTK.
_IBT_AND_SHSTK = struct.pack("<3I4s4I", 4, 16, 5, b"GNU", 0xC0000002, 4, 3, 0)
# Some builds of GNU as add a note of their own, with X86_FEATURE_2_USED and X86_ISA_1_USED. Nothing acts on those.
_FEATURES_USED = rb"(?:\x04\0\0\0.\0\0\0\x05\0\0\0GNU\0(?:[\x01\x02]\0\x01\xc0\x04\0\0\0.{4}\0{4})+)?"
_NO_DECODER = (
    "x86-64 code cannot be read without iced-x86; run `pip install iced-x86`, which needs Rust on Arm, "
    "or leave that code out with --backend"
)


def _decoding() -> ModuleType:
    """It is imported on first use, since iced-x86 has no wheel for Linux on Arm."""
    require(find_spec("iced_x86"), _NO_DECODER)
    return import_module(".decoding", __package__)


X86 = Architecture(
    name=X86_64,
    machines=("x86_64",),
    macro="__x86_64__",
    platforms={
        "elf": Platform(SYSTEM_V, "x86_64-linux-gnu", "defined(__x86_64__) && !defined(__ILP32__) && defined(__ELF__)"),
        "macho": Platform(SYSTEM_V, "x86_64-apple-macos", "defined(__x86_64__) && defined(__APPLE__)"),
        "coff": Platform(
            WINDOWS, "x86_64-w64-windows-gnu", "defined(__x86_64__) && !defined(__arm64ec__) && defined(_WIN64)"
        ),
    },
    cross_compilers={"elf": "x86_64-linux-gnu-gcc", "coff": "x86_64-w64-mingw32-gcc"},
    stray_characters=r"[^\w\s.,:;=$%@(){}+*-]|%:|==",
    hardening=Hardening(
        "IBT and a shadow stack", re.escape(_IBT_AND_SHSTK) + _FEATURES_USED, bytes.fromhex("f30f1efa"), "endbr64"
    ),
    routines=SYSTEM_V,
    decode=lambda binary, part: _decoding().decode(binary, part),
    disassemble=lambda binary, instruction: _decoding().disassemble(binary, instruction),
    modelled=MODELS,
    padding=("nop", "int3"),
    execute=execute,
    may_lower_the_stack=may_lower_the_stack,
    only_lowers_the_stack=only_lowers_the_stack,
    timing_fault=fault_of,
)
