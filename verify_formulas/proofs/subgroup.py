"""The test for points of odd order: a square root, then a Tate pairing of order 4 on a 2-isogenous curve.

It is written once. On symbols it is what the machine code must equal. On numbers it is held to the definition.
"""

from collections.abc import Callable, Mapping
from typing import Any

from ..errors import require
from ..formulas.curves import Point
from ..formulas.domain import ED25519
from ..formulas.fields import Residue
from . import logic
from .confirmation import NumericCurve, tiny_curves
from .logic import TRUE, Boolean
from .verdicts import Facts, is_neutral

_TINY_PRIMES = (29, 37, 53, 61)


def has_odd_order(
    facts: Facts, constants: Mapping[str, Any], point: tuple[Any, ...], power: Callable[[Any], Any]
) -> Boolean:
    """The point is projective, and `power` raises to (p - 5)/8."""
    x, y, z = point
    c, i = constants["c"], constants["i"]
    radicand = z * z - y * y
    t = radicand * power(radicand)
    plus, minus = facts.zero(t * t - radicand), facts.zero(t * t + radicand)
    t *= i + facts.mask(plus) * (1 - i)
    tangent = 2 * x * z + c * t * z - (i * c + 2) * x * t
    f = 2 * x * (z + y) * (2 * x * y + c * t * z) * tangent * tangent
    root = power(f)
    truths = {"plus": plus, "minus": minus, "one": facts.zero(root * root * f - 1), "neutral": is_neutral(facts, y, z)}
    return logic.evaluate("(plus | minus) & one | neutral", truths)


def _times(curve: NumericCurve, scalar: int, point: Point) -> Point:
    total = curve.curve.neutral
    for bit in f"{scalar:b}":
        total = curve.curve.add(total, total)
        total = curve.curve.add(total, point) if bit == "1" else total
    return total


def _require_test(curve: NumericCurve, constants: Mapping[str, Residue], point: Point, *, odd: bool) -> None:
    """The test must give `odd` for the point. It is tried at two projective scales, so that both roots t come up."""
    assert point
    for scale in map(curve.number, (3, -3)):
        scaled = point[0] * scale, point[1] * scale, scale
        got = has_odd_order(curve, constants, scaled, lambda value: value ** ((curve.prime - 5) // 8))
        require((got == TRUE) == odd, f"the subgroup test is wrong for ({point[0]}, {point[1]}) mod {curve.prime}")


def confirm_subgroup(order: int) -> str:
    """Tries the test on each small point of Ed25519, on B plus each of them, and on every point of some tiny curves.

    The pairing is a character of the group, so its values on the eight cosets of B's subgroup fix it everywhere. The
    small points are tried as well, because the formula's factors can vanish there.
    """
    curve = NumericCurve(ED25519.constants["d"])
    constants, base = curve.constants, ED25519.base
    decoded = (curve.decode(curve.number(y), 0) for y in range(2, 100))
    smalls = (curve.multiples(_times(curve, order, (each.x, each.y)), 7) for each in decoded if each.on_curve == TRUE)
    # The multiples of a small point are all eight if four times it is not neutral, that is, if its y is not 1.
    torsion = next(each for each in smalls if each[4] and each[4][1] - 1)
    for index, small in enumerate(torsion):
        _require_test(curve, constants, small, odd=not index)
        _require_test(curve, constants, curve.curve.add(base, small), odd=not index)

    tiny = [each for each in tiny_curves(_TINY_PRIMES) if len(each.points) % 16 == 8]
    for each in tiny:
        i, c = each.constants["i"], each.constants["c"]
        fitting = each.constants | {"c": c if (i * c * (i * c + 2)).root() is None else -c}
        for point in each.points:
            multiple = _times(each, len(each.points) // 8, point)  # neutral just if the point has odd order
            _require_test(each, fitting, point, odd=not multiple[1] - 1)
    return f"every coset and every small point of Ed25519, and every point of {len(tiny)} tiny curves"
