"""The routines as a template for Rust's `global_asm!`. One text serves every object format.

So it has no directive that only some of those know. Its local labels are numbers, since the formats mark other local
labels differently. Each kernel's name and each table is an operand, which Rust spells as the platform does.
"""

from collections.abc import Collection
from typing import ClassVar

from ..ir.names import Names
from .formats import ELF
from .items import Function, Label, Operand
from .syntax import GasSyntax


def escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


class RustSyntax(GasSyntax):
    """A subclass derives from this, and then from its instruction set's GAS syntax."""

    targets: ClassVar[str]  # a condition for `cfg`
    abi: ClassVar[str]  # of the entries
    options: ClassVar[str] = ""  # of `global_asm!`
    macros: ClassVar[str] = ""  # a template in rust/ that defines what differs between the formats

    def __init__(self, operands: Collection[str]) -> None:
        super().__init__(ELF)
        self.operands = operands
        self._passed: set[Label] = set()

    def body(self, function: Function, names: Names) -> str:
        self._passed.clear()
        return super().body(function, names)

    def symbol(self, name: str) -> str:
        return f"{{{name}}}" if name in self.operands else name

    def remark(self, text: str) -> str:
        return escaped(super().remark(text))

    def label(self, function: Function, label: Label) -> str:
        self._passed.add(label)
        return str(label.number)

    def operand(self, function: Function, operand: Operand) -> str:
        if isinstance(operand, Label):
            return f"{operand.number}{'b' if operand in self._passed else 'f'}"
        return super().operand(function, operand)
