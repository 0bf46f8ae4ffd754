"""ristretto255's decoding, encoding and map, in the words of RFC 9496. Its root of a·d - 1 is 2/c.

Each is written once. On symbols it is what the machine code must equal. On numbers it is held to the definition of the
group, for every input on tiny curves.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from ..errors import require
from ..formulas.curves import Point
from . import logic
from .confirmation import NumericCurve, tiny_curves
from .logic import TRUE, Boolean
from .verdicts import Facts, select

_TINY_PRIMES = (29, 37, 53, 61)


class DecodedElement(NamedTuple):
    x: Any
    y: Any
    root: Any
    valid: Boolean


@dataclass(frozen=True)
class Ristretto:
    facts: Facts
    constants: Mapping[str, Any]
    power: Callable[[Any], Any]  # raises to (p - 5)/8

    def _even(self, value: Any) -> Any:
        return select(self.facts, self.facts.odd(value), -value, value)

    def _tests(self, u: Any, v: Any, root: Any) -> list[Boolean]:
        """Whether v·root² is u, -u and i·u."""
        return [self.facts.zero(v * root * root - each) for each in (u, -u, self.constants["i"] * u)]

    def _inverse_root(self, radicand: Any) -> tuple[Boolean, Any]:
        """Whether the radicand is a nonzero square, and if it is, one of the two values of 1/√radicand."""
        root = self.power(radicand)
        plus, minus, _ = self._tests(1, radicand, root)
        return logic.disjunction([plus, minus]), select(self.facts, plus, root, self.constants["i"] * root)

    def decode(self, s: Any, *, canonical: Boolean) -> DecodedElement:
        u1, u2 = 1 - s * s, 1 + s * s
        v = -(self.constants["d"] * u1 * u1) - u2 * u2
        square, root = self._inverse_root(v * u2 * u2)
        x, y = self._even(2 * s * root * u2), u1 * root * root * u2 * v
        refusals = self.facts.odd(s), self.facts.odd(x * y), self.facts.zero(y)
        return DecodedElement(x, y, root, logic.conjunction([canonical, square, *map(logic.negation, refusals)]))

    def encode(self, x: Any, y: Any, z: Any) -> Any:
        """The point is projective. The root's radicand has a factor 4·Z² more, which stands in for T and for 1/2."""
        u1, u2, i = z * z - y * y, 2 * x * y * z, self.constants["i"]
        _, root = self._inverse_root(u1 * u2 * u2)
        den1, den2 = root * u1 * z, root * u2
        inverse = root * u1 * den2 * 2 * x * y
        x, y = x * inverse, y * inverse
        rotate = self.facts.odd(x * y)
        x, y = select(self.facts, rotate, i * y, x), select(self.facts, rotate, i * x, y)
        scale = z * select(self.facts, rotate, den1 * self.constants["c"], den2)
        return self._even(scale * (1 - select(self.facts, self.facts.odd(x), -y, y)))

    def map(self, t: Any) -> list[Any]:
        """Gives E, F, G and H, with x = E/G and y = H/F."""
        d, i = self.constants["d"], self.constants["i"]
        r = i * t * t
        u, v = (r + 1) * (1 - d * d), (-1 - r * d) * (r + d)
        s = u * self.power(u * v)
        plus, minus, turned = self._tests(u, v, s)
        square = logic.disjunction([plus, minus])
        s = select(self.facts, logic.disjunction([plus, turned]), s, i * s)
        s = select(self.facts, square, s, s * t)
        s = select(self.facts, self.facts.odd(s) ^ logic.negation(square), -s, s)
        n = select(self.facts, square, -1, r) * (r - 1) * (d - 1) * (d - 1) - v
        return [self.constants["c"] * s * v, 1 + s * s, n, 1 - s * s]


def _name(point: Point) -> tuple[int, int]:
    return point[0].value, point[1].value


def _confirm(tiny: NumericCurve) -> None:
    group = Ristretto(tiny, tiny.constants, lambda value: value ** ((tiny.prime - 5) // 8))
    numbers, add = [tiny.number(value) for value in range(tiny.prime)], tiny.curve.add
    doubles = {_name(double): double for double in (add(each, each) for each in tiny.points)}
    small = [(x, y) for x, y in tiny.points if not x * y]  # of order 1, 2 or 4
    decoded = {s.value: group.decode(s, canonical=TRUE) for s in numbers}
    elements = {s: (each.x, each.y) for s, each in decoded.items() if each.valid == TRUE}
    require(len(elements) * len(small) == len(doubles), f"mod {tiny.prime}, not every element has one encoding")
    for (s, point), offset, z in product(elements.items(), small, numbers[1:3]):
        x, y = add(point, offset)
        require(_name(point) in doubles, f"mod {tiny.prime}, {s} does not decode to twice a point")
        require(group.encode(x * z, y * z, z).value == s, f"mod {tiny.prime}, the element {s} is not encoded so")
    for t in numbers:
        e, f, g, h = group.map(t)
        require(f and g and _name((e / g, h / f)) in doubles, f"mod {tiny.prime}, {t} is not mapped to an element")


def confirm_ristretto() -> str:
    """The valid encodings are the doubles of points, modulo those of order 4, one to one. The map gives doubles."""
    curves = list(tiny_curves(_TINY_PRIMES))
    for tiny in curves:
        _confirm(tiny)
    return f"every encoding, point and input of the map on {len(curves)} curves"
