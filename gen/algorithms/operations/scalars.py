"""Scalars in bulk, modulo l. No branch or address depends on the data."""

from ...ir.memory import Ref
from ...lowering.kernel import Definition, Kernel, computes
from ..integers.modular import make_invertible, scalar_copy, scalar_difference, scalar_one, scalar_product, scalar_sum
from ..integers.ranges import check_range
from ..integers.scalars import reduce_digests
from ..protocols.entries import entries_type
from .inversion import PACKS


def _update(k: Kernel, primitive: Definition) -> None:
    a, b = k.inout("a", k.types.scalars, PACKS), k.input("b", k.types.scalars, PACKS)
    with k.each(k.count(PACKS), a, b):
        k.call(primitive, a, a, b)


@computes("{a} = {a} + {b} mod l")
def add_scalars(k: Kernel) -> None:
    """For any numbers."""
    _update(k, scalar_sum)


@computes("{a} = {a} - {b} mod l")
def subtract_scalars(k: Kernel) -> None:
    """For any numbers."""
    _update(k, scalar_difference)


@computes("{a} = {a}·{b} mod l")
def multiply_scalars(k: Kernel) -> None:
    """For any numbers."""
    _update(k, scalar_product)


@computes("{out} = {wide} mod l")
def reduce_scalars(k: Kernel) -> None:
    """For numbers of two rows."""
    out, wide = k.output("out", k.types.scalars, PACKS), k.input("wide", entries_type(k), PACKS)
    with k.each(k.count(PACKS), out, wide):
        k.call(reduce_digests, out, wide)


@computes("{good} = whether each of {scalars} is below l, and if not, it becomes 0")
def check_scalars(k: Kernel) -> None:
    """Leaves scalars by which points can be multiplied."""
    good, scalars = k.output("good", k.types.vector, PACKS), k.inout("scalars", k.types.scalars, PACKS)
    with k.each(k.count(PACKS), good, scalars):
        k.call(check_range, good, scalars)


def _raise_to(k: Kernel, power: Ref, base: Ref, exponent: int) -> None:
    """By squaring and multiplying, from the highest bit. The exponent is odd."""
    k.call(scalar_copy, power, base)
    _, *gaps, _ = f"{exponent:b}".split("1")
    for zeros in gaps:
        with k.loop(len(zeros) + 1):
            k.call(scalar_product, power, power, power)
        k.call(scalar_product, power, power, base)


@computes("{scalars} = 1/{scalars} mod l, except where one {is_zero}")
def invert_scalars(k: Kernel) -> None:
    """Montgomery's trick in each lane, with Fermat's power. A multiple of l gives 1."""
    is_zero, scalars = k.output("is_zero", k.types.vector, PACKS), k.inout("scalars", k.types.scalars, PACKS)
    earlier = k.output("earlier", k.types.scalars, PACKS)
    one, product, inverse = (k.local(name, k.types.scalars) for name in ("one", "product", "inverse"))
    k.call(scalar_one, one)
    k.call(scalar_one, product)
    with k.each(k.count(PACKS), is_zero, scalars, earlier):
        k.call(scalar_product, scalars, scalars, one)
        k.call(make_invertible, is_zero, scalars)
        k.call(scalar_copy, earlier, product)
        k.call(scalar_product, product, product, scalars)
    _raise_to(k, inverse, product, k.curve.order - 2)
    with k.each(PACKS, scalars, earlier, step=-1):
        k.call(scalar_product, earlier, earlier, inverse)
        k.call(scalar_product, inverse, inverse, scalars)
        k.call(scalar_copy, scalars, earlier)
