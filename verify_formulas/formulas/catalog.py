"""What each kind of generated formula must compute. A new kind needs an entry in one of the tables.

A formula on points must obey a group law, and be complete unless its kind says otherwise; `on_points` proves that. A
chain of multiplications must give the right exponent, and any other formula must equal the audit's own polynomials;
`identities` proves those.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..errors import ProofError, require
from . import ristretto
from .curves import Curve, Point
from .domain import ED25519, Domain, QuarticDomain, twos_in
from .identities import Definition, prove_map_inverse, prove_polynomials, prove_power
from .kinds import KINDS
from .on_points import PointKind, prove_on_points
from .published import require_published
from .quartic_codec import polynomial_kinds
from .shipped import Formula


def _ladder(curve: Curve, masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    p, q = points
    doubled = q if any(masks) else p
    return p, q, curve.add(q, curve.negate(p)), curve.add(doubled, doubled), curve.add(p, q)


def _negate(curve: Curve, masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    return points[0], curve.negate(points[0]) if all(masks) else points[0]


def _mend(curve: Curve, masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    """Replaces the ladder's result Q in each of its three exceptional cases."""
    (q, p), (is_neutral, is_minus_p, has_order_two) = points, masks
    zero, one = curve.neutral
    if is_neutral:
        return q, p, curve.neutral
    if is_minus_p:
        return q, p, curve.negate(p)
    return q, p, (zero, -one) if has_order_two else q


