"""Arbitrary inputs, and the answers for a field and for the double-scalar multiplication, from Python's integers."""

from hashlib import shake_128

from ...descriptions.scheme import Columns
from ...formulas.curve import Curve
from .model import bytes_of, encoding, number_of, some_points, ys

# One more than the most lanes, so that every backend meets a full group and a partial one. With R and A before them,
# these lengths lie on both sides of where each hash needs another block.
MESSAGE_LENGTHS = (0, 11, 12, 47, 48, 63, 64, 175, 300)
COUNT = len(MESSAGE_LENGTHS)


def arbitrary(name: str, size: int, count: int = COUNT) -> list[bytes]:
    return [shake_128(f"{name} {index}".encode()).digest(size) for index in range(count)]


def dsm_answers(curve: Curve) -> Columns:
    """R = S·B - H·A, where the first A is small and the next H is l - 1. Then the three inputs that are refused."""
    points = [point for point, _ in zip(some_points(curve), range(COUNT), strict=False)]
    s, h = ([number_of(each) % curve.order for each in arbitrary(name, 80)] for name in "sh")
    points[0], h[1] = curve.times(curve.order, points[0]), curve.order - 1
    results = [
        curve.add(curve.times(fixed, curve.base), curve.times(variable, (-x % curve.prime, y)))
        for fixed, variable, (x, y) in zip(s, h, points, strict=True)
    ]
    numbers = {"S": s, "H": h, "BAD_S": [curve.order, 1, 1], "BAD_H": [1, curve.order, 1]}
    numbers["BAD_POINTS"] = [1, 1, next(ys(curve, on_curve=False))]
    columns: Columns = {name: [bytes_of(curve, each) for each in values] for name, values in numbers.items()}
    return columns | {name: [encoding(curve, each) for each in it] for name, it in (("A", points), ("R", results))}


def field_answers(prime: int, size: int) -> Columns:
    """z = 1 / (x*y + x^2 - y)."""
    left, right = ([number_of(each) % prime for each in arbitrary(name, size)] for name in "xy")
    zs = [pow(x * y + x * x - y, -1, prime) for x, y in zip(left, right, strict=True)]
    columns = {"X": left, "Y": right, "Z": zs}
    return {name: [value.to_bytes(size, "little") for value in values] for name, values in columns.items()}
