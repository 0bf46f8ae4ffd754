"""The columns of a product in two thirds of the multiplications, by Karatsuba's method on three parts.

Cut each factor into thirds, as a = a0 + a1·T + a2·T². The two cross products of a pair of thirds cost only one, since

    ai·bj + aj·bi = ai·bi + aj·bj + (ai - aj)·(bj - bi)

Summing that over the three pairs gives

    a·b = (1 + T + T²)·Q + Σ (ai - aj)·(bj - bi)·T^(i+j)        Q = a0·b0 + a1·b1·T + a2·b2·T²

With nine limbs, that is 54 multiplications and 72 additions or subtractions, against the schoolbook's 81 and 64.

The differences are signed, so a partial sum may wrap round. A whole column is the same number as the schoolbook's, and
has that one's bound.
"""

from functools import reduce
from itertools import combinations, product

from ..ir.block import Value
from .multiply import Limbs
from .radix import Radix

_PARTS = 3
_SIGNED_BITS = 31  # of a limb, so that the multiplier can take the difference of two


def gains_by_karatsuba(radix: Radix, a: Limbs, b: Limbs) -> bool:
    """A square makes each cross product once in any case, and the limbs of a constant may be zero."""
    has_thirds = radix.bits.denominator == 1 and radix.count % _PARTS == 0
    limbs_fit = all(limb.low < limb.high < (1 << _SIGNED_BITS) for limb in (*a, *b))
    return has_thirds and limbs_fit and a is not b


class KaratsubaColumns:
    """The products of differences are made at once, so that those die young. The rest waits until it is asked for."""

    def __init__(self, a: Limbs, b: Limbs) -> None:
        self.a, self.b, self.block = a, b, a[0].block
        self.third = len(a) // _PARTS  # limbs
        self.crossed = [self.block.value(0)] * (2 * len(a))
        for first, second in reversed([*combinations(range(0, len(a), self.third), 2)]):
            for i, j in sorted(product(range(self.third), repeat=2), key=sum):
                left = a[first + i].wrapping_sub(a[second + i])
                right = b[second + j].wrapping_sub(b[first + j])
                column = first + second + i + j
                total = self.crossed[column].wrapping_add(left.mul32_signed(right))
                self.crossed[column] = total.named(f"{self.block.target}.cross{column}")

    def _of_q(self, column: int) -> Value:
        total = self.block.value(0)
        for first in range(0, len(self.a), self.third):
            for i, j in product(range(self.third), repeat=2):
                if first + i + j == column:
                    total += self.a[first + i].mul32(self.b[first + j])
        return total.named(f"{self.block.target}.Q{column}")

    def __getitem__(self, column: int) -> Value:
        a, b = self.a, self.b
        terms = [self._of_q(column - part * self.third) for part in range(_PARTS)]
        if column < len(a):  # the sum starts with the two terms that a column further from the middle has too
            terms.reverse()
        total = reduce(Value.__add__, terms).wrapping_add(self.crossed[column])
        bound = sum(x.high * b[column - i].high for i, x in enumerate(a) if 0 <= column - i < len(b))
        return total.assume(bound).named(f"{self.block.target}.col{column}")
