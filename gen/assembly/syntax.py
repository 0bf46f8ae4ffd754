"""What the ways of writing a function's body have in common."""

from collections.abc import Mapping
from itertools import count
from typing import ClassVar

from ..ir.captions import as_comment
from ..ir.names import Names
from .emitter import ConstantPool
from .formats import Format
from .items import Comment, Function, Label, Line, Operand

SYNTAXES = ("gas", "nasm")
_TAB, _REMARKS_AT = 8, 48  # columns; the second counts from an instruction's start


class Unwinding:
    """Lines for the start of a file, and for the start, the steps and the end of a function called `symbol`."""

    def preamble(self, shared: str) -> list[str]:
        """`shared` is a name that is free for what the functions of one file share."""
        return []

    def opening(self, function: Function, symbol: str) -> list[str]:
        return []

    def step(self, function: Function, number: int) -> list[str]:
        return []

    def closing(self, function: Function, symbol: str, shared: str) -> list[str]:
        return []


class CfiUnwinding(Unwinding):
    """GAS's directives for DWARF. Each instruction set spells the steps."""

    def opening(self, function: Function, symbol: str) -> list[str]:
        return [".cfi_startproc"]

    def closing(self, function: Function, symbol: str, shared: str) -> list[str]:
        return [".cfi_endproc"]


class Syntax:
    """One assembler's way of writing for one object format."""

    name: str
    suffix: str
    comment: str  # a format for one comment
    ending: ClassVar[list[str]] = []  # follows a function's last instruction
    unwindings: ClassVar[Mapping[str, Unwinding]]

    def __init__(self, format_: Format) -> None:
        self.format, self.unwinding = format_, self.unwindings[format_.name]

    def file_name(self, names: Names) -> str:
        return f"{names.prefix}_{names.backend}{self.format.file_tag}{self.suffix}"

    def symbol(self, name: str) -> str:
        return self.format.symbol_start + name

    def remark(self, text: str) -> str:
        return self.comment.format(as_comment(text))

    def preamble(self, names: Names, pool: ConstantPool) -> str:
        return "\n".join(_indented(self.unwinding.preamble(names.local("unwinding"))))

    def body(self, function: Function, names: Names) -> str:
        symbol, steps = self.symbol(function.symbol), count()
        slots = sorted(function.slots.items(), key=lambda slot: slot[1])
        lines = _indented([*(self.definition(*slot) for slot in slots), *self.unwinding.opening(function, symbol)])
        for item in function.items:
            if isinstance(item, Line):
                text = self.instruction(function, item).rstrip()
                lines.append(with_remark(text, item.note and self.remark(item.note)))
            elif isinstance(item, Label):
                lines.append(f"{self.label(function, item)}:")
            elif isinstance(item, Comment):
                lines.append("\n" * item.heading + "\t" + self.remark(item.text))
            else:
                lines += _indented(self.unwinding.step(function, next(steps)))
        lines += _indented([*self.ending, *self.unwinding.closing(function, symbol, names.local("unwinding"))])
        return "\n".join(lines)

    def definition(self, name: str, offset: int) -> str:
        """Names a slot until the function's end."""
        raise NotImplementedError

    def label(self, function: Function, label: Label) -> str:
        raise NotImplementedError

    def instruction(self, function: Function, line: Line) -> str:
        raise NotImplementedError


def with_remark(instruction: str, remark: str) -> str:
    last_line = instruction.rpartition("\t")[2]
    gap = "\t" * max(1, -((len(last_line) - _REMARKS_AT) // _TAB))
    return f"\t{instruction}{gap}{remark}".rstrip()


def _indented(lines: list[str]) -> list[str]:
    """All but the labels."""
    return [line if line.split()[0].endswith(":") else "\t" + line for line in lines]


class GasSyntax(Syntax):
    name, suffix, comment = "gas", ".S", "/* {} */"

    def label(self, function: Function, label: Label) -> str:
        return f"{self.format.label_start}{function.symbol}.{label.number}"

    def definition(self, name: str, offset: int) -> str:
        """With a local label's start it stays out of the object, and the next function may set it again."""
        return f".set {self.format.label_start}_{name}, {offset}"

    def operand(self, function: Function, operand: Operand) -> str:
        raise NotImplementedError
