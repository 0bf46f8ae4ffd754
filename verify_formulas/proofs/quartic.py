"""The encodings of jq255 and do255.

Each is written once. On symbols it is what the machine code must equal. On numbers it is held to its specification's
definition, for every input on tiny curves.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice, product
from typing import Any, NamedTuple

from sympy import primerange

from ..errors import require
from ..formulas.domain import QuarticDomain, twos_in
from ..formulas.fields import Residue
from . import logic
from .confirmation import Numbers
from .logic import FALSE, TRUE, Boolean
from .verdicts import Facts, select

_TINY_CURVES = 6


class Key(NamedTuple):
    """A decoded public key (e, u). If the encoding is not valid, it is the neutral point."""

    e: Any
    u: Any
    valid: Boolean


class Codec(NamedTuple):
    facts: Facts
    constants: Mapping[str, Any]
    reciprocal: bool

    def _power(self, value: Any, exponent: int) -> Any:
        return (value + 0) ** exponent + 0  # adding 0 makes a symbol forget which power it is: see Value.plain

    def encode(self, e: Any, u: Any) -> Any:
        if not self.reciprocal:
            return select(self.facts, self.facts.odd(e), -u, u)
        m = 2 * (e + 1 - self.constants["a"] * u * u)
        return -m * u * self._power(m * u * u, (self.facts.prime - 3) // 2)

    def decode(self, v: Any, *, canonical: Boolean, signed: bool = True) -> Key:
        """Solves the curve's equation e² = n/m for e. Unless it is `signed`, it gives the key or its opposite."""
        a, b, prime, vv = self.constants["a"], self.constants["b"], self.facts.prime, v * v
        d = a * a - 4 * b
        n, m = ((vv - 2 * a) * vv + d, vv * vv) if self.reciprocal else ((d * vv - 2 * a) * vv + 1, 1)
        root = self._power(n * m, prime >> (twos_in(prime) + 1))
        square = m * n * n * root * root
        roots = [self.facts.zero(square - n)]
        if "i" in self.constants:
            roots.append(self.facts.zero(square + n))
            root = select(self.facts, roots[0], root, self.constants["i"] * root)
        valid = logic.conjunction([logic.disjunction(roots), canonical, logic.negation(self.facts.zero(v))])
        e = n * root
        u = e * root * vv * v if self.reciprocal else v
        right = self.facts.zero(self.encode(e, u) - v) if signed else valid
        u = select(self.facts, right, u, -u)
        return Key(select(self.facts, valid, e, 1), select(self.facts, valid, u, 0), valid)


def _tiny_curves(like: QuarticDomain) -> Iterator[tuple[Codec, list[tuple[Residue, Residue]]]]:
    """Double-odd curves with the same a and b, and the same way to take roots. Each comes with its points (e, u)."""
    for prime in (each for each in primerange(11, 1000) if each % 8 == like.prime % 8):
        tiny = replace(like, prime=prime, base_u=0)
        numbers = [Residue(each, prime) for each in range(prime)]
        squares = [(u, tiny.law.y_squared(u)) for u in numbers]
        points = [(e, u) for u, square in squares for e in numbers if not e * e - square]
        yield Codec(Numbers(prime), tiny.constants, like.reciprocal), points


def _definition(codec: Codec, e: Residue, u: Residue) -> int:
    """jq255 gives the u of the point whose e is even. do255 gives the y/x of the point whose x is no square."""
    if not u:
        return 0
    x = (e + 1 - codec.constants["a"] * u * u) / (2 * u * u)
    is_named = x.root() is None if codec.reciprocal else e.value % 2 == 0
    number: Residue = 1 / u if codec.reciprocal else u
    return (number if is_named else -number).value


def confirm_encodings(domain: QuarticDomain) -> str:
    """The valid encodings and the elements other than the neutral one are one to one."""
    for codec, points in islice(_tiny_curves(domain), _TINY_CURVES):
        prime = codec.facts.prime
        encodings = {(e.value, u.value): _definition(codec, e, u) for e, u in points}
        right = all(codec.encode(e, u).value == encodings[e.value, u.value] for e, u in points)
        require(right and 2 * len(set(encodings.values())) == len(points), f"mod {prime}, an encoding is wrong")
        for v, signed in product(range(prime), (True, False)):
            e, u, valid = codec.decode(Residue(v, prime), canonical=TRUE, signed=signed)
            is_key = bool(v) and v in encodings.values()
            wanted = {0} if not is_key else {v} if signed else {v, prime - v}
            right = valid == (TRUE if is_key else FALSE) and encodings.get((e.value, u.value)) in wanted
            require(right, f"mod {prime}, {v} is decoded wrongly")
    return f"every point and encoding on {_TINY_CURVES} curves"
