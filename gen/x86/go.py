"""x86-64 in Go's assembly.

R15 points to a routine's frame. A frame keeps the word in which another syntax has the return address, so that all
frames have one layout.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..assembly.go import GoSyntax
from ..assembly.items import Address, Item, Label, Line, Operand, Symbol
from ..assembly.routine import RoutineWriter
from ..assembly.slots import ALIGNMENT
from ..assembly.syntax import with_remark
from ..ir.captions import summary
from ..ir.memory import WORD
from ..ir.program import Export
from . import vex
from .frame import ARGUMENTS

_FRAMES = "r15"
_CONSTANT = "r14"  # holds a constant's address, for an instruction that is given as bytes
_SCALAR = ("mov", "lea", "add", "sub", "and")
_JUMPS = {"jz": "JEQ", "jnz": "JNE"}


def _whole(register: str) -> str:
    """The general register that a name stands for, or is the low half of."""
    whole = register.removesuffix("d") if register[1].isdigit() else "r" + register[1:]
    return _FRAMES if whole == "rsp" else whole


def _register(name: str) -> str:
    if name[1:3] == "mm":
        return name[0].upper() + name[3:]
    if name.startswith("k"):
        return name.upper()
    whole = _whole(name).upper()
    return whole if whole[1].isdigit() else whole[1:]


def _is_low_half(operand: Operand) -> bool:
    return isinstance(operand, str) and (operand.startswith("e") or operand.endswith("d"))


def _encoded(line: Line) -> bytes:
    result, first, second = line.operands
    assert isinstance(result, str) and isinstance(first, str) and isinstance(second, str | Address)
    if isinstance(second, Address):
        second = replace(second, base=_whole(second.base))
    return vex.encode(line.mnemonic, result, first, second)


def _with_constants_in_a_register(writer: RoutineWriter) -> Iterator[Item]:
    """An instruction that is given as bytes cannot name a symbol."""
    for item in writer.body:
        match item:
            case Line(mnemonic, (*registers, Address(symbolic=True) as constant)) if mnemonic in vex.OPCODES:
                assert _CONSTANT not in writer.used_registers, "a block has taken the register for constants"
                yield Line("lea", (_CONSTANT, constant))
                yield replace(item, operands=(*registers, Address(_CONSTANT)))
            case _:
                yield item


class Go(GoSyntax):
    architecture = "amd64"
    convention = (
        "R15 points to a routine's frame there. The local routines take\n"
        "their arguments in DI, SI, DX, CX, R8 and R9, and preserve only R15 and BP."
    )

    def function(self, writer: RoutineWriter) -> Iterator[str]:
        assert writer.used_registers.isdisjoint([_FRAMES]), "a block has taken the register of the frames"
        items = [*_with_constants_in_a_register(writer)]
        if writer.frame.size:
            size = writer.frame.size + WORD
            items = [Line("sub", ("rsp", size)), *items, Line("add", ("rsp", size))]
        yield f"TEXT {writer.function.symbol}<>(SB), NOSPLIT|NOFRAME, $0"
        yield f"\tPCALIGN ${ALIGNMENT}"
        yield from self.lines([*items, Line("ret")])

    def entry(self, export: Export, stack: int, registers: int) -> str:
        parameters = [each.name for each in export.routine.parameters]
        places = enumerate(zip(["top", *parameters], [_FRAMES, *ARGUMENTS], strict=False))
        result = WORD * (1 + len(parameters))
        call = Line("call", (Symbol(self.names.local(export.routine.name)),), summary(export.routine, parameters))
        zero = "vpxorq" if registers > 16 else "vpxor"
        wipe = [Line(zero, (f"xmm{each}",) * 3) for each in range(registers) if export.reports_stack]
        return "\n".join(
            [
                f"TEXT ·{self.names.export(export)}(SB), NOSPLIT|NOFRAME, $0-{result + WORD}",
                *(f"\tMOVQ {name}+{WORD * at}(FP), {_register(register)}" for at, (name, register) in places),
                *self.lines([Line("and", ("rsp", -ALIGNMENT)), call, *wipe]),
                f"\tLEAQ {-stack}({_register(_FRAMES)}), AX",
                f"\tMOVQ AX, lowest+{result}(FP)",
                *self.lines([Line("vzeroupper"), Line("ret")]),
            ]
        )

    def instruction(self, line: Line) -> str:
        if line.mnemonic not in vex.OPCODES:
            return with_remark(self._instruction(line), line.note and f"// {line.note}")
        data = "; ".join(f"BYTE ${byte:#04x}" for byte in _encoded(line))
        spelled = self._instruction(replace(line, mnemonic=line.mnemonic.split()[-1]))
        return f"\t{data} // {spelled}" + f": {line.note}" * bool(line.note)

    def _instruction(self, line: Line) -> str:
        mnemonic = _JUMPS.get(line.mnemonic, line.mnemonic.upper())
        if line.mnemonic in _SCALAR:
            mnemonic += "L" if any(map(_is_low_half, line.operands)) else "Q"
        if any(isinstance(each, Address) and each.broadcast for each in line.operands):
            mnemonic += ".BCST"
        return f"{mnemonic} {', '.join(map(self._operand, reversed(line.operands)))}".rstrip()

    def _operand(self, operand: Operand) -> str:
        match operand:
            case Address(base, symbolic=True, name=name, terms=terms):
                return f"{base}<>+pool_{name}(SB)" if name else f"·{base}{terms}(SB)"
            case Address(base, offset, index, name=name, terms=terms):
                distance = f"(at_{name}{terms})" if terms else f"at_{name}" if name else offset or ""
                return f"{distance}({_register(base)})" + (f"({_register(index)}*1)" if index else "")
            case Label(number):
                return f"L{number}"
            case Symbol(name):
                return f"{name}<>(SB)"
        return f"${operand}" if isinstance(operand, int) else _register(operand)
