"""The bodies of functions, for GAS (AT&T syntax) and for NASM, with operands spaced as disassemblers print them."""

from collections.abc import Mapping
from itertools import count
from typing import ClassVar

from ..ir.captions import as_comment
from ..ir.names import Names
from .assembly import Address, Comment, Function, Label, Line, Operand, Symbol
from .formats import Format
from .unwind import CfiDirectives, CompactUnwindData, EhFrameData, SehDirectives, Unwinding, WindowsData

_TAB, _REMARKS_AT = 8, 48  # columns; the second counts from an instruction's start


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

    def preamble(self, names: Names) -> str:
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
    gap = "\t" * max(1, -((len(instruction) - _REMARKS_AT) // _TAB))
    return f"\t{instruction}{gap}{remark}".rstrip()


def _spread(lanes: int) -> str:
    return f"{{1to{lanes}}}" if lanes else ""


def _indented(lines: list[str]) -> list[str]:
    """All but the labels."""
    return [line if line.split()[0].endswith(":") else "\t" + line for line in lines]


class Gas(Syntax):
    name, suffix, comment = "gas", ".S", "/* {} */"
    unwindings: ClassVar = {"elf": CfiDirectives(), "macho": CfiDirectives(), "coff": SehDirectives()}

    def label(self, function: Function, label: Label) -> str:
        return f"{self.format.label_start}{function.symbol}.{label.number}"

    def definition(self, name: str, offset: int) -> str:
        """With a local label's start it stays out of the object, and the next function may set it again."""
        return f".set {self.format.label_start}_{name}, {offset}"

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
                    text = (
                        f"{f'{local}_{name}{terms}' if name else offset or ''}(%{base}{f',%{index}' if index else ''})"
                    )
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


SYNTAXES: dict[str, type[Syntax]] = {syntax.name: syntax for syntax in (Gas, Nasm)}
