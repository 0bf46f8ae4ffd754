"""x from y: the square root of n/m, where n = y² - 1 and m = d·y² - a. This module's own a is -1.

Let q be the odd part of p - 1, and root = (n·m)^((q-1)/2). Where n/m is a square other than 0, root²·n·m is 1 for a
prime that is 3 mod 4, and ±1 for one that is 5 mod 8. For any other prime, `algorithms.curve.codec` turns the root
until that holds too. So n·root is x or i·x, and the same power yields 1/n and 1/x with no second exponentiation.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from .curve import SQRT_MINUS_ONE, TWIST, D, Twist, twos_in
from .edwards import Affine
from .field import exponent_chain
from .graph import ONE, Formula, Mask, Term, formula


@cache
def _root_power(prime: int) -> Formula:
    power = 1 << twos_in(prime)
    doc = f"a^((p-{power + 1})/{2 * power}), from which square roots follow."
    return exponent_chain("root_power", "power-root", doc, prime // (2 * power))


root_power: Callable[[int], Formula] = _root_power


def _ratio(y: Term, twist: Twist) -> tuple[Term, Term]:
    yy = y.square()
    n = yy - ONE
    if twist is Twist.MINUS_ONE:
        return n, yy * D + ONE
    return n, yy * D - (ONE if twist is Twist.ONE else TWIST)


@formula("decode-candidate")
def decode_candidate(n: Term, m: Term, root: Term) -> dict[str, Term]:
    """A candidate x. It is right where `plus` is zero, and i·x is right where `minus` is zero."""
    x = n * root
    mxx = m * x.square()
    return {"x": x, "plus": mxx - n, "minus": mxx + n}


@formula("decode-choose")
def decode_choose(x: Term, right: Mask) -> Term:
    """x where it is right already, and i·x elsewhere."""
    return right.select(x, x * SQRT_MINUS_ONE)


class Twisted(NamedTuple):
    """The formulas that depend on a."""

    decode_ratio: Formula
    map_inverse: Formula


@cache
def twisted(twist: Twist) -> Twisted:
    @formula("decode-ratio")
    def decode_ratio(y: Term) -> dict[str, Term]:
        """n, m and their product."""
        n, m = _ratio(y, twist)
        return {"n": n, "m": m, "w": n * m}

    @formula("decode-inverse")
    def map_inverse(p: Affine, root: Term) -> Term:
        """1/((1-y)·x), the inverse of Z in the map to the Montgomery curve, given (root²·n·m)² = 1."""
        _, m = _ratio(p.y, twist)
        return -((ONE + p.y) * p.x * m * (m * root.square()).square())

    return Twisted(decode_ratio, map_inverse)


decode_ratio, map_inverse = twisted(Twist.MINUS_ONE)
