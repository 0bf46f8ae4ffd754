"""Routines in a language other than C, for one lane: a statement for each operation, in the order of the C.

A subclass gives the language's words. The helpers that those call are in its template.
"""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from ..ir.block import EFFECTS, Value
from ..ir.captions import bindings
from ..ir.program import Claim, Parameter
from .one_lane import OneLanePrinter, Place, Variables

_HELPERS = ("mul32", "choose", "majority", "fadd", "fsub", "fmul", "fdiv", "fmadd", "fnmadd")
# The operations that are calls of helpers in every language. `*` stands for all the operands.
CALLS = {op: op + "(*)" for op in _HELPERS} | {
    "select": "choose(*)", "sign": "mask_of(*)", "bswap": "reversed(*)", "ror": "rotated(*, {n})",
}  # fmt: skip


class FallbackPrinter(OneLanePrinter):
    expressions: ClassVar[Mapping[str, str]]  # by operation
    typed_constant: ClassVar[str] = "{}"  # where no other operand gives it the type of a word
    types: ClassVar[Mapping[str, str]]  # of a pointer and of a count

    @abstractmethod
    def declare_value(self, value: Value, texts: Mapping[Value, str]) -> Iterator[str]:
        """`texts` has its name, and those of its operands."""

    @classmethod
    def type_of(cls, parameter: Parameter) -> str:
        return cls.types["pointer" if parameter.type else "count"]

    def comment(self, text: str) -> str:
        return f"// {text}"

    def opening(self, note: str, claims: Sequence[Claim]) -> list[str]:
        return [*map(self.comment, (note, *bindings(claims))), "{"]

    def operands(self, place: Place) -> str:
        row = f"+offset_at({self.operands(place.row)})" if place.row else ""
        return f"{place.pointer}, {'+'.join(place.terms) or 0}{row}"

    def pointer(self, place: Place) -> str:
        return f"at({self.operands(place)})" if place.terms else place.pointer

    def call(self, text: str, caption: str) -> list[str]:
        return [self.comment(caption), text + self.end]

    def advance(self, pointer: str, offset: int) -> str:
        return f"{pointer} = moved({pointer}, {offset}){self.end}"

    def open_condition(self, word: str) -> str:
        return f"if {word} != 0 {{"

    def loop_is_over(self, counter: str, proceed: str | None) -> str:
        return " || ".join(f"{word} == 0" for word in (counter, proceed) if word)

    def expression(self, value: Value, texts: Mapping[Value, str]) -> str:
        if value.place:
            return f"{self.access('load', value)})"
        operands = [texts[arg] for arg in value.args]
        if all(arg.op == "const" for arg in value.args):
            operands[0] = self.typed_constant.format(operands[0])
        return self.expressions[value.op].replace("(*", "(" + ", ".join(operands)).format(*operands, n=value.number)

    def declarations(self, code: Sequence[Value], texts: Variables) -> Iterator[str]:
        def declare(value: Value) -> Iterator[str]:
            """A load waits for its first use, since a compiler that keeps the order would else spill it."""
            if value.op == "const":
                texts[value] = f"{value.number:#x}"
            elif value not in texts:
                for arg in value.args:
                    yield from declare(arg)
                texts.name(value)
                yield from map(self.comment, texts.new_notes(value))
                yield from self.declare_value(value, texts)

        for value in code:
            for each in value.args if value.op in EFFECTS else [value] if value.args else []:
                yield from declare(each)
