"""Straight-line SSA code over vectors of 64-bit words, and the word-level front end that writes it.

Every value carries an interval. `+`, `-`, `<<` and the multiplications raise BoundError unless the
intervals show that nothing wraps or is truncated; `wrapping_add` and its kin make no such promise.
A value whose interval passes 64 bits is wide: it takes two words, lives only inside a block, and exists only in C.
A block's loads all see memory as it was on entry, and its stores do not overlap.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..errors import BoundError
from .memory import ROW_WORDS, WORD, Ref, Rows

ONES = (1 << 64) - 1
TOP = 1 << 63
_WIDEST = (1 << 128) - 1
QUAD = 4  # lanes that can be permuted among themselves
MASK32, MASK52 = (1 << 32) - 1, (1 << 52) - 1

Op = Literal[
    "const", "load", "broadcast", "pick", "row",  # sources
    "store", "store_row", "prefetch",  # effects
    "add", "sub", "mul32", "mul32_signed", "mul64", "mad52lo", "mad52hi",
    "and", "or", "xor", "andnot", "xor3", "choose", "majority", "shl", "shr", "ror", "bswap", "sign", "select",
    "mul_wide", "add_wide", "shr_wide", "narrow",  # to and from wide values
    "permute", "blend",  # between lanes
    "fadd", "fsub", "fmul", "fdiv", "fmadd", "fnmadd",  # the same bits, read as doubles
]  # fmt: skip
EFFECTS = frozenset({"store", "store_row", "prefetch"})
_WIDENING = frozenset({"mul_wide", "add_wide"})
_LEAVES = frozenset({"const", "load"})


class Rank(NamedTuple):
    """An operation's place in program order, which is the order of these pairs."""

    anchor: int  # its own serial number, or that of the operation which it has moved up to
    serial: int