def _select(_curve: Curve, masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    p, q = points
    return p, q, p if masks[0] else q


def _swap(_curve: Curve, masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    p, q = points
    return (p, q, q, p) if masks[0] else (p, q, p, q)


def _neutral(curve: Curve, _masks: Sequence[int], _points: Sequence[Point]) -> Sequence[Point]:
    return [curve.neutral]


def _start_ladder(_curve: Curve, _masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    """The ladder on P starts from the point at infinity and P."""
    return points[0], None, points[0]


def _same(_curve: Curve, _masks: Sequence[int], points: Sequence[Point]) -> Sequence[Point]:
    return points[0], points[0]


_POINT_KINDS = {
    "edwards-add": PointKind("edwards-add", ("P1", "P2", "P1 + P2")),
    "edwards-double": PointKind("edwards-double", ("P1", "2·P1")),
    "edwards-convert": PointKind("edwards-double", ("P1", "result"), _same),
    "edwards-normalize": PointKind("edwards-double", ("P1", "result"), _same),
    "edwards-negate": PointKind("edwards-double", ("P1", "result"), _negate),
    "edwards-select": PointKind("edwards-double", ("P", "Q", "result"), _select, free_points=2),
    "edwards-neutral": PointKind("edwards-double", ("result",), _neutral, free_points=0),
    "ladder-exceptions": PointKind("edwards-double", ("Q", "P", "result"), _mend, free_points=2),
    "montgomery-ladder": PointKind(
        "montgomery-ladder", ("P2", "P3", "P3 - P2", "2P", "P2 + P3"), _ladder, free_points=2, partial=True
    ),
    "montgomery-start": PointKind("montgomery-ladder", ("P", "first", "second"), _start_ladder),
    "montgomery-swap": PointKind("montgomery-ladder", ("P", "Q", "first", "second"), _swap, free_points=2),
    "montgomery-normalize": PointKind("montgomery-ladder", ("P1", "result"), _same),
    "montgomery-recover": PointKind("montgomery-recover", ("P", "kP", "kP + P", "kP"), partial=True),
    "edwards-to-montgomery": PointKind("edwards-to-montgomery", ("P1", "image"), partial=True),
    "montgomery-to-edwards": PointKind("montgomery-to-edwards", ("P1", "image"), partial=True),
}

_QUARTIC_KINDS = {
    name.replace("edwards", "quartic"): replace(entry, base=entry.base.replace("edwards", "double-odd"))
    for name, entry in _POINT_KINDS.items()
    if name.startswith("edwards-") and name != "edwards-to-montgomery"
}
_ON_ANY_CURVE = ("field-", "power-", "decode-candidate", "decode-choose")

# In these definitions, {a} stands for the curve's a.
_SMALL = "small = x*y*(y^2 - {a}*x^2)"
_POLYNOMIAL_KINDS = {
    "field-add": Definition("element a, element b -> element r", "r = a + b"),
    "field-sub": Definition("element a, element b -> element r", "r = a - b"),
    "field-mul": Definition("element a, element b -> element r", "r = a*b"),
    "field-sqr": Definition("element a -> element r", "r = a^2"),
    "field-copy": Definition("element a -> element r", "r = a"),
    "field-butterfly": Definition(
        "element a, element b, element u, element v -> element plus, element minus",
        "plus = a*b + u*v; minus = a*b - u*v",
    ),
    "field-mixed-butterfly": Definition(
        "element a, element u, element v -> element plus, element minus",
        "plus = 2*a + u*v; minus = 2*a - u*v",
    ),
    "field-select": Definition("mask m, element a, element b -> element r", "r = select(m, a, b)"),
    "edwards-base": Definition(" -> affine x y", "x = Bx; y = By"),
    "edwards-small": Definition("affine x y -> element small", _SMALL),
    "edwards-classify": Definition("projective x y z -> element neutral, element small", f"neutral = y - z; {_SMALL}"),
    "decode-ratio": Definition("element y -> element n, element m, element w", "n = y^2 - 1; m = d*y^2 - {a}; w = n*m"),
    "decode-candidate": Definition(
        "element n, element m, element root -> element x, element plus, element minus",
        "x = n*root; plus = m*x^2 - n; minus = m*x^2 + n",
    ),
    "decode-choose": Definition("element x, mask right -> element r", "r = select(right, x, i*x)"),
    "subgroup-radicand": Definition("projective x y z -> element r", "r = z^2 - y^2"),
    "subgroup-pairing": Definition(
        "projective x y z, element t -> element r",
        "r = 2*x*(z + y)*(2*x*y + c*t*z)*(2*x*z + c*t*z - (i*c + 2)*x*t)^2",
    ),
    **ristretto.KINDS,
}


class _Exponent(NamedTuple):
    shown: str
    for_prime: Callable[[int], int]


_EXPONENTS = {
    "power-invert": _Exponent("p - 2", lambda p: p - 2),
    "power-signed-inverse": _Exponent("(p - 3)/2", lambda p: (p - 3) // 2),
    "power-root": _Exponent("(q - 1)/2, where q is the odd part of p - 1", lambda p: p >> (twos_in(p) + 1)),
}


def _twist(formula: Formula, prime: int) -> str:
    """The a that the formula is proved for: -1 or 1 if the curve has that, and otherwise any."""
    return {prime - 1: "(-1)", 1: "1"}.get(formula.constants.get("a", prime - 1), "a0")


def _prove_constant(formula: Formula) -> str:
    name = formula.name.removeprefix("constant_")
    return prove_polynomials(formula, " -> element r", f"r = {name}")


def _prove_squarings(formula: Formula) -> str:
    counts = re.fullmatch(r"field_squarings_([1-9])_([1-9])", formula.name)
    if not counts:
        raise ProofError("its name must give the number of squarings and of elements, each from 1 to 9")
    power, ways = 1 << int(counts[1]), range(int(counts[2]))
    signature = " -> ".join(", ".join(f"element {letter}{way}" for way in ways) for letter in "ar")
    return prove_polynomials(formula, signature, "; ".join(f"r{way} = a{way}^{power}" for way in ways))


def _prove_halvings(formula: Formula, prime: int) -> str:
    if not (count := re.fullmatch(r"field_halvings_([0-9]{1,3})", formula.name)):
        raise ProofError("its name must give the number of halvings")
    prove_polynomials(formula, "element a -> element r", f"r = a*{pow(2, -int(count[1]), prime)}")
    return f"r = a/2^{count[1]}"


def _prove_on_quartic(formula: Formula, domain: QuarticDomain) -> str:
    if formula.kind in _QUARTIC_KINDS:
        given = [f"a = {domain.a}", f"{domain.b.denominator}*b = {domain.b.numerator}"]
        return prove_on_points(formula, _QUARTIC_KINDS[formula.kind], given, domain.prime)
    kinds = polynomial_kinds(domain)
    require(formula.kind in kinds, f"the kind {formula.kind} has no law on {domain.name}")
    return prove_polynomials(formula, *kinds[formula.kind])


def prove_formula(formula: Formula, prime: int, domain: Domain = ED25519) -> str:
    """Proves a formula of a generated folder, or raises. Returns what the report says of it."""
    if isinstance(domain, QuarticDomain) and not formula.kind.startswith(_ON_ANY_CURVE):
        return _prove_on_quartic(formula, domain)
    twist = _twist(formula, prime)
    if entry := _POINT_KINDS.get(formula.kind):
        given = ["a = 1"] if twist == "1" and "a" in KINDS[entry.base].constants else []
        found = prove_on_points(formula, entry, given, prime, any_a=twist == "a0")
        require_published(formula, prime)
        return found
    if formula.kind in _POLYNOMIAL_KINDS:
        signature, text = _POLYNOMIAL_KINDS[formula.kind]
        return prove_polynomials(formula, signature, text.format(a=twist))
    if formula.kind in _EXPONENTS:
        exponent = _EXPONENTS[formula.kind]
        return prove_power(formula, exponent.shown, exponent.for_prime(prime))
    if formula.kind == "decode-inverse":
        return prove_map_inverse(formula, twist)
    if formula.kind == "field-constant":
        return _prove_constant(formula)
    if formula.kind == "field-squarings":
        return _prove_squarings(formula)
    if formula.kind == "field-halvings":
        return _prove_halvings(formula, prime)
    raise ProofError(f"the audit knows no law for the kind {formula.kind}")
