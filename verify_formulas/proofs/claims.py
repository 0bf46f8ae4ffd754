"""What a manifest says about code. All of it is checked, and none of it is believed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..errors import ProofError, require
from ..formulas.curves import SYSTEMS, System
from ..formulas.domain import ROW_UNIT, Domain, EdwardsDomain, QuarticDomain
from ..machine.terms import WORD, Address, low_bits, scalar

QUAD = 4  # lanes that may hold the coordinates of one point
Bounds = tuple[int, ...]  # the largest value of each limb
BitRanges = tuple[tuple[int, int], ...]  # the first bit and the width of each limb in a row


def row_size_for(bits: int) -> int:
    """The size in bytes of the shortest row that holds so many bits."""
    return -(-bits // (8 * ROW_UNIT)) * ROW_UNIT


class BitField(NamedTuple):
    """Some bits of a little-endian number whose words lie `step` bytes apart."""

    address: Address
    start: int
    width: int
    step: int = WORD
    reversed_bytes: int = 0  # the bits are counted after so many bytes at the start are reversed


@dataclass(frozen=True)
class Layout:
    """How a backend holds field elements."""

    prime: int
    lanes: int
    positions: tuple[int, ...]  # limb i has the weight 2^positions[i]
    curve: Domain | None = None
    shift: int = 0  # in Montgomery's form, the limbs add up to the element times 2^shift

    def __post_init__(self) -> None:
        require(0 <= self.shift < (1 << 10), "the shift is malformed")
        require(self.positions[:1] == (0,) and all(0 < width < 64 for width in self.widths), "the radix is malformed")

    @cached_property
    def widths(self) -> tuple[int, ...]:
        return tuple(end - start for start, end in pairwise((*self.positions, self.prime.bit_length())))

    @cached_property
    def digit_bounds(self) -> Bounds:
        return tuple((1 << width) - 1 for width in self.widths)

    @property
    def domain(self) -> Domain:
        if self.curve is None:
            raise ProofError("it needs a curve, and the manifest names none")
        return self.curve

    @property
    def edwards(self) -> EdwardsDomain:
        if not isinstance(self.curve, EdwardsDomain):
            raise ProofError("it needs an Edwards curve")
        return self.curve

    @property
    def quartic(self) -> QuarticDomain:
        if not isinstance(self.curve, QuarticDomain):
            raise ProofError("it needs a double-odd curve")
        return self.curve

    @property
    def systems(self) -> Mapping[str, System]:
        return self.curve.SYSTEMS if self.curve else SYSTEMS

    @property
    def number_size(self) -> int:
        """The size in bytes of the row that holds one lane's encoded number."""
        return self.curve.row_size if self.curve else row_size_for(self.prime.bit_length())

    @property
    def number_bytes(self) -> int:
        """The length of a big-endian number, which is not padded to a whole row."""
        return -(-self.prime.bit_length() // 8)

    def shift_in(self, place: "Place") -> int:
        """The limbs there add up to the element times 2 to this power. A number in a row is always plain."""
        is_number = isinstance(place, Packed) and place.fields == self.number_fields(place.first_bit)
        return 0 if is_number else self.shift

    @property
    def sign_bit(self) -> int:
        return 8 * self.curve.size - 1 if self.curve else self.prime.bit_length()

    @property
    def vector_size(self) -> int:
        return WORD * self.lanes

    @property
    def element_size(self) -> int:
        return self.vector_size * len(self.positions)

    def number_fields(self, first_bit: int) -> BitRanges:
        """Where the limbs lie in a little-endian number that starts at this bit."""
        return tuple((first_bit + at, width) for at, width in zip(self.positions, self.widths, strict=True))


@dataclass(frozen=True)
class Vectors:
    """A place that holds a field element, with one vector for each limb.

    If it has no bounds, it holds a mask instead, which is the top bit of each word of one vector.
    """

    address: Address
    bounds: Bounds | None
    lane: int | None = None  # if given, only this lane of each quad is meant

    def size(self, lanes: int) -> int:
        return WORD * lanes * (len(self.bounds) if self.bounds else 1)

    def bit_fields(self, lane: int, lanes: int) -> list[BitField]:
        word = self.address.moved(WORD * lane)
        if self.bounds is None:
            return [BitField(word, 63, 1)]
        return [BitField(word.moved(WORD * lanes * limb), 0, 64) for limb in range(len(self.bounds))]

    def extents(self, lanes: int) -> list[tuple[Address, int]]:
        return [(self.address, self.size(lanes))]


@dataclass(frozen=True)
class Packed:
    """An element, or without bounds a mask, as bit fields of one row a lane.

    A lane's row starts at `address` plus `stride` for each lane before it, plus the low half of its word in `offsets`.
    """

    address: Address
    stride: int
    offsets: Address | None
    fields: BitRanges
    bounds: Bounds | None
    step: int = WORD  # from one word of a row to the next
    lane: int | None = None
    least_size: int = 0  # of a row, where it goes on past the fields
    reversed_bytes: int = 0  # those of a big-endian number, at the row's start

    @property
    def first_bit(self) -> int:
        """Where the lowest limb starts in its row."""
        start, _ = self.fields[0]
        return start

    @cached_property
    def row_size(self) -> int:
        used = row_size_for(max(start + width for start, width in self.fields))
        return max(used, self.least_size)

    def row(self, lane: int) -> Address:
        base, offset = self.address.moved(self.stride * lane)
        if self.offsets:
            base = scalar("add", base, low_bits(self.offsets.moved(WORD * lane).load(), 32))
        return Address(base, offset)

    def bit_fields(self, lane: int, _lanes: int) -> list[BitField]:
        return [BitField(self.row(lane), start, width, self.step, self.reversed_bytes) for start, width in self.fields]

    def extents(self, lanes: int) -> list[tuple[Address, int]]:
        words = range(0, self.step * self.row_size // WORD, self.step)
        return [(self.row(lane).moved(at), WORD) for lane in range(lanes) for at in words]


Place = Vectors | Packed


@dataclass(frozen=True, eq=False)
class Claim:
    """The manifest's statement that some code computes these outputs from these inputs."""

    kind: str  # formula, canonical, inspect or logic
    what: str  # a formula's name, or a Boolean expression
    inputs: Mapping[str, Place]
    outputs: Mapping[str, Place]
    first_quad: bool = False  # the formula holds only there. The other lanes keep to the bounds, and mean nothing

    @cached_property
    def places(self) -> tuple[Place, ...]:
        return (*self.inputs.values(), *self.outputs.values())

    @cached_property
    def width(self) -> int:
        """How many neighbouring lanes work together."""
        return 1 if self.places[0].lane is None else QUAD

    def __str__(self) -> str:
        return self.what if self.kind == "formula" else f"{self.kind} {self.what}".strip()


@dataclass(frozen=True, eq=False)
class Span:
    """Code that makes good some claims: one straight block, or a sequence of calls."""

    routine: str
    start: int
    end: int
    straight: bool
    claims: tuple[Claim, ...]
    slots: range  # of the frame, from the stack pointer: where the pointers are
    spills: range

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys(map(str, self.claims)))
