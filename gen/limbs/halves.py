"""The strategy for IFMA, which adds the lower or the upper 52 bits of a product of 52-bit factors to a word.

a[i]·b[j] = lo + 2^52·hi. The lower half belongs to column i + j. The upper half belongs to the next, whose weight is
only 2^51 more where limbs have 51 bits, so it counts twice there. So does a square's cross product, and its upper
half four times. Horner's rule pays for each doubling once a column:

    column = ((the halves that count four times)·2 + those that count twice)·2 + the others

The first instruction of a column needs a word to add to. Any multiple of the prime does as well as zero, so a product
can start from the bias of a later subtraction, which then costs nothing.

Horner's rule makes one chain of a whole column. Where nothing else could run meanwhile, `split_columns` sums each kind
of half by itself. That takes an addition more for each, and ends about twice as soon.
"""

from collections import defaultdict
from functools import partial, reduce

from ..ir.block import MASK52, Value
from .golden import golden_product
from .multiply import Limbs, Multiplier, Pairs, Product
from .radix import Bounds


class HalfProducts(Multiplier):
    bits, unit, instructions, widest_digit, floor_cost = 52, "multiply52", 2, 52, 0

    def column(self, start: Value, own: Pairs, below: Pairs) -> Value:
        def chain(total: Value, pairs: Pairs, *, upper: bool) -> Value:
            for x, y in pairs:
                total = total.mad52(x, y, upper=upper)
            return total

        if doublings := self.bits - self.radix.widths[0]:
            return chain(start, own, upper=False) + (chain(start.block.value(0), below, upper=True) << doublings)
        return chain(chain(start, below, upper=True), own, upper=False)

    def low_product(self, x: Value, factor: int) -> Value:
        block, width = x.block, self.radix.widths[0]
        return block.value(0).mad52(x.low_bits(width), block.value(factor), upper=False).low_bits(width)

    def add_product(self, total: Value, x: Value, factor: int) -> Value | None:
        return total.mad52(x, x.block.value(factor), upper=False) if x.high * factor <= MASK52 else None

    def fold_in(self, limbs: list[Value], limb: int, column: Value, factor: int) -> None:
        """Where even a carried column times the constant would crowd a word, that product is taken in halves too."""
        if column.high > MASK52 or not self.splits_to_fold(column, factor):
            super().fold_in(limbs, limb, column, factor)
            return
        block = column.block
        constant = block.value(block.means(f"fold_{factor}", factor))
        limbs[limb] = limbs[limb].mad52(column, constant, upper=False)
        upper = block.value(0).mad52(column, constant, upper=True)
        for target, coefficient in self.radix.fold(self.radix.positions[limb] + self.bits):
            super().fold_in(limbs, target, upper, coefficient)

    def multiply(self, a: Limbs, b: Limbs, floor: Bounds = ()) -> Limbs:
        """The lowest column needs no doubling, so it goes on top of what folds into it, which saves an addition."""
        if self.radix.halves_are_alike:
            return golden_product(self.radix, partial(self._column, start=0), a, b, floor)
        block = a[0].block
        starts = defaultdict(int, enumerate(self._starts(floor)))
        block.means(f"bias_{starts[0]:x}", starts[0])

        def column_at(column: int) -> Value:
            return self._column(a, b, column, starts[column]) if column else block.value(starts[0])

        lowest, *others = self.fold(column_at, block.value(0))
        return lowest.mad52(a[0], b[0], upper=False), *others

    def _starts(self, floor: Bounds) -> Bounds:
        """A multiple of the prime, whose limbs stay whole when they are divided by a column's doublings."""
        doublings = self.bits - int(self.radix.bits) + 3
        divided = tuple(-(-each >> doublings) for each in floor)  # rounded up
        return tuple(limb << doublings for limb in self.radix.bias(divided))

    def _column(self, a: Limbs, b: Limbs, column: int, start: int) -> Value:
        """`start`, a column's lower halves and the upper halves from below it, doubled into place."""
        position = self.radix.position(column)
        by_shift: dict[int, list[tuple[Product, bool]]] = defaultdict(list)
        for upper in (True, False):
            for term in self.products(a, b, column - upper, position - self.bits * upper):
                by_shift[term.shift + term.twice].append((term, upper))
        block = a[0].block
        name = f"{block.target}.col{column}"
        previous = max(by_shift, default=0)  # the doublings that the total has yet to get

        def chain(total: Value, shift: int) -> Value:
            for term, upper in by_shift[shift]:
                total = total.mad52(a[term.i], b[term.j], upper=upper).named(name)
            return total

        assert not start % (1 << previous)
        total = block.value(block.means(f"bias_{start >> previous:x}", start >> previous))
        if self.split_columns and by_shift:
            parts = (chain(total if shift == previous else block.value(0), shift) << shift for shift in by_shift)
            return reduce(Value.__add__, parts).named(name)
        for shift in sorted(by_shift, reverse=True):
            total = chain(total << (previous - shift), shift)
            previous = shift
        return (total << previous).named(name)
