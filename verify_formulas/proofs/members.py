"""The types of a contract's parameters. A parameter points to a list of members, like a C struct.

A member is one of the classes here, an integer that gives a count of plain bytes for each lane, or a string. "element"
is a field element, and "loose" is one with wider bounds on its limbs. "affine 0" and the like name a coordinate of a
point. "scratch" is room for an element, "mask" is a truth value, and "number" is the bytes of an encoded element.
"""

from typing import NamedTuple


class Scalar(NamedTuple):
    """A little-endian number in each lane. Safety is proved for any bytes, and the result for those `below`."""

    size: int
    below: int | None = None
    in_vectors: bool = False  # a vector for each word, and not a row for each lane
    shared: bool = False  # all lanes hold the same number


class Table(NamedTuple):
    """A table of points for each lane. Each entry is a row of limbs, and two limbs share a word if they fit."""

    system: str
    entries: int
    multiples: tuple[int, ...] = ()  # if given, entry i is multiples[i] times one point
    by_lane: bool = False  # each lane's entries lie together, and not each entry's lanes
    dense: bool = False  # each coordinate's limbs are joined into one number, which need not be the least residue


class Digit(NamedTuple):
    """A word for each lane. Its low half is the offset of an entry of the table, and its top bit a minus sign."""

    table: Table


class Offset(NamedTuple):
    """A row for each lane, whose first word says where its table is. The table ends within 2^32 bytes.

    Lanes that are joint all hold the same offset, and so share the first lane's table.
    """

    size: int
    table: Table


class Found(NamedTuple):
    """A table for each lane, which may be reached only through that lane's `Offset`."""

    table: Table


class Pointers(NamedTuple):
    """A pointer for each lane, to `size` bytes."""

    size: int


class One(NamedTuple):
    """Bytes that are there once, and not for each lane. The lanes must be joint."""

    size: int


Member = str | int | Scalar | Table | Digit | Offset | Found | Pointers | One
Members = tuple[Member, ...]
FLAG = Scalar(8, in_vectors=True)  # any word, whose top bit is a truth value. A "mask" is one
ELEMENT: Members = ("element",)
NUMBER: Members = ("number",)
BIG_ENDIAN = "big-endian"  # like "number", for an output alone
IN_BYTES = ("number", BIG_ENDIAN)
POINT: Members = ("projective 0", "projective 1", "projective 2")
DECODED: Members = ("affine 0", "affine 1", "root", "mask", "mask", "mask")  # "root" is the power that decoding took
