"""Lays a contract's parameters out in memory, with a symbol for all that they may hold."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cache
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from ..errors import ProofError
from ..machine.terms import ONES, WORD
from ..scalars.nodes import TOP, Datum, Node
from . import logic
from .claims import BitRanges, Bounds, row_size_for
from .context import Context, region_of_lane
from .effects import Region
from .ladder import Decoding
from .members import BIG_ENDIAN, IN_BYTES, Digit, Found, Member, Members, Offset, One, Pointers, Scalar, Table
from .memory import BigEndian, Data, Encoding, Limbs, Mask, Memory, Pointer, Role, Row
from .points import Form, Point
from .rows import number_name
from .summaries import within


class Extent(NamedTuple):
    """The bytes that a member takes, as offsets from its parameter."""

    start: int
    end: int


class RowShape(NamedTuple):
    """The size in bytes of a table's entry, and where its coordinates lie."""

    size: int
    elements: Mapping[BitRanges, Limbs]


class Arguments:
    """The arguments of one call. `fill` assumes the inputs' types, and `holds` checks those of the outputs.

    The two must agree, because what one kernel is proved to leave is what the next one may assume.
    """

    def __init__(self, context: Context, bounds: Mapping[str, Bounds], parameters: Mapping[str, Members]) -> None:
        self.context, self.layout, self.parameters, self._named_bounds = context, context.layout, parameters, bounds
        self.number_size = self.layout.number_size
        self._shape = cache(self._row)
        self.extents: dict[str, list[Extent]] = {}
        for name, members in parameters.items():
            edges = accumulate((self.size_of((each,)) for each in members), initial=0)
            self.extents[name] = [Extent(start, end) for start, end in pairwise(edges)]

    def size_of(self, members: Members) -> int:
        return sum(self._size(each) * (1 if isinstance(each, One) else self.layout.lanes) for each in members)

    def _bounds(self, name: str = "element") -> Bounds:
        if name not in self._named_bounds:
            raise ProofError(f"the manifest gives no bounds called {name}")
        return self._named_bounds[name]

    def row(self, table: Table) -> RowShape:
        return self._shape(table.system, table.dense)

    def _row(self, system: str, dense: bool) -> RowShape:
        bounds, point = self._bounds(), Point(())
        if dense:  # only the top limb may pass its width
            bounds, size = (*self.layout.digit_bounds[:-1], bounds[-1]), 8 * self.number_size
            places = [(at, bound.bit_length()) for at, bound in zip(self.layout.positions, bounds, strict=True)]
        else:
            slot = 64 if max(bounds) >> 32 else 32
            size, places = slot * len(bounds), [(slot * limb, slot) for limb in range(len(bounds))]
        coordinates = self.layout.systems[system].size
        elements: dict[BitRanges, Limbs] = {}
        for index in range(coordinates):
            fields = tuple((size * index + at, width) for at, width in places)
            elements[fields] = Limbs(self.context.values.fresh(), bounds, Role(point, system, index))
        return RowShape(row_size_for(coordinates * size), elements)

    def _size(self, member: Member) -> int:
        """The bytes that a member takes for each lane."""
        match member:
            case Table():
                return self.row(member).size * member.entries
            case Found():
                return 0
            case Digit() | Pointers() | "mask":
                return WORD
            case int(size) | Scalar(size) | Offset(size) | One(size):
                return size
        return self.number_size if member in IN_BYTES else WORD * len(self.layout.positions)

    def regions(self, name: str, *, writable: bool) -> Iterator[tuple[str, Region]]:
        """The memory that a parameter opens: its own bytes, and any that a lane's offset or pointer reaches."""
        first = self.parameters[name][0]
        aligned = isinstance(first, str) and first not in (*IN_BYTES, "mask")
        yield name, Region(0, self.extents[name][-1].end, writable, self.layout.vector_size if aligned else 1)
        if isinstance(first, Found | Pointers):
            size = self._size(first.table if isinstance(first, Found) else first.size)
            yield from ((region_of_lane(name, lane), Region(0, size, False, 1)) for lane in range(self.layout.lanes))

    def generator(self, name: str, index: int, lane: int, entry: int = 0) -> Hashable:
        """A name for the unknown point that a member holds on entry."""
        return name, index, lane if self.context.joint else None, entry

    def row_offset(self, name: str, index: int, lane: int, entry: int) -> int:
        table = self.parameters[name][index]
        assert isinstance(table, Table)
        place = lane * table.entries + entry if table.by_lane else entry * self.layout.lanes + lane
        return self.extents[name][index].start + place * self.row(table).size

    def word_offsets(self, name: str, index: int, lane: int) -> range:
        member, (start, end) = self.parameters[name][index], self.extents[name][index]
        if isinstance(member, Scalar) and member.in_vectors:
            return range(start + WORD * lane, end, self.layout.vector_size)
        if isinstance(member, One):
            return range(start, end, WORD)
        size = self._size(member)
        return range(start + size * lane, start + size * (lane + 1), WORD)

    def digit_words(self, digit: Digit) -> dict[int, int]:
        """Maps each word that a digit may be to the signed number that it stands for."""
        step = self.row(digit.table).size * self.layout.lanes
        return {top | (step * k): sign * k for top, sign in ((0, 1), (TOP, -1)) for k in range(digit.table.entries)}

    def fill(self, memory: Memory, name: str, region: str) -> None:
        """Stores new symbols in each member of an input, so that a proof about them holds for all inputs."""
        lanes, values = range(self.layout.lanes), self.context.values
        for index, (member, (start, end)) in enumerate(zip(self.parameters[name], self.extents[name], strict=True)):
            if isinstance(member, Table | Found):
                self._fill_rows(memory, name, index, member)
            elif isinstance(member, Pointers):
                for lane, words in enumerate(self._words(member.size)):
                    target, at = region_of_lane(name, lane), start + WORD * lane
                    memory.store(region, at, at + WORD, Pointer(target, 0))
                    by_offset = dict(zip(range(0, member.size, WORD), words, strict=True))
                    memory.store(target, 0, member.size, Data(by_offset))
            elif not isinstance(member, str) or member == "number":
                by_offset = {}
                for lane, words in enumerate(self._words(member)):
                    by_offset.update(zip(self.word_offsets(name, index, lane), words, strict=True))
                memory.store(region, start, end, Data(by_offset, given=True))
                if isinstance(member, Scalar) and member.shared:
                    values.shared.add(values.atom(number_name(region, 8 * start, member.size)).residue)
            elif member == "mask":
                memory.store(region, start, end, Mask(logic.variable(object()), wide=True))
            else:
                system, _, number = member.partition(" ")
                if number == "0":  # a new point begins, and the next members are its other coordinates
                    forms = cache(Form.of)
                    point = Point([forms(self.generator(name, index, lane)) for lane in lanes])
                role = Role(point, system, int(number)) if number else None
                limbs = Limbs(values.fresh(), self._bounds("loose" if member == "loose" else "element"), role)
                memory.store(region, start, end, limbs)
                if member == "root":
                    point.origin = Decoding(limbs.value.residue)

    def _fill_rows(self, memory: Memory, name: str, index: int, member: Table | Found) -> None:
        table, forms = member.table if isinstance(member, Found) else member, cache(Form.of)
        size, elements = self.row(table)
        for entry, lane in product(range(table.entries), range(self.layout.lanes)):
            generator = self.generator(name, index, lane, 0 if table.multiples else entry)
            row = Row(elements, forms(generator, table.multiples[entry] if table.multiples else 1), object(), lane)
            region = region_of_lane(name, lane) if isinstance(member, Found) else name
            start = size * entry if isinstance(member, Found) else self.row_offset(name, index, lane, entry)
            memory.store(region, start, start + size, row)

    def _words(self, member: Member) -> list[list[Datum]]:
        """The symbolic words of a member, lane by lane.

        Lanes that are proved one at a time share their nodes, which are marked `own`: each lane reads them as its own
        arguments. Lanes that are proved jointly get separate nodes, unless the contract says that they hold the same
        number.
        """
        shared = (
            member.shared if isinstance(member, Scalar) else isinstance(member, Offset | One) and self.context.joint
        )
        own = not (shared or self.context.joint)

        def leaves() -> list[Node]:
            nodes = [Node("given", (), ONES, own=own) for _ in range(self._size(member) // WORD)]
            if isinstance(member, Scalar) and member.below:
                for index, node in enumerate(nodes):
                    node.number = min((member.below - 1) >> (64 * index), ONES)
            elif isinstance(member, Offset):
                nodes[0] = Node("offset", (), self._size(member.table), own=own)
            elif isinstance(member, Digit):
                nodes[0] = Node("choice", (), 0, own=own)
                nodes[0].values = tuple(sorted(self.digit_words(member)))
            return nodes

        common = leaves() if own or shared else []
        return [[Datum(it, lane if own else None) for it in common or leaves()] for lane in range(self.layout.lanes)]

    def holds(self, memory: Memory, name: str, region: str, index: int) -> bool:
        """Whether a member has the shape that the next routine takes for granted. What it means is for the contract."""
        member, (start, end), lanes = self.parameters[name][index], self.extents[name][index], range(self.layout.lanes)
        content = memory.content(region, start, end - start)
        if isinstance(member, Table):
            size, wanted = self.row(member)
            starts = (self.row_offset(name, index, *each) for each in product(lanes, range(member.entries)))
            return all(self._is_row(memory.content(region, at, size), wanted) for at in starts)
        if isinstance(member, Digit):
            allowed = self.digit_words(member).keys()
            words = (memory.word(region, start + WORD * lane) for lane in lanes)
            functions = (isinstance(each, Datum) and self.context.arithmetic.function(each.node) for each in words)
            return all(each and allowed >= set(each.results.values) for each in functions)
        if member == "mask":
            return isinstance(content, Mask) and content.wide
        if member in IN_BYTES:
            return isinstance(content, BigEndian if member == BIG_ENDIAN else Encoding)
        return not isinstance(member, str) or member == "scratch" or self._is_element(content, member)

    def _is_row(self, content: object, wanted: Mapping[BitRanges, Limbs]) -> bool:
        def fits(limbs: Limbs | None, model: Limbs) -> bool:
            if limbs is None or limbs.parts or not limbs.role or not model.role:
                return False
            return limbs.role.label == model.role.label and within(limbs.bounds, model.bounds)

        found = content.elements if isinstance(content, Row) else {}
        return all(fits(found.get(fields), model) for fields, model in wanted.items())

    def _is_element(self, content: object, member: str) -> bool:
        if not isinstance(content, Limbs) or content.parts or not within(content.bounds, self._bounds()):
            return False
        is_coordinate, role = " " in member, content.role
        return not is_coordinate or (role is not None and member == f"{role.system} {role.coordinate}")
