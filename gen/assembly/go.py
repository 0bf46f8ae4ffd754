"""The routines in Go's assembly, which keeps their frames in a workspace on Go's heap.

A register points to a routine's frame, where the stack pointer would. The goroutine's stack holds only return
addresses, so it stays small, and Go may move it between calls.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from ..ir.names import Names
from ..ir.program import Export
from .items import Comment, Item, Label, Line
from .routine import RoutineWriter


class GoSyntax(ABC):
    architecture: ClassVar[str]  # as in GOARCH
    convention: ClassVar[str]  # for the comment that opens a file

    def __init__(self, names: Names) -> None:
        self.names = names

    def routine(self, writer: RoutineWriter) -> str:
        slots = sorted(writer.function.slots.items(), key=lambda slot: slot[1])
        definitions = (f"#define at_{name} {offset}" for name, offset in slots)
        return "\n".join([*definitions, *self.function(writer), *(f"#undef at_{name}" for name, _ in slots)])

    @abstractmethod
    def function(self, writer: RoutineWriter) -> Iterator[str]: ...

    @abstractmethod
    def entry(self, export: Export, stack: int, registers: int) -> str:
        """It takes the top of the workspace's stack, and gives the lowest address that it has used.

        After secrets it clears so many vector registers, since the goroutine may next run on another thread.
        """

    @abstractmethod
    def instruction(self, line: Line) -> str:
        """With its indentation and its comment."""

    def lines(self, items: Sequence[Item]) -> Iterator[str]:
        for item in items:
            match item:
                case Label(number):
                    yield f"L{number}:"
                case Comment(text, heading):
                    yield "\n" * heading + f"\t// {text}"
                case Line():
                    yield self.instruction(item)
