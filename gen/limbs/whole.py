"""The strategy for a multiplier that gives the whole product of two 32-bit factors, in one 64-bit word.

A column is a plain sum. It folds in one of two ways. Where the limbs are narrow, as with ten of 25.5 bits, the fold's
constant goes into a factor first, and the upper products land in the lower columns at no further cost:

    limb 0 = a0·b0 + 2·a1·(19·b9) + a2·(19·b8) + ...

With nine limbs of 29 bits the constant is 19·2^6, and that factor would not fit. An upper column is then cut into a
low part, which is multiplied by the constant, and a carry into the next column.

With `fold_halves`, that column is cut at bit 32 instead. The multiplier reads the lower half with no mask, and the
upper half has a constant of its own, so no column waits for another:

    limb k += 1216·(column mod 2^32)        limb k+1 += 9728·(column >> 32)

The top limb's upper half folds in the same way, which leaves a single round of carries. The last column is one product
of two short limbs, and those can take its constant. Fewer instructions do all this, but more of them multiply.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ..errors import BoundError
from ..ir.bits import carry_of, remainder
from ..ir.block import Value
from .golden import golden_product
from .karatsuba import KaratsubaColumns, gains_by_karatsuba
from .multiply import Limbs, Multiplier, Pairs
from .radix import Bounds

_WHOLE_LIMIT = 1 << 59  # no more than a product or two of full limbs


class WholeProducts(Multiplier):
    bits, unit, widest_digit = 32, "multiply", 29

    def column(self, start: Value, own: Pairs, below: Pairs) -> Value:
        for x, y in own:
            is_shift = y.low == y.high and y.high.bit_count() == 1
            start += x << (y.high.bit_length() - 1) if is_shift else x.mul32(y)
        return start

    def low_product(self, x: Value, factor: int) -> Value:
        return x.mul_lower_half(factor).low_bits(self.radix.widths[0])

    def add_product(self, total: Value, x: Value, factor: int) -> Value | None:
        return None if max(x.high, factor) >> self.bits else total + x.mul32(factor)

    def splits_to_fold(self, column: Value, factor: int) -> bool:
        return bool(column.high >> self.bits) or super().splits_to_fold(column, factor)

    def multiply(self, a: Limbs, b: Limbs, floor: Bounds = ()) -> Limbs:
        if self.radix.halves_are_alike:
            return golden_product(self.radix, partial(self._column, factor=1), a, b, floor)
        if floor:
            return self.raised(self.multiply(a, b), floor)
        if not self._folds_first():
            return self._fold_last(a, b, doubled=False)
        try:
            return self._fold_first(a, b)
        except BoundError:
            return self._fold_first(b, a)

    def twice_square(self, a: Limbs) -> Limbs | None:
        """A square doubles its limbs in any case: (2a[i])·(2a[j]) and (2a[i])·a[i] need no more."""
        return None if self._folds_first() or self.radix.halves_are_alike else self._fold_last(a, a, doubled=True)

    def _fold_last(self, a: Limbs, b: Limbs, *, doubled: bool) -> Limbs:
        thirds = KaratsubaColumns(a, b) if self.karatsuba and gains_by_karatsuba(self.radix, a, b) else None

        def column_at(column: int, factor: int = 1) -> Value:
            if thirds and factor == 1:
                return thirds[column]
            return self._column(a, b, column, factor, doubled=doubled)

        zero = a[0].block.value(0)
        if self.fold_halves:
            with suppress(BoundError):
                return self._fold_halves(column_at, zero)
        return self.fold(column_at, zero)

    def _fold_halves(self, column_at: Callable[..., Value], zero: Value) -> Limbs:
        radix, top = self.radix, self.radix.count - 1
        limbs = [zero] * radix.count

        def add(x: Value, position: int, *, lower_half: bool = False) -> None:
            for limb, factor in radix.fold(position):
                if lower_half:
                    limbs[limb] += x.mul_lower_half(x.block.means(f"fold_{factor}", factor))
                else:
                    limbs[limb] = self.accumulate(limbs[limb], x, factor)

        limbs[top] = column_at(top)
        if limbs[top].high >> (radix.widths[top] + self.bits):
            add(carry_of(limbs[top], self.bits), radix.position(top) + self.bits)
            limbs[top] = remainder(limbs[top], self.bits)
        for limb in range(top):
            column = radix.count + limb
            whole = self._folded_whole(column_at, column) if limb == top - 1 else None
            if whole:
                limbs[limb] += whole
            else:
                add(column_at(column), radix.position(column), lower_half=True)
                add(carry_of(column_at(column), self.bits), radix.position(column) + self.bits)
            limbs[limb] = (column_at(limb) + limbs[limb]).named(column_at(limb).name)
        return tuple(limbs)

    def _folded_whole(self, column_at: Callable[..., Value], column: int) -> Value | None:
        """The column times its constant, if the factors have room for that."""
        (limb, factor), *others = self.upper_fold(column)
        try:
            whole = column_at(column, factor)
        except BoundError:
            return None
        return None if others or limb != column - self.radix.count or whole.high > _WHOLE_LIMIT else whole

    def _column(self, a: Limbs, b: Limbs, column: int, factor: int, *, doubled: bool = False) -> Value:
        """`factor` times a column. Small multiples go into the factors, where many products share them."""
        total = zero = a[0].block.value(0)
        for term in self.products(a, b, column, self.radix.position(column)):
            left, right = (term.twice, term.shift) if a is b else (term.shift, 0)
            if doubled:
                left, right = 1, right + term.twice
            twos = (factor & -factor).bit_length() - 1 if self.fold_halves else 0  # these go to a, and the rest to b
            from_a = a[term.i] << (left + twos)
            from_b = self.accumulate(zero, b[term.j], (factor >> twos) << right)
            total += from_a.mul32(from_b)
        return total.named(f"{total.block.target}.{'col' if factor == 1 else 'fold'}{column}")

    def _folds_first(self) -> bool:
        """Whether a factor times the fold constant still fits the multiplier, with room for one addition."""
        count, largest = self.radix.count, 2 * max(self.radix.tight)
        folds = [self.upper_fold(count + limb) for limb in range(count - 1)]
        return all(
            len(fold) == 1 and fold[0].limb == limb and largest * fold[0].factor < (1 << self.bits)
            for limb, fold in enumerate(folds)
        )

    def _fold_first(self, a: Limbs, b: Limbs) -> Limbs:
        count = self.radix.count
        return tuple(
            self._column(a, b, limb, 1) + self._column(a, b, count + limb, self.upper_fold(count + limb)[0].factor)
            for limb in range(count)
        )
