"""Routines: trees of blocks, calls, loops and skips. All state between blocks is in memory."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from ..formulas.graph import Formula
from .block import Value
from .memory import Ref, Rows, Type


class BitField(NamedTuple):
    start: int
    width: int


@dataclass(frozen=True)
class Packed:
    """A field element inside rows, with the bits and the bound of each limb."""

    rows: Rows
    fields: tuple[BitField, ...]
    bounds: tuple[int, ...]
    form: Literal["element", "dense", "digits"]  # the name of those bounds
    reversed_bytes: int = 0  # the fields are counted after so many bytes at the row's start are reversed

    @property
    def is_number(self) -> bool:
        """Whether the fields spell a plain residue, in whatever form the backend holds its elements."""
        return self.form == "digits"


@dataclass(frozen=True)
class RowBit:
    """A mask that is one bit of each row."""

    rows: Rows
    bit: int


@dataclass(frozen=True)
class InLane:
    """What one lane of each quad holds."""

    place: Ref | Packed | RowBit
    lane: int


Place = Ref | Packed | RowBit


@dataclass(frozen=True)
class Claim:
    """What a piece of code says that it computes. The manifest passes this on to the audit."""

    kind: Literal["formula", "canonical", "inspect", "logic"]
    what: str  # a formula's name, or a Boolean expression
    inputs: Mapping[str, Place | InLane]
    outputs: Mapping[str, Place | InLane]
    formula: Formula | None = None


@dataclass(frozen=True)
class Straight:
    note: str
    code: tuple[Value, ...]
    claims: tuple[Claim, ...]
    first_quad: bool = False  # it computes only there, in narrower registers, and stores zeros in the other lanes


@dataclass(frozen=True)
class Region:
    """Statements that together make good some claims."""

    note: str
    body: Sequence[Statement]
    claims: tuple[Claim, ...]


@dataclass(frozen=True)
class Call:
    callee: Routine
    args: tuple[Ref | int, ...]
    step: str = ""  # inside a formula: what it computes there
    roles: tuple[str, ...] = ()  # and the formula's names for the arguments


@dataclass(frozen=True)
class Assign:
    pointer: str
    address: Ref


@dataclass(frozen=True)
class When:
    """Runs the body if any lane of the vector is not zero."""

    vector: Ref
    body: Sequence[Statement]


@dataclass(frozen=True)
class Loop:
    """Runs `body` at least once and at most `count` times, and `between` from one run to the next.

    `count` is a number or a parameter's name. The loop also ends when every lane of `proceed` is zero.
    """

    counter: str
    count: int | str
    body: Sequence[Statement]
    between: Sequence[Statement]
    proceed: Ref | None


PhaseName = Literal["hash", "decode", "split", "tables", "main loop", "compare"]
PHASES: tuple[PhaseName, ...] = get_args(PhaseName)


@dataclass(frozen=True)
class Phase:
    """Says which part of a verification starts here. It does nothing."""

    name: PhaseName


Statement = Straight | Region | Call | Assign | When | Loop | Phase


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type | None  # what it points to; None for a count
    direction: Literal["in", "out", "inout"]
    per: str = ""  # a count. It then points to so many of its type, one after another


@dataclass(frozen=True)
class Table:
    """Constant words that the code of every backend links to."""

    name: str
    doc: str
    words_per_entry: int
    words: tuple[int, ...] = field(compare=False, repr=False)


@dataclass(eq=False)
class Routine:
    name: str
    doc: str
    parameters: list[Parameter] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)  # pointers and counters, beside the parameters
    locals: list[tuple[str, Ref]] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)
    summary: str = ""  # what a call computes, with each parameter's name in braces
    in_place: bool = False  # the output may be the same object as an input
    wipes: bool = False  # each of its blocks ends by zeroing all the vector registers

    @property
    def frame_size(self) -> int:
        return max((ref.offset + ref.type.size for _, ref in self.locals), default=0)

    def callees(self) -> list[Routine]:
        return list(dict.fromkeys(each.callee for each in walk(self.body) if isinstance(each, Call)))


@dataclass(frozen=True)
class Export:
    """A routine that C can call: `edlanes_<family>_<backend>_<name>`."""

    family: str
    name: str
    routine: Routine
    public: bool
    reports_stack: bool = False  # it returns the lowest address of the stack that it used, for the runtime to wipe


def walk(body: Sequence[Statement]) -> Iterator[Statement]:
    for statement in body:
        yield statement
        if isinstance(statement, Region | When | Loop):
            yield from walk(statement.body)
        if isinstance(statement, Loop):
            yield from walk(statement.between)


def reachable(roots: Sequence[Routine]) -> list[Routine]:
    """The routines and all that they call, each after its callees."""
    found: dict[Routine, None] = {}

    def visit(routine: Routine) -> None:
        if routine not in found:
            for callee in routine.callees():
                visit(callee)
            found[routine] = None

    for root in roots:
        visit(root)
    return list(found)


def formulas_of(exports: Sequence[Export]) -> dict[str, Formula]:
    """Those that the exports and their callees claim to compute, by name."""
    statements = (each for routine in reachable([each.routine for each in exports]) for each in walk(routine.body))
    claims = (claim for each in statements if isinstance(each, Straight | Region) for claim in each.claims)
    return {claim.formula.name: claim.formula for claim in claims if claim.formula}