@dataclass(eq=False, slots=True)
class Value:
    """One operation, and the vector that it yields."""

    block: Block
    op: Op
    args: tuple[Value, ...] = field(repr=False)
    number: int  # a constant, a shift count, a row's word index, or a choice of lanes
    place: Ref | Rows | None
    low: int
    high: int
    note: str  # the formula step that it belongs to
    rank: Rank
    name: str = ""  # what comments call it

    def named(self, name: str) -> Value:
        """The first name stays. A constant is named by `Block.means`."""
        if not self.name and self.op != "const":
            self.name = name
        return self

    @property
    def wide(self) -> bool:
        return self.high > ONES

    def __add__(self, other: Value | int) -> Value:
        other = self.block.value(other)
        if self.high + other.high > ONES:
            raise BoundError("a sum may exceed 64 bits")
        return self.wrapping_add(other)

    def __sub__(self, other: Value | int) -> Value:
        other = self.block.value(other)
        if self.low < other.high:
            raise BoundError("a difference may be negative")
        return self.wrapping_sub(other)

    def __lshift__(self, count: int) -> Value:
        if (self.high << count) > ONES:
            raise BoundError("a shift may exceed 64 bits")
        return self + self if count == 1 else self.wrapping_shl(count)

    def wrapping_add(self, other: Value | int) -> Value:
        other = self.block.value(other)
        if not self.high or not other.high:
            return self if self.high else other
        return self.block.emit("add", self, other, span=(self.low + other.low, self.high + other.high))

    def wrapping_sub(self, other: Value | int) -> Value:
        other = self.block.value(other)
        if not other.high:
            return self
        return self.block.emit("sub", self, other, span=(self.low - other.high, self.high - other.low))

    def wrapping_shl(self, count: int) -> Value:
        if not count:
            return self
        return self.block.emit("shl", self, number=count, span=(self.low << count, self.high << count))

    def __rshift__(self, count: int) -> Value:
        if not count:
            return self
        if (self.high >> count) > ONES:
            raise BoundError("what is left of a wide value may exceed 64 bits")
        return self.block.emit(
            "shr_wide" if self.wide else "shr", self, number=count, span=(self.low >> count, self.high >> count)
        )

    def low_bits(self, count: int) -> Value:
        mask = (1 << count) - 1
        if self.low == self.high:
            return self.block.value(self.low & mask)
        word = self.block.emit("narrow", self) if self.wide else self
        return word if word.high <= mask else word & mask

    def __and__(self, other: Value | int) -> Value:
        other = self.block.value(other)
        return self.block.emit("and", self, other, span=(0, min(self.high, other.high)))

    def __or__(self, other: Value | int) -> Value:
        return self._merge("or", self.block.value(other))

    def __xor__(self, other: Value | int) -> Value:
        return self._merge("xor", self.block.value(other))

    def __invert__(self) -> Value:
        return self ^ ONES

    def _merge(self, op: Op, other: Value) -> Value:
        if not self.high or not other.high:
            return self if self.high else other
        return self.block.emit(op, self, other, span=(0, (1 << max(self.high, other.high).bit_length()) - 1))

    def without(self, mask: Value) -> Value:
        """self & ~mask."""
        return self.block.emit("andnot", mask, self, span=(0, self.high))

    def rotate_right(self, count: int) -> Value:
        return self.block.emit("ror", self, number=count)

    def sign(self) -> Value:
        """All ones where the top bit is set, and zero elsewhere."""
        return self if self.op == "sign" else self.block.emit("sign", self)

    def is_zero(self) -> Value:
        """All ones where the word is zero, and zero elsewhere."""
        below = self.wrapping_sub(1)
        return (below if self.high < TOP else below.without(self)).sign()

    def select(self, chosen: Value | int, otherwise: Value | int) -> Value:
        """`chosen` where this mask is all ones, `otherwise` where it is zero."""
        a, b = self.block.value(chosen), self.block.value(otherwise)
        return self.block.emit("select", self, a, b, span=(min(a.low, b.low), max(a.high, b.high)))

    def permute(self, lanes: Sequence[int]) -> Value:
        """In each quad of four lanes, lane i takes the word of lanes[i]."""
        order = sum(lane << (2 * index) for index, lane in enumerate(lanes))
        return self.block.emit("permute", self, number=order, span=(self.low, self.high))

    def blend(self, other: Value | int, lanes: Iterable[int]) -> Value:
        """`other` in the given lanes, and self in the rest."""
        other = self.block.value(other)
        span = min(self.low, other.low), max(self.high, other.high)
        if other is self:
            return self
        return self.block.emit("blend", self, other, number=sum(1 << lane for lane in lanes), span=span)

    def mul32(self, other: Value | int) -> Value:
        return self._multiply("mul32", self.block.value(other), 32)

    def mul32_signed(self, other: Value) -> Value:
        """The product of the lower 32 bits of each. All three are in two's complement."""
        return self.block.emit("mul32_signed", self, other)

    def mul_lower_half(self, factor: int) -> Value:
        """The lower 32 bits times a constant. The multiplier ignores the others, so they need no mask."""
        most = min(self.high, MASK32)
        if factor > MASK32:
            raise BoundError("a factor may exceed 32 bits")
        return self.block.emit("mul32", self, self.block.value(factor), span=(0, most * factor))

    def mul64(self, other: Value | int) -> Value:
        return self._multiply("mul64", self.block.value(other), 64)

    def _multiply(self, op: Op, other: Value, bits: int) -> Value:
        if max(self.high, other.high) >> bits or self.high * other.high > ONES:
            raise BoundError(f"a factor may exceed {bits} bits, or a product 64")
        return self.block.emit(op, self, other, span=(self.low * other.low, self.high * other.high))

    def mul_wide(self, other: Value) -> Value:
        """The whole product of two words."""
        low, high = self.low * other.low, self.high * other.high
        return self.block.emit("mul_wide" if high > ONES else "mul64", self, other, span=(low, high))

    def add_wide(self, other: Value) -> Value:
        """The whole sum. Either may be wide."""
        low, high = self.low + other.low, self.high + other.high
        if high > _WIDEST:
            raise BoundError("a sum may exceed 128 bits")
        if high <= ONES or not self.high or not other.high:
            return self.wrapping_add(other)
        return self.block.emit("add_wide", self, other, span=(low, high))

    def mad52(self, a: Value, b: Value, *, upper: bool) -> Value:
        """self plus the lower or the upper 52 bits of a·b."""
        product = a.high * b.high
        part = product >> 52 if upper else min(product, MASK52)
        if max(a.high, b.high) > MASK52 or self.high + part > ONES:
            raise BoundError("a factor may exceed 52 bits, or a sum 64")
        if not part:
            return self
        return self.block.emit("mad52hi" if upper else "mad52lo", self, a, b, span=(self.low, self.high + part))

    def assume(self, high: int) -> Value:
        """Narrows the interval to a bound that is known otherwise, such as that which a word's writer keeps."""
        self.high = min(self.high, high)
        return self


