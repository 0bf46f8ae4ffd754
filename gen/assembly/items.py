"""Assembly that knows no syntax: what the frame pass writes and the printers read. Operands are in a manual's order."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Address:
    """`base` is a register, or a symbol to reach relative to the instruction pointer.

    With a `name`, the offset is written as that and its `terms`: a slot of the frame, or a label in the pool.
    Where no instruction can reach a symbol, `index` is the register that holds its address.
    """

    base: str
    offset: int = 0
    index: str | None = None
    size: int = 0  # given only where no register operand shows it
    broadcast: int = 0  # the lanes that one word stands for
    symbolic: bool = False
    name: str = ""
    terms: str = ""


@dataclass(frozen=True, slots=True)
class Label:
    """A place inside the current function."""

    number: int


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str


Operand = str | int | Address | Label | Symbol  # a string is a register


@dataclass(frozen=True, slots=True)
class Line:
    mnemonic: str
    operands: tuple[Operand, ...] = ()
    note: str = ""


@dataclass(frozen=True, slots=True)
class Unwind:
    """What the instruction before did to the stack.

    `push` saved `register`, at `amount` bytes below the caller's stack pointer; `frame` made it the frame pointer;
    `leave` restored it; `allocate` took `amount` bytes, or gave them back; `vector` saved `register` at `amount` bytes
    above the frame pointer; `save` stored it `amount` bytes above the stack pointer, and `restore` loaded it again;
    `sign` signed the return address, or checked and removed its signature.
    """

    kind: Literal["push", "frame", "allocate", "vector", "leave", "save", "restore", "sign"]
    register: str = ""
    amount: int = 0


@dataclass(frozen=True, slots=True)
class Comment:
    """Lines of their own. A heading has an empty line before it."""

    text: str
    heading: bool = False


Item = Line | Label | Unwind | Comment


@dataclass
class Function:
    symbol: str
    linkage: Literal["local", "hidden", "public"]
    items: list[Item] = field(default_factory=list)
    slots: dict[str, int] = field(default_factory=dict)  # the names in its operands, for offsets from the stack pointer

    @property
    def lines(self) -> list[Line]:
        return [item for item in self.items if isinstance(item, Line)]

    @property
    def steps(self) -> list[Unwind]:
        return [item for item in self.items if isinstance(item, Unwind)]
