"""Picks the limb count and the radix for a prime, by trying them."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from ..errors import BoundError
from ..formulas import field as formulas
from ..ir.block import Block
from .arithmetic import Field, unknowns, within
from .multiply import Multiplier
from .radix import Radix

_EXTRA_LIMBS = 6  # how far past the least count the search goes
_NARROWEST = 8  # bits of a top limb
_MULTIPLICATIONS = frozenset({"mul32", "mul64", "mul_wide", "mad52lo", "mad52hi"})


def _radices(prime: int, multiplier_bits: int) -> Iterator[Radix]:
    """For each count: limbs that share the prime's bits evenly, and limbs of one whole width."""
    bits = prime.bit_length()
    least = ceil(Fraction(bits, multiplier_bits - 1))
    for count in range(least, least + _EXTRA_LIMBS):
        even = Fraction(bits, count)
        radices = (Radix(prime, each) for each in dict.fromkeys((even, Fraction(ceil(even)))))
        yield from (radix for radix in radices if radix.widths[-1] >= _NARROWEST)


def _work(field: Field) -> int:
    """The operations of a product and a square, multiplications counting double. Raises BoundError if one fails."""
    radix, block = field.radix, Block()
    a, b, loose = unknowns(block, {"a": radix.tight, "b": radix.tight, "loose": radix.loose}).values()
    field.canonical(a)
    field.carry(loose)
    for formula in (formulas.field_mul, formulas.field_sqr):
        result = field.compile(block, formula, {"a": a, "b": b})["r"]
        for index, limb in enumerate(result if within(result, radix.tight) else field.carry(result)):
            block.emit("store", limb, number=index)
    return sum(1 + (value.op in _MULTIPLICATIONS) for value in block.finish())


def fits(prime: int, bits: Fraction, multiplier: type[Multiplier], fold_by_multiply: bool) -> bool:
    radix = Radix(prime, bits)
    if not multiplier.bits / 2 < bits < multiplier.bits or radix.widths[-1] < _NARROWEST:
        return False
    try:
        return bool(_work(Field(multiplier(radix, fold_by_multiply), {})))
    except BoundError:
        return False


def choose_field(prime: int, multiplier: type[Multiplier], fold_by_multiply: bool) -> Field:
    """The field whose limbs fit with the least work. The choice depends on the arguments alone."""
    work: dict[Field, int] = {}  # of each field that fits
    for radix in _radices(prime, multiplier.bits):
        if work and radix.count > min(each.radix.count for each in work) + 2:
            break
        field = Field(multiplier(radix, fold_by_multiply), {})
        try:
            work[field] = _work(field)
        except BoundError:
            continue
    if not work:
        raise BoundError(f"no radix fits the prime {prime:#x} to a multiplier of {multiplier.bits} bits")
    return min(work, key=work.__getitem__)
