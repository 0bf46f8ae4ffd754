"""A double-odd curve's parameters, and what follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import isqrt
from typing import NamedTuple

from ..curve import AnyCurve, Point


class Shape(NamedTuple):
    """The a and b of y² = x·(x² + a·x + b). Its quartic is e² = quartic·u⁴ + quadratic·u² + 1."""

    a: int
    b: Fraction

    @property
    def quadratic(self) -> int:
        return -2 * self.a

    @property
    def quartic(self) -> int:
        return int(self.a**2 - 4 * self.b)


E_SHAPE, S_SHAPE = Shape(0, Fraction(-2)), Shape(-1, Fraction(1, 2))


class Endomorphism(NamedTuple):
    """(e, u) ↦ (e, i·u) multiplies by `factor`. Then x + factor·y ≡ 0 and x² + y² = l."""

    factor: int
    x: int
    y: int


@dataclass(frozen=True)
class DoubleOdd(AnyCurve):
    """The curve has 2·`order` points (e, u). An element of the group is a pair of them, P and P + N = (-e, -u).

    Either point stands for the element, so the group has no cofactor.
    """

    NEUTRAL, NIELS = (1, 0), "(e, u, u^2)"
    name: str
    prime: int
    shape: Shape
    order: int
    base_u: int  # with the even e
    cofactor: int = 1

    def e_squared(self, u: int) -> Fraction:
        return Fraction(self.shape.quartic * u**4 + self.shape.quadratic * u * u + 1)

    @cached_property
    def constants(self) -> dict[str, int]:
        return {"i": self.even_root(Fraction(-1))} if self.prime % 4 == 1 else {}

    @cached_property
    def base(self) -> Point:
        return self.even_root(self.e_squared(self.base_u)), self.base_u % self.prime

    def add(self, first: Point, second: Point) -> Point:
        (e1, u1), (e2, u2) = first, second
        p, shape = self.prime, self.shape
        twist = shape.quartic * (u1 * u2) ** 2 % p
        inverse = pow(1 - twist, -1, p)
        e = (1 + twist) * (e1 * e2 + shape.quadratic * u1 * u2) + 2 * shape.quartic * u1 * u2 * (u1 * u1 + u2 * u2)
        return e * inverse * inverse % p, (e1 * u2 + e2 * u1) * inverse % p

    def niels(self, point: Point) -> Sequence[int]:
        return *point, point[1] ** 2

    @cached_property
    def endomorphism(self) -> Endomorphism | None:
        """Euclid's algorithm on l and a root of -1 meets x and y first below √l (Cornacchia)."""
        if self.shape.a:
            return None
        order = self.order
        fourth_roots_of_one = (pow(base, order // 4, order) for base in range(2, order))
        root = next(each for each in fourth_roots_of_one if each**2 % order > 1)
        # Of the two roots of -1, the factor is the one that takes B to (e, i·u), or to that point's pair.
        e, u = self.base
        image_e, image_u = self.times(root, self.base)
        factor = order - root if (image_u * e - self.constants["i"] * u * image_e) % self.prime else root
        larger, x = order, factor
        while x > isqrt(order):
            larger, x = x, larger % x
        y = isqrt(order - x * x)
        return Endomorphism(factor, x, -y if (x + factor * y) % order else y)
