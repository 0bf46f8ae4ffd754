"""A user's own curve: reading its file, checking its parameters, and writing it again. See docs/curves.md."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from sympy import isprime

from ..descriptions.document import Table, names_file, read_document
from ..descriptions.primes import field_name, parse_prime, read_sum, spell_prime
from ..descriptions.scheme import Scheme
from ..errors import GeneratorError
from ..formulas.curve import Curve
from .catalog import SCHEMES
from .edwards import bare_curve

FORMAT_VERSION = 1
LEAST_ORDER = 256  # so that no table of multiples repeats itself
_KEYS = ("version", "name", "prime", "a", "d", "order", "cofactor", "base_x", "base_y")
_NUMBER = 'a number such as 12, "-121665/121666", "2^255-19" or "0x1f"'
_TRIED_POINTS = 8


def _text(top: Table, key: str) -> str:
    return str(top.values[key]) if type(top.values.get(key)) is int else top.get(key, str, _NUMBER)


def _element(top: Table, key: str, prime: int) -> Fraction:
    """The residue that is nearest to zero, so that p - 1 reads as -1."""
    above, *below = map(read_sum, _text(top, key).split("/", 1))
    if above is None or None in below:
        top.refuse(key, _NUMBER)
    if not (denominator := below[0] if below else 1) or denominator % prime == 0:
        top.fail(key, "divides by zero")
    return Fraction((above * pow(denominator, -1, prime) + prime // 2) % prime - prime // 2)


def _count(top: Table, key: str, prime: int) -> int:
    number = read_sum(_text(top, key))
    return number if number and 0 < number < 2 * prime else top.refuse(key, "a whole number above 0, and below 2p")


def _prime(top: Table) -> int:
    text = _text(top, "prime")
    try:
        return parse_prime(text)
    except GeneratorError as error:
        top.fail("prime", f"is refused: {error}")


def _check_complete(top: Table, curve: Curve) -> None:
    remedy = "so the curve is not complete; give one whose a is a square modulo the prime, and whose d is not"
    if not curve.a or not curve.is_square(curve.a):
        top.fail("a", f"is {'no square' if curve.a else 'zero'}, {remedy}")
    if curve.is_square(curve.d):
        top.fail("d", f"is {'a square' if curve.d else 'zero'}, {remedy}")


def _check_group(top: Table, curve: Curve) -> None:
    if curve.order < LEAST_ORDER or not isprime(curve.order):
        flaw = f"below {LEAST_ORDER}" if curve.order < LEAST_ORDER else "composite"
        top.fail("order", f"is {flaw}; give the large prime order of the base point")
    if not curve.is_square(curve.x_squared(curve.base_y)):
        top.fail("base_y", "belongs to no point, so the base point is off the curve")
    if curve.base == (0, 1) or curve.times(curve.order, curve.base) != (0, 1):
        top.fail("base_y", "gives a base point of the wrong order; either it or `order` is wrong")
    size = curve.cofactor * curve.order
    squares = ((curve.x_squared(y), y) for y in range(2, 2 + _TRIED_POINTS))
    points = ((curve.even_root(square), y) for square, y in squares if curve.is_square(square))
    if (size - curve.prime - 1) ** 2 > 4 * curve.prime or any(curve.times(size, each) != (0, 1) for each in points):
        top.fail("cofactor", "times the order is not the number of points on the curve")


def _with_base_x(top: Table, curve: Curve) -> Curve:
    """`base_y` leaves two roots for x, and `base_x` picks one."""
    x = curve.reduce(_element(top, "base_x", curve.prime))
    even_x, _ = curve.base
    if x not in (even_x, curve.prime - even_x):
        top.fail("base_x", f"and base_y are no point of the curve; for this y, give {even_x} or {curve.prime - even_x}")
    return replace(curve, base_x_is_odd=x != even_x)


def _name(top: Table, prime: int) -> str:
    """It stands in symbols, beside the field's."""
    name = top.string("name", None)
    if not re.fullmatch(r"(?!p[0-9]+$)[a-z][a-z0-9]{0,23}", name) or name == field_name(prime):
        top.refuse(
            "name", "up to 24 lower-case letters and digits, such as e521; a field's name, such as p448, is taken"
        )
    return name


def _parameters(curve: Curve) -> list[int]:
    return [curve.prime, curve.order, curve.cofactor, curve.reduce(curve.a), curve.reduce(curve.d), *curve.base]


def read_curve(text: str, origin: str) -> Curve:
    top = Table.parse(text, origin)
    top.require_version(FORMAT_VERSION)
    top.allow(_KEYS)
    prime = _prime(top)
    name = _name(top, prime)
    a, d, base_y = (_element(top, key, prime) for key in ("a", "d", "base_y"))
    curve = Curve(name, prime, d, _count(top, "order", prime), _count(top, "cofactor", prime), base_y, a)
    _check_complete(top, curve)
    _check_group(top, curve)
    if "base_x" in top.values:
        curve = _with_base_x(top, curve)
    named = SCHEMES[name].group.curve if name in SCHEMES else curve
    if not isinstance(named, Curve) or _parameters(curve) != _parameters(named):
        top.fail("name", f"is {name}, which is another curve; give this one a name of its own")
    return curve


def curve_text(curve: Curve) -> str:
    values = {
        "name": curve.name,
        "prime": spell_prime(curve.prime),
        "a": curve.a,
        "d": curve.d,
        "order": curve.order,
        "cofactor": curve.cofactor,
        "base_x": curve.base[0],
        "base_y": curve.base_y,
    }
    return f"version = {FORMAT_VERSION}\n" + "".join(f'{key} = "{value}"\n' for key, value in values.items())


def find_scheme(request: str) -> Scheme:
    """`request` is a curve's name, or a file."""
    if request.lower() in SCHEMES:
        return SCHEMES[request.lower()]
    if names_file(request):
        return bare_curve(read_curve(read_document(Path(request), "curve"), request))
    raise GeneratorError(f"unknown curve {request!r}; give {', '.join(SCHEMES)} or a curve's file")