class Block:
    """Collects operations, sharing equal ones and folding those whose result is known."""

    def __init__(self) -> None:
        self.note = ""
        self.target = ""  # the formula's name for what is being computed
        self.meanings: dict[int, str] = {}
        self._values: dict[tuple[object, ...], Value] = {}
        self._eager = False

    def emit(
        self, op: Op, *args: Value, number: int = 0, place: Ref | Rows | None = None, span: tuple[int, int] = (0, ONES)
    ) -> Value:
        low, high = span
        if low < 0 or (high > ONES and op not in _WIDENING):  # it may wrap, and then be any word
            low, high = 0, ONES
        if low == high <= ONES and op != "const":
            return self.value(low)
        key = (op, args, number, place)
        if key not in self._values:
            serial = anchor = len(self._values)
            if self._eager:
                anchor = max((arg.rank.anchor for arg in args if arg.op not in _LEAVES), default=serial)
            self._values[key] = Value(self, op, args, number, place, low, high, self.note, Rank(anchor, serial))
        return self._values[key]

    @contextmanager
    def eagerly(self) -> Iterator[None]:
        """Operations made inside move up to just after their operands, so that those die young."""
        before, self._eager = self._eager, True
        try:
            yield
        finally:
            self._eager = before

    def value(self, x: Value | int) -> Value:
        return x if isinstance(x, Value) else self.emit("const", number=x, span=(x, x))

    def means(self, name: str, number: int) -> int:
        """Gives the number back, and keeps the name for it as a constant."""
        self.meanings.setdefault(number, name)
        return number

    def double(self, x: float, name: str = "") -> Value:
        bits = int.from_bytes(struct.pack("<d", x), "little")
        return self.value(self.means(name, bits) if name else bits)

    def by_lane(self, words: Sequence[int]) -> Value:
        """A constant for each lane."""
        vector = self.value(words[0])
        for word in dict.fromkeys(words):
            vector = vector.blend(word, [lane for lane, each in enumerate(words) if each == word])
        return vector

    def load(self, ref: Ref, high: int = ONES) -> Value:
        return self.emit("load", place=ref, span=(0, high))

    def load_all(self, ref: Ref) -> list[Value]:
        return [self.load(part) for part in ref.leaves()]

    def broadcast(self, ref: Ref) -> Value:
        """One word of memory in every lane."""
        return self.emit("broadcast", place=ref)

    def pick(self, ref: Ref, index: Value) -> Value:
        """For each lane, the one of 16 words that the low bits of its index name. All are read."""
        return self.emit("pick", index, place=ref)

    def load_rows(self, rows: Rows, words: int) -> list[Value]:
        if rows.step != WORD:
            return self.load_all(rows.start)[:words]
        return [self.emit("row", number=index, place=rows) for index in range(words)]

    def store(self, ref: Ref, value: Value | int) -> None:
        with self.eagerly():
            self.emit("store", self.value(value), place=ref)

    def store_all(self, ref: Ref, values: Sequence[Value | int]) -> None:
        for part, value in zip(ref.leaves(), values, strict=True):
            self.store(part, value)

    def store_rows(self, rows: Rows, words: Sequence[Value]) -> None:
        """Writes the words, and zeros up to the end of the row."""
        padded = [*words, *[self.value(0)] * (-len(words) % ROW_WORDS)]
        with self.eagerly():
            for index in range(0, len(padded), ROW_WORDS):
                self.emit("store_row", *padded[index : index + ROW_WORDS], number=index, place=rows)

    def prefetch(self, rows: Rows, size: int) -> None:
        for offset in (*range(0, size - 1, 64), size - 1):
            self.emit("prefetch", number=offset, place=rows)

    def finish(self) -> tuple[Value, ...]:
        """The operations that an effect depends on, in program order."""
        live: set[Value] = set()
        for value in reversed(self._values.values()):
            if value.op in EFFECTS or value in live:
                live.add(value)
                live.update(value.args)
        return tuple(sorted(live, key=lambda value: (value.op not in _LEAVES, value.rank)))
