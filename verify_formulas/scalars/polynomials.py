"""Integers, each known exactly as a polynomial in atoms, and bounded by an interval.

An atom is an integer unknown of which only the range is known, such as an argument's word or a quotient floor(x / 2^k).
A polynomial identity holds for all values of the atoms, and so for the values that they have in any real run.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from math import gcd
from typing import NamedTuple

Monomial = tuple[int, ...]  # the serial numbers of its atoms, in ascending order; () is the constant term


class Polynomial:
    """A polynomial in atoms with integer coefficients. It is false just when it is the zero polynomial."""

    def __init__(self, terms: dict[Monomial, int]) -> None:
        self.terms = terms  # no coefficient is zero

    @staticmethod
    def constant(value: int) -> Polynomial:
        return Polynomial({(): value} if value else {})

    @staticmethod
    def combination(parts: Iterable[tuple[int, Polynomial]]) -> Polynomial:
        """The sum of factor·polynomial over these pairs."""
        total: dict[Monomial, int] = {}
        for factor, part in parts:
            for monomial, coefficient in part.terms.items():
                total[monomial] = total.get(monomial, 0) + factor * coefficient
        return Polynomial({monomial: coefficient for monomial, coefficient in total.items() if coefficient})

    @cached_property
    def key(self) -> Hashable:
        """A dictionary key that equal polynomials share."""
        return frozenset(self.terms.items())

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Polynomial | int) -> Polynomial:
        other = Polynomial.constant(other) if isinstance(other, int) else other
        short, long = sorted((self.terms, other.terms), key=len)
        total = dict(long)
        for monomial, coefficient in short.items():
            if both := total.pop(monomial, 0) + coefficient:
                total[monomial] = both
        return Polynomial(total)

    def __neg__(self) -> Polynomial:
        return self * -1

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        if isinstance(other, int):
            return Polynomial({monomial: other * coefficient for monomial, coefficient in self.terms.items() if other})
        return Polynomial.combination(
            (factor, Polynomial({tuple(sorted(own + theirs)): each for theirs, each in other.terms.items()}))
            for own, factor in self.terms.items()
        )

    def __mod__(self, modulus: int) -> Polynomial:
        return Polynomial({monomial: rest for monomial, each in self.terms.items() if (rest := each % modulus)})


class Congruences:
    """What follows, modulo a number, from some polynomials being zero.

    This is Gaussian elimination, with each monomial as an unknown of its own. Reduction only subtracts multiples of the
    given polynomials, so a value that reduces to zero is a multiple of the modulus wherever those are zero. The
    converse may fail, which costs a proof and never gives a wrong one.
    """

    def __init__(self, zeros: Iterable[Polynomial], modulus: int) -> None:
        self.modulus = modulus
        self._pivots: dict[Monomial, Polynomial] = {}  # for each, a zero in which it has the coefficient 1
        for zero in map(self.reduce, zeros):
            units = (monomial for monomial, each in zero.terms.items() if monomial and gcd(each, modulus) == 1)
            if pivot := next(units, None):
                self._pivots[pivot] = (zero * pow(zero.terms[pivot], -1, modulus)) % modulus

    def reduce(self, value: Polynomial) -> Polynomial:
        """A congruent polynomial, which is zero if that can be shown."""
        value %= self.modulus
        for pivot, zero in self._pivots.items():
            if pivot in value.terms:
                value = (value - zero * value.terms[pivot]) % self.modulus
        return value


class Interval(NamedTuple):
    """The integers from `low` to `high`, with both ends."""

    low: int
    high: int


def _product_interval(left: Interval | ExactInteger, right: Interval | ExactInteger) -> Interval:
    corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
    return Interval(min(corners), max(corners))


Parts = Sequence[tuple[int, "ExactInteger"]]  # stands for the sum of factor·integer over these pairs


class ExactInteger:
    """An integer that equals `polynomial`, and lies between `low` and `high`.

    `parts`, if it is not empty, is the same integer as a sum of others. Only `upper_bound` reads it. The two parts of a
    bit field are the quotients at its two ends: see `Atoms.field`.
    """

    __slots__ = ("high", "is_field", "low", "parts", "polynomial")

    def __init__(
        self, polynomial: Polynomial, low: int, high: int, parts: Parts = (), *, is_field: bool = False
    ) -> None:
        self.polynomial, self.low, self.high = polynomial, low, high
        self.parts, self.is_field = parts, is_field

    @staticmethod
    def constant(value: int) -> ExactInteger:
        return ExactInteger(Polynomial.constant(value), value, value)

    def __add__(self, other: ExactInteger) -> ExactInteger:
        low, high = self.low + other.low, self.high + other.high
        return ExactInteger(self.polynomial + other.polynomial, low, high, parts=((1, self), (1, other)))

    def __mul__(self, other: ExactInteger | int) -> ExactInteger:
        if isinstance(other, int):
            low, high = sorted((self.low * other, self.high * other))
            return self if other == 1 else ExactInteger(self.polynomial * other, low, high, parts=((other, self),))
        if other.low == other.high:
            return self * other.low
        if self.low == self.high:
            return other * self.low
        return ExactInteger(self.polynomial * other.polynomial, *_product_interval(self, other))


def upper_bound(parts: Parts) -> int:
    """An upper bound on a sum, which sees through chains of carries.

    The intervals of a number's digits only show that it fits its digits. But carrying does not change the number, so
    the sum before the carries may have a tighter interval. For example, (x mod 256) + 256·floor(x / 256) is just x.

    Each round writes the sum in terms of bit fields and of integers without parts, and bounds it by their intervals.
    It then undoes carries, by replacing bit fields with their parts. Every rewriting is an identity, so every round's
    bound is valid.
    """
    factors: dict[ExactInteger, int] = defaultdict(int)
    bounds = []
    while parts:
        stack = list(parts)
        while stack:
            factor, each = stack.pop()
            if each.parts and not each.is_field:
                stack += ((factor * times, part) for times, part in each.parts)
            else:
                factors[each] += factor
        bounds.append(sum(factor * (each.high if factor > 0 else each.low) for each, factor in factors.items()))
        parts = []
        for each, factor in list(factors.items()):
            if factor and each.is_field:
                _, (weight, carry) = each.parts
                carry_cancels = factors.get(carry) == -weight * factor
                if carry_cancels or carry.low == carry.high:
                    parts += [(-factor, each), *((factor * times, part) for times, part in each.parts)]
    return min(bounds)


class Atoms:
    """Makes the atoms of one proof. Polynomials may be compared only if their atoms come from the same object."""

    def __init__(self) -> None:
        self._ranges: list[Interval] = []  # by serial number
        self._named: dict[Hashable, ExactInteger] = {}

    def fresh(self, low: int, high: int) -> ExactInteger:
        """An unknown in this range, which is related to no other."""
        if low == high:
            return ExactInteger.constant(low)
        monomial = (len(self._ranges),)
        self._ranges.append(Interval(low, high))
        return ExactInteger(Polynomial({monomial: 1}), low, high)

    def named(self, name: Hashable, low: int, high: int) -> ExactInteger:
        """The same atom for the same name. The name must therefore determine the integer."""
        if name not in self._named:
            self._named[name] = self.fresh(low, high)
        return self._named[name]

    def quotient(self, a: ExactInteger, shift: int) -> ExactInteger:
        """floor(a / 2^shift).

        If 2^shift divides every coefficient but the constant term, the division is done term by term. Otherwise the
        quotient is an atom, and the same one whenever the same polynomial is shifted by the same count.
        """
        if not shift:
            return a
        low, high = a.low >> shift, a.high >> shift
        terms = a.polynomial.terms
        if all(each % (1 << shift) == 0 for monomial, each in terms.items() if monomial):
            divided = {monomial: each >> shift for monomial, each in terms.items() if each >> shift}
            return ExactInteger(Polynomial(divided), low, high)
        return self.named((a.polynomial.key, shift), low, high)

    def field(self, a: ExactInteger, start: int, width: int) -> ExactInteger:
        """The `width` bits from bit `start` on, as floor(a / 2^start) - 2^width·floor(a / 2^(start + width)).

        Neighbouring fields share a quotient, so their weighted sum telescopes. That is how the digits of a scalar are
        shown to add up to it, with no fact about the quotients themselves.
        """
        end, radix = start + width, 1 << width
        low, high = 0, radix - 1
        if (a.low >> end) == (a.high >> end):  # the bits above the field are constant, so the field grows with `a`
            low, high = (a.low >> start) % radix, (a.high >> start) % radix
        whole, above = self.quotient(a, start), self.quotient(a, end)
        polynomial = whole.polynomial + above.polynomial * -radix if above.polynomial else whole.polynomial
        return ExactInteger(polynomial, low, high, parts=((1, whole), (-radix, above)), is_field=True)

    def interval(self, polynomial: Polynomial) -> Interval:
        """Bounds on a polynomial, by interval arithmetic on the ranges of its atoms."""
        low = high = 0
        for monomial, coefficient in polynomial.terms.items():
            term = Interval(coefficient, coefficient)
            for atom in monomial:
                term = _product_interval(term, self._ranges[atom])
            low, high = low + term.low, high + term.high
        return Interval(low, high)
