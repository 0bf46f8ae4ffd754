"""The strategy for a multiplier that gives all 128 bits of a product of 64-bit factors.

A factor has room for the fold's constant, so the upper products land in the lower columns at once:

    t0 = a0·b0 + a1·(19·b4) + a2·(19·b3) + a3·(19·b2) + a4·(19·b1)

Each column is a wide value, which takes two registers. So the product is carried here, and no wide value leaves it.
A column keeps its low bits and passes the rest up, all columns at once. That leaves single words, for one more carry
when an operation needs it. One carry that ripples through the columns has as many instructions, and takes half as
long again in a run of squarings.
"""

from functools import reduce

from ..ir.bits import carry_of, remainder
from ..ir.block import Value
from .multiply import Limbs, Multiplier, Pairs
from .radix import Bounds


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
        for column in range(2 * self.radix.count - 1):
            for factor in (factor for target, factor in self.upper_fold(column) if target == limb):
                for term in self.products(a, b, column, self.radix.position(column)):
                    right = self.accumulate(zero, b[term.j], factor << term.shift)
                    total = total.add_wide((a[term.i] << term.twice).mul_wide(right))
        return total.named(f"{total.block.target}.col{limb}")
