"""Splits s into low + μ·high modulo l, with both below 2^128, where μ² ≡ -1 (Gallant, Lambert, Vanstone 2001).

The pairs that stand for zero form a lattice, with the square cell (x, y), (-y, x) of area l. In that basis (s, 0) is
(s·x/l, -s·y/l). Taking those two numerators modulo l, from the right offsets, moves it into the cell whose centre is
(2^127, 2^127). A cell is at most √(2l) wide, and so it lies within the bounds.

The division by l is exact, so it is a product modulo 2^128. Only `high` is made that way. `low` is s - μ·high mod l,
which is right whatever `high` is.
"""

from functools import reduce

from ...ir.bits import constant_fields, cut, join, propagate, words_of
from ...ir.block import Value
from ...ir.memory import Array, Ref
from ...lowering.kernel import Kernel, computes
from .scalars import scalar_muladd

HALF_WORDS = 2
HALF_BITS = 64 * HALF_WORDS
_LIMB = 26


def _constant(k: Kernel, name: str, value: int) -> Ref:
    place, number = k.local(name, k.types.scalar), value % k.curve.order
    with k.block(name) as block:
        words = words_of(number, k.types.scalar.count)
        block.store_all(place, [block.means(f"{name}_word{index}", word) for index, word in enumerate(words)])
    return place


@computes("{halves} = (low, high), with low + μ·high ≡ {s}")
def halve_scalar(k: Kernel) -> None:
    """Two numbers of about half the length of l. Constant time."""
    out, s = k.output("halves", Array(k.types.scalar, 2)), k.input("s", k.types.scalar)
    order, endomorphism = k.curve.order, k.group.double_odd.endomorphism
    assert endomorphism
    factor, x, y = endomorphism
    centre, inverse, starts = 1 << (HALF_BITS - 1), pow(order, -1, 1 << HALF_BITS), range(0, HALF_BITS, _LIMB)
    lows = [centre * (x + y) - order // 2, centre * (x - y) - order // 2]  # the least numerators in that cell
    for rest, weight, low in zip(out.parts(), (x, -y), lows, strict=True):
        with k.scope():
            k.call(scalar_muladd, rest, s, _constant(k, "weight", weight), _constant(k, "offset", -low))
    with k.block("high = (first·y + second·x)/l") as block:

        def limbs(name: str, number: int) -> list[int]:
            return constant_fields(block, name, number * inverse, starts)

        columns = [*map(block.value, limbs("start", lows[0] * y + lows[1] * x))]
        for rest, weights in zip(out.parts(), (limbs("y_over_l", y), limbs("x_over_l", x)), strict=True):
            own = [cut(block.load_all(rest), at, _LIMB) for at in starts]
            for index, column in enumerate(columns):
                columns[index] = reduce(Value.__add__, map(Value.mul32, own, weights[index::-1]), column)
        high = join(zip(starts, propagate(columns, [_LIMB] * len(columns)), strict=False), HALF_WORDS)
        block.store_all(out[1], [*high, *[0] * (k.types.scalar.count - HALF_WORDS)])
    k.call(scalar_muladd, out[0], out[1], _constant(k, "minus_mu", -factor), s)
