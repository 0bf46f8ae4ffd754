"""An instruction set as a description. Each has a folder of its own, which a backend names and nothing imports."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

from ..descriptions.backends import Vectors
from ..descriptions.models import Core
from ..ir.block import Value
from ..ir.program import Export
from .emitter import ConstantPool, Emitter
from .formats import Format
from .go import GoSyntax
from .items import Function
from .routine import CompiledBlock, RoutineWriter
from .rust import RustSyntax
from .syntax import Syntax
from .toolchain import Toolchain


class Hardening(NamedTuple):
    """What an ELF object's property note says that its code works with."""

    words: str
    property: str
    features: int


@dataclass(frozen=True, eq=False)
class InstructionSet:
    title: str
    macro: str  # that a C compiler defines for it
    llvm_name: str

    select: Callable[[Sequence[Value], Vectors, ConstantPool, Core], Emitter]
    features: Callable[[Vectors, Collection[CompiledBlock]], set[str]]  # that some blocks need of a CPU
    most_features: Callable[[Vectors, Collection[str]], set[str]]  # that any code can, if it keeps to some units
    instruction_bytes: Mapping[str, float]  # by encoding: an average, with the constants and the unwinding tables

    writer: type[RoutineWriter]
    convention: str  # of the routines, for the comment that opens a file
    write_entry: Callable[[Function, Format, str, Export, Collection[str], int], int]

    platforms: Mapping[Format, str]  # when a C preprocessor is making objects of each format for it
    hardening: Hardening
    syntaxes: Mapping[str, type[Syntax]]
    go: type[GoSyntax]
    rust: type[RustSyntax]
    toolchain_for: Callable[[Iterable[str]], Toolchain | None] = lambda _: None  # if some features need a recent one
    # How an instruction is encoded, for `edlanes tune`, which runs only where this is known.
    form: Callable[[Vectors, str, tuple[int, ...], int, bool], tuple[int, ...]] | None = None

    @property
    def can_be_timed(self) -> bool:
        """The timer and the search have machine code of their own, for the one instruction set that has a `form`."""
        return self.form is not None

    def serves(self, syntaxes: Collection[str], formats: Collection[str]) -> bool:
        """Whether it can be written in any of these syntaxes, and for any of these formats."""
        return any(name in syntaxes for name in self.syntaxes) and any(each.name in formats for each in self.platforms)


def instruction_set(vectors: Vectors) -> InstructionSet:
    described: InstructionSet = import_module(f"..{vectors.instruction_set}", __package__).INSTRUCTION_SET
    return described
