"""Integers, each known by an interval and by its value at one random point modulo the prime.

Every integer is a polynomial in the inputs and in the quotients floor(x / 2^k), which are treated as free variables.
Two polynomials that differ modulo p agree at the point with probability at most degree/p. All intervals are far
narrower than p, so integers that are congruent are equal, and a residue serves as an integer's name.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from secrets import randbits

from ..errors import require
from .logic import FALSE, TRUE, Boolean, negation, variable

LIMIT = 1 << 120
MAX_DEGREE = 1 << 10


class Integer:
    """An integer between `low` and `high`. It is a polynomial of at most this degree, with this residue."""

    __slots__ = ("bits", "degree", "high", "low", "residue")

    def __init__(self, low: int, high: int, residue: int, degree: int) -> None:
        self.low = low
        self.high = high
        self.residue = residue
        self.degree = degree
        self.bits: Callable[[int], Boolean] | None = None  # its low 64 bits, where they follow from other bits

    def bit(self, index: int) -> Boolean:
        """One bit, in two's complement. A variable stands for a clear bit, so that a test for zero is one term."""
        if (self.low >> index) == (self.high >> index):
            return TRUE if (self.low >> index) & 1 else FALSE
        return self.bits(index) if self.bits else negation(variable((self.residue, index)))


class Integers:
    def __init__(self, prime: int) -> None:
        require(prime > 4 * LIMIT, "the prime is too small for a proof at a random point")
        self.prime = prime
        self._random = random.Random(randbits(256))
        self._quotients: dict[tuple[int, int], Integer] = {}

    def constant(self, value: int) -> Integer:
        return Integer(value, value, value % self.prime, 0)

    def fresh(self, low: int, high: int) -> Integer:
        return self.constant(low) if low == high else Integer(low, high, self._random.randrange(self.prime), 1)

    def from_bits(self, low: int, high: int, bits: Callable[[int], Boolean]) -> Integer:
        integer = self.fresh(low, high)
        integer.bits = bits
        return integer

    def add(self, a: Integer, b: Integer) -> Integer:
        return Integer(a.low + b.low, a.high + b.high, (a.residue + b.residue) % self.prime, max(a.degree, b.degree))

    def scale(self, a: Integer, factor: int) -> Integer:
        low, high = (a.low, a.high) if factor >= 0 else (a.high, a.low)
        return Integer(low * factor, high * factor, a.residue * factor % self.prime, a.degree)

    def multiply(self, a: Integer, b: Integer) -> Integer:
        """The product of two integers that are not negative."""
        require(a.degree + b.degree <= MAX_DEGREE, "the degree is too high for a proof at a random point")
        return Integer(a.low * b.low, a.high * b.high, a.residue * b.residue % self.prime, a.degree + b.degree)

    def quotient(self, a: Integer, shift: int) -> Integer:
        """floor(a / 2^shift): the same variable for the same integer and shift."""
        if not shift:
            return a
        key = a.residue, shift
        if key not in self._quotients:
            self._quotients[key] = self.fresh(a.low >> shift, a.high >> shift)
        return self._quotients[key]

    def field(self, a: Integer, start: int, width: int) -> Integer:
        """Bits `start` to `start + width`, which are floor(a / 2^start) - 2^width·floor(a / 2^(start + width)).

        Neighbouring fields share a quotient, so their weighted sum telescopes. That is how a limb and its carry add up
        to the column that they came from, whatever the quotient's value is.
        """
        end = start + width
        upper = self.quotient(a, start)
        if a.low >= 0 and not a.high >> end:
            return upper
        above, mask = self.quotient(a, end), (1 << width) - 1
        low, high = 0, mask
        if (a.low >> end) == (a.high >> end):  # the bits above the field are fixed, so it grows with a
            low, high = (a.low >> start) & mask, (a.high >> start) & mask
        return Integer(low, high, (upper.residue - (above.residue << width)) % self.prime, max(upper.degree, 1))
