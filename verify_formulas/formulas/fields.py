"""The two kinds of field that formulas and laws run over: residues, and SymPy's rational functions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

from sympy import ZZ
from sympy.ntheory import sqrt_mod
from sympy.polys.rings import ring

from .program import TooLargeError

MAX_WORK = 2_000_000  # products of two terms, in one proof

Polynomial = Any  # SymPy's PolyElement, which has no annotations


class Element:
    """An element of a field. A subclass gives `number`, `+`, `*` and `inverse`, and the other operators follow."""

    __slots__ = ()

    def number(self, value: int) -> Self:
        """An integer, as an element of the same field."""
        raise NotImplementedError

    def inverse(self) -> Self:
        raise NotImplementedError

    def __add__(self, other: Any) -> Self:
        raise NotImplementedError

    def __mul__(self, other: Any) -> Self:
        raise NotImplementedError

    def __radd__(self, other: int) -> Self:
        return self + other

    def __rmul__(self, other: int) -> Self:
        return self * other

    def __neg__(self) -> Self:
        return self * -1

    def __sub__(self, other: Element | int) -> Self:
        return self + -other

    def __rsub__(self, other: int) -> Self:
        return -self + other

    def __truediv__(self, other: Element | int) -> Self:
        return self * (self.number(other) if isinstance(other, int) else other).inverse()

    def __rtruediv__(self, other: int) -> Self:
        return self.inverse() * other

    def __pow__(self, exponent: int) -> Self:
        result = self if exponent else self.number(1)
        for bit in f"{exponent:b}"[1:]:
            result = result * result * self if bit == "1" else result * result
        return result


class Residue(Element):
    """An integer modulo a prime. It is false when it is zero."""

    __slots__ = ("prime", "value")

    def __init__(self, value: int, prime: int) -> None:
        self.value = value % prime
        self.prime = prime

    def number(self, value: int) -> Residue:
        return Residue(value, self.prime)

    def inverse(self) -> Residue:
        if not self.value:
            raise ZeroDivisionError
        return Residue(pow(self.value, -1, self.prime), self.prime)

    def root(self) -> Residue | None:
        """The even square root, if there are roots."""
        root = sqrt_mod(self.value, self.prime)
        return None if root is None else self.number(-int(root) if root % 2 else int(root))

    def __add__(self, other: Residue | int) -> Residue:
        return Residue(self.value + (other if isinstance(other, int) else other.value), self.prime)

    def __sub__(self, other: Any) -> Residue:
        return Residue(self.value - (other if isinstance(other, int) else other.value), self.prime)

    def __pow__(self, exponent: int) -> Residue:
        return Residue(pow(self.value, exponent, self.prime), self.prime)

    def __mul__(self, other: Residue | int) -> Residue:
        return Residue(self.value * (other if isinstance(other, int) else other.value), self.prime)

    def __bool__(self) -> bool:
        return self.value != 0

    def __str__(self) -> str:
        return str(self.value)


class RationalFunctions:
    """Rational functions in named variables, with a limit on the work spent expanding them."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.ring, *generators = ring(self.names, ZZ)
        self.variables = {name: Ratio(self, each) for name, each in zip(names, generators, strict=True)}
        self.work = 0

    def number(self, value: int) -> Ratio:
        return Ratio(self, self.ring(value))

    def multiply(self, left: Polynomial, right: Polynomial) -> Polynomial:
        self.work += len(left) * len(right)
        if self.work > MAX_WORK:
            raise TooLargeError(f"expanding the formula is past the limit of {MAX_WORK} products of terms")
        return left * right

    def used_by(self, polynomial: Polynomial) -> set[str]:
        return {name for name, degree in zip(self.names, polynomial.degrees(), strict=True) if degree > 0}

    def coefficients(self, polynomial: Polynomial, name: str) -> dict[int, Ratio]:
        """The coefficient of each power of one variable."""
        at = self.names.index(name)
        terms: dict[int, dict[tuple[int, ...], int]] = {}
        for monomial, coefficient in polynomial.items():
            terms.setdefault(monomial[at], {})[(*monomial[:at], 0, *monomial[at + 1 :])] = coefficient
        return {power: Ratio(self, self.ring.from_dict(part)) for power, part in terms.items()}

    def evaluate(self, polynomial: Polynomial, values: Mapping[str, Element]) -> Element:
        total = next(iter(values.values())).number(0)
        for monomial, coefficient in polynomial.items():
            term = total.number(int(coefficient))
            for name, power in zip(self.names, monomial, strict=True):
                if power:
                    term *= values[name] ** power
            total += term
        return total


class Ratio(Element):
    """A rational function: a polynomial over a product of polynomials. It is false when it is the zero function.

    Nothing is cancelled, so no greatest common divisor is needed. A test for zero reads only the numerator.
    """

    __slots__ = ("denominator", "field", "numerator")

    def __init__(
        self, field: RationalFunctions, numerator: Polynomial, denominator: Counter[Polynomial] | None = None
    ) -> None:
        self.field = field
        self.numerator = numerator
        self.denominator: Counter[Polynomial] = denominator or Counter()

    def number(self, value: int) -> Ratio:
        return self.field.number(value)

    def inverse(self) -> Ratio:
        if not self:
            raise ZeroDivisionError
        return Ratio(self.field, self.number(1).over(self.denominator), Counter([self.numerator]))

    def over(self, denominator: Counter[Polynomial]) -> Polynomial:
        """The numerator that goes with a multiple of the denominator."""
        numerator = self.numerator
        for factor in (denominator - self.denominator).elements():
            numerator = self.field.multiply(numerator, factor)
        return numerator

    def at(self, values: Mapping[str, Element]) -> Element:
        """The value for these values of the variables. Raises ZeroDivisionError where the denominator is zero."""
        result = self.field.evaluate(self.numerator, values)
        for factor in self.denominator.elements():
            result /= self.field.evaluate(factor, values)
        return result

    def variables(self) -> set[str]:
        return self.field.used_by(self.numerator).union(*map(self.field.used_by, self.denominator))

    def reduced(self, name: str, square: Ratio) -> Ratio:
        """Replaces each square of one variable in the numerator by its known value, which leaves degree 1 at most."""
        total = self.number(0)
        for power, coefficient in self.field.coefficients(self.numerator, name).items():
            total += coefficient * square ** (power // 2) * self.field.variables[name] ** (power % 2)
        return Ratio(self.field, total.numerator, total.denominator + self.denominator)

    def __add__(self, other: Ratio | int) -> Ratio:
        other = self.number(other) if isinstance(other, int) else other
        denominator = self.denominator | other.denominator
        return Ratio(self.field, self.over(denominator) + other.over(denominator), denominator)

    def __mul__(self, other: Ratio | int) -> Ratio:
        other = self.number(other) if isinstance(other, int) else other
        numerator = self.field.multiply(self.numerator, other.numerator)
        return Ratio(self.field, numerator, self.denominator + other.denominator)

    def __bool__(self) -> bool:
        return bool(self.numerator)


def as_residue(value: Element) -> Residue:
    assert isinstance(value, Residue)
    return value


def as_ratio(value: Element) -> Ratio:
    assert isinstance(value, Ratio)
    return value
