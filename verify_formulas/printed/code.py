"""A parsed file in the shape that the proofs take an assembled one in. A step's offset is its number."""

from collections.abc import Sequence

from ..errors import require
from ..machine.architecture import Convention
from ..machine.instructions import Instruction, Target
from ..machine.objects import Object
from ..machine.runs import Code, Run
from ..machine.terms import Address, symbol
from ..manifest import statements
from ..spans import SpanReader
from .routines import Program
from .steps import frame, variable


class PrintedCode(Code):
    def __init__(self, program: Program) -> None:
        self.steps, self.routines = program.steps, program.routines
        self.lanes, self.instructions, self.constants = 1, {}, {}
        self.routine_convention = Convention(())
        self.binary = Object(bytes(len(self.steps)), labels={f"step {at}": at for at in range(len(self.steps))})
        for name, routine in self.routines.items():
            self.binary.labels |= {f"{name}.L{number}": at for number, at in enumerate(routine.labels)}
            (self.binary.exports if routine.exported else self.binary.labels)[name] = routine.start

    def argument_registers(self, start: int) -> Sequence[str]:
        routine = next(each for each in self.routines.values() if each.start == start)
        return [each.term.name for each in routine.parameters]

    def lift(self, start: int, limit: int) -> Run:
        require(limit == start + 1, "it is not straight-line code")
        step = self.steps[start]
        transfer = Instruction(start, 1, "", (Target(step.target),), frozenset(), plain=True, transfer=step.transfer)
        return Run(start, limit, step.state, transfer if step.transfer else None)


class PrintedSpans(SpanReader):
    def _address(self, base: str, offset: int) -> Address:
        if base == "frame":
            return Address(frame(self.name), int(offset))
        names = {each["name"] for each in self.routine["parameters"]}
        names.update(each["assign"] for each in statements(self.routine["body"]) if "assign" in each)
        return Address(variable(self.name, base) if base in names else symbol(base), int(offset))
