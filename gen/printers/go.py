"""Routines as Go, laid out as gofmt would."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from ..ir.block import Value
from ..ir.memory import FRAME, WORD, Ref
from .fallback import CALLS, FallbackPrinter

_SUMS_BETWEEN_FENCES = 2
_FENCE_ADDRESSES = 999  # no pointer is so low


class GoPrinter(FallbackPrinter):
    indent, end, typed_constant = "\t", "", "uint64({})"
    types: ClassVar = {"pointer": "pointer", "count": "int"}
    expressions: ClassVar = CALLS | {
        "add": "{} + {}", "sub": "{} - {}", "mul64": "{} * {}", "shl": "{} << {n}", "shr": "{} >> {n}",
        "and": "{} & {}", "or": "{} | {}", "xor": "{} ^ {}", "andnot": "{1} &^ {0}", "xor3": "{} ^ {} ^ {}",
        "narrow": "{}.low", "shr_wide": "{0}.low>>{n} | {0}.high<<(64-{n})",
    }  # fmt: skip
    wide_sums = 0  # so far

    def function(self) -> str:
        routine, body = self.routine, self.indented(self.routine.body)
        parameters = ", ".join(f"{each.name} {self.type_of(each)}" for each in routine.parameters)
        lines = [f"func {self.names.local(routine.name)}({parameters}) {{"]
        if self.slots:
            lines.append(f"\t{FRAME} := pointer(new([{routine.frame_size // WORD} + 1]uint64))")
        lines += (f"\tconst {name} = {offset}" for name, offset in self.sorted_slots())
        lines += ["\tvar _carry uint64"] * bool(self.wide_sums)
        return "\n".join([*lines, *body, "}"])

    def declare_value(self, value: Value, texts: Mapping[Value, str]) -> Iterator[str]:
        """Wide values take no helpers, since Go leaves an instruction for each call that it inlines."""
        name = texts[value]
        if not value.wide:
            yield f"{name} := {self.expression(value, texts)}"
            return
        yield f"var {name} wide"
        if value.op == "mul_wide":
            yield f"{name}.high, {name}.low = bits.Mul64({', '.join(texts[arg] for arg in value.args)})"
            return
        lows = (f"{texts[arg]}.low" if arg.wide else texts[arg] for arg in value.args)
        highs = (f"{texts[arg]}.high" if arg.wide else "0" for arg in value.args)
        yield f"{name}.low, _carry = bits.Add64({', '.join(lows)}, 0)"
        yield f"{name}.high, _ = bits.Add64({', '.join(highs)}, _carry)"
        yield from self._fence()

    def _fence(self) -> Iterator[str]:
        """A branch that is never taken. The template says why."""
        self.wide_sums += 1
        fences, rest = divmod(self.wide_sums, _SUMS_BETWEEN_FENCES)
        if not rest:
            pointer = next(each.name for each in self.routine.parameters if each.type)
            yield from (f"if address({pointer}) == {fences % _FENCE_ADDRESSES + 1} {{", "\tpanic(0)", "}")

    def declare_pointer(self, name: str, address: Ref) -> str:
        return f"var {name} pointer = {self.address(address)}"

    def open_loop(self, counter: str, rounds: int | str) -> list[str]:
        return [f"for {counter} := {rounds}; ; {{"]

    def leave_loop(self, counter: str, proceed: str | None) -> list[str]:
        return [f"if {counter}--; {self.loop_is_over(counter, proceed)} {{", "\tbreak", "}"]

    def table(self, name: str) -> str:
        return f"pointer(&{name})"
