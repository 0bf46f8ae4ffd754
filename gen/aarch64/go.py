"""AArch64 in Go's assembly.

R26 points to a routine's frame. Go's assembler saves the return address of a function that calls others. It lacks
many of NEON's instructions, so all arithmetic on vectors is given as words, with the instruction in a comment.
"""

from collections.abc import Iterator

from ..assembly.go import GoSyntax
from ..assembly.items import Address, Label, Line, Operand, Symbol
from ..assembly.routine import RoutineWriter
from ..assembly.slots import ALIGNMENT
from ..assembly.syntax import with_remark
from ..ir.captions import summary
from ..ir.memory import WORD
from ..ir.program import Export
from .frame import ARGUMENTS, moved
from .isa import FORMS

_FRAMES = "R26"
_FORMS = {(form.mnemonic, form.arrangements): form for form in FORMS.values()}
_MOVES = {"x": "MOVD", "w": "MOVWU", "d": "FMOVD", "q": "FMOVQ", "p": "PRFM"}  # by the operand that is not in memory
_MNEMONICS = {"mov": "MOVD", "b.eq": "BEQ", "b.ne": "BNE"}


def _register(name: str) -> str:
    if name in ("sp", "pldl2keep"):
        return _FRAMES if name == "sp" else name.upper()
    return ("R" if name[0] in "xw" else "F") + name[1:]


def _encoded(line: Line) -> int:
    """The result's number goes in the lowest five bits, and the sources' from bits 5 and 16."""
    registers = [each[1:].split(".") for each in line.operands if isinstance(each, str)]
    form = _FORMS[line.mnemonic, " ".join(arrangement for _, arrangement in registers)]
    numbers = [int(number) for number, _ in registers]
    numbers += numbers[1:] if line.mnemonic == "mov" else ()
    immediate = sum(each for each in line.operands if isinstance(each, int))
    return form.word + form.step * immediate + sum(it << at for it, at in zip(numbers, (0, 5, 16), strict=False))


def _distance(address: Address) -> str:
    if address.symbolic:
        return f"pool_{address.name}"
    if address.terms and address.name:
        return f"(at_{address.name}{address.terms})"
    return f"at_{address.name}" if address.name else str(address.offset or "")


def _operand(operand: Operand) -> str:
    match operand:
        case Address(base, _, index):
            return f"{_distance(operand)}({_register(index or base)})"
        case Label(number):
            return f"L{number}"
        case Symbol(name):
            return f"{name}<>(SB)"
    return f"${operand}" if isinstance(operand, int) else _register(operand)


class Go(GoSyntax):
    architecture = "arm64"
    convention = (
        "R26 points to a routine's frame there. The local routines take\n"
        "their arguments in R0 to R5, and use no other general register above R17."
    )

    def function(self, writer: RoutineWriter) -> Iterator[str]:
        take, give_back = (moved("sp", Address("sp", sign * writer.frame.size)) for sign in (-1, 1))
        yield f"TEXT {writer.function.symbol}<>(SB), NOSPLIT, $0"
        yield from self.lines([*take, *writer.body, *give_back, Line("ret")])

    def entry(self, export: Export, stack: int, registers: int) -> str:
        parameters = [each.name for each in export.routine.parameters]
        places = enumerate(zip(["top", *parameters], ["sp", *ARGUMENTS], strict=False))
        result = WORD * (1 + len(parameters))
        call = Line("bl", (Symbol(self.names.local(export.routine.name)),), summary(export.routine, parameters))
        wipe = [Line("movi", (f"v{each}.2d", 0)) for each in range(registers) if export.reports_stack]
        return "\n".join(
            [
                f"TEXT ·{self.names.export(export)}(SB), NOSPLIT, $0-{result + WORD}",
                *(f"\tMOVD {name}+{WORD * at}(FP), {_register(register)}" for at, (name, register) in places),
                *self.lines([Line("and", ("sp", "sp", -ALIGNMENT)), call, *wipe, *moved("x0", Address("sp", -stack))]),
                f"\tMOVD R0, lowest+{result}(FP)",
                "\tRET",
            ]
        )

    def instruction(self, line: Line) -> str:
        if line.operands and str(line.operands[0]).startswith("v"):
            spelled = f"{line.mnemonic} {','.join(map(str, line.operands))}"
            return f"\tWORD ${_encoded(line):#010x} // {spelled}" + f": {line.note}" * bool(line.note)
        return with_remark(self._scalar(line), line.note and f"// {line.note}")

    def _scalar(self, line: Line) -> str:
        match line.mnemonic, line.operands:
            case "address", (str(register), Address(symbol)):
                name = f"{symbol}<>" if symbol == self.names.local("pool") else f"·{symbol}"
                return f"MOVD ${name}(SB), {_register(register)}"
            case "add", (str(register), Address(base) as address):
                return f"ADD ${_distance(address)}, {_register(base)}, {_register(register)}"
            case "ldr" | "prfm", (str(register), address):
                return f"{_MOVES[register[0]]} {_operand(address)}, {_register(register)}"
            case "str", (str(register), address):
                return f"{_MOVES[register[0]]} {_register(register)}, {_operand(address)}"
        mnemonic = _MNEMONICS.get(line.mnemonic, line.mnemonic.upper())
        return f"{mnemonic} {', '.join(map(_operand, reversed(line.operands)))}".rstrip()
