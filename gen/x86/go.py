"""The routines in Go's assembly, which keeps their frames in a workspace on Go's heap.

R15 points to a routine's frame, where rsp would. The goroutine's stack holds only return addresses, so it stays small,
and Go may move it between calls. A frame keeps the word in which another syntax has the return address, so that all
frames have one layout.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import iced_x86 as iced

from ..ir.captions import summary
from ..ir.memory import WORD
from ..ir.names import Names
from ..ir.program import Export
from .assembly import Address, Comment, Item, Label, Line, Operand, Symbol
from .frame import ARGUMENTS, RoutineWriter
from .slots import ALIGNMENT
from .syntax import with_remark

_FRAMES = "r15"
_CONSTANT = "r14"  # holds a constant's address, for an instruction that is given as bytes
_SCALAR = ("mov", "lea", "add", "sub", "and")
_JUMPS = {"jz": "JEQ", "jnz": "JNE"}
# Go's assembler has only the EVEX forms of these.
_AS_BYTES = {
    "{vex} vpmadd52luq": iced.Code.VEX_VPMADD52LUQ_YMM_YMM_YMMM256,
    "{vex} vpmadd52huq": iced.Code.VEX_VPMADD52HUQ_YMM_YMM_YMMM256,
}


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
    def number(register: str | None) -> Any:
        name = register if not register or "mm" in register else _whole(register)
        return getattr(iced.Register, (name or "none").upper())

    code, (result, first, second) = _AS_BYTES[line.mnemonic], line.operands
    assert isinstance(result, str) and isinstance(first, str) and isinstance(second, str | Address)
    if isinstance(second, Address):
        memory = iced.MemoryOperand(number(second.base), number(second.index), 1, second.offset, 1)
        instruction = iced.Instruction.create_reg_reg_mem(code, number(result), number(first), memory)
    else:
        instruction = iced.Instruction.create_reg_reg_reg(code, number(result), number(first), number(second))
    encoder = iced.Encoder(64)
    encoder.encode(instruction, 0)
    return encoder.take_buffer()


class GoSyntax:
    def __init__(self, names: Names) -> None:
        self.names = names

    def routine(self, writer: RoutineWriter) -> str:
        assert writer.used_registers.isdisjoint([_FRAMES]), "a block has taken the register of the frames"
        size = writer.frame.size and writer.frame.size + WORD
        items = [*writer.body, Line("ret")]
        if size:
            items = [Line("sub", ("rsp", size)), *writer.body, Line("add", ("rsp", size)), Line("ret")]
        slots = sorted(writer.function.slots.items(), key=lambda slot: slot[1])
        return "\n".join(
            [
                *(f"#define at_{name} {offset}" for name, offset in slots),
                f"TEXT {writer.function.symbol}<>(SB), NOSPLIT|NOFRAME, $0",
                f"\tPCALIGN ${ALIGNMENT}",
                *self._lines(items, may_take_constant=_CONSTANT not in writer.used_registers),
                *(f"#undef at_{name}" for name, _ in slots),
            ]
        )

    def entry(self, export: Export, stack: int, registers: int) -> str:
        """It takes the top of the workspace's stack, and gives the lowest address that it has used.

        After secrets it clears so many vector registers, since the goroutine may next run on another thread.
        """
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
                *self._lines([Line("and", ("rsp", -ALIGNMENT)), call, *wipe]),
                f"\tLEAQ {-stack}({_register(_FRAMES)}), AX",
                f"\tMOVQ AX, lowest+{result}(FP)",
                *self._lines([Line("vzeroupper"), Line("ret")]),
            ]
        )

    def _lines(self, items: Sequence[Item], *, may_take_constant: bool = False) -> Iterator[str]:
        for item in items:
            match item:
                case Label(number):
                    yield f"L{number}:"
                case Comment(text, heading):
                    yield "\n" * heading + f"\t// {text}"
                case Line(mnemonic, (*registers, Address(symbolic=True) as constant)) if mnemonic in _AS_BYTES:
                    assert may_take_constant, "a block has taken the register for constants"
                    load = Line("lea", (_CONSTANT, constant))
                    yield from self._lines([load, replace(item, operands=(*registers, Address(_CONSTANT)))])
                case Line(mnemonic, _, note) if mnemonic in _AS_BYTES:
                    data = "; ".join(f"BYTE ${byte:#04x}" for byte in _encoded(item))
                    spelled = self._instruction(replace(item, mnemonic=mnemonic.split()[-1]))
                    yield f"\t{data} // {spelled}" + f": {note}" * bool(note)
                case Line(_, _, note):
                    yield with_remark(self._instruction(item), note and f"// {note}")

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
