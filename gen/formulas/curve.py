"""A curve's parameters, and the constants and tables that follow from them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, count
from typing import ClassVar

from sympy.ntheory import sqrt_mod

from .graph import Term

Point = tuple[int, int]

D, TWO_D, SQRT_MINUS_ONE = Term("d"), Term("k"), Term("i")
MONTGOMERY_A, A24, MAP_ROOT = Term("A"), Term("a24"), Term("c")
BASE_X, BASE_Y = Term("Bx"), Term("By")

MONTGOMERY_B, TWIST, HALF_TWIST = Term("b"), Term("a0"), Term("a1")
DEFINITIONS = {"k": "k = 2*d", "i": "i^2 = -1", "a24": "a24 = (A+2)/4", "a0": "a0 = a", "a1": "a1 = (1+a)/2"}


class Twist(Enum):
    """What the formulas know of the coefficient a."""

    MINUS_ONE = "-1"
    ONE = "1"
    ANY = "a"

    def times(self, x: Term) -> Term:
        return -x if self is Twist.MINUS_ONE else x if self is Twist.ONE else x * TWIST


def twos_in(prime: int) -> int:
    """How often 2 divides p - 1."""
    lowest_bit = (prime - 1) & -(prime - 1)
    return lowest_bit.bit_length() - 1


def least_non_square(prime: int) -> int:
    return next(each for each in count(2) if pow(each, prime // 2, prime) != 1)


class AnyCurve(ABC):
    """What the algorithms know of a curve, whatever its shape. B has the prime order `order`."""

    NEUTRAL: ClassVar[Point]
    NIELS: ClassVar[str]  # the coordinates of a table's entry
    name: str
    prime: int
    order: int
    cofactor: int

    @cached_property
    @abstractmethod
    def constants(self) -> dict[str, int]: ...

    @property
    @abstractmethod
    def base(self) -> Point: ...

    @abstractmethod
    def add(self, first: Point, second: Point) -> Point: ...

    @abstractmethod
    def niels(self, point: Point) -> Sequence[int]: ...

    def is_square(self, value: Fraction) -> bool:
        return pow(self.reduce(value), self.prime // 2, self.prime) <= 1

    def reduce(self, value: Fraction) -> int:
        return value.numerator * pow(value.denominator, -1, self.prime) % self.prime

    def even_root(self, value: Fraction) -> int:
        root = int(sqrt_mod(self.reduce(value), self.prime))
        return self.prime - root if root % 2 else root

    def times(self, scalar: int, point: Point) -> Point:
        total = self.NEUTRAL
        for bit in f"{scalar:b}":
            total = self.add(total, total)
            total = self.add(total, point) if bit == "1" else total
        return total

    def niels_multiples(self, shifts: Sequence[int], largest: int) -> list[int]:
        """The entries of j·2^shift·B, for each shift and each j from 0 to `largest`."""
        values: list[int] = []
        for shift in shifts:
            step = self.base
            for _ in range(shift):
                step = self.add(step, step)
            for point in accumulate([step] * largest, self.add, initial=self.NEUTRAL):
                values += self.niels(point)
        return [value % self.prime for value in values]


@dataclass(frozen=True)
class Curve(AnyCurve):
    """a·x² + y² = 1 + d·x²·y², where a is a square and d is none, with `cofactor`·`order` points.

    Its Montgomery form is b·v² = u³ + A·u² + u. Where the map's c can make b 1, it does; otherwise c is 1.
    """

    NEUTRAL, NIELS = (0, 1), "(y+x, y-x, 2dxy)"
    name: str
    prime: int
    d: Fraction
    order: int
    cofactor: int
    base_y: Fraction
    a: Fraction = Fraction(-1)
    isogenous_a: int | None = None  # the A of a curve that (x, y) ↦ y²/x² leads to, which the ladder then runs on
    base_x_is_odd: bool = False

    @property
    def twist(self) -> Twist:
        return {self.prime - 1: Twist.MINUS_ONE, 1: Twist.ONE}.get(self.reduce(self.a), Twist.ANY)

    @property
    def has_b(self) -> bool:
        return not self.isogenous_a and not self.is_square(self.a - self.d)

    def x_squared(self, y: Fraction | int) -> Fraction:
        return (y * y - 1) / (self.d * y * y - self.a)

    @cached_property
    def constants(self) -> dict[str, int]:
        a, d, twos = self.a, self.d, twos_in(self.prime)
        montgomery = Fraction(self.isogenous_a or 2 * (a + d) / (a - d))
        values: dict[str, Fraction | int] = {"d": d, "k": 2 * d}
        if self.twist is Twist.ANY:
            values |= {"a0": a, "a1": (1 + a) / 2}
        if twos > 1:
            values["i"] = self.even_root(Fraction(-1))
        non_square = least_non_square(self.prime)
        odd_part = self.prime >> twos  # of p - 1
        for level in range(1, twos - 1):  # roots of unity, whose orders halve from 2^twos to 8
            values[f"g{level}"] = pow(non_square, odd_part << (level - 1), self.prime)
        values |= {"A": montgomery, "a24": (montgomery + 2) / 4}
        if not self.isogenous_a:
            values |= {"b": 4 / (a - d), "c": 1} if self.has_b else {"c": self.even_root(4 / (a - d))}
        even_x = self.even_root(self.x_squared(self.base_y))
        values |= {"Bx": -even_x if self.base_x_is_odd else even_x, "By": self.base_y}
        return {name: self.reduce(Fraction(value)) for name, value in values.items()}

    @property
    def base(self) -> Point:
        return self.constants["Bx"], self.constants["By"]

    def add(self, first: Point, second: Point) -> Point:
        (x1, y1), (x2, y2) = first, second
        p, a = self.prime, self.reduce(self.a)
        t = self.constants["d"] * x1 * x2 * y1 * y2 % p
        inverse = pow(1 - t * t, -1, p)
        x = (x1 * y2 + y1 * x2) * (1 - t) * inverse
        y = (y1 * y2 - a * x1 * x2) * (1 + t) * inverse
        return x % p, y % p

    def niels(self, point: Point) -> Sequence[int]:
        x, y = point
        return y + x, y - x, self.constants["k"] * x * y
