"""The layout of a routine's frame, and the names of its slots."""

from collections.abc import Iterable
from typing import NamedTuple

from ..ir.memory import WORD
from ..ir.paths import Path
from ..ir.program import Routine, Straight
from ..machine.instructions import SPILL, Memory
from .items import Address

ALIGNMENT = 64
_TAKEN = ("end", "unwind")  # labels in each of NASM's functions


class StackRules(NamedTuple):
    """How an instruction set keeps a return address."""

    pointer: str  # the register
    pushed_bytes: int  # by a call
    record_bytes: int  # at the bottom of the frame of a routine that calls others


class Frame:
    """From the stack pointer up: any frame record, spills, locals, variables, and padding."""

    def __init__(self, routine: Routine, addresses: Iterable[Memory], vector_bytes: int, stack: StackRules) -> None:
        self._pointer, self._spills_offset = stack.pointer, stack.record_bytes if routine.callees() else 0
        spills = (each.offset + vector_bytes for each in addresses if each.base == SPILL)
        self.vector_bytes, self.locals_offset = vector_bytes, self._spills_offset + max(spills, default=0)
        self.in_registers = len(routine.body) == 1 and isinstance(routine.body[0], Straight)
        names = [] if self.in_registers else [*(each.name for each in routine.parameters), *routine.variables]
        first = self.locals_offset + routine.frame_size
        self.slots = {name: first + WORD * index for index, name in enumerate(names)}
        used = first + WORD * len(names)
        self.size = used + -(used + stack.pushed_bytes) % ALIGNMENT if used or routine.callees() else 0
        self.symbols: dict[str, int] = {}  # the offsets that operands have asked for, by name

    def _symbol(self, name: str, offset: int) -> str:
        while name in _TAKEN or self.symbols.setdefault(name, offset) != offset:
            name += "_"
        return name

    def slot(self, variable: str) -> Address:
        """Of a parameter, a pointer or a counter."""
        offset = self.slots[variable]
        return Address(self._pointer, offset, size=WORD, name=self._symbol(variable, offset))

    def spill(self, offset: int) -> Address:
        terms = f"+{offset // self.vector_bytes}*{self.vector_bytes}"
        symbol = self._symbol(SPILL, self._spills_offset)
        return Address(self._pointer, self._spills_offset + offset, name=symbol, terms=terms)

    def local(self, path: Path) -> Address:
        name, start, terms = path.symbol()
        symbol = self._symbol(name, self.locals_offset + start)
        return Address(self._pointer, self.locals_offset + path.offset, name=symbol, terms=terms)
