"""How the elements of a field are cut into limbs."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from math import ceil
from typing import NamedTuple

Bounds = tuple[int, ...]
_SLACK = 5  # a carried limb may be 2^-5 over its width, so that a carry need not ripple on
_SMALL = 1 << 32


class Fold(NamedTuple):
    """A share of some bits beyond the prime: they are multiplied by `factor` and added to the limb `limb`."""

    limb: int
    factor: int


def is_golden(prime: int) -> bool:
    """Whether it is φ² - φ - 1 for a power of two φ, as 2^448 - 2^224 - 1 is."""
    phi = 1 << (prime.bit_length() // 2)
    return prime == phi * phi - phi - 1


@dataclass(frozen=True)
class Radix:
    """Limb i of an element mod `prime` has the weight 2^ceil(i·`bits`)."""

    prime: int
    bits: Fraction

    @property
    def prime_bits(self) -> int:
        return self.prime.bit_length()

    @property
    def shift(self) -> int:
        """The limbs add up to the element times 2^shift."""
        return 0

    @cached_property
    def count(self) -> int:
        return ceil(self.prime_bits / self.bits)

    def position(self, column: int) -> int:
        return -(-column * self.bits.numerator // self.bits.denominator)

    @cached_property
    def halves_are_alike(self) -> bool:
        """Whether the prime is golden, and its φ is the weight of the middle limb."""
        return is_golden(self.prime) and not self.count % 2 and self.bits * self.count == self.prime_bits

    @cached_property
    def positions(self) -> tuple[int, ...]:
        return tuple(map(self.position, range(self.count)))

    @cached_property
    def widths(self) -> tuple[int, ...]:
        """The top limb ends where the prime does."""
        ends = (*self.positions[1:], self.prime_bits)
        return tuple(end - start for start, end in zip(self.positions, ends, strict=True))

    @cached_property
    def tight(self) -> Bounds:
        """The bounds of a carried element."""
        return tuple((1 << width) + (1 << (width - _SLACK)) for width in self.widths)

    @cached_property
    def dense(self) -> Bounds:
        """The bounds of limbs that can be joined into one number. Only the top limb may pass its width."""
        return *((1 << width) - 1 for width in self.widths[:-1]), self.tight[-1]

    @cached_property
    def loose(self) -> Bounds:
        """The bounds that the carry routine accepts."""
        return (2**63 - 1,) * self.count

    @cached_property
    def below_twice_the_prime(self) -> Bounds:
        """The bounds from which one subtraction gives the least residue."""
        return self.tight

    def digits(self, value: int) -> Bounds:
        return tuple(
            (value >> start) & ((1 << width) - 1) for start, width in zip(self.positions, self.widths, strict=True)
        )

    def value(self, limbs: Bounds) -> int:
        return sum(limb << start for limb, start in zip(limbs, self.positions, strict=True))

    def bias(self, bounds: Bounds) -> Bounds:
        """A multiple of the prime with no limb below `bounds`, so that a subtraction from it cannot go negative."""
        if not any(bounds):
            return bounds
        floors = tuple(map(round_up, bounds))
        return tuple(map(sum, zip(floors, self.digits(-self.value(floors) % self.prime), strict=True)))

    def fold(self, position: int) -> tuple[Fold, ...]:
        """Where a bit at this position goes. Modulo 2^255 - 19, bit 255 goes to limb 0 with the factor 19."""
        return _fold(self, position)


def round_up(bound: int) -> int:
    """Keeps a few leading bits, so that similar bounds share their constants."""
    unit = 1 << max(bound.bit_length() - _SLACK - 1, 0)
    return -(-bound // unit) * unit


@cache
def _fold(radix: Radix, position: int) -> tuple[Fold, ...]:
    if position < radix.prime_bits:
        limb = max(index for index, start in enumerate(radix.positions) if start <= position)
        return (Fold(limb, 1 << (position - radix.positions[limb])),)
    excess = (1 << radix.prime_bits) - radix.prime
    sparse = [(0, excess)] if excess < _SMALL else [(bit, 1) for bit in range(radix.prime_bits) if (excess >> bit) & 1]
    total: Counter[int] = Counter()
    for shift, factor in sparse:
        for limb, coefficient in _fold(radix, position - radix.prime_bits + shift):
            total[limb] += factor * coefficient
    return tuple(Fold(limb, factor) for limb, factor in sorted(total.items()))
