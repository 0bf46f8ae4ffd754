"""Sums and products modulo l of scalars in rows. No branch or address depends on the data."""

from functools import reduce

from ...ir.bits import cut, join, propagate, words_of
from ...ir.block import Value
from ...ir.memory import Ref
from ...lowering.kernel import Kernel, computes
from .digits import scalar_from
from .scalars import scalar_mul, scalar_muladd, scalar_reduce, wide_type

_CHUNK = 48  # bits that are added at a time


def _operands(k: Kernel) -> tuple[Ref, Ref, Ref]:
    """Declares (out, a, b), and reads the last two."""
    k.routine.in_place = True
    out = k.output("out", k.types.scalars)
    a, b = (scalar_from(k, name, k.input(name, k.types.scalars)) for name in "ab")
    return out, a, b


def _write(k: Kernel, out: Ref, scalar: Ref) -> None:
    with k.block("transpose") as block:
        block.store_rows(k.types.rows_of(out), block.load_all(scalar))


@computes("{out} = {a} + {b} mod l")
def scalar_sum(k: Kernel) -> None:
    """For any two numbers."""
    out, a, b = _operands(k)
    wide, starts = k.local("wide", wide_type(k)), range(0, 64 * k.group.scalar_words, _CHUNK)
    with k.block("a + b") as block:
        columns = [cut(block.load_all(a), at, _CHUNK) + cut(block.load_all(b), at, _CHUNK) for at in starts]
        digits = propagate(columns, [_CHUNK] * (len(columns) - 1))
        block.store_all(wide, join(zip(starts, digits, strict=True), wide_type(k).count))
    k.call(scalar_reduce, a, wide)
    _write(k, out, a)


@computes("{out} = {a} - {b} mod l")
def scalar_difference(k: Kernel) -> None:
    """For any two numbers."""
    out, a, b = _operands(k)
    minus_one = k.local("minus_one", k.types.scalar)
    with k.block("l - 1") as block:
        words = words_of(k.curve.order - 1, k.group.scalar_words)
        block.store_all(minus_one, [block.means(f"l_less_1_word{index}", word) for index, word in enumerate(words)])
    k.call(scalar_muladd, a, minus_one, b, a)
    _write(k, out, a)


@computes("{out} = {a}·{b} mod l")
def scalar_product(k: Kernel) -> None:
    """For any two numbers."""
    out, a, b = _operands(k)
    k.call(scalar_mul, a, a, b)
    _write(k, out, a)


@computes("{out} = 1")
def scalar_one(k: Kernel) -> None:
    """out = 1."""
    out = k.output("out", k.types.scalars)
    with k.block("one") as block:
        block.store_rows(k.types.rows_of(out), [block.value(1)])


@computes("{out} = {a}")
def scalar_copy(k: Kernel) -> None:
    """out = a."""
    out = k.output("out", k.types.scalars)
    _write(k, out, scalar_from(k, "a", k.input("a", k.types.scalars)))


@computes("{is_zero} = whether {scalars} is 0, and if so, {scalars} = 1")
def make_invertible(k: Kernel) -> None:
    """A zero would spoil a product that is to be inverted."""
    is_zero, rows = k.output("is_zero", k.types.vector), k.types.rows_of(k.inout("scalars", k.types.scalars))
    with k.block("0 becomes 1") as block:
        lowest, *others = words = block.load_rows(rows, k.group.scalar_words)
        zero = reduce(Value.__or__, words).is_zero()
        block.store(is_zero, zero)
        block.store_rows(rows, [zero.select(1, lowest), *others])
