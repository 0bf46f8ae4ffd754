"""Routines as Go, laid out as gofmt would."""

from typing import ClassVar

from ..ir.memory import FRAME, WORD
from .fallback import CALLS, FallbackPrinter


class GoPrinter(FallbackPrinter):
    indent, end, typed_constant = "\t", "", "uint64({})"
    types: ClassVar = {"pointer": "pointer", "count": "int"}
    expressions: ClassVar = CALLS | {
        "add": "{} + {}", "sub": "{} - {}", "mul64": "{} * {}", "shl": "{} << {n}", "shr": "{} >> {n}",
        "and": "{} & {}", "or": "{} | {}", "xor": "{} ^ {}", "andnot": "{1} &^ {0}", "xor3": "{} ^ {} ^ {}",
    }  # fmt: skip

    def function(self) -> str:
        routine, body = self.routine, self.indented(self.routine.body)
        parameters = ", ".join(f"{each.name} {self.type_of(each)}" for each in routine.parameters)
        lines = [f"func {self.names.local(routine.name)}({parameters}) {{"]
        if self.slots:
            lines.append(f"\t{FRAME} := pointer(new([{routine.frame_size // WORD} + 1]uint64))")
        lines += (f"\tconst {name} = {offset}" for name, offset in sorted(self.slots.items(), key=lambda it: it[1]))
        return "\n".join([*lines, *body, "}"])

    def declare_value(self, name: str, text: str, *, wide: bool) -> str:
        return f"{name} := {text}"

    def declare_pointer(self, name: str, text: str) -> str:
        return f"var {name} pointer = {text}"

    def open_loop(self, counter: str, rounds: int | str) -> list[str]:
        return [f"for {counter} := {rounds}; ; {{"]

    def leave_loop(self, counter: str, also: str) -> list[str]:
        return [f"if {counter}--; {counter} == 0{also} {{", "\tbreak", "}"]

    def table(self, name: str) -> str:
        return f"pointer(&{name})"
