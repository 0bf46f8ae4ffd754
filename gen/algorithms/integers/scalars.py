"""Arithmetic modulo the group order l, on limbs of about 28 bits. No branch or address depends on the data.

A curve's order lies near a power of two: l = 2^t + δ, where δ may be negative and has about t/2 bits. Reduction takes
three steps, each exact modulo l:

1. Each limb above 2^t is replaced by itself times its weight's residue. That leaves low + quotient·2^t, with `low`
   below 2^t and a quotient of one limb.
2. 2^t ≡ -δ, so this is low - quotient·δ. It lies between -l and l if δ is positive. For a negative δ, step 1 adds
   2^(t-1) and this step takes it away again, to the same effect.
3. One l is added where that was negative.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import accumulate

from ...ir.bits import cut, join, propagate
from ...ir.block import Block, Value
from ...ir.memory import Array
from ...lowering.kernel import Kernel, computes

_WIDEST = 28  # bits of a limb; a column of such products fits a word, with room for its carries


def _limb_bits(k: Kernel) -> int:
    """The quotient is a sum of the upper limbs, and must fit a 32-bit multiplier."""
    upper_bits = 8 * 2 * k.group.row_bytes - k.group.order_bits
    return next(bits for bits in range(_WIDEST, 0, -1) if (upper_bits // bits + 2) << bits < 1 << 32)


def _starts(widths: Sequence[int]) -> list[int]:
    return list(accumulate(widths, initial=0))


def _digits(block: Block, name: str, value: int, widths: Sequence[int]) -> list[int]:
    """One of each width, and then the rest."""
    *starts, top = _starts(widths)
    digits = [
        *((value >> start) & ((1 << width) - 1) for start, width in zip(starts, widths, strict=True)),
        value >> top,
    ]
    return [block.means(f"{name}_limb{index}", digit) for index, digit in enumerate(digits)]


def _named(name: str, values: Iterable[Value]) -> list[Value]:
    """`name` has braces for the index."""
    return [value.named(name.format(index)) for index, value in enumerate(values)]


def wide_type(k: Kernel) -> Array:
    return Array(k.types.vector, 2 * k.types.scalar.count)


def _subtract_excess(low: Sequence[Value], excess: Sequence[Value], delta: int, widths: Sequence[int]) -> list[Value]:
    block = low[0].block
    columns = [x + (block.value((1 << width) - 1) - y) for x, y, width in zip(low, excess, widths, strict=True)]
    *difference, unborrowed = propagate([columns[0] + 1, *columns[1:]], widths)  # 2^t more than low - excess
    _named("difference[{}]", difference)
    block.note = "where that borrowed, δ completes one l"
    borrowed = unborrowed.wrapping_sub(1).named("borrowed")
    digits = _digits(block, "delta", delta, widths)
    return propagate([x + (borrowed & y) for x, y in zip(difference, digits, strict=False)], widths)


def _add_excess(low: Sequence[Value], excess: Sequence[Value], order: int, widths: Sequence[int]) -> list[Value]:
    """The sum is too large by two quarters of 2^t. `widths` end at a quarter, so the rest counts the quarters.

    Each quarter lies on one side of zero, and l spans over three. So intervals alone show that the result is below l.
    """
    block = low[0].block
    *part, quarters = propagate([*map(Value.__add__, low, excess)], widths)
    block.note = "take the two quarters away, and add l where that is negative"
    quarters = quarters.wrapping_sub(2).named("quarters")
    negative, (*digits, top) = quarters.sign(), _digits(block, "l", order, widths)
    columns = [x + (negative & y) for x, y in zip(part, digits, strict=True)]
    return propagate([*columns, quarters.wrapping_add(negative & top).assume(top - 1)], widths)


@computes("{out} = {wide} mod l")
def scalar_reduce(k: Kernel) -> None:
    """out = wide mod l, for any number of twice a scalar's words."""
    out, wide = k.output("out", k.types.scalar), k.input("wide", wide_type(k))
    order, bits = k.curve.order, _limb_bits(k)
    top = min(k.group.order_bits - 1, k.group.order_bits, key=lambda each: abs(order - (1 << each)))
    delta, widths = order - (1 << top), [min(bits, top - start) for start in range(0, top, bits)]
    with k.block("reduce mod l") as block:
        words, above = block.load_all(wide), range(top, 64 * wide_type(k).count, bits)
        fields = [*zip(_starts(widths), widths, strict=False), *((start, bits) for start in above)]
        limbs = _named("limb[{}]", (cut(words, *field) for field in fields))
        block.note = f"replace each limb above 2^{top} by its residue"
        residues = [_digits(block, f"residue_of_2_to_{start}", pow(2, start, order), widths) for start in above[1:]]
        upper = list(zip(limbs[len(widths) + 1 :], residues, strict=True))
        columns = [
            reduce(Value.__add__, (limb.mul32(residue[at]) for limb, residue in upper), limbs[at])
            for at in range(len(widths) + 1)
        ]
        if delta < 0:
            columns[-2] += block.means("two_quarters", 1 << (widths[-1] - 1))
        *low, quotient = propagate(_named("col{}", columns), widths)
        _named("low[{}]", low)
        quotient.named("quotient")
        block.note = "subtract quotient·δ"
        digits = _digits(block, "delta", abs(delta), widths)[:-1]
        *excess, beyond = propagate([quotient.mul32(digit) for digit in digits], widths)
        assert not beyond.high, "the order lies too far from a power of two"
        _named("excess[{}]", excess)
        if delta > 0:
            result = _subtract_excess(low, excess, delta, widths)
        else:
            widths[-1] -= 2
            result = _add_excess(low, excess, order, widths)
        _named("result[{}]", result)
        block.store_all(out, join(zip(_starts(widths), result, strict=False), k.types.scalar.count))


