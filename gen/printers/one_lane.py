"""What the printers of C, Go and Rust share: the walk over a routine's statements, and the naming of its memory."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import ClassVar, NamedTuple

from ..ir.block import EFFECTS, Value
from ..ir.captions import call_caption
from ..ir.memory import FRAME, WORD, Ref, Rows
from ..ir.names import Names
from ..ir.paths import identifier, path_of
from ..ir.program import Assign, Call, Claim, Loop, Phase, Region, Routine, Statement, Straight, When

_SLOT = "at_"  # starts the name of an offset in the frame


class Place(NamedTuple):
    pointer: str
    terms: tuple[str, ...]  # their sum is the offset
    row: "Place | None" = None  # holds 32 bits to add, which say where an item's row starts


class Variables(dict[Value, str]):
    """The text that stands for each value of a block."""

    def __init__(self, routine: Routine, title: str) -> None:
        self.taken = {*(each.name for each in routine.parameters), *routine.variables}
        self.notes = {"", title}
        self.numbers = count()

    def name(self, value: Value) -> None:
        """An underscore and a digit keep a limb's or a carry's name apart from the language's words and the helpers."""
        name = identifier(value.name.replace("'", " kept"))
        if not re.fullmatch(r"[A-Za-z]\w*_\w*\d\w*", name) or name.startswith(_SLOT):
            name = ""
        self[value] = name if name and name not in self.taken else f"{name}_v{next(self.numbers)}".lstrip("_")
        self.taken.add(name)

    def new_notes(self, value: Value) -> list[str]:
        """The value's note, the first time that it comes up."""
        notes = [value.note] * (value.note not in self.notes)
        self.notes.add(value.note)
        return notes


class OneLanePrinter(ABC):
    """With `reports_stack`, the function returns the lowest address of the stack that it or any callee has used."""

    indent: ClassVar[str]
    end: ClassVar[str]  # of a statement

    def __init__(self, routine: Routine, names: Names, *, reports_stack: bool = False) -> None:
        self.routine, self.names, self.reports_stack = routine, names, reports_stack
        self.slots: dict[str, int] = {}

    @abstractmethod
    def function(self) -> str: ...

    @abstractmethod
    def comment(self, text: str) -> str: ...

    @abstractmethod
    def opening(self, note: str, claims: Sequence[Claim]) -> list[str]:
        """The lines that start a scope."""

    @abstractmethod
    def table(self, name: str) -> str: ...

    @abstractmethod
    def operands(self, place: Place) -> str:
        """As a load or a store takes it."""

    @abstractmethod
    def pointer(self, place: Place) -> str: ...

    @abstractmethod
    def call(self, text: str, caption: str) -> list[str]: ...

    @abstractmethod
    def advance(self, pointer: str, offset: int) -> str: ...

    @abstractmethod
    def declare_pointer(self, name: str, address: Ref) -> str: ...

    @abstractmethod
    def open_condition(self, word: str) -> str:
        """The body runs unless the word is zero."""

    @abstractmethod
    def open_loop(self, counter: str, rounds: int | str) -> list[str]: ...

    @abstractmethod
    def leave_loop(self, counter: str, proceed: str | None) -> list[str]:
        """Counts down, and ends the loop at zero, or if the word `proceed` is zero."""

    @abstractmethod
    def declarations(self, code: Sequence[Value], texts: Variables) -> Iterator[str]:
        """Computes all that the block stores, and gives it a text."""

    def sorted_slots(self) -> list[tuple[str, int]]:
        return sorted(self.slots.items(), key=lambda slot: slot[1])

    def place(self, ref: Ref, extra: int = 0) -> Place:
        if ref.base == FRAME:
            name, start, terms = path_of(ref).symbol()
            while self.slots.setdefault(_SLOT + name, start) != start:
                name += "_"
            return Place(FRAME, (*f"{_SLOT}{name}{terms}".split("+"), *[str(extra)] * bool(extra)))
        pointer = self.table(self.names.table(ref.base)) if ref.base in self.routine.tables else ref.base
        offset = ref.offset + extra
        return Place(pointer, (str(offset),) * bool(offset))

    def address(self, ref: Ref) -> str:
        return self.pointer(self.place(ref))

    def load(self, ref: Ref) -> str:
        return f"load({self.operands(self.place(ref))})"

    def access(self, verb: str, value: Value, word: int = 0) -> str:
        """The start of a call that loads or stores."""
        rows = value.place
        if isinstance(rows, Ref):
            return f"{verb}({self.operands(self.place(rows))}"
        assert isinstance(rows, Rows)
        offset = WORD * (value.number + word)
        place = self.place(rows.start, offset)
        if rows.indirect:
            place = Place(f"pointer_at({self.operands(self.place(rows.start))})", (str(rows.skip + offset),))
        if rows.offsets:
            place = place._replace(row=self.place(rows.offsets))
        return f"{verb}{'_little' * (rows.order == 'little')}({self.operands(place)}"

    def block(self, code: Sequence[Value], title: str) -> Iterator[str]:
        """The stores come last, since the loads see memory as it was on entry."""
        texts = Variables(self.routine, title)
        yield from self.declarations(code, texts)
        for value in code:
            for word, arg in enumerate(value.args if value.op in EFFECTS else ()):
                yield f"{self.access('store', value, word)}, {texts[arg]}){self.end}"

    def shifted(self, lines: Iterable[str]) -> list[str]:
        return [self.indent + line for line in lines]

    def indented(self, body: Sequence[Statement]) -> list[str]:
        return self.shifted(line for statement in body for line in self.statement(statement))

    def statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Straight(note, code, claims) if lines := self.shifted(self.block(code, note)):
                yield from (*self.opening(note, claims), *lines, "}")
            case Region(note, body, claims):
                yield from (*self.opening(note, claims), *self.indented(body), "}")
            case Call(callee, args):
                arguments = (str(arg) if isinstance(arg, int) else self.address(arg) for arg in args)
                yield from self.call(
                    f"{self.names.local(callee.name)}({', '.join(arguments)})", call_caption(statement)
                )
            case Phase(name):
                yield self.comment(f"======== phase: {name} ========")
            case Assign(pointer, address) if pointer == address.base:
                yield self.advance(pointer, address.offset)
            case Assign(pointer, address):
                yield self.declare_pointer(pointer, address)
            case When(vector, body):
                yield from (self.open_condition(self.load(vector)), *self.indented(body), "}")
            case Loop(counter, rounds, body, between, proceed):
                leaving = self.shifted(self.leave_loop(counter, self.load(proceed) if proceed else None))
                yield from (*self.open_loop(counter, rounds), *self.indented(body), *leaving)
                yield from (*self.indented(between), "}")
