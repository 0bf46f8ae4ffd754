"""An operation is a kernel that only calls primitives. Its plan says which, in what order, and on what memory.

Each primitive is proved to meet its contract. So an operation that follows its plan does what those add up to.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .contracts import Contract
from .members import Members

PACKS, PAIRS = "packs", "pairs"  # the usual counts. A pair is two packs


class At(NamedTuple):
    """A place in a parameter, or in a temporary if no parameter has the name: past some members, and then some bytes.

    In a loop over a parameter's count, it is in the part that belongs to the round.
    """

    name: str
    past: Members = ()
    skip: int = 0


class Do(NamedTuple):
    primitive: str
    arguments: tuple[At, ...]


class Each(NamedTuple):
    """A loop with one round for each of a count."""

    over: str
    body: Sequence[Do]
    backwards: bool = False


Plan = Sequence[Do | Each]


def do(primitive: str, *arguments: str | At) -> Do:
    return Do(primitive, tuple(At(each) if isinstance(each, str) else each for each in arguments))


def calls_of(plan: Plan) -> Iterator[Do]:
    for part in plan:
        yield from part.body if isinstance(part, Each) else [part]


@dataclass(frozen=True)
class Operation(Contract):
    """The counts follow the other parameters. The code must follow one of the plans, each of which gives `says`."""

    per: Mapping[str, str] = field(default_factory=dict)  # the parameters that have a part for each of a count
    plans: Sequence[Plan] = ()

    @property
    def counts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.per.values()))

    @property
    def primitives(self) -> list[str]:
        return list(dict.fromkeys(call.primitive for plan in self.plans for call in calls_of(plan)))


class Parameter(NamedTuple):
    name: str
    direction: Literal["in", "out", "inout"]
    members: Members
    per: str = ""


def operation(
    says: str, parameters: Sequence[Parameter], *plans: Plan, lemmas: tuple[str, ...] = (), complete: bool = True
) -> Operation:
    return Operation(
        says,
        {each.name: each.members for each in parameters if each.direction != "in"},
        {each.name: each.members for each in parameters if each.direction != "out"},
        complete=complete,
        lemmas=lemmas,
        order=tuple(each.name for each in parameters),
        per={each.name: each.per for each in parameters if each.per},
        plans=plans,
    )


def for_each(says: str, count: str, parameters: Sequence[Parameter], primitive: str) -> Operation:
    """The operation that gives each round's part of every parameter to one primitive."""
    columns = [each._replace(per=count) for each in parameters]
    return operation(says, columns, [Each(count, [do(primitive, *(each.name for each in parameters))])])
