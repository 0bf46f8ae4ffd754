"""Routines in a language other than C, for one lane: a statement for each operation, in the order of the C.

A subclass gives the language's words. The helpers that those call are in its template.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import ClassVar

from ..ir.block import EFFECTS, Value
from ..ir.captions import bindings, call_caption
from ..ir.memory import FRAME, WORD, Ref, Rows
from ..ir.names import Names
from ..ir.paths import path_of
from ..ir.program import Assign, Call, Claim, Loop, Parameter, Phase, Region, Routine, Statement, Straight, When
from .portable import variable_name

_HELPERS = ("mul32", "choose", "majority", "fadd", "fsub", "fmul", "fdiv", "fmadd", "fnmadd")
# The operations that are calls of helpers in every language. `*` stands for all the operands.
CALLS = {op: op + "(*)" for op in _HELPERS} | {
    "select": "choose(*)", "sign": "mask_of(*)", "bswap": "reversed(*)", "ror": "rotated(*, {n})",
}  # fmt: skip


class FallbackPrinter:
    indent: ClassVar[str]
    end: ClassVar[str]  # of a statement
    expressions: ClassVar[Mapping[str, str]]  # by operation
    typed_constant: ClassVar[str] = "{}"  # where no other operand gives it the type of a word
    types: ClassVar[Mapping[str, str]]  # of a pointer and of a count

    def __init__(self, routine: Routine, names: Names, *, reports_stack: bool = False) -> None:
        self.routine, self.names, self.reports_stack = routine, names, reports_stack
        self.slots: dict[str, int] = {}

    def function(self) -> str:
        raise NotImplementedError

    def declare_value(self, value: Value, texts: Mapping[Value, str]) -> Iterator[str]:
        """`texts` has its name, and those of its operands."""
        raise NotImplementedError

    def declare_pointer(self, name: str, text: str) -> str:
        raise NotImplementedError

    def open_loop(self, counter: str, rounds: int | str) -> list[str]:
        raise NotImplementedError

    def leave_loop(self, counter: str, also: str) -> list[str]:
        """Counts down, and ends the loop at zero, or if the other condition holds."""
        raise NotImplementedError

    def table(self, name: str) -> str:
        raise NotImplementedError

    def call(self, text: str) -> str:
        return text + self.end

    @classmethod
    def type_of(cls, parameter: Parameter) -> str:
        return cls.types["pointer" if parameter.type else "count"]

    def indented(self, body: Sequence[Statement]) -> list[str]:
        return [self.indent + line for statement in body for line in self.statement(statement)]

    def place(self, ref: Ref, extra: int = 0) -> str:
        """A pointer and an offset, as two arguments."""
        if ref.base == FRAME:
            name, start, terms = path_of(ref).symbol()
            while self.slots.setdefault(f"at_{name}", start) != start:
                name += "_"
            return f"{FRAME}, at_{name}{terms}" + f"+{extra}" * bool(extra)
        base = self.table(self.names.table(ref.base)) if ref.base in self.routine.tables else ref.base
        return f"{base}, {ref.offset + extra}"

    def address(self, ref: Ref) -> str:
        base, _, offset = self.place(ref).partition(", ")
        return base if offset == "0" else f"at({base}, {offset})"

    def _braced(self, note: str, claims: Sequence[Claim], lines: Sequence[str]) -> list[str]:
        return [*(f"// {line}" for line in (note, *bindings(claims))), "{", *lines, "}"]

    def statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Straight(note, code, claims) if code:
                yield from self._braced(note, claims, [self.indent + line for line in self.block(code, note)])
            case Region(note, body, claims):
                yield from self._braced(note, claims, self.indented(body))
            case Call(callee, args):
                arguments = (str(arg) if isinstance(arg, int) else self.address(arg) for arg in args)
                yield f"// {call_caption(statement)}"
                yield self.call(f"{self.names.local(callee.name)}({', '.join(arguments)})")
            case Phase(name):
                yield f"// ======== phase: {name} ========"
            case Assign(pointer, address) if pointer == address.base:
                yield f"{pointer} = moved({pointer}, {address.offset}){self.end}"
            case Assign(pointer, address):
                yield self.declare_pointer(pointer, self.address(address))
            case When(vector, body):
                yield from (f"if load({self.place(vector)}) != 0 {{", *self.indented(body), "}")
            case Loop(counter, rounds, body, between, proceed):
                also = f" || load({self.place(proceed)}) == 0" if proceed else ""
                yield from (*self.open_loop(counter, rounds), *self.indented(body))
                yield from (self.indent + line for line in self.leave_loop(counter, also))
                yield from (*self.indented(between), "}")

    def access(self, verb: str, value: Value, word: int = 0) -> str:
        """The start of a call that loads or stores."""
        place = value.place
        if isinstance(place, Ref):
            return f"{verb}({self.place(place)}"
        assert isinstance(place, Rows)
        offset = WORD * (value.number + word)
        start = self.place(place.start, offset)
        if place.indirect:
            start = f"pointer_at({self.place(place.start)}), {place.skip + offset}"
        if place.offsets:
            start += f"+offset_at({self.place(place.offsets)})"
        return f"{verb}{'_little' * (place.order == 'little')}({start}"

    def expression(self, value: Value, texts: Mapping[Value, str]) -> str:
        if value.place:
            return f"{self.access('load', value)})"
        operands = [texts[arg] for arg in value.args]
        if all(arg.op == "const" for arg in value.args):
            operands[0] = self.typed_constant.format(operands[0])
        return self.expressions[value.op].replace("(*", "(" + ", ".join(operands)).format(*operands, n=value.number)

    def block(self, code: Sequence[Value], title: str) -> Iterator[str]:
        """The stores come last, since the loads see memory as it was on entry."""
        texts, numbers, notes = dict[Value, str](), count(), {"", title}
        taken = {*(each.name for each in self.routine.parameters), *self.routine.variables}

        def declare(value: Value) -> Iterator[str]:
            """A load waits for its first use, since a compiler that keeps the order would else spill it."""
            if value.op == "const":
                texts[value] = f"{value.number:#x}"
            elif value not in texts:
                for arg in value.args:
                    yield from declare(arg)
                name = variable_name(value)
                texts[value] = name if name and name not in taken else f"{name}_v{next(numbers)}".lstrip("_")
                taken.add(name)
                if value.note not in notes:
                    notes.add(value.note)
                    yield f"// {value.note}"
                yield from self.declare_value(value, texts)

        for value in code:
            for each in value.args if value.op in EFFECTS else [value] if value.args else []:
                yield from declare(each)
        for value in code:
            for word, arg in enumerate(value.args if value.op in EFFECTS else ()):
                yield f"{self.access('store', value, word)}, {texts[arg]}){self.end}"
