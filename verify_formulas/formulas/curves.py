"""The affine group laws that every formula is held to, and the coordinate systems."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import gcd
from typing import Any

from sympy import ZZ
from sympy.polys.galoistools import gf_irreducible_p

from .fields import Element, as_residue

P25519 = 2**255 - 19

Point = Any  # a pair of elements, or None for a Weierstrass curve's point at infinity
Constants = Mapping[str, Element]


class Edwards:
    """The curve a·x² + y² = c²·(1 + d·x²·y²). Here c is 1, which makes it twisted. The subclass has a = 1."""

    EQUATION = "a*x^2 + y^2 = 1 + d*x^2*y^2"
    COMPLETE = "when a is a square and d is not, as on Ed25519"

    def __init__(self, constants: Constants) -> None:
        self.a, self.d = constants["a"], constants["d"]
        self.c = self.d.number(1)

    @property
    def neutral(self) -> Point:
        return self.d.number(0), self.c

    def singular_factors(self) -> list[Element]:
        """The curve is singular just when one of these is zero."""
        return [self.a, self.c, self.d, self.a - self.d * self.c**4]

    def is_complete(self) -> bool:
        """Whether no point is at infinity, so that the usual law never divides by zero."""
        return _has_root(self.a) and not _has_root(self.d)

    def y_squared(self, x: Element) -> Element:
        return (self.c * self.c - self.a * x * x) / (1 - self.c * self.c * self.d * x * x)

    def negate(self, p: Point) -> Point:
        x, y = p
        return -x, y

    def add(self, p: Point, q: Point) -> Point:
        """Where the usual law gives 0/0, its dual gives the sum. Raises ZeroDivisionError for a sum at infinity."""
        (x1, y1), (x2, y2) = p, q
        a, c, twist = self.a, self.c, self.d * x1 * x2 * y1 * y2
        above, below = 1 + twist, 1 - twist
        x3 = (x1 * y2 + y1 * x2) / (c * above) if above else c * (x1 * y1 + x2 * y2) / (y1 * y2 + a * x1 * x2)
        y3 = (y1 * y2 - a * x1 * x2) / (c * below) if below else c * (x1 * y1 - x2 * y2) / (x1 * y2 - y1 * x2)
        return x3, y3

    def describe(self, p: Point) -> list[str]:
        """What is special about a point."""
        x, y = p
        if not x:
            return ["has order 2" if y - self.c else "is neutral"]
        return [] if y else ["has order 4"]


class UntwistedEdwards(Edwards):
    EQUATION = "x^2 + y^2 = c^2*(1 + d*x^2*y^2)"
    COMPLETE = "when d is not a square"

    def __init__(self, constants: Constants) -> None:
        self.c, self.d = constants["c"], constants["d"]
        self.a = self.d.number(1)


class Quartic:
    """A double-odd curve as a Jacobi quartic. Its specifications call these x and y the u and e of a point.

    P and P + N = (-x, -y) are one element of its group.
    """

    EQUATION = "e^2 = (a^2 - 4*b)*u^4 - 2*a*u^2 + 1"
    COMPLETE = "when a^2 - 4*b is not a square, as on every double-odd curve"

    def __init__(self, constants: Constants) -> None:
        self.a, self.b = constants["a"], constants["b"]
        self.d = self.a * self.a - 4 * self.b

    @property
    def neutral(self) -> Point:
        return self.d.number(0), self.d.number(1)

    def singular_factors(self) -> list[Element]:
        return [self.b, self.d]

    def is_complete(self) -> bool:
        return not _has_root(self.d)

    def y_squared(self, x: Element) -> Element:
        return (self.d * x * x - 2 * self.a) * x * x + 1

    def negate(self, p: Point) -> Point:
        x, y = p
        return -x, y

    def add(self, p: Point, q: Point) -> Point:
        """Billet and Joye's law. Raises ZeroDivisionError where it is undefined."""
        (x1, y1), (x2, y2) = p, q
        xx = x1 * x2
        twist = self.d * xx * xx
        y3 = (y1 * y2 - 2 * self.a * xx) * (1 + twist) + 2 * self.d * xx * (x1 * x1 + x2 * x2)
        return (x1 * y2 + y1 * x2) / (1 - twist), y3 / ((1 - twist) * (1 - twist))

    def describe(self, p: Point) -> list[str]:
        x, _ = p
        return [] if x else ["is neutral"]


