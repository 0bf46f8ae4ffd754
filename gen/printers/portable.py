"""Routines as C11, for one lane. The helpers that the code calls are in the template."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..ir.block import EFFECTS, Value
from ..ir.captions import as_comment, bindings
from ..ir.memory import FRAME, Ref
from ..ir.names import Names
from ..ir.program import Claim, Parameter, Routine
from .one_lane import OneLanePrinter, Place, Variables

_EXPRESSIONS = {
    "add": "{} + {}", "sub": "{} - {}", "mul32": "mul32({}, {})", "mul64": "{} * {}",
    "mul_wide": "{} * {}", "add_wide": "{} + {}", "shr_wide": "(u64)({} >> {n})", "narrow": "(u64){}",
    "and": "{} & {}", "or": "{} | {}", "xor": "{} ^ {}", "andnot": "~{} & {}", "xor3": "{} ^ {} ^ {}",
    "choose": "(({1} ^ {2}) & {0}) ^ {2}", "select": "(({1} ^ {2}) & {0}) ^ {2}",
    "majority": "(({0} ^ {1}) & ({1} ^ {2})) ^ {1}",
    "shl": "{} << {n}", "shr": "{} >> {n}", "ror": "({0} >> {n}) | ({0} << (64 - {n}))",
    "bswap": "reversed({})", "sign": "mask_of({})",
    "fadd": "bits(real({}) + real({}))", "fsub": "bits(real({}) - real({}))", "fmul": "bits(real({}) * real({}))",
    "fdiv": "bits(real({}) / real({}))",
    "fmadd": "bits(real({}) + real({}) * real({}))", "fnmadd": "bits(real({}) - real({}) * real({}))",
}  # fmt: skip
_NAMED_OPERANDS = EFFECTS | {"choose", "select", "majority", "ror"}  # these repeat an operand, or come last
_SHORT = 60  # characters
_OPEN_REPORT = "\tuintptr_t stack_low = UINTPTR_MAX;"
# Without `volatile`, a compiler could free the frame first, and make the measurement a tail call.
_CLOSE_REPORT = ("\tconst volatile uintptr_t stack_own = stack_end();", "\treturn stack_lower(stack_low, stack_own);")


def parameter_type(parameter: Parameter) -> str:
    return "size_t " if parameter.type is None else "const " * (parameter.direction == "in") + "unsigned char *"


class CPrinter(OneLanePrinter):
    indent, end = "\t", ";"

    def __init__(self, routine: Routine, names: Names, *, reports_stack: bool = False) -> None:
        super().__init__(routine, names, reports_stack=reports_stack)
        self.constant = {*routine.tables, *(each.name for each in routine.parameters if each.direction == "in")}

    def function(self) -> str:
        routine = self.routine
        parameters = ", ".join(parameter_type(each) + each.name for each in routine.parameters) or "void"
        result = "uintptr_t" if self.reports_stack else "void"
        lines = [f"static {result} {self.names.local(routine.name)}({parameters}) {{"]
        body = self.indented(routine.body) or [f"\t(void){each.name};" for each in routine.parameters]
        if routine.frame_size:
            lines.append(f"\t_Alignas(uint64_t) unsigned char {FRAME}[{routine.frame_size}];")
        if slots := self.sorted_slots():
            lines += ["\tenum {", *(f"\t\t{name} = {offset}," for name, offset in slots), "\t};"]
        if self.reports_stack:
            body = [_OPEN_REPORT, *body, *_CLOSE_REPORT]
        return "\n".join([*lines, *body, "}"])

    def comment(self, text: str) -> str:
        return f"/* {as_comment(text)} */"

    def opening(self, note: str, claims: Sequence[Claim]) -> list[str]:
        return [f"{{ {self.comment(note)}", *self.shifted(map(self.comment, bindings(claims)))]

    def table(self, name: str) -> str:
        return f"(const unsigned char *){name}"

    def pointer(self, place: Place) -> str:
        return " + ".join((place.pointer, *place.terms))

    def operands(self, place: Place) -> str:
        return self.pointer(place) + (f" + (uint32_t)load({self.pointer(place.row)})" if place.row else "")

    def call(self, text: str, caption: str) -> list[str]:
        call = f"stack_low = stack_lower(stack_low, {text})" if self.reports_stack else text
        return [f"{call}; {self.comment(caption)}"]

    def advance(self, pointer: str, offset: int) -> str:
        return f"{pointer} += {offset};"

    def declare_pointer(self, name: str, address: Ref) -> str:
        if address.base in self.constant:
            self.constant.add(name)
        return f"{'const ' * (name in self.constant)}unsigned char *{name} = {self.address(address)};"

    def open_condition(self, word: str) -> str:
        return f"if ({word}) {{"

    def open_loop(self, counter: str, rounds: int | str) -> list[str]:
        return [f"for (size_t {counter} = {rounds};;) {{"]

    def leave_loop(self, counter: str, proceed: str | None) -> list[str]:
        return [f"if (!--{counter}{f' || !{proceed}' if proceed else ''}) break;"]

    def expression(self, value: Value, texts: Variables) -> str:
        if value.place:
            return f"{self.access('load', value)})"
        widen = "(u128)" * (value.wide and not any(arg.wide for arg in value.args))
        return widen + _EXPRESSIONS[value.op].format(*(texts[arg] for arg in value.args), n=value.number)

    def declarations(self, code: Sequence[Value], texts: Variables) -> Iterator[str]:
        """A short value that is used once stands where it is used."""
        uses = Counter(arg for value in code for arg in value.args)
        uses.update(arg for value in code if value.op in _NAMED_OPERANDS for arg in value.args)
        for value in code:
            if value.op == "const":
                texts[value] = f"{value.number:#x}ULL"
            elif value.op not in EFFECTS:
                text = self.expression(value, texts)
                if uses[value] == 1 and len(text) <= _SHORT:
                    texts[value] = text if re.fullmatch(r"\w+\([^()]*\)", text) else f"({text})"
                else:
                    texts.name(value)
                    yield from map(self.comment, texts.new_notes(value))
                    yield f"u{128 if value.wide else 64} {texts[value]} = {text};"
