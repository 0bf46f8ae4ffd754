"""Elements that lie in rows: the caller's bytes, the constant tables, and the tables that kernels write.

A look-up reads the row that a digit names. The digit is symbolic, so every row that it could name is examined. The
result has the largest of their bounds, and its point is the sum over j of [digit = j]·(point in row j).
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ..errors import ProofError, require
from ..formulas.curves import SYSTEMS
from ..machine.terms import ONES, WORD, Address
from ..scalars.functions import Function, apply, column
from ..scalars.nodes import LOW_HALF, Node
from . import logic
from .claims import QUAD, Packed
from .context import Context
from .data import datum_at, in_own_lanes
from .memory import Data, Limbs, Mask, Memory, Pointer, Role, Row
from .points import BASE, Factor, Form, Point, lane_by_lane, picked

Resolve = Callable[[Address], Pointer]
_NIELS = SYSTEMS["niels"]


def number_name(region: str, first_bit: int, stride: int, *, big_endian: bool = False) -> Hashable:
    """The name of a number, or of a bit, in each row of the caller's bytes."""
    return "big-endian" if big_endian else "bytes", region, first_bit, stride


class _Choice(NamedTuple):
    """Where one lane's row may be: at `start`, plus the low half of a word."""

    region: str
    start: int
    word: Node | None  # if it has a meaning in this lane
    function: Function


class _LookUp(NamedTuple):
    """What one lane's look-up gives."""

    coordinates: frozenset[tuple[str, int] | None]  # the system and the coordinate of all that it may read
    form: Form | None
    entries: Mapping[int, Hashable]  # by offset: something that only coordinates of one point have in common