class Weierstrass:
    """b·y² = x³ + a2·x² + a4·x + a6, by chords and tangents."""

    EQUATION: str
    COMPLETE = "on every curve of odd order"
    b: Element
    a2: Element
    a4: Element
    a6: Element
    neutral: Point = None

    def __init__(self, constants: Constants) -> None:
        raise NotImplementedError

    def singular_factors(self) -> list[Element]:
        raise NotImplementedError

    def is_complete(self) -> bool:
        """Whether no point has order 2."""
        cubic = [as_residue(each) for each in (self.b.number(1), self.a2, self.a4, self.a6)]
        return bool(gf_irreducible_p([each.value for each in cubic], cubic[0].prime, ZZ))

    def y_squared(self, x: Element) -> Element:
        return (((x + self.a2) * x + self.a4) * x + self.a6) / self.b

    def negate(self, p: Point) -> Point:
        if p is None:
            return None
        x, y = p
        return x, -y

    def add(self, p: Point, q: Point) -> Point:
        if p is None or q is None:
            return p or q
        (x1, y1), (x2, y2) = p, q
        if x1 - x2:
            slope = (y2 - y1) / (x2 - x1)
        elif y1 + y2:
            slope = (3 * x1 * x1 + 2 * self.a2 * x1 + self.a4) / (2 * self.b * y1)
        else:
            return None
        x3 = self.b * slope * slope - self.a2 - x1 - x2
        return x3, slope * (x1 - x3) - y1

    def describe(self, p: Point) -> list[str]:
        if p is None:
            return ["is neutral"]
        x, y = p
        return [what for coordinate, what in ((y, "has order 2"), (x, "has x = 0")) if not coordinate]


class ShortWeierstrass(Weierstrass):
    EQUATION = "y^2 = x^3 + a*x + b"

    def __init__(self, constants: Constants) -> None:
        self.a4, self.a6 = constants["a"], constants["b"]
        self.b, self.a2 = self.a4.number(1), self.a4.number(0)

    def singular_factors(self) -> list[Element]:
        return [4 * self.a4**3 + 27 * self.a6**2]


class ScaledMontgomery(Weierstrass):
    EQUATION = "b*y^2 = x^3 + a*x^2 + x"

    def __init__(self, constants: Constants) -> None:
        self.a2, self.b = constants["a"], constants["b"]
        self.a4, self.a6 = self.b.number(1), self.b.number(0)

    def singular_factors(self) -> list[Element]:
        return [self.b, self.a2 - 2, self.a2 + 2]

    def describe(self, p: Point) -> list[str]:
        if p is None:
            return ["is at infinity"]
        x, y = p
        if not x:
            return ["is (0, 0)"]
        return [] if y else ["has order 2 and x ≠ 0"]


class Montgomery(ScaledMontgomery):
    EQUATION = "y^2 = x^3 + A*x^2 + x"

    def __init__(self, constants: Constants) -> None:
        super().__init__({"a": constants["A"], "b": constants.get("b", constants["A"].number(1))})


Curve = Edwards | Quartic | Weierstrass


