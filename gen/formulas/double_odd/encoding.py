"""An element's encoding is one number v. Of the element's two points it names one, and v is that one's u or 1/u.

jq255 takes the point whose e is even, and v = u. do255 takes the point whose Weierstrass x is no square, and v = 1/u.
Either way e² = n/m for polynomials n and m in v, and the root is found as for an Edwards curve.
"""

from functools import cache
from typing import NamedTuple

from ..field import exponent_chain
from ..graph import ONE, ZERO, Formula, Mask, Term, formula
from .curve import Shape
from .points import Affine, plus, times


class Codec(NamedTuple):
    """The formulas of one encoding. Only one whose v is 1/u has the last two."""

    decode_ratio: Formula
    decode_pair: Formula
    decode_keep: Formula
    square_class: Formula | None = None
    signed_inverse: Formula | None = None


@cache
def shaped(shape: Shape, prime: int, *, reciprocal: bool) -> Codec:
    @formula("quartic-ratio")
    def decode_ratio(v: Term) -> dict[str, Term]:
        """n, m and their product."""
        vv = v.square()
        fourth = vv.square()
        if reciprocal:
            n = plus(fourth, shape.quadratic, vv) + shape.quartic
            return {"n": n, "m": fourth, "w": n * fourth}
        n = plus(plus(ONE, shape.quadratic, vv), shape.quartic, fourth)
        return {"n": n, "m": ONE, "w": n}

    @formula("quartic-candidate")
    def decode_pair(v: Term, n: Term, root: Term) -> dict[str, Term]:
        """The point that v encodes, or its opposite, given root²·n·m = 1."""
        e = n * root
        return {"e": e, "u": e * root * v.square() * v if reciprocal else v}

    @formula("quartic-decode")
    def decode_keep(e: Term, u: Term, right: Mask, valid: Mask) -> Affine:
        """(e, u) where its sign is right, and else its opposite. The neutral point where it is not valid."""
        return Affine(e=valid.select(e, ONE), u=valid.select(right.select(u, -u), ZERO))

    @formula("quartic-class")
    def square_class(e: Term, u: Term) -> dict[str, Term]:
        """r is 4·x·u⁴, a square just where x is one. With t = r^((p-3)/2), do255's v is t·f."""
        uu = u.square()
        m = times(2, plus(e + ONE, -shape.a, uu))
        return {"r": m * uu, "f": -(m * u)}

    if not reciprocal:
        return Codec(decode_ratio, decode_pair, decode_keep)
    doc = "a^((p-3)/2): 1/a for a square, -1/a for any other a, and 0 for 0."
    signed_inverse = exponent_chain("signed_inverse", "power-signed-inverse", doc, (prime - 3) // 2)
    return Codec(decode_ratio, decode_pair, decode_keep, square_class, signed_inverse)
