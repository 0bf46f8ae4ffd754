"""All that knows AArch64: NEON's instructions, their selection, frames, calls, unwinding and syntax."""

from ..assembly.formats import ELF, MACHO
from ..assembly.instruction_set import Hardening, InstructionSet
from .entry import write_entry
from .frame import Writer
from .go import Go
from .selection import select
from .syntax import Gas, Rust

_HAS_NEON = "defined(__aarch64__) && defined(__AARCH64EL__) && defined(__ARM_NEON) && !defined(__ILP32__)"

INSTRUCTION_SET = InstructionSet(
    title="AArch64",
    macro="__aarch64__",
    llvm_name="aarch64",
    select=select,
    features=lambda vectors, _: set(vectors.features),
    most_features=lambda vectors, _: set(vectors.features),
    instruction_bytes={"a64": 4.2},
    writer=Writer,
    convention="arguments in x0 to x5, and change no general register from x18 to x29.",
    write_entry=write_entry,
    platforms={
        ELF: f"{_HAS_NEON} && defined(__ELF__)",
        MACHO: f"{_HAS_NEON} && defined(__APPLE__) && !defined(__arm64e__)",  # that ABI signs with another key
    },
    hardening=Hardening("BTI, PAC and a guarded control stack", "0xc0000000", 7),
    syntaxes={"gas": Gas},
    go=Go,
    rust=Rust,
)
