"""All that knows x86-64: instructions, their selection, frames, calling conventions, unwinding and syntax."""

from ..assembly.formats import COFF, ELF, MACHO
from ..assembly.instruction_set import Hardening, InstructionSet
from ..descriptions.backends import Vectors
from .entry import write_entry
from .frame import Writer
from .go import Go
from .isa import features, most_features
from .rust import Rust
from .selection import select
from .syntax import Gas, Nasm
from .toolchains import toolchain_for


def _form(vectors: Vectors, name: str, slots: tuple[int, ...], size: int, immediate: bool) -> tuple[int, ...]:
    from .forms import form  # only `tune` needs iced-x86, which Linux on Arm lacks

    return form(vectors, name, slots, size, immediate)


INSTRUCTION_SET = InstructionSet(
    title="x86-64",
    macro="__x86_64__",
    llvm_name="x86_64",
    select=select,
    features=features,
    most_features=most_features,
    instruction_bytes={"vex": 6.6, "evex": 7.0},
    writer=Writer,
    convention="arguments in rdi, rsi, rdx, rcx, r8 and r9, and preserve only rsp and rbp.",
    write_entry=write_entry,
    platforms={
        ELF: "defined(__x86_64__) && !defined(__ILP32__) && defined(__ELF__)",
        MACHO: "defined(__x86_64__) && defined(__APPLE__)",
        COFF: "defined(__x86_64__) && !defined(__arm64ec__) && defined(_WIN64)",
    },
    hardening=Hardening("indirect-branch tracking and a shadow stack", "0xc0000002", 3),
    syntaxes={"gas": Gas, "nasm": Nasm},
    go=Go,
    rust=Rust,
    toolchain_for=toolchain_for,
    form=_form,
)
