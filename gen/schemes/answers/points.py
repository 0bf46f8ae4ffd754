"""The self-test's answers for points in bulk, from Python's integers. ristretto255 follows the steps of RFC 9496."""

from functools import partial
from hashlib import sha512

from sympy.ntheory import sqrt_mod

from ...descriptions.scheme import Columns
from ...formulas.curve import Curve, Point
from .kernels import COUNT, arbitrary
from .model import bytes_of, encoding, number_of

REPEATS = 15  # of the columns in the long sum, so that it takes the buckets


def _root(curve: Curve, top: int, bottom: int) -> int | None:
    """The even square root of top/bottom, if it has one."""
    root = sqrt_mod(top * pow(bottom, -1, curve.prime), curve.prime)
    return None if root is None else int(curve.prime - root if root % 2 else root)


def _ristretto(curve: Curve, point: Point) -> bytes:
    (x, y), p, i = point, curve.prime, curve.constants["i"]
    x, y = (i * y % p, i * x % p) if x * y % p % 2 else (x, y)
    y = -y if x % 2 else y
    return bytes_of(curve, _root(curve, 1 - y, 1 + y) or 0)


def _map(curve: Curve, string: bytes) -> Point:
    p, (c, d, i) = curve.prime, (curve.constants[name] for name in "cdi")
    r = i * (number_of(string) % 2**255) ** 2
    u, v = (r + 1) * (1 - d * d), (-1 - r * d) * (r + d)
    s, factor = _root(curve, u, v), -1
    if s is None:
        s, factor = -(_root(curve, r * u, v) or 0), r
    n = factor * (r - 1) * (d - 1) ** 2 - v
    return c * s * v * pow(n, -1, p) % p, (1 - s * s) * pow(1 + s * s, -1, p) % p


def group_answers(curve: Curve) -> Columns:
    """A group's P is a·B, its Q is b·P, and its SUM is that of every b·P."""
    order, p, wide = curve.order, curve.prime, arbitrary("wide", 64)
    a = [number_of(each) % order for each in wide]
    b = [pow(each, -1, order) + 1 for each in a]  # so that Q = B + P
    points = [curve.times(each, curve.base) for each in a]
    total = curve.times(sum(a) + COUNT, curve.base)
    columns = {
        "P": points,
        "Q": [curve.add(curve.base, each) for each in points],
        "BASE": [curve.base] * COUNT,
        "SUM": [total],
        "LONG_SUM": [curve.times(REPEATS, total)],
    }
    hashed = number_of(sha512(wide[0][:32]).digest()[:32])
    return {
        "WIDE": wide,
        "FACTOR_A": [bytes_of(curve, each) for each in a],
        "FACTOR_B": [bytes_of(curve, each) for each in b],
        **{
            f"{group}_{name}": [encode(each) for each in column]
            for group, encode in (
                ("EDWARDS25519", partial(encoding, curve)),
                ("RISTRETTO255", partial(_ristretto, curve)),
            )
            for name, column in columns.items()
        },
        "DERIVED": [_ristretto(curve, curve.add(_map(curve, each[:32]), _map(curve, each[32:]))) for each in wide],
        "MONTGOMERY_P": [bytes_of(curve, (1 + y) * pow(1 - y, -1, p) % p) for _, y in points],
        "CLAMPED": [bytes_of(curve, (hashed & (2**254 - 8)) | 2**254)],
        "MIXED_ORDER": [encoding(curve, (p - points[0][0], p - points[0][1]))],
    }
