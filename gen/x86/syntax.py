"""Instructions for GAS (AT&T syntax) and for NASM, with operands spaced as disassemblers print them."""

from typing import ClassVar

from ..assembly.emitter import ConstantPool
from ..assembly.items import Address, Function, Label, Line, Operand, Symbol
from ..assembly.syntax import GasSyntax, Syntax
from ..ir.names import Names
from .unwind import CfiDirectives, CompactUnwindData, EhFrameData, SehDirectives, WindowsData


def _spread(lanes: int) -> str:
    return f"{{1to{lanes}}}" if lanes else ""


class Gas(GasSyntax):
    unwindings: ClassVar = {"elf": CfiDirectives(), "macho": CfiDirectives(), "coff": SehDirectives()}

    def preamble(self, names: Names, pool: ConstantPool) -> str:
        return "\t.att_syntax"

    def instruction(self, function: Function, line: Line) -> str:
        sized = any(isinstance(each, Address) and each.size for each in line.operands)
        suffix = "q" if sized and not any(isinstance(each, str) for each in line.operands) else ""
        return f"{line.mnemonic}{suffix} " + ",".join(self.operand(function, each) for each in reversed(line.operands))

    def operand(self, function: Function, operand: Operand) -> str:
        match operand:
            case Address(base, offset, index, _, broadcast, symbolic, name, terms):
                local = self.format.label_start
                if symbolic:
                    text = f"{local}{base}.{name}(%rip)" if name else f"{self.symbol(base)}{terms}(%rip)"
                else:
                    distance = f"{local}_{name}{terms}" if name else offset or ""
                    registers = f"%{base},%{index}" if index else f"%{base}"
                    text = f"{distance}({registers})"
                return text + _spread(broadcast)
            case Label():
                return self.label(function, operand)
            case Symbol(name):
                return self.symbol(name)
        return f"${operand}" if isinstance(operand, int) else f"%{operand}"


class Nasm(Syntax):
    name, suffix, comment = "nasm", ".asm", "; {}"
    ending: ClassVar = [".end:"]
    unwindings: ClassVar = {"elf": EhFrameData(), "macho": CompactUnwindData(), "coff": WindowsData()}

    def label(self, function: Function, label: Label) -> str:
        return f".L{label.number}"

    def definition(self, name: str, offset: int) -> str:
        return f".{name} equ {offset}"

    def instruction(self, function: Function, line: Line) -> str:
        return f"{line.mnemonic} " + ",".join(self.operand(function, each) for each in line.operands)

    def operand(self, function: Function, operand: Operand) -> str:
        match operand:
            case Address(base, offset, index, size, broadcast, symbolic, name, terms):
                if symbolic:
                    inside = self.symbol(base) + (f".{name}" if name else terms)
                else:
                    distance = f"+.{name}{terms}" if name else f"{offset:+}" if offset else ""
                    inside = base + (f"+{index}" if index else "") + distance
                return "qword " * bool(size) + f"[{inside}]" + _spread(broadcast)
            case Label():
                return self.label(function, operand)
            case Symbol(name):
                return self.symbol(name)
        return str(operand)
