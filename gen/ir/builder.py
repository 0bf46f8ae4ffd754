"""Writes a routine: blocks, loops and skips are context managers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from .block import Block
from .memory import FRAME, WORD, Bytes, Ref, Type, Variable
from .program import (
    Assign,
    Call,
    Claim,
    Loop,
    Parameter,
    Phase,
    PhaseName,
    Region,
    Routine,
    Statement,
    Straight,
    Table,
    When,
)


def _whole(name: str, type_: Type) -> Ref:
    return Ref(name, 0, type_, Variable(name, 0, type_))


class RoutineBuilder:
    def __init__(self, name: str, doc: str) -> None:
        self.routine = Routine(name, doc)
        self._body = self.routine.body
        self._betweens: list[list[Statement]] = []
        self._open: tuple[Block, list[Claim]] | None = None
        self._frame_top = 0
        self._locals: dict[str, Variable] = {}

    def input(self, name: str, type_: Type, per: str = "") -> Ref:
        return self._parameter(Parameter(name, type_, "in", per))

    def output(self, name: str, type_: Type, per: str = "") -> Ref:
        return self._parameter(Parameter(name, type_, "out", per))

    def inout(self, name: str, type_: Type, per: str = "") -> Ref:
        return self._parameter(Parameter(name, type_, "inout", per))

    def count(self, name: str) -> str:
        """A parameter that says how often a loop runs."""
        self.routine.parameters.append(Parameter(name, None, "in"))
        return name

    def _parameter(self, parameter: Parameter) -> Ref:
        assert parameter.type is not None
        self.routine.parameters.append(parameter)
        return _whole(parameter.name, parameter.type)

    def local(self, name: str, type_: Type) -> Ref:
        ref = Ref(FRAME, self._frame_top, type_, self._local_variable(name, type_))
        self._frame_top += type_.size
        self.routine.locals.append((name, ref))
        return ref

    def _local_variable(self, name: str, type_: Type) -> Variable:
        """A name that another place has already gets a number."""
        parameters = {each.name for each in self.routine.parameters}
        for number in count(1):
            variable = Variable(f"{name}_{number}" if number > 1 else name, self._frame_top, type_)
            if variable.name not in parameters and self._locals.setdefault(variable.name, variable) == variable:
                break
        return variable

    @contextmanager
    def scope(self) -> Iterator[None]:
        """The memory of locals made inside is used again afterwards."""
        top = self._frame_top
        yield
        self._frame_top = top

    def table(self, table: Table, type_: Type | None = None) -> Ref:
        """A table's address, to pass to a routine or to start a pointer from."""
        self.routine.tables[table.name] = table
        return _whole(table.name, type_ or Bytes(WORD * len(table.words)))

    def pointer(self, name: str, start: Ref) -> Ref:
        name = self._variable(name)
        self._append(Assign(name, start))
        return _whole(name, start.type)

    def advance(self, pointer: Ref, steps: int = 1) -> None:
        """Moves a pointer on by a multiple of the size of what it points to."""
        self._append(Assign(pointer.base, pointer.view(pointer.type, steps * pointer.type.size)))

    def _variable(self, name: str) -> str:
        name = f"{name}{len(self.routine.variables)}"
        self.routine.variables.append(name)
        return name

    def invoke(self, callee: Routine, *args: Ref | int, step: str = "", roles: Sequence[str] = ()) -> None:
        for parameter, arg in zip(callee.parameters, args, strict=True):
            if parameter.type != (arg.type if isinstance(arg, Ref) else None):
                raise TypeError(f"{self.routine.name} passes {callee.name} the wrong type for {parameter.name}")
        self._append(Call(callee, args, step, tuple(roles)))

    @contextmanager
    def block(self, note: str, *claims: Claim, first_quad: bool = False) -> Iterator[Block]:
        """Straight-line code. Blocks opened inside another join it, and must not depend on each other."""
        outermost = self._open is None
        self._open = self._open or (Block(), [])
        block, made = self._open
        block.note = note
        made.extend(claims)
        yield block
        if outermost:
            self._open = None
            self._append(Straight(note, block.finish(), tuple(made), first_quad))

    @contextmanager
    def region(self, note: str, *claims: Claim) -> Iterator[None]:
        with self._nested() as body:
            yield
        self._append(Region(note, body, claims))

    @contextmanager
    def when(self, vector: Ref) -> Iterator[None]:
        with self._nested() as body:
            yield
        self._append(When(vector, body))

    @contextmanager
    def loop(self, count: int | str, proceed: Ref | None = None) -> Iterator[None]:
        """A machine's loop runs at least once, so one of no rounds is left out."""
        assert isinstance(count, str) or count >= 0
        self._betweens.append([])
        with self._nested() as body:
            yield
        between = self._betweens.pop()
        if count:
            self._append(Loop(self._variable("rounds_left"), count, body, between, proceed))

    @contextmanager
    def each(self, count: str, *pointers: Ref, step: int = 1) -> Iterator[None]:
        """A loop that moves these pointers on from one round to the next. It leaves them where the last had them."""
        with self.loop(count):
            yield
            self.between_rounds()
            for pointer in pointers:
                self.advance(pointer, step)

    def phase(self, name: PhaseName) -> None:
        self._append(Phase(name))

    def between_rounds(self) -> None:
        """The rest of the innermost loop is left out of its last round."""
        self._body = self._betweens[-1]

    @contextmanager
    def _nested(self) -> Iterator[list[Statement]]:
        outer, self._body = self._body, []
        yield self._body
        self._body = outer

    def _append(self, statement: Statement) -> None:
        assert self._open is None, "a block holds straight-line code only"
        self._body.append(statement)
