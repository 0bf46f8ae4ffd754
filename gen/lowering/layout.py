"""The types of one backend's memory, and how field elements lie in rows."""

from ..descriptions.backends import Backend, Choices
from ..descriptions.roles import System
from ..descriptions.scheme import Scheme
from ..ir.memory import Array, Bytes, Element, Ref, Rows, Struct, Type, Vector, whole_rows
from ..ir.program import BitField, Packed
from ..limbs.arithmetic import Field


class Layout:
    def __init__(self, backend: Backend, choices: Choices, field: Field, scheme: Scheme | None) -> None:
        """Without a scheme, there are no types for scalars and points."""
        self.lanes, self.radix = backend.lanes, field.radix
        tight = self.radix.tight
        self.vector = Vector(self.lanes)
        self.element = Element("element", self.lanes, tight)
        self.loose = Element("loose", self.lanes, self.radix.loose)
        self.reducible = Element("reducible", self.lanes, self.radix.below_twice_the_prime)
        self.negated = Element("negated", self.lanes, self.radix.bias(tight))  # an element, or the bias less one
        self.encoding_bytes = scheme.group.row_bytes if scheme else whole_rows(self.radix.prime_bits)
        self.number_bytes = -(-self.radix.prime_bits // 8)
        self.encodings = self.rows(self.encoding_bytes)
        self.facts = self.vectors("facts", "zero", "odd", "reduced")
        if not scheme:
            return

        group, systems = scheme.group, scheme.group.points
        self.scalars = self.rows(group.row_bytes)
        self.scalar = Array(self.vector, group.scalar_words)
        self.split_bytes = 2 * group.row_bytes
        self.splits = self.rows(self.split_bytes)

        self.affine = self.point(systems.Affine)
        self.projective = self.point(systems.Projective)
        self.completed = self.point(systems.Completed)
        self.prepared = self.point(systems.Prepared)
        self.cached = self.point(systems.Cached, **{systems.SIGNED: self.negated})
        self.niels = self.point(systems.Niels, **{systems.SIGNED: self.negated})
        stays_uncarried = choices.inline and max(field.product_bounds) <= min(self.radix.loose)
        product = Element("product", self.lanes, field.product_bounds) if stays_uncarried else self.element
        if group.ladder:
            self.ladder = Array(self.point(group.ladder.MontgomeryXZ, x=product, z=product), 2)
        self.flags = self.vectors("flags", *scheme.point_findings)
        self.findings = self.vectors("findings", *scheme.findings)
        self.decoded = Struct("decoded", (("affine", self.affine), ("root", self.element), *self.flags.members))

        # A lane's own table holds its limbs as they are, two to a word where they fit.
        self._slot_bits = 32 if (max(tight) >> 32) == 0 else 64
        self.lane_row, self.niels_row = (
            whole_rows(len(each.members) * len(tight) * self._slot_bits) for each in (self.cached, self.niels)
        )
        self.lane_entry = self.rows(self.lane_row)
        self.quad_row = whole_rows(len(tight) * self._slot_bits)
        self.quad_entry = self.rows(self.quad_row)
        self.base_entry = Bytes(len(self.niels.members) * self.encoding_bytes)

    def rows(self, size: int) -> Bytes:
        return Bytes(size * self.lanes)

    def rows_of(self, ref: Ref) -> Rows:
        """One byte string a lane, one after another."""
        return Rows(ref, stride=ref.type.size // self.lanes)

    def vectors(self, name: str, *members: str) -> Struct:
        return Struct(name, tuple((member, self.vector) for member in members))

    def point(self, system: System, **special: Type) -> Struct:
        return Struct(
            system.__name__.lower(), tuple((name, special.get(name, self.element)) for name in system._fields)
        )

    def number(self, rows: Rows, index: int = 0, *, big_endian: bool = False) -> Packed:
        """The `index`th number of each row, without the bits above the prime's."""
        first = 8 * self.encoding_bytes * index
        starts = [first + position for position in self.radix.positions]
        fields = tuple(map(BitField, starts, self.radix.widths))
        bounds = tuple((1 << width) - 1 for width in self.radix.widths)
        return Packed(rows, fields, bounds, "digits", reversed_bytes=self.number_bytes if big_endian else 0)

    def base_row(self, table: Ref, digit: Ref) -> Rows:
        return Rows(table, offsets=digit, order="native")

    def lane_point(self, table: Ref, digit: Ref | None = None) -> list[Packed]:
        """A cached point in each lane's own table: the entry that the digit picks, or the one at `table`."""
        return self.slotted(Rows(table, self.lane_row, digit, order="native"), len(self.cached.members))

    def quad_point(self, table: Ref, digit: Ref | None = None) -> Packed:
        """The same in a quad's own table, where each lane has one coordinate."""
        return self.slotted(Rows(table, self.quad_row, digit, order="native"), 1)[0]

    def niels_point(self, start: Ref, stride: int, digit: Ref | None = None) -> list[Packed]:
        """An affine point that a kernel wrote, in the same form."""
        return self.slotted(Rows(start, stride, digit, order="native"), len(self.niels.members))

    def dense_point(self, start: Ref, stride: int, digit: Ref | None = None) -> list[Packed]:
        """An affine point in the room of an entry for B. Its numbers need not be least residues."""
        rows, bounds = Rows(start, stride, digit, order="native"), self.radix.dense
        fields = [BitField(at, bound.bit_length()) for at, bound in zip(self.radix.positions, bounds, strict=True)]
        firsts = range(0, 8 * self.base_entry.size, 8 * self.encoding_bytes)
        moved = (tuple(BitField(first + at, width) for at, width in fields) for first in firsts)
        return [Packed(rows, each, bounds, "dense") for each in moved]

    def slotted(self, rows: Rows, elements: int) -> list[Packed]:
        count = self.radix.count
        slots = [BitField(slot * self._slot_bits, self._slot_bits) for slot in range(elements * count)]
        groups = (tuple(slots[at : at + count]) for at in range(0, len(slots), count))
        return [Packed(rows, each, self.radix.tight, "element") for each in groups]
