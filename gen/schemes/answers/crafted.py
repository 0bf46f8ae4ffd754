"""Signatures that each turn on one clause of the acceptance rules, with the rules that accept them.

Every point here is made as k·B + t·T, where T's order is the cofactor. So the equation is a sum of known numbers
modulo ℓ and modulo the cofactor, and no verifier is needed to judge it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, partial
from hashlib import sha512

from ...._rules import ALLOWED, RULES, Allows
from ...formulas.curve import Curve, Point
from .model import Signing, bytes_of, encoding, number_of, some_points, ys
from .parameters import Instance


class Flaw(Enum):
    """What a rule may object to."""

    S_OUT_OF_RANGE = auto()
    A_OFF_CURVE = auto()
    R_OFF_CURVE = auto()
    A_NON_CANONICAL = auto()
    R_NON_CANONICAL = auto()
    A_SMALL = auto()
    R_SMALL = auto()
    NEEDS_COFACTOR = auto()
    EQUATION = auto()


_EXCUSES = {
    Flaw.A_NON_CANONICAL: Allows.NON_CANONICAL_KEY,
    Flaw.R_NON_CANONICAL: Allows.NON_CANONICAL_R,
    Flaw.A_SMALL: Allows.SMALL_KEY,
    Flaw.R_SMALL: Allows.SMALL_R,
    Flaw.NEEDS_COFACTOR: Allows.COFACTOR,
}
# What each rule lets pass, in the order of their numbers.
_TOLERATED = {rule: {flaw for flaw, excuse in _EXCUSES.items() if excuse in ALLOWED[rule]} for rule in RULES}


@dataclass(frozen=True)
class Crafted:
    what: str
    key: bytes
    signature: bytes
    message: bytes  # one byte
    flaws: set[Flaw]

    @property
    def rules(self) -> int:
        """Those that accept it: bit n stands for the rule with the number n."""
        return sum(1 << number for number, tolerated in enumerate(_TOLERATED.values(), 1) if self.flaws <= tolerated)

    @property
    def holds(self) -> bool:
        """Whether the cofactored equation does."""
        return self.flaws.isdisjoint({Flaw.A_OFF_CURVE, Flaw.R_OFF_CURVE, Flaw.EQUATION})


@dataclass(frozen=True)
class _Encoded:
    """`number` encodes multiple·B + torsion·T, or takes that point's place if it is off the curve."""

    number: int
    multiple: int
    torsion: int
    canonical: bool = True
    on_curve: bool = True

    def flaws(self, name: str) -> set[Flaw]:
        if not self.on_curve:
            return {Flaw[f"{name}_OFF_CURVE"]}
        found = {"NON_CANONICAL": not self.canonical, "SMALL": not self.multiple}
        return {Flaw[f"{name}_{flaw}"] for flaw, is_there in found.items() if is_there}


def _generator_of_torsion(curve: Curve) -> Point:
    small = (curve.times(curve.order, point) for point in some_points(curve))
    return next(point for point in small if curve.times(curve.cofactor // 2, point) != curve.NEUTRAL)


def _sign(scheme: Instance, what: str, a: _Encoded, r: _Encoded, residue: int = 0, excess: int = 0) -> Crafted:
    """Finds a message for which S·B - h·A - R is residue·T, and then adds `excess` to S.

    Where A has a small part, the hash before its reduction would leave another residue.
    """
    curve = scheme.group.edwards
    key, commitment = bytes_of(curve, a.number), bytes_of(curve, r.number)
    for byte in range(256):
        wide = number_of(Signing(scheme).bound_digest(commitment + key + bytes([byte])))
        h = wide % curve.order
        reduction_matters = (wide - h) * a.torsion % curve.cofactor
        if (h * a.torsion + r.torsion + residue) % curve.cofactor == 0 and (reduction_matters or not a.torsion):
            s = (r.multiple + h * a.multiple) % curve.order + excess
            found = {
                Flaw.S_OUT_OF_RANGE: s >= curve.order,
                Flaw.NEEDS_COFACTOR: residue,
                Flaw.EQUATION: excess and s != curve.order,  # an S that is out of range counts as 0
            }
            flaws = a.flaws("A") | r.flaws("R") | {flaw for flaw, is_there in found.items() if is_there}
            return Crafted(what, key, commitment + bytes_of(curve, s), bytes([byte]), flaws)
    raise AssertionError(f"no message of one byte gives the case '{what}'")


def _point_maker(curve: Curve) -> Callable[[int, int], _Encoded]:
    generator = _generator_of_torsion(curve)

    def point(multiple: int, torsion: int) -> _Encoded:
        total = curve.add(curve.times(multiple, curve.base), curve.times(torsion, generator))
        return _Encoded(number_of(encoding(curve, total)), multiple, torsion)

    return point


@cache
def crafted_signatures(scheme: Instance) -> list[Crafted]:
    """Those whose cofactored equation holds come first."""
    curve, sign_bit, sign = scheme.group.edwards, scheme.group.encoding.sign_bit, partial(_sign, scheme)
    point, cofactor = _point_maker(curve), curve.cofactor
    secret, nonce = (number_of(sha512(name).digest()) % curve.order for name in (b"secret", b"nonce"))
    a, r, mixed_a, neutral = point(secret, 0), point(nonce, 0), point(secret, 1), point(0, 0)
    order_4 = point(0, cofactor // 4)  # its y is 0, so y + p still fits
    large_y = replace(order_4, number=order_4.number + curve.prime, canonical=False)
    signed_zero = replace(neutral, number=neutral.number | (1 << sign_bit), canonical=False)
    no_point = replace(neutral, number=next(ys(curve, on_curve=False)), on_curve=False)
    cases = [
        sign("genuine", a, r),
        sign("A and R of mixed order", mixed_a, point(nonce, 3)),
        sign("S = l", neutral, neutral, excess=curve.order),
        sign(f"A of order {cofactor}", point(0, 1), r),
        sign(f"R of order {cofactor}", mixed_a, point(0, 1)),
        sign("A with y >= p", large_y, r),
        sign("R with y >= p", mixed_a, large_y),
        sign("A with x = -0", signed_zero, r),
        sign("R with x = -0", a, signed_zero),
        sign(f"A leaves a residue of order {cofactor}", mixed_a, r, residue=1),
        sign("R leaves a residue of order 2", a, point(nonce, cofactor // 2), residue=cofactor // 2),
        sign("A off the curve", no_point, r),
        sign("R off the curve", a, no_point),
        sign("S + l", a, r, excess=curve.order),
        sign("S + 1", a, r, excess=1),
    ]
    if spare := range(curve.prime.bit_length(), sign_bit):
        cases += [
            sign("A with a spare bit", replace(a, number=a.number | (1 << spare[0]), on_curve=False), r),
            sign("R with a spare bit", a, replace(r, number=r.number | (1 << spare[-1]), on_curve=False)),
        ]
    return cases
