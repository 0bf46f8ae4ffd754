"""The routines as a template for Rust's `global_asm!`. One text serves ELF, Mach-O and COFF.

So it has no directive that only some of those know. Its local labels are numbers, since the formats mark other local
labels differently. Each kernel's name and each table is an operand, which Rust spells as the platform does. Every entry
has System V's calling convention, on Windows too.
"""

from collections.abc import Collection

from ..ir.names import Names
from .assembly import Address, Function, Label, Line, Operand
from .formats import ELF
from .syntax import Gas


def escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


class RustSyntax(Gas):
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

    def instruction(self, function: Function, line: Line) -> str:
        return super().instruction(function, Line(escaped(line.mnemonic), line.operands))

    def operand(self, function: Function, operand: Operand) -> str:
        match operand:
            case Label(number):
                return f"{number}{'b' if operand in self._passed else 'f'}"
            case Address(base, broadcast=lanes, symbolic=True, name=name) if name:
                return f"{self.symbol(base)}+.Lpool.{name}(%rip)" + (f"{{{{1to{lanes}}}}}" if lanes else "")
            case Address(symbolic=False):
                return escaped(super().operand(function, operand))
        return super().operand(function, operand)
