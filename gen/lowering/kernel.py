"""What an algorithm is written against: a routine builder that knows the field and the other routines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TypeVar

from ..descriptions.backends import Backend, Choices
from ..descriptions.group import Group
from ..descriptions.roles import Ladder, Points, Quads, Quartic
from ..descriptions.scheme import Scheme
from ..errors import GeneratorError
from ..formulas.curve import AnyCurve
from ..ir.block import QUAD, Block
from ..ir.builder import RoutineBuilder
from ..ir.memory import Ref
from ..ir.program import Routine
from ..limbs.arithmetic import Field
from .layout import Layout


@dataclass(frozen=True)
class Variant:
    """One of a family of routines: the function takes `argument` after the kernel."""

    function: Callable[..., None]
    argument: int | str


# A routine is defined by a function of a Kernel. Its name and docstring become the routine's.
Definition = Callable[["Kernel"], None] | Variant


def routine_name(definition: Definition) -> str:
    if isinstance(definition, Variant):
        return f"{definition.function.__name__}_{definition.argument}"
    return definition.__name__


_Function = TypeVar("_Function", bound=Callable[..., None])


def computes(summary: str) -> Callable[[_Function], _Function]:
    """Declares the comment on each call of a routine. Parameters stand in braces, and so may `variant`."""

    def declare(function: _Function) -> _Function:
        vars(function)["summary"] = summary
        return function

    return declare


class Unit:
    """All the routines of one backend, each made when it is first called."""

    def __init__(self, backend: Backend, choices: Choices, field: Field, scheme: Scheme | None) -> None:
        """Without a scheme there are only field routines."""
        self.backend, self.choices, self.field, self.scheme = backend, choices, field, scheme
        self.curve = scheme.group.curve if scheme else None
        self.layout = Layout(backend, choices, field, scheme)
        self._routines: dict[Definition, Routine] = {}

    @property
    def has_quads(self) -> bool:
        """Whether one item can be spread over the lanes."""
        return self.backend.lanes >= QUAD and bool(self.scheme and self.scheme.group.quads)

    def has_routine(self, name: str) -> bool:
        return any(routine.name == name for routine in self._routines.values())

    def routine(self, definition: Definition) -> Routine:
        if definition not in self._routines:
            function: Callable[..., None]
            arguments: Sequence[int | str]
            function, arguments = (
                (definition.function, [definition.argument]) if isinstance(definition, Variant) else (definition, [])
            )
            kernel = Kernel(self, routine_name(definition), function.__doc__ or "")
            kernel.routine.summary = (
                vars(function).get("summary", "").replace("{variant}", "".join(map(str, arguments)))
            )
            function(kernel, *arguments)
            if self.has_routine(kernel.routine.name):
                raise GeneratorError(f"two routines are called {kernel.routine.name}; give the formula another name")
            self._routines[definition] = kernel.routine
        return self._routines[definition]


class Kernel(RoutineBuilder):
    def __init__(self, unit: Unit, name: str, doc: str) -> None:
        super().__init__(name, " ".join(doc.split()))
        self.unit, self.types, self.field = unit, unit.layout, unit.field

    @property
    def scheme(self) -> Scheme:
        assert self.unit.scheme, "this unit has a field and no curve"
        return self.unit.scheme

    @property
    def group(self) -> Group:
        return self.scheme.group

    @property
    def curve(self) -> AnyCurve:
        return self.group.curve

    @property
    def formulas(self) -> Points:
        return self.group.points

    @property
    def has_quads(self) -> bool:
        return self.unit.has_quads

    @property
    def deals(self) -> bool:
        """Whether the lanes can share the work of multiplying B by one secret."""
        return self.types.lanes >= QUAD and self.group.deals

    @property
    def quads(self) -> Quads:
        assert self.group.quads, "this group has no formulas for quads"
        return self.group.quads

    @property
    def ladder(self) -> Ladder:
        assert self.group.ladder, "this group has no ladder"
        return self.group.ladder

    @property
    def quartic(self) -> Quartic:
        assert self.group.quartic, "this is no double-odd curve"
        return self.group.quartic

    def block_for_one(self, note: str) -> AbstractContextManager[Block]:
        """For work on one item that fills only a quad. Many CPUs run narrower instructions at twice the rate."""
        return self.block(note, first_quad=self.types.lanes > QUAD)

    def call(self, definition: Definition, *args: Ref | int) -> None:
        self.invoke(self.unit.routine(definition), *args)
