"""Decoded instructions, whose operands are plain data."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ..errors import ProofError

STACK_POINTER = "sp"  # whatever the architecture calls it


class UnmodelledError(ProofError):
    pass


class Transfer(Enum):
    CALL = auto()
    RETURN = auto()
    JUMP = auto()
    IF_ZERO = auto()  # of the last result that set the flags
    IF_NOT_ZERO = auto()
    IF_OTHER = auto()  # a condition that has no model, so either way may be taken


class ScalarRegister(NamedTuple):
    name: str  # of the whole 64-bit register
    size: int


class VectorRegister(NamedTuple):
    number: int
    size: int


class MemoryOperand(NamedTuple):
    base: str  # a register, or ""
    scaled: str  # the index register, or ""
    scale: int
    symbol: str  # a section or an outside symbol, or ""
    displacement: int
    size: int
    broadcast: bool


class Target(NamedTuple):
    """Where a direct jump or call goes, as an offset into the code."""

    offset: int


class Other(NamedTuple):
    """An operand that has no model, or a mask register."""

    name: str


Operand = ScalarRegister | VectorRegister | MemoryOperand | Target | Other | int


@dataclass(frozen=True, slots=True)
class Instruction:
    offset: int
    size: int
    mnemonic: str
    operands: tuple[Operand, ...]
    features: frozenset[str]
    plain: bool  # no write mask, segment, lock, repeat, rounding control or odd stack step
    evex: bool = False
    transfer: Transfer | None = None

    @property
    def end(self) -> int:
        return self.offset + self.size
