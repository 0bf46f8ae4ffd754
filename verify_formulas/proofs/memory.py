"""What is known about memory at one moment of a routine. Bytes that are in no cell could hold anything."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..machine.terms import WORD
from ..scalars.nodes import Datum, Node
from .claims import BitRanges, Bounds
from .logic import Boolean
from .points import Form, Point
from .values import Value


class Pointer(NamedTuple):
    """An address, as an offset into a named region such as an argument, a table or the stack."""

    region: str
    offset: int
    choices: frozenset[int] | None = None  # one of these table offsets has been added
    frame: int | None = None  # in the stack, the depth of the routine from whose stack pointer it was made

    def moved(self, distance: int) -> Pointer:
        return Pointer(self.region, self.offset + distance, self.choices, self.frame)


class Role(NamedTuple):
    """Says that a field element is one coordinate of a point, in some coordinate system."""

    point: Point
    system: str
    coordinate: int

    @property
    def label(self) -> tuple[str, int]:
        """The system and the coordinate, whatever the point is."""
        return self.system, self.coordinate


@dataclass(frozen=True, eq=False, slots=True)
class Limbs:
    """A field element in every lane: its value modulo p, and an upper bound for each limb."""

    value: Value
    bounds: Bounds
    role: Role | None = None
    number: Hashable = None  # the name of the integer that the limbs add up to, if they are a copy of one
    parts: Mapping[int, Limbs] | None = None  # what each lane of a quad means, where the lanes differ


@dataclass(frozen=True, eq=False, slots=True)
class Mask:
    """A truth value in every lane."""

    truth: Boolean
    wide: bool  # all ones or zero, and not just a top bit
    words: tuple[Node | None, ...] = ()  # if no block made it, each lane's word, whose top bit is the truth value


Operand = Limbs | Mask


@dataclass(frozen=True, eq=False, slots=True)
class Row:
    """One lane's entry of a table that a kernel wrote."""

    elements: Mapping[BitRanges, Limbs]  # by their bit fields
    form: Form | None
    point: Hashable  # with `lane`, the same only for rows that hold parts of one set of coordinates
    lane: int  # that wrote it, or the first of the quad that did


@dataclass(frozen=True, eq=False, slots=True)
class Encoding:
    """The least residue of a value, then a sign bit, then zeros."""

    value: Value
    sign: Boolean


@dataclass(frozen=True, eq=False, slots=True)
class BigEndian:
    """The same, with the number's bytes in the opposite order."""

    value: Value
    sign: Boolean


@dataclass(frozen=True, eq=False, slots=True)
class Data:
    """Words that are no field elements, by their offsets in the region."""

    words: Mapping[int, Datum]
    given: bool = False  # they are the caller's bytes


class Cell(NamedTuple):
    """A range of bytes, and what they hold: one of the classes above, a number, or a saved register's name."""

    start: int
    end: int
    content: object


class Memory:
    """The cells of each region, in ascending order. No two of them overlap."""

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
        """Puts `content` in these bytes, or with None forgets what they hold.

        A cell that is overwritten in part is forgotten whole, since half an element means nothing. Only `Data` keeps
        its other words, which do not depend on each other.
        """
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
        """Keeps what holds on both paths. `merge` says what is still known of a cell in which they differ."""
        for region, cells in self.regions.items():
            theirs = other.regions.get(region, [])
            if cells != theirs:
                contents = {(start, end): content for start, end, content in theirs}
                merged = []
                for cell in cells:
                    content = contents.get((cell.start, cell.end))
                    merged.append(
                        cell if cell.content == content else cell._replace(content=merge(cell.content, content))
                    )
                cells[:] = [cell for cell in merged if cell.content is not None]