class Rows:
    def __init__(self, context: Context) -> None:
        self.context, self.layout, self.values = context, context.layout, context.values
        self._coordinate_size = self.layout.number_size  # in bytes, in a constant table
        self._entry_size = _NIELS.size * self._coordinate_size
        self._constants: dict[Hashable, _LookUp] = {}
        self._picked: dict[Hashable, Form | None] = {}
        self._choices: dict[Hashable, list[_Choice]] = {}
        self._rows: dict[_Choice, dict[int, Row]] = {}
        self._points: dict[Hashable, Point] = {}

    def forget(self) -> None:
        """Call this before reading memory that may have changed."""
        for known in (self._choices, self._rows, self._points):
            known.clear()

    def read(self, memory: Memory, resolve: Resolve, place: Packed) -> Limbs | Mask | None:
        """What a block's input holds, if that is known: a scan's result, a table's entry, or the caller's bytes."""
        at, first = resolve(place.address), place.first_bit
        is_number = place.fields == self.layout.number_fields(first)
        cell = memory.cell(at.region, at.offset, place.stride * (self.layout.lanes - 1) + place.row_size)
        is_given = cell is not None and isinstance(cell.content, Data) and cell.content.given
        require(
            not place.reversed_bytes or (is_given and place.stride > WORD), "only the caller's bytes are big-endian"
        )
        if place.step != WORD or place.stride == WORD:  # a vector for each word, even where that has one lane
            return self._scanned(memory, at, place) if is_number and not place.offsets and place.lane is None else None
        if at.region in self.context.point_tables:
            return self._look_up(memory, resolve, place, self._constant) if is_number else None
        if not is_given or place.offsets or place.lane is not None:
            return self._look_up(memory, resolve, place, partial(self._written, memory)) if place.bounds else None
        name = number_name(at.region, 8 * at.offset + first, place.stride, big_endian=bool(place.reversed_bytes))
        if place.bounds is None:
            return Mask(logic.variable(name), wide=False)
        return Limbs(self.values.atom(name), self.layout.digit_bounds, number=name) if is_number else None

    def _choices_of(self, memory: Memory, resolve: Resolve, place: Packed) -> list[_Choice]:
        context, at = self.context, resolve(place.address)
        digits = resolve(place.offsets) if place.offsets else None
        if (key := (at, place.stride, digits)) not in self._choices:
            data = [
                datum_at(memory, context.nodes, digits.region, digits.offset + WORD * lane) if digits else context.zero
                for lane in range(self.layout.lanes)
            ]
            self._choices[key] = []
            for lane, (datum, word) in enumerate(zip(data, in_own_lanes(data, joint=context.joint), strict=True)):
                if (offsets := context.offsets(datum)) is None:
                    raise ProofError("a look-up's offset could be anything")
                region, start = offsets.region_from(at.region), at.offset + lane * place.stride
                self._choices[key].append(_Choice(region, start, word, offsets.function))
        return self._choices[key]

    def _look_up(
        self, memory: Memory, resolve: Resolve, place: Packed, find: Callable[[_Choice, Packed, int], _LookUp]
    ) -> Limbs:
        """One coordinate of the entry that each lane's digit names.

        A block reads each coordinate by itself, so they must be recognised as one point. They get the same `Point` if
        their `name` is the same, which means that for every value of the digit they come from the same entry. In a
        quad, each lane reads one coordinate through an offset of its own, so there the name lists the entries
        themselves.
        """
        choices = self._choices_of(memory, resolve, place)
        width = 1 if place.lane is None else QUAD
        lanes = range(place.lane or 0, self.layout.lanes, width)
        found = [find(choices[lane], place, lane) for lane in lanes]
        if constant := choices[0].region in self.context.point_tables:
            bounds = self.layout.digit_bounds
        else:
            every = {each.bounds for choice in choices for each in self._elements(memory, choice, place)}
            bounds = tuple(map(max, zip(*every, strict=True)))
        coordinate, *others = frozenset().union(*(each.coordinates for each in found))
        if others or coordinate is None:
            return Limbs(self.values.fresh(), bounds)
        system, index = coordinate
        name: Hashable
        if width > 1:
            name = tuple(_signature(choices[lane], each) for lane, each in zip(lanes, found, strict=True))
        else:
            # In a constant table, the bit fields could reach into another entry, so the entry's first bit counts too.
            entry_bit = place.first_bit - 8 * self._coordinate_size * index if constant else 0
            name = tuple(choices), entry_bit
        point = self._points.setdefault((width, name), Point([each.form for each in found for _ in range(width)]))
        return Limbs(self.values.fresh(), bounds, Role(point, system, index))

    def _constant(self, choice: _Choice, place: Packed, _lane: int) -> _LookUp:
        """One lane's look-up in a constant table. Every offset must land on the start of a coordinate."""
        skip, skew = divmod(place.first_bit, 8)
        start = choice.start + skip
        key = choice.region, start, choice.word, choice.function
        if key not in self._constants or skew:
            table = self.context.point_table(choice.region)
            places = {each: divmod(start + each, self._entry_size) for each in choice.function.results.low_halves}
            fits = all(0 <= index < len(table) and not rest % self._coordinate_size for index, rest in places.values())
            require(fits and not skew, "a look-up may miss the table's entries")
            entries = {offset: table[index] for offset, (index, _) in places.items()}
            coordinates = frozenset((_NIELS.name, rest // self._coordinate_size) for _, rest in places.values())
            self._constants[key] = _LookUp(coordinates, picked(choice.word, entries), entries)
        return self._constants[key]

    def _rows_of(self, memory: Memory, choice: _Choice) -> dict[int, Row]:
        if choice not in self._rows:
            offsets = choice.function.results.low_halves
            self._rows[choice] = {offset: _row(memory, choice.region, choice.start + offset) for offset in offsets}
        return self._rows[choice]

    def _elements(self, memory: Memory, choice: _Choice, place: Packed) -> set[Limbs]:
        try:
            return {row.elements[place.fields] for row in self._rows_of(memory, choice).values()}
        except KeyError:
            raise ProofError("a look-up reads other bits than were written") from None

    def _form(self, memory: Memory, choice: _Choice, lane: int) -> Form | None:
        """Unless the lanes are joint, a form means something only in the lane that wrote it."""
        rows, joint = self._rows_of(memory, choice), self.context.joint
        forms = {offset: row.form if joint or row.lane == lane else None for offset, row in rows.items()}
        if (key := (choice.word, *forms.items())) not in self._picked:
            self._picked[key] = picked(choice.word, forms)
        return self._picked[key]

    def _written(self, memory: Memory, choice: _Choice, place: Packed, lane: int) -> _LookUp:
        """One lane's look-up in a table that a kernel wrote, or that the contract gives."""
        coordinates = frozenset(each.role and each.role.label for each in self._elements(memory, choice, place))
        entries = {offset: (row.point, row.lane) for offset, row in self._rows_of(memory, choice).items()}
        return _LookUp(coordinates, self._form(memory, choice, lane), entries)

    def _scanned(self, memory: Memory, at: Pointer, place: Packed) -> Limbs | None:
        """Words that were selected from a table: for each setting of the digit, they must be one of its entries."""
        context = self.context
        coordinate, skew = divmod(place.first_bit, 8 * self._coordinate_size)
        if (key := (at, place.stride, place.step)) not in self._points:
            starts = [at.offset + place.stride * lane for lane in range(self.layout.lanes)]
            data = (
                [datum_at(memory, context.nodes, at.region, start + place.step * index) for start in starts]
                for index in range(self._entry_size // WORD)
            )
            forms = lane_by_lane(self._scan, *(in_own_lanes(each, joint=context.joint) for each in data))
            require(None not in forms, "a scan may leave what is no entry of a table")
            self._points[key] = Point(forms)
        role = Role(self._points[key], _NIELS.name, coordinate)
        return None if skew else Limbs(self.values.fresh(), self.layout.digit_bounds, role)

    def _scan(self, *words: Node) -> Form | None:
        """The multiple of B that a constant-time scan leaves in these words, or None if they may be no entry.

        The words are joined into one long number for each value of the digit, and each such number must be an entry of
        a checked table. The lowest word must tell the entries apart, since it then stands for the digit.
        """
        entry = Function((), column((0,)))
        for word in reversed(words):
            function = self.context.arithmetic.function(word)
            longer = apply("join", 64, [entry, function]) if function else None
            if longer is None:
                return None
            entry = longer
        multiples = {value: self.context.multiple(value) for value in entry.results.distinct.values}
        forms = {value & ONES: None if k is None else Form.of(BASE, k) for value, k in multiples.items()}
        return picked(words[0], forms, ONES) if len(forms) == len(multiples) else None

    def write(self, memory: Memory, resolve: Resolve, results: Mapping[Packed, Limbs]) -> Callable[[], None]:
        """Finds where the rows go, and what they will hold, from memory on entry. Call the result to store them."""
        place, size = next(iter(results)), max(each.row_size for each in results)
        require(place.step == WORD and not any(it.reversed_bytes for it in results), "it could write its rows anywhere")
        rows: list[tuple[str, int, Row]] = []
        for lane, choice in enumerate(self._choices_of(memory, resolve, place)):
            row, offsets = _new_row(results, lane), choice.function.results.low_halves
            changed = self._one_of(memory, choice, row, lane) if len(offsets) > 1 else [(min(offsets), row)]
            rows += [(choice.region, choice.start + offset, each) for offset, each in changed]
        require(len({(region, start) for region, start, _ in rows}) == len(rows), "two lanes may write the same row")

        def store() -> None:
            for region, start, row in rows:
                memory.store(region, start, start + size, row)

        return store

    def _one_of(self, memory: Memory, choice: _Choice, new: Row, lane: int) -> Iterable[tuple[int, Row]]:
        """The rows after a write to the one that a digit d names, as when a point is added to a bucket.

        Which row changes is not known, so each row j that d could name becomes old[j] + [d = j]·(new - old[d]). That is
        the new point where d = j, and the old one elsewhere.
        """
        named = self._form(memory, choice, lane)
        gain = new.form and named and new.form - named
        for offset, old in self._rows_of(memory, choice).items():
            require(_covers(old, new), "it may write a row where there is no such entry")
            is_named = Factor(choice.word, LOW_HALF, frozenset([(offset, 1)])) if choice.word else None
            share = gain.times(is_named) if gain and is_named else None
            yield offset, Row(old.elements, old.form and share and old.form + share, object(), lane)


def _signature(choice: _Choice, found: _LookUp) -> Hashable:
    """The entry that a lane reads, for each setting of the variables that its digit depends on."""
    variables, words = choice.function
    return variables, tuple(found.entries[word & LOW_HALF] for word in words.values)


def _new_row(results: Mapping[Packed, Limbs], lane: int) -> Row:
    elements = {place.fields: it.parts.get(lane % QUAD, it) if it.parts else it for place, it in results.items()}
    point, *others = {each.role and each.role.point for each in elements.values()}
    require(not others, "it writes more than one point into a row")
    in_quad = {bool(each.parts) for each in results.values()} == {True}
    writer = lane - lane % QUAD if in_quad else lane
    return Row(elements, point.forms[lane] if point else None, point, writer)


def _covers(old: Row, new: Row) -> bool:
    """Whether the old row's elements may go on describing a row that may have been replaced by the new one.

    A look-up takes only their bounds and which coordinates they are, so those must be the same.
    """

    def shape(elements: Sequence[Limbs]) -> list[object]:
        return [(each.bounds, each.role and each.role.label) for each in elements]

    same = old.elements.keys() == new.elements.keys()
    return same and shape([old.elements[each] for each in new.elements]) == shape([*new.elements.values()])


def _row(memory: Memory, region: str, start: int) -> Row:
    cell = memory.cell(region, start, WORD)
    if cell is None or cell.start != start or not isinstance(cell.content, Row):
        raise ProofError("a look-up may reach an entry that nothing proved has written")
    return cell.content
