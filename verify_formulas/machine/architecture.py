"""All that the audit must know of an architecture. The proofs themselves know no register and no instruction."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .instructions import Instruction
from .objects import Object
from .state import State
from .terms import WORD


@dataclass(frozen=True)
class Convention:
    """A calling convention: the registers that hold arguments, and those that a routine must preserve."""

    arguments: tuple[str, ...]
    saved: tuple[str, ...] = ()
    result: str = ""
    saved_vectors: tuple[int, ...] = ()
    saved_words: int = 2  # so many of each of those
    vector_name: str = ""  # what stands before such a register's number
    shadow: int = 0  # bytes above the return address that the callee may write
    link: str = ""  # the register in which a call leaves the return address, if it does not push that
    stack_alignment: int = 1  # that the stack pointer must always have
    has_guard_page: bool = True  # below the stack, which a frame may not step over

    @property
    def pushed_bytes(self) -> int:
        return 0 if self.link else WORD


class Platform(NamedTuple):
    convention: Convention
    triple: str  # for Clang
    guard: str  # for a C preprocessor


class Hardening(NamedTuple):
    """What an ELF object must say that it works with."""

    words: str
    note: bytes  # a pattern
    landing_pad: bytes  # starts each export
    landing_pad_name: str


@dataclass(frozen=True, eq=False)
class Architecture:
    name: str
    machines: tuple[str, ...]  # as `uname -m` prints it
    macro: str  # that a C compiler defines
    platforms: Mapping[str, Platform]  # by object format
    cross_compilers: Mapping[str, str]  # GCC's name, by object format
    stray_characters: str  # a pattern for what assemblers or preprocessors differ over
    hardening: Hardening
    routines: Convention  # by which the generated routines call each other

    decode: Callable[[Object, range], dict[int, Instruction]]
    disassemble: Callable[[Object, Instruction], str]
    modelled: Collection[str]  # mnemonics, apart from the transfers of control
    padding: Collection[str]
    execute: Callable[[State, Instruction], None]
    may_lower_the_stack: Callable[[Instruction], bool]
    only_lowers_the_stack: Callable[[Instruction], bool]  # of one that moves the stack pointer
    timing_fault: Callable[[Instruction], str | None]  # why it may leak a secret, whatever its operands hold
