"""Lays a contract's parameters out in memory, with a symbol for all that they may hold."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cache
from itertools import accumulate, pairwise, product

from ..errors import ProofError
from ..formulas.domain import ROW_UNIT
from ..machine.terms import ONES, WORD
from ..scalars.nodes import TOP, Datum, Node
from . import logic
from .claims import Bounds
from .context import Context, region_of_lane
from .effects import Region
from .ladder import Decoding
from .members import Digit, Found, Member, Members, Offset, Pointers, Scalar, Table
from .memory import Data, Encoding, Limbs, Mask, Memory, Pointer, Role, Row
from .points import Form, Point
from .rows import number_name
from .summaries import within

Elements = Mapping[tuple[tuple[int, int], ...], Limbs]


class Arguments:
    def __init__(self, context: Context, bounds: Mapping[str, Bounds], parameters: Mapping[str, Members]) -> None:
        self.context, self.layout, self.parameters, self._named_bounds = context, context.layout, parameters, bounds
        self.number_size = self.layout.number_size
        self.row = cache(self._row)
        sizes = {name: [self._size(each) * self.layout.lanes for each in it] for name, it in parameters.items()}
        self.extents = {name: list(pairwise(accumulate(each, initial=0))) for name, each in sizes.items()}

    def _bounds(self, name: str = "element") -> Bounds:
        if name not in self._named_bounds:
            raise ProofError(f"the manifest gives no bounds called {name}")
        return self._named_bounds[name]

    def _row(self, system: str) -> tuple[int, Elements]:
        """The size of a table's row, and what it holds."""
        bounds, point = self._bounds(), Point(())
        width, count, coordinates = (
            64 if max(bounds) >> 32 else 32,
            len(bounds),
            range(self.layout.systems[system].size),
        )
        fields = [tuple(((index * count + limb) * width, width) for limb in range(count)) for index in coordinates]
        elements = {
            each: Limbs(self.context.values.fresh(), bounds, Role(point, system, index))
            for index, each in enumerate(fields)
        }
        return -(-len(fields) * count * width // (8 * ROW_UNIT)) * ROW_UNIT, elements

    def _size(self, member: Member) -> int:
        """In bytes a lane."""
        match member:
            case Table(system, entries):
                return self.row(system)[0] * entries
            case Found():
                return 0
            case Digit() | Pointers() | "mask":
                return WORD
            case int(size) | Scalar(size) | Offset(size):
                return size
        return self.number_size if member == "number" else WORD * len(self.layout.positions)

    def regions(self, name: str, *, writable: bool) -> Iterator[tuple[str, Region]]:
        first = self.parameters[name][0]
        aligned = isinstance(first, str) and first not in ("number", "mask")
        yield name, Region(0, self.extents[name][-1][1], writable, self.layout.vector_size if aligned else 1)
        if isinstance(first, Found | Pointers):
            size = self._size(first.table if isinstance(first, Found) else first.size)
            yield from ((region_of_lane(name, lane), Region(0, size, False, 1)) for lane in range(self.layout.lanes))

    def generator(self, name: str, index: int, lane: int, entry: int = 0) -> Hashable:
        """The point that a member holds on entry."""
        return name, index, lane if self.context.joint else None, entry

    def row_offset(self, name: str, index: int, lane: int, entry: int) -> int:
        table = self.parameters[name][index]
        assert isinstance(table, Table)
        place = lane * table.entries + entry if table.by_lane else entry * self.layout.lanes + lane
        return self.extents[name][index][0] + place * self.row(table.system)[0]

    def word_offsets(self, name: str, index: int, lane: int) -> range:
        member, (start, end) = self.parameters[name][index], self.extents[name][index]
        if isinstance(member, Scalar) and member.in_vectors:
            return range(start + WORD * lane, end, self.layout.vector_size)
        size = self._size(member)
        return range(start + size * lane, start + size * (lane + 1), WORD)

    def digit_words(self, digit: Digit) -> dict[int, int]:
        """Each word that it may be, with the number that this stands for."""
        step = self.row(digit.table.system)[0] * self.layout.lanes
        return {top | (step * k): sign * k for top, sign in ((0, 1), (TOP, -1)) for k in range(digit.table.entries)}

    def fill(self, memory: Memory, name: str, region: str) -> None:
        lanes, values = range(self.layout.lanes), self.context.values
        for index, (member, (start, end)) in enumerate(zip(self.parameters[name], self.extents[name], strict=True)):
            if isinstance(member, Table | Found):
                self._fill_rows(memory, name, index, member)
            elif isinstance(member, Pointers):
                for lane, words in enumerate(self._words(member.size)):
                    target, at = region_of_lane(name, lane), start + WORD * lane
                    memory.store(region, at, at + WORD, Pointer(target, 0))
                    memory.store(
                        target, 0, member.size, Data(dict(zip(range(0, member.size, WORD), words, strict=True)))
                    )
            elif not isinstance(member, str) or member == "number":
                pairs = (
                    zip(self.word_offsets(name, index, j), it, strict=True) for j, it in enumerate(self._words(member))
                )
                memory.store(region, start, end, Data({at: word for each in pairs for at, word in each}, given=True))
                if isinstance(member, Scalar) and member.shared:
                    values.shared.add(values.atom(number_name(region, 8 * start, member.size)).residue)
            elif member == "mask":
                memory.store(region, start, end, Mask(logic.variable(object()), wide=True))
            else:
                system, _, number = member.partition(" ")
                if number == "0":
                    forms = cache(Form.of)
                    point = Point([forms(self.generator(name, index, lane)) for lane in lanes])
                role = Role(point, system, int(number)) if number else None
                limbs = Limbs(values.fresh(), self._bounds("loose" if member == "loose" else "element"), role)
                memory.store(region, start, end, limbs)
                if member == "root":
                    point.origin = Decoding(limbs.value.residue)

    def _fill_rows(self, memory: Memory, name: str, index: int, member: Table | Found) -> None:
        table, forms = member.table if isinstance(member, Found) else member, cache(Form.of)
        size, elements = self.row(table.system)
        for entry, lane in product(range(table.entries), range(self.layout.lanes)):
            generator = self.generator(name, index, lane, 0 if table.multiples else entry)
            row = Row(elements, forms(generator, table.multiples[entry] if table.multiples else 1), object(), lane)
            region = region_of_lane(name, lane) if isinstance(member, Found) else name
            start = size * entry if isinstance(member, Found) else self.row_offset(name, index, lane, entry)
            memory.store(region, start, start + size, row)

    def _words(self, member: Member) -> list[list[Datum]]:
        """Each lane's words."""
        shared = member.shared if isinstance(member, Scalar) else isinstance(member, Offset) and self.context.joint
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
            size, wanted = self.row(member.system)
            starts = (self.row_offset(name, index, *each) for each in product(lanes, range(member.entries)))
            return all(self._is_row(memory.content(region, at, size), wanted, member.system) for at in starts)
        if isinstance(member, Digit):
            words = (memory.word(region, start + WORD * lane) for lane in lanes)
            functions = (isinstance(each, Datum) and self.context.arithmetic.function(each.node) for each in words)
            return all(it and self.digit_words(member).keys() >= set(it.results.values) for it in functions)
        if member == "mask":
            return isinstance(content, Mask) and content.wide
        if member == "number":
            return isinstance(content, Encoding)
        return not isinstance(member, str) or member == "scratch" or self._is_element(content, member)

    def _is_row(self, content: object, wanted: Elements, system: str) -> bool:
        found = content.elements if isinstance(content, Row) else {}
        return all(self._is_element(found.get(fields), f"{system} {index}") for index, fields in enumerate(wanted))

    def _is_element(self, content: object, member: str) -> bool:
        if not isinstance(content, Limbs) or content.parts or not within(content.bounds, self._bounds()):
            return False
        return " " not in member or (content.role is not None and member == "{1} {2}".format(*content.role))
