"""What is known about memory at one moment of a routine. Bytes that are in no cell could hold anything."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..machine.terms import WORD
from ..scalars.nodes import Datum, Node
from .claims import Bounds
from .logic import Boolean
from .points import Form, Point
from .values import Value


class Pointer(NamedTuple):
    region: str
    offset: int
    choices: frozenset[int] | None = None  # one of these table offsets has been added
    frame: int | None = None  # in the stack, the depth of the routine from whose stack pointer it was made

    def moved(self, distance: int) -> Pointer:
        return Pointer(self.region, self.offset + distance, self.choices, self.frame)


class Role(NamedTuple):
    """Which coordinate of which point."""

    point: Point
    system: str
    coordinate: int


@dataclass(frozen=True, eq=False, slots=True)
class Limbs:
    value: Value
    bounds: Bounds
    role: Role | None = None
    number: Hashable = None  # the name of the integer that the limbs add up to, if they are a copy of one
    parts: Mapping[int, Limbs] | None = None  # what each lane of a quad means, where the lanes differ


@dataclass(frozen=True, eq=False, slots=True)
class Mask:
    truth: Boolean
    wide: bool  # all ones or zero, and not just a top bit
    words: tuple[Node | None, ...] = ()  # whose top bits it is, lane by lane, if no claim made it


Operand = Limbs | Mask


@dataclass(frozen=True, eq=False, slots=True)
class Row:
    """One lane's entry of a table that a kernel wrote."""

    elements: Mapping[tuple[tuple[int, int], ...], Limbs]  # by their bit fields
    form: Form | None
    point: Hashable  # with `lane`, the same only for rows that hold parts of one set of coordinates
    lane: int  # that wrote it, or the first of the quad that did


@dataclass(frozen=True, eq=False, slots=True)
class Encoding:
    """The least residue of a value, then a sign bit, then zeros."""

    value: Value
    sign: Boolean


@dataclass(frozen=True, eq=False, slots=True)
class Data:
    """Words that are no field elements, by their offsets in the region."""

    words: Mapping[int, Datum]
    given: bool = False  # they are the caller's bytes


class Cell(NamedTuple):
    start: int
    end: int
    content: object


class Memory:
    def __init__(self, regions: Mapping[str, list[Cell]] | None = None) -> None:
        self.regions = {name: list(cells) for name, cells in (regions or {}).items()}

    def cell(self, region: str, offset: int, size: int) -> Cell | None:
        """The cell that holds all these bytes."""
        cells = self.regions.get(region, ())
        index = bisect_left(cells, (offset + 1,))
        return cells[index - 1] if index and cells[index - 1].end >= offset + size else None

    def content(self, region: str, offset: int, size: int) -> object:
        """What exactly these bytes hold."""
        cell = self.cell(region, offset, size)
        return cell.content if cell and cell.start == offset and cell.end == offset + size else None

    def word(self, region: str, offset: int) -> Datum | int | None:
        if (cell := self.cell(region, offset, WORD)) is None:
            return None
        if isinstance(cell.content, Data):
            return cell.content.words.get(offset)
        return cell.content if isinstance(cell.content, int) and cell.start == offset else None

    def store(self, region: str, start: int, end: int, content: object = None) -> None:
        cells = self.regions.setdefault(region, [])
        first, last = bisect_left(cells, (start,)), bisect_left(cells, (end,))
        if first and cells[first - 1].end > start:
            first -= 1
        kept = [] if content is None else [Cell(start, end, content)]
        if first < last:
            low, high = cells[first], cells[last - 1]
            if low.start < start and isinstance(low.content, Data):
                kept.insert(0, low._replace(end=start))
            if high.end > end and isinstance(high.content, Data):
                kept.append(high._replace(start=end))
        cells[first:last] = kept

    def join(self, other: Memory, merge: Callable[[object, object], object]) -> None:
        """Keep what holds on both paths."""
        for region, cells in self.regions.items():
            theirs = other.regions.get(region, [])
            if cells != theirs:
                contents = {cell[:2]: cell.content for cell in theirs}
                pairs = ((cell, contents.get(cell[:2])) for cell in cells)
                merged = (c if c.content == it else c._replace(content=merge(c.content, it)) for c, it in pairs)
                cells[:] = [cell for cell in merged if cell.content is not None]
