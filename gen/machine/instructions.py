"""Instructions on virtual registers, and on real ones. An instruction set supplies the opcodes."""

from dataclasses import dataclass, field
from typing import Literal

POOL, SPILL = "pool", "spill"  # bases for the constants, and for the allocator's own part of the frame


@dataclass(frozen=True)
class Opcode:
    name: str
    unit: str  # one of a CPU model's
    commutes: bool = False  # its last two sources
    sums: bool = False  # it is associative too, so the terms of a sum may be added in any order
    tied: bool = False  # the result replaces the first source
    tabled: bool = False  # its immediate is a truth table, so its three sources may come in any order
    memory: Literal["none", "whole", "broadcast"] = "broadcast"  # how the last source may be in memory
    needs: tuple[str, ...] = ()  # CPU features beyond those of the backend's vectors


# What the allocator adds by itself. An instruction set spells them when it prints.
LOAD = Opcode("load", "load", memory="none")
STORE = Opcode("store", "store", memory="none")
MOVE = Opcode("move", "move", memory="none")
ZERO = Opcode("zero", "move", memory="none")


@dataclass(frozen=True, slots=True)
class Memory:
    """`offset` bytes past a named base, plus a lane's own offset if there is an index."""

    base: str
    offset: int
    index: str | None = None
    size: int = 0  # bytes, where that is not a whole vector
    broadcast: bool = False  # one word stands for the vector
    label: str = field(default="", compare=False)  # a constant's


@dataclass(eq=False, slots=True)
class Register:
    """A virtual vector register, written once. One with a `home` starts out in memory, and is loaded on demand."""

    home: Memory | None = None
    zero: bool = False
    name: str = ""  # what comments call it
    remark: str = ""  # and say of the instruction that writes it


@dataclass(eq=False, slots=True)
class Instruction:
    opcode: Opcode
    result: Register | None
    sources: tuple[Register, ...]
    immediate: int | None
    memory: Memory | None  # a source if there is a result, and otherwise the destination
    note: str


@dataclass(frozen=True, slots=True)
class Placed:
    """An instruction on real registers. `origin` is None for the allocator's own loads, stores and moves."""

    opcode: Opcode
    result: int | None
    sources: tuple[int | Memory, ...]
    immediate: int | None = None
    memory: Memory | None = None
    note: str = ""
    origin: Instruction | None = None
    moved: Register | None = None  # what the allocator's own instruction moves
    remark: str = ""  # in place of the origin's, for an addition whose terms have changed

    @property
    def destination(self) -> int | Memory | None:
        """The register or the memory that it writes."""
        return self.memory if self.result is None else self.result