@computes("{out} = {a}·{b} + {c} mod l")
def scalar_muladd(k: Kernel) -> None:
    """out = a·b + c mod l, for any three numbers. `out` is written last, so it may be one of them."""
    out = k.output("out", k.types.scalar)
    inputs, wide = [k.input(name, k.types.scalar) for name in "abc"], k.local("wide", wide_type(k))
    bits = _limb_bits(k)
    starts = range(0, 64 * k.types.scalar.count, bits)
    with k.block("a·b + c") as block:
        a, b, c = (
            _named(name + ".limb{}", (cut(words, start, bits) for start in starts))
            for name, words in zip("abc", map(block.load_all, inputs), strict=True)
        )
        columns = [
            reduce(Value.__add__, (a[i].mul32(b[at - i]) for i in range(len(a)) if 0 <= at - i < len(b)))
            + (c[at] if at < len(c) else 0)
            for at in range(len(a) + len(b) - 1)
        ]
        with block.eagerly():
            widths = [bits] * (len(columns) - 1)
            fields = zip(_starts(widths), propagate(_named("col{}", columns), widths), strict=True)
            block.store_all(wide, join(fields, wide_type(k).count))
    k.call(scalar_reduce, out, wide)


@computes("{out} = {a}·{b} mod l")
def scalar_mul(k: Kernel) -> None:
    """out = a·b mod l."""
    out, zero = k.output("out", k.types.scalar), k.local("zero", k.types.scalar)
    with k.block("zero") as block:
        block.store_all(zero, [0] * k.types.scalar.count)
    k.call(scalar_muladd, out, k.input("a", k.types.scalar), k.input("b", k.types.scalar), zero)


@computes("{out} = {digests} mod l")
def reduce_digests(k: Kernel) -> None:
    """Each lane's digest mod l, as a scalar's bytes."""
    out, digests = k.output("out", k.types.scalars), k.input("digests", k.types.rows(2 * k.group.row_bytes))
    wide, result = k.local("wide", wide_type(k)), k.local("result", k.types.scalar)
    k.phase("hash")
    with k.block("transpose") as block:
        block.store_all(wide, block.load_rows(k.types.rows_of(digests), wide_type(k).count))
    k.call(scalar_reduce, result, wide)
    with k.block("transpose") as block:
        block.store_rows(k.types.rows_of(out), block.load_all(result))
