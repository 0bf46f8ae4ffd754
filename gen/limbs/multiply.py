"""Products of limb vectors, column by column, folded back to the field's length.

With n limbs, the products a[i]·b[j] whose indices add up to k make column k. For n = 3:

                      a2     a1     a0
                ×     b2     b1     b0
    ----------------------------------
                    a2b0   a1b0   a0b0
             a2b1   a1b1   a0b1
      a2b2   a1b2   a0b2
    ----------------------------------
        c4     c3     c2     c1     c0

Limb i has the weight 2^position(i). Where the radix is no whole number, position(i) + position(j) can be one more than
position(i + j), and that product then counts twice. The columns from n up lie beyond the prime. For p = 2^k - c,
2^k ≡ c, so such a column folds: it is multiplied by a small constant and added n columns further down. With five limbs
of 51 bits mod 2^255 - 19, limb 0 becomes c0 + 19·c5. `Radix.fold` gives the constants for any prime.

How a column is summed depends on the hardware's multiplier. Each subclass is the strategy for one kind.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import ClassVar

from ..ir.bits import carry_of, remainder
from ..ir.block import Value
from .radix import Bounds, Fold, Radix

Limbs = tuple[Value, ...]
Pairs = Sequence[tuple[Value, Value]]  # of factors
_FOLD_LIMIT = 1 << 61  # a column that would fold to more than this is split first


@dataclass(frozen=True)
class Product:
    """One term of a column: 2^shift · a[i] · b[j], twice over if `twice`."""

    i: int
    j: int
    shift: int
    twice: bool


@dataclass(frozen=True)
class Multiplier:
    bits: ClassVar[int]  # of a factor
    unit: ClassVar[str]  # what a CPU model calls its instructions
    instructions: ClassVar[int] = 1  # for one product of two limbs
    widest_digit: ClassVar[int]  # bits of a limb, in Montgomery's multiplication
    floor_cost: ClassVar[int] = 1  # additions a limb; none where each column starts from an accumulator

    radix: Radix
    fold_by_multiply: bool  # a wide word times a small constant: one 64-bit multiplication, or shifts and additions
    shifted_folds: int = 0  # how many of the longest upper columns fold by shifts regardless, to be ready sooner
    fold_halves: bool = False  # see WholeProducts
    karatsuba: bool = False  # see limbs.karatsuba; only for WholeProducts
    split_columns: bool = False  # see HalfProducts

    @property
    def has_room_for_sums(self) -> bool:
        """Whether a difference of two carried elements is still a factor."""
        return 4 * max(self.radix.tight) < (1 << self.bits)

    def multiply(self, a: Limbs, b: Limbs, floor: Bounds = ()) -> Limbs:
        """a·b, with no limb below `floor`. The same limbs twice are squared, with each cross product made once."""
        raise NotImplementedError

    def column(self, start: Value, own: Pairs, below: Pairs) -> Value:
        """`start`, plus what falls into one column of its own products and of those of the column below."""
        raise NotImplementedError

    def low_product(self, x: Value, factor: int) -> Value:
        """x·factor, modulo the weight of the second limb."""
        raise NotImplementedError

    def raised(self, limbs: Limbs, floor: Bounds) -> Limbs:
        """The same element, with no limb below `floor`."""
        block = limbs[0].block
        biases = self.radix.bias(floor) if floor else [0] * len(limbs)
        with block.eagerly():
            return tuple(x + block.means(f"bias_{bias:x}", bias) for x, bias in zip(limbs, biases, strict=True))

    def twice_square(self, a: Limbs) -> Limbs | None:
        """2·a², if that takes less than doubling each limb of a square."""
        return None

    def add_product(self, total: Value, x: Value, factor: int) -> Value | None:
        """total + x·factor through the multiplier, if those fit it."""
        raise NotImplementedError

    def splits_to_fold(self, column: Value, factor: int) -> bool:
        """Whether a column must pass its upper bits on before it is multiplied by the factor."""
        return column.high * factor > _FOLD_LIMIT

    def accumulate(self, total: Value, x: Value, factor: int) -> Value:
        """total + x·factor, by the cheapest means."""
        if factor.bit_count() == 1:
            return total + (x << (factor.bit_length() - 1))
        x.block.means(f"fold_{factor}", factor)
        if result := self.add_product(total, x, factor):
            return result
        if self.fold_by_multiply:
            while x.op == "add" and x.args[0] is x.args[1]:  # the constant takes over a last doubling
                x, factor = x.args[0], x.block.means(f"fold_{2 * factor}", 2 * factor)
            return total + x.mul64(factor)
        return reduce(Value.__add__, (x << bit for bit in range(factor.bit_length()) if (factor >> bit) & 1), total)

    def fold_in(self, limbs: list[Value], limb: int, column: Value, factor: int) -> None:
        limbs[limb] = self.accumulate(limbs[limb], column, factor)

    def products(self, a: Limbs, b: Limbs, column: int, position: int) -> list[Product]:
        """The products whose indices add up to `column`, with their weights relative to 2^position."""
        starts, square = self.radix.positions[: len(a)], a is b
        pairs = [(i, column - i) for i in range(len(starts)) if 0 <= column - i < len(starts)]
        return [
            Product(i, j, starts[i] + starts[j] - position, square and i < j) for i, j in pairs if not square or i <= j
        ]

    def upper_fold(self, column: int) -> Sequence[Fold]:
        return self.radix.fold(self.radix.position(column))

    def fold(self, column_at: Callable[[int], Value], zero: Value) -> Limbs:
        """Makes each upper column just before the limb that it folds into, so that few are alive at once."""
        count, position = self.radix.count, self.radix.position
        limbs, carry, column = [zero] * count, zero, count
        while column < 2 * count or carry.high:
            x = column_at(column) + carry
            carry = zero
            folds = self.upper_fold(column)
            factor = max(fold.factor for fold in folds)
            x.named(f"{x.block.target}.col{column}")
            if factor > 1 and self.splits_to_fold(x, factor):
                width = position(column + 1) - position(column)
                x, carry = remainder(x, width), carry_of(x, width)
            if column < 2 * count:
                limbs[column - count] += column_at(column - count)
            folder = replace(self, fold_by_multiply=False) if column - count < self.shifted_folds else self
            for fold in folds:
                folder.fold_in(limbs, fold.limb, x, fold.factor)
            column += 1
        return tuple(limbs)
