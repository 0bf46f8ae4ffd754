"""The strategy for a multiplier that gives all 128 bits of a product of 64-bit factors.

A factor has room for the fold's constant, so the upper products land in the lower columns at once:

    t0 = a0·b0 + a1·(19·b4) + a2·(19·b3) + a3·(19·b2) + a4·(19·b1)

Where a product folds into two columns, as modulo 2^448 - 2^224 - 1, a column has several terms with the same limb of a.
Their other factors are added first, in single words, so that they take one product: a5·b3 + a5·b7 is a5·(b3 + b7).

Each column is a wide value, which takes two registers. So the product is carried here, and no wide value leaves it.
A column keeps its low bits and passes the rest up, all columns at once. That leaves single words, for one more carry
when an operation needs it. One carry that ripples through the columns has as many instructions, and takes half as
long again in a run of squarings.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from ..ir.bits import carry_of, remainder
from ..ir.block import Value
from .multiply import Limbs, Multiplier, Pairs
from .radix import Bounds


class _Term(NamedTuple):
    """factor · a[i] · b[j], twice over if `twice`."""

    i: int
    j: int
    factor: int
    twice: bool


def _by_shared_limb(terms: Sequence[_Term], *, is_square: bool) -> Iterator[tuple[int, list[_Term]]]:
    """Groups of terms with the same i, the largest first. A square's term may have its i and j exchanged."""

    def with_limb(i: int) -> list[_Term]:
        exchanged = [term._replace(i=i, j=term.i) for term in terms if is_square and term.j == i != term.i]
        return [term for term in terms if term.i == i] + exchanged

    while terms:
        candidates = [term.i for term in terms] + [term.j for term in terms if is_square]
        i = max(candidates, key=lambda each: len(with_limb(each)))
        yield i, with_limb(i)
        terms = [term for term in terms if term.i != i and not (is_square and term.j == i)]


class WideProducts(Multiplier):
    bits, unit, widest_digit = 64, "multiply64", 55

    def column(self, start: Value, own: Pairs, below: Pairs) -> Value:
        return reduce(Value.add_wide, (x.mul_wide(y) for x, y in own), start)

    def low_product(self, x: Value, factor: int) -> Value:
        width = self.radix.widths[0]
        return x.low_bits(width).mul_wide(x.block.value(factor)).low_bits(width)

    def add_product(self, total: Value, x: Value, factor: int) -> Value | None:
        return total + x.mul64(factor)

    def multiply(self, a: Limbs, b: Limbs, floor: Bounds = ()) -> Limbs:
        radix = self.radix
        limbs = [a[0].block.value(0)] * radix.count
        for index, width in enumerate(radix.widths):
            column = self._column(a, b, index)
            limbs[index] += remainder(column, width)
            for target, factor in radix.fold(radix.positions[index] + width):
                limbs[target] = self.accumulate(limbs[target], carry_of(column, width), factor)
        return self.raised(tuple(limbs), floor)

    def _column(self, a: Limbs, b: Limbs, limb: int) -> Value:
        """The sum of every product that belongs to a limb, or folds into it."""
        total = zero = a[0].block.value(0)
        for i, terms in _by_shared_limb(self._terms(a, b, limb), is_square=a is b):
            twice = all(term.twice for term in terms)
            right = zero
            for term in terms:
                right = self.accumulate(right, b[term.j], term.factor << (term.twice and not twice))
            total = total.add_wide((a[i] << twice).mul_wide(right))
        return total.named(f"{total.block.target}.col{limb}")

    def _terms(self, a: Limbs, b: Limbs, limb: int) -> list[_Term]:
        return [
            _Term(each.i, each.j, factor << each.shift, each.twice)
            for column in range(2 * self.radix.count - 1)
            for target, factor in self.upper_fold(column)
            if target == limb
            for each in self.products(a, b, column, self.radix.position(column))
        ]
