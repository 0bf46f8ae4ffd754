"""64-bit words over `Integers`. Wrapping and truncation are modelled exactly, so a harmful one breaks the proof."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import pairwise
from typing import NamedTuple, TypeVar

from ..machine.terms import CONCRETE, ONES, XOR, Term
from . import logic
from .integers import LIMIT, Integer, Integers
from .logic import FALSE, TRUE, Boolean

T = TypeVar("T")


class Piece(NamedTuple):
    """Bits `start` to `start + width` of an integer, placed at bit `position`."""

    position: int
    source: Integer
    start: int
    width: int


Pieces = tuple[Piece, ...]  # in ascending order, with zeros between them


class Word:
    """A 64-bit word, known as `pieces` of integers, as an `integer` that is congruent to it modulo 2^64, or as both.

    Addition works on the integer, which may leave 64 bits for a while. Shifts and masks work on the pieces, which are
    the exact bits. Each form is made from the other when it is needed. A word is `assembled` if it began as pieces.
    """

    __slots__ = ("assembled", "integer", "pieces")

    def __init__(self, integer: Integer | None = None, pieces: Pieces | None = None) -> None:
        self.integer = integer
        self.pieces = pieces
        self.assembled = pieces is not None


def cut(pieces: Iterable[Piece], start: int, width: int, to: int = 0) -> Pieces:
    """Bits `start` to `start + width`, moved to bit `to`."""
    result = []
    for position, source, first, size in pieces:
        low, high = max(position, start), min(position + size, start + width)
        if low < high:
            result.append(Piece(low - start + to, source, first + low - position, high - low))
    return tuple(result)


def _continues(low: Piece, high: Piece) -> bool:
    """Whether two pieces are neighbours both in the word and in their source."""
    touch = high.position == low.position + low.width
    return touch and high.source is low.source and high.start == low.start + low.width


def bit_of(pieces: Pieces, index: int) -> Boolean:
    found = cut(pieces, index, 1)
    return found[0].source.bit(found[0].start) if found else FALSE


def is_zero(pieces: Pieces) -> Boolean:
    bits = (piece.source.bit(piece.start + index) for piece in pieces for index in range(piece.width))
    return logic.conjunction(map(logic.negation, bits))


def whole(integer: Integer, position: int = 0, width: int = 64) -> Pieces:
    """The low `width` bits of an integer."""
    width = min(width, integer.high.bit_length()) if integer.low >= 0 else width
    return (Piece(position, integer, 0, width),) if width else ()


class Words(Integers):
    def __init__(self, prime: int) -> None:
        super().__init__(prime)
        self.hazards: list[str] = []  # what may have gone wrong, to explain a failure

    def unknown(self) -> Word:
        return Word(self.fresh(0, ONES))

    def literal(self, value: int) -> Word:
        return Word(self.constant(value))

    def pieces(self, word: Word) -> Pieces:
        """The word's exact bits. If its integer may lie outside 64 bits, they are the low 64, as on the machine."""
        if word.pieces is None:
            assert word.integer is not None
            if word.integer.low < 0 or word.integer.high > ONES:
                self.hazards.append("a sum may be negative" if word.integer.low < 0 else "a sum may exceed 64 bits")
            word.pieces = whole(word.integer)
        return word.pieces

    def value(self, pieces: Pieces) -> Integer:
        """The integer that these pieces spell."""
        merged: list[Piece] = []
        for piece in pieces:
            last = merged[-1] if merged else None
            if last and _continues(last, piece):
                merged[-1] = last._replace(width=last.width + piece.width)
            else:
                merged.append(piece)
        total = None
        for position, source, start, width in merged:
            part = self.field(source, start, width)
            part = self.scale(part, 1 << position) if position else part
            total = self.add(total, part) if total else part
        return total or self.constant(0)

    def loose(self, word: Word) -> Integer:
        """An integer that is congruent to the word modulo 2^64."""
        if word.integer is None:
            word.integer = self.value(self.pieces(word))
        return word.integer

    def low_bits(self, word: Word, count: int) -> Integer:
        """What a multiplier sees of a word."""
        integer = self.loose(word)
        if integer.low >= 0 and not integer.high >> count:
            return integer
        self.hazards.append(f"a factor may exceed {count} bits")
        return self.value(cut(self.pieces(word), 0, count))

    def known(self, word: Word) -> int | None:
        integer = self.loose(word)
        return integer.low & ONES if integer.low == integer.high else None

    def operate(self, term: Term, operands: list[Word]) -> Word:
        operation, number = term.operation, term.number
        if operation in ("add", "sub"):
            return self.sum(operands[0], operands[1], subtract=operation == "sub")
        if operation == "mul":
            return self._bounded(self.multiply(*(self.low_bits(word, number) for word in operands)))
        if operation == "mul52":
            product = self.multiply(*(self.low_bits(word, 52) for word in operands))
            return Word(pieces=cut(whole(product, width=104), number, 52))
        if operation in ("logic", "products"):
            return self.bitwise(number, operands) if operation == "logic" else self._products(number, operands)
        if operation == "shl":
            return self._shift_left(operands[0], number)
        if operation == "shr":
            return self.shift_right(operands[0], number)
        return self._compare(term, operands)

    def _products(self, start: int, operands: list[Word]) -> Word:
        """A word out of a 128-bit sum of products."""
        factors = [self.low_bits(word, 64) for word in operands]
        total = reduce(self.add, map(self.multiply, factors[::2], factors[1::2]))
        if total.high >> 128:
            self.hazards.append("a sum may exceed 128 bits")
        return Word(pieces=cut(whole(total, width=128), start, 64)) if 4 * total.high < self.prime else self.unknown()

    def _bounded(self, integer: Integer) -> Word:
        """Gives up on an integer past LIMIT, where equal residues might not mean equal integers."""
        return Word(integer) if max(-integer.low, integer.high) < LIMIT else self.unknown()

    def sum(self, a: Word, b: Word, *, subtract: bool = False) -> Word:
        """a + b, or a - b. Pieces that do not overlap are added by putting them side by side.

        Code tests for zero by subtracting 1 and taking the sign. So the bits of a - 1 are kept too: each is a's bit,
        flipped if all the bits below it are zero.
        """
        if a.assembled and b.assembled and not subtract:
            pieces = sorted((*self.pieces(a), *self.pieces(b)), key=lambda piece: piece.position)
            if all(low.position + low.width <= high.position for low, high in pairwise(pieces)):
                return Word(pieces=tuple(pieces))
        left, right = self.loose(a), self.loose(b)
        if right.low == right.high and (right.low >> 63) == 1:  # a negative constant
            right = self.constant(right.low - (1 << 64))
        right = self.scale(right, -1) if subtract else right
        total = self.add(left, right)
        if right.low == right.high == -1 and total.low < 0:  # the borrow runs through the low zeros
            total.bits = lambda index: bit_of(self.pieces(a), index) ^ is_zero(cut(self.pieces(a), 0, index))
        return self._bounded(total)

    def _shift_left(self, word: Word, count: int) -> Word:
        if word.integer is not None and word.integer.low < 0 and not word.integer.bits:
            return self._bounded(self.scale(word.integer, 1 << count))
        return Word(pieces=cut(self.pieces(word), 0, 64 - count, count))

    def shift_right(self, word: Word, count: int) -> Word:
        return Word(pieces=cut(self.pieces(word), count, 64))

    def mask(self, truth: Boolean) -> Word:
        """All ones or zero."""
        if truth in (TRUE, FALSE):
            return self.literal(ONES if truth else 0)
        integer = self.from_bits(-1, 0, lambda _: truth)
        return Word(integer, whole(integer))

    def _compare(self, term: Term, operands: list[Word]) -> Word:
        values = [self.known(word) for word in operands]
        if None not in values:
            return self.literal(CONCRETE[term.operation](term.number, *values))
        if term.operation == "equal":
            return self.mask(is_zero(self.pieces(self.bitwise(XOR, operands))))
        if term.operation == "greater" and values[0] == 0:
            return self.mask(bit_of(self.pieces(operands[1]), 63))
        pieces = self.pieces(operands[0])
        if term.operation == "sar":
            sign, count = self.mask(bit_of(pieces, 63)), term.number
            if count >= 63:
                return sign
            return Word(pieces=cut(pieces, count, 64) + cut(self.pieces(sign), 0, count, 64 - count))
        if term.operation == "byte_signs":
            signs = [self.pieces(self.mask(bit_of(pieces, start + 7))) for start in range(0, 64, 8)]
            return Word(pieces=tuple(piece for at, sign in enumerate(signs) for piece in cut(sign, 0, 8, 8 * at)))
        return self.unknown()

    def bitwise(self, table: int, operands: Sequence[Word]) -> Word:
        """Applies a truth table to each bit of the operands.

        The word is cut into stretches in which each operand is all zeros, all ones, or one piece. Where the table then
        just copies a piece, as under a constant mask, the result keeps that piece and its algebra. Any other stretch is
        a new integer, of which only the bits are known.
        """
        values = [self.known(word) for word in operands]
        if all(value in (None, 0, ONES) for value in values):
            fixed = [word if value is None else bool(value) for word, value in zip(operands, values, strict=True)]
            rest, free = _restrict(table, fixed)
            if (index := _projection(rest, len(free))) is not None:
                return free[index]
        columns = [self._runs(word) for word in operands]
        edges = {
            edge for pieces in columns for piece in pieces for edge in (piece.position, piece.position + piece.width)
        }
        result: list[Piece] = []
        for start, end in pairwise(sorted({0, 64, *edges})):
            found = [cut(pieces, start, end - start, start) for pieces in columns]
            stretch = [bool(each) if not each or each[0].source is _ALL_ONES else each[0] for each in found]
            result += self._stretch(*_restrict(table, stretch), start, end - start)
        return Word(pieces=tuple(result))

    def _runs(self, word: Word) -> Pieces:
        """The word's pieces, with each constant one split into its runs of ones."""
        result = []
        for piece in self.pieces(word):
            if piece.source.low != piece.source.high:
                result.append(piece)
                continue
            bits = ((piece.source.low >> piece.start) & ((1 << piece.width) - 1)) << piece.position
            while bits:
                lowest = bits & -bits
                run = bits & ~(bits + lowest)
                result.append(Piece(lowest.bit_length() - 1, _ALL_ONES, 0, run.bit_count()))
                bits ^= run
        return tuple(result)

    def _stretch(self, table: int, free: list[Piece], start: int, width: int) -> Pieces:
        if table in (0, (1 << (1 << len(free))) - 1):
            return whole(self.constant((1 << width) - 1 if table else 0), start)
        if (index := _projection(table, len(free))) is not None:
            return (free[index],)

        def bit(index: int) -> Boolean:
            return logic.apply(table, [piece.source.bit(piece.start + index) for piece in free])

        return whole(self.from_bits(0, (1 << width) - 1, bit), start)


_ALL_ONES = Integer(-1, -1, -1, 0)


def _restrict(table: int, operands: Sequence[T | bool]) -> tuple[int, list[T]]:
    """The truth table over the distinct operands that are not constant, and those operands."""
    free = list(dict.fromkeys(operand for operand in operands if not isinstance(operand, bool)))
    shape = tuple(operand if isinstance(operand, bool) else -1 - free.index(operand) for operand in operands)
    return _restricted(table, shape, len(free)), free


@cache
def _restricted(table: int, shape: tuple[int, ...], count: int) -> int:
    """`shape` has 0 or 1 for a constant operand, and -1 - i for the ith free one."""
    result = 0
    for row in range(1 << count):
        bits = [each if each >= 0 else (row >> (count + each)) & 1 for each in shape]
        result |= ((table >> sum(bit << place for place, bit in enumerate(reversed(bits)))) & 1) << row
    return result


@cache
def _projection(table: int, count: int) -> int | None:
    """Which operand the function simply returns, if any."""
    rows = range(1 << count)
    for index in range(count):
        place = count - 1 - index  # the first operand is the highest bit of a row's number
        if all(((table >> row) & 1) == ((row >> place) & 1) for row in rows):
            return index
    return None
