"""Whether a scalar is below the group's order. No branch or address depends on the data."""

from collections.abc import Sequence

from ...ir.bits import constant_fields, cut
from ...ir.block import Value
from ...lowering.kernel import Kernel, computes

_HALF = 32  # bits, so that a multiplier takes them


def below_order(k: Kernel, words: Sequence[Value]) -> Value:
    """1 or 0. Adding 2^n - l to a number of n bits carries out of it just when it is l or more."""
    block, bits = words[0].block, 64 * len(words)
    starts, carry = range(0, bits, _HALF), block.value(0)
    complement = constant_fields(block, "minus_l", (1 << bits) - k.curve.order, starts)
    for start, part in zip(starts, complement, strict=True):
        carry = (cut(words, start, _HALF) + part + carry) >> _HALF
    return (block.value(1) - carry).named("is_below")


def mask_of_bit(bit: Value) -> Value:
    return bit.block.value(0).wrapping_sub(bit)


def times_bit(words: Sequence[Value], bit: Value) -> list[Value]:
    return [word.low_bits(_HALF).mul32(bit) + ((word >> _HALF).mul32(bit) << _HALF) for word in words]


@computes("{in_range} = whether {scalars} is below l, and if not, {scalars} = 0")
def check_range(k: Kernel) -> None:
    """Leaves a scalar that the other routines can take."""
    in_range, rows = k.output("in_range", k.types.vector), k.types.rows_of(k.inout("scalars", k.types.scalars))
    with k.block("compare with l") as block:
        words = block.load_rows(rows, k.group.scalar_words)
        is_below = below_order(k, words)
        block.store(in_range, mask_of_bit(is_below))
        block.store_rows(rows, times_bit(words, is_below))