def _has_root(value: Element) -> bool:
    """Whether it is a square, by Euler's criterion."""
    residue = as_residue(value)
    return pow(residue.value, (residue.prime - 1) // 2, residue.prime) <= 1


def to_montgomery(p: Point, c: Element) -> Point:
    """The birational map from an Edwards curve. It takes (0, 1) to infinity, and (0, -1) to (0, 0)."""
    x, y = p
    if not x:
        return (x, x) if y - 1 else None
    u = (1 + y) / (1 - y)
    return u, c * u / x


def to_edwards(p: Point, c: Element) -> Point:
    """The inverse of `to_montgomery`."""
    if p is None:
        return c.number(0), c.number(1)
    u, v = p
    return (c * u / v, (u - 1) / (u + 1)) if u else (u, c.number(-1))


@dataclass(frozen=True)
class System:
    """A coordinate system. `affine` gives a point's coordinates at scale 1, from its x and y and the curve's constants.

    Each of the `scaled_sets` lists coordinates, by index, that may be scaled together without changing the point. The
    last of a set is its denominator. Projective (X : Y : Z) has one such set, completed ((E : G), (H : F)) has two, and
    affine coordinates have none.
    """

    name: str
    size: int
    affine: Callable[[Any, Any, Constants], tuple[Any, ...]]
    scaled_sets: tuple[tuple[int, ...], ...] = ()
    infinity: tuple[int, ...] | None = None  # the coordinates of the point at infinity, if the system can hold it
    weights: tuple[int, ...] = ()  # the power of the scale that each coordinate takes, if not all are 1
    poles: int = 0  # see systems.toml

    def weight(self, index: int) -> int:
        return self.weights[index] if self.weights else 1

    def powers(self, i: int, j: int) -> tuple[int, int]:
        """The least powers of two coordinates that have the same weight."""
        common = gcd(self.weight(i), self.weight(j))
        return self.weight(j) // common, self.weight(i) // common

    def crossed(self, got: Sequence[Element], right: Sequence[Element], i: int, j: int) -> Element:
        """The cross product of two coordinates, such as X·Z' - Z·X'.

        It is zero for every two coordinates of a scaled set just when both lists are the same point, or one is all
        zeros.
        """
        m, n = self.powers(i, j)
        return got[i] ** m * right[j] ** n - got[j] ** n * right[i] ** m

    def partner(self, scaled: Sequence[int], index: int) -> int:
        """The later coordinate of the set to compare this one with. It is not zero on a generic point."""
        last = scaled[-1]
        fits = self.weight(index) % self.weight(last) == 0 or index == scaled[-2]
        return last if fits else scaled[-2]

    def coordinates(self, point: Point, constants: Constants) -> list[Element]:
        """The coordinates at scale 1. Raises ZeroDivisionError for a point that the system cannot hold."""
        values = self.infinity if point is None else self.affine(point[0], point[1], constants)
        if values is None:
            raise ZeroDivisionError
        zero = next(iter(constants.values())).number(0)
        return [zero + value for value in values]


AFFINE = System("affine", 2, lambda x, y, _: (x, y))
PROJECTIVE = System("projective", 3, lambda x, y, _: (x, y, 1), ((0, 1, 2),), (0, 1, 0))
EXTENDED = System("extended", 4, lambda x, y, _: (x, y, 1, x * y), ((0, 1, 3, 2),))
XZ = System("xz", 2, lambda x, _y, _: (x, 1), ((0, 1),), (1, 0))
SYSTEMS = {
    system.name: system
    for system in (
        AFFINE,
        PROJECTIVE,
        EXTENDED,
        XZ,
        System("x", 1, lambda x, _y, _: (x,)),
        System("completed", 4, lambda x, y, _: (x, 1, 1, y), ((0, 2), (3, 1))),
        System("prepared", 4, lambda x, y, _: (y + x, y - x, 1, x * y), ((0, 1, 3, 2),)),
        System("cached", 4, lambda x, y, k: (y + x, y - x, 2, 2 * k["d"] * x * y), ((0, 1, 3, 2),)),
        System("niels", 3, lambda x, y, k: (y + x, y - x, 2 * k["d"] * x * y)),
    )
}

QUARTIC_EXTENDED = System("extended", 4, lambda x, y, _: (y, x, 1, x * x), ((0, 1, 3, 2),))
QUARTIC_JACOBIAN = System(
    "completed", 3, lambda x, y, k: ((y + 1 - k["a"] * x * x) / 2, 1, x), ((0, 2, 1),), weights=(2, 1, 1)
)
QUARTIC_SYSTEMS = {
    system.name: system
    for system in (
        System("affine", 2, lambda x, y, _: (y, x)),
        System("projective", 3, lambda x, y, _: (y, x, 1), ((0, 1, 2),)),
        QUARTIC_JACOBIAN,
        replace(QUARTIC_EXTENDED, name="prepared"),
        replace(QUARTIC_EXTENDED, name="cached"),
        System("niels", 3, lambda x, y, _: (y, x, x * x)),
    )
}
