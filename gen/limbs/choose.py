"""Picks the way to reduce, the limb count and the radix for a prime, by trying them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil

from ..errors import BoundError
from ..formulas import field as formulas
from ..ir.block import Block
from .arithmetic import Field, unknowns, within
from .montgomery import MontgomeryField, MontgomeryRadix
from .multiply import Multiplier
from .radix import Radix, is_golden

_EXTRA_LIMBS = 6  # how far past the least count the search goes
_SMALL_EXCESS = 15  # bits of the c in 2^k - c, up to which folding always wins
_FOLDED_EXCESS = 33  # and up to which it is tried. secp256k1 has that many
_LEAST_SPARE = 2  # bits between the prime and Montgomery's R
_NARROWEST = 8  # bits of a top limb
_MULTIPLICATIONS = frozenset({"mul32", "mul32_signed", "mul64", "mul_wide", "mad52lo", "mad52hi"})


def _radices(prime: int, multiplier_bits: int) -> Iterator[Radix]:
    """For each count: limbs that share the prime's bits evenly, and limbs of one whole width."""
    bits = prime.bit_length()
    least = ceil(Fraction(bits, multiplier_bits - 1))
    for count in range(least, least + _EXTRA_LIMBS):
        even = Fraction(bits, count)
        radices = (Radix(prime, each) for each in dict.fromkeys((even, Fraction(ceil(even)))))
        yield from (radix for radix in radices if radix.widths[-1] >= _NARROWEST)


def _montgomery_radices(prime: int, widest: int) -> Iterator[Radix]:
    radices = (MontgomeryRadix(prime, Fraction(width)) for width in range(widest, widest // 2, -1))
    return (it for it in radices if it.widths[-1] >= _NARROWEST and it.shift >= it.prime_bits + _LEAST_SPARE)


def _work(field: Field) -> int:
    """The operations of a product and a square, multiplications counting double. Raises BoundError if one fails."""
    radix, block = field.radix, Block()
    bounds = {"a": radix.tight, "b": radix.tight, "loose": radix.loose, "small": radix.below_twice_the_prime}
    a, b, loose, small = unknowns(block, bounds).values()
    field.canonical(small)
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


def _lightest(fields: Iterable[Field], extra_limbs: int) -> Field | None:
    """Of those that fit, the one with the least work. They come by their count of limbs."""
    work: dict[Field, int] = {}
    for field in fields:
        if work and field.radix.count > min(each.radix.count for each in work) + extra_limbs:
            break
        with suppress(BoundError):
            work[field] = _work(field)
    return min(work, key=work.__getitem__, default=None)


def choose_field(prime: int, multiplier: type[Multiplier], fold_by_multiply: bool) -> Field:
    """Folding where the prime's shape allows it, and else Montgomery's way. The arguments alone decide."""
    excess = (1 << prime.bit_length()) - prime
    folding = None
    if is_golden(prime) or not excess >> _FOLDED_EXCESS:
        radices = _radices(prime, multiplier.bits)
        folding = _lightest((Field(multiplier(radix, fold_by_multiply), {}) for radix in radices), extra_limbs=2)
    if folding and (is_golden(prime) or not excess >> _SMALL_EXCESS):
        return folding
    radices = _montgomery_radices(prime, multiplier.widest_digit)
    dividing = _lightest((MontgomeryField(multiplier(radix, fold_by_multiply), {}) for radix in radices), extra_limbs=0)
    if not (fields := [each for each in (folding, dividing) if each]):
        raise BoundError(f"no radix fits the prime {prime:#x} to a multiplier of {multiplier.bits} bits")
    return min(fields, key=_work)
