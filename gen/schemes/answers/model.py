"""A curve's encodings, and RFC 8032 on it, in Python's integers. The self-test's answers come from here."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha512, shake_256
from itertools import count

from ...descriptions.group import PointEncoding
from ...descriptions.scheme import SHA512
from ...formulas.curve import Curve, Point
from .parameters import Instance


def number_of(data: bytes) -> int:
    return int.from_bytes(data, "little")


def bytes_of(curve: Curve, number: int) -> bytes:
    return number.to_bytes(PointEncoding.of_rfc8032(curve.prime).size, "little")


def encoding(curve: Curve, point: Point) -> bytes:
    x, y = point
    return bytes_of(curve, y | ((x % 2) << PointEncoding.of_rfc8032(curve.prime).sign_bit))


def ys(curve: Curve, *, on_curve: bool) -> Iterator[int]:
    return (y for y in count(2) if curve.is_square(curve.x_squared(y)) == on_curve)


def some_points(curve: Curve) -> Iterator[Point]:
    return ((curve.even_root(curve.x_squared(y)), y) for y in ys(curve, on_curve=True))


@dataclass(frozen=True)
class Signing:
    """With no context it is the plain scheme."""

    scheme: Instance
    context: bytes | None = None
    prehashed: bool = False

    def digest(self, data: bytes) -> bytes:
        size = 2 * self.scheme.group.encoding.size
        return sha512(data).digest() if self.scheme.hash == SHA512 else shake_256(data).digest(size)

    def bound_digest(self, data: bytes) -> bytes:
        """With the domain before the data."""
        domain, context = self.scheme.domain, self.context or b""
        if domain.always or self.context is not None:
            data = domain.label + bytes([self.prehashed, len(context)]) + context + data
        return self.digest(data)

    def sign(self, seed: bytes, key: bytes, message: bytes) -> bytes:
        curve, expanded = self.scheme.group.edwards, self.digest(seed)
        top, lowest = 1 << self.scheme.clamp_top_bit, 1 << self.scheme.clamp_low_bits
        secret = (number_of(expanded[: len(seed)]) & (top - lowest)) | top
        nonce = number_of(self.bound_digest(expanded[len(seed) :] + message)) % curve.order
        commitment = encoding(curve, curve.times(nonce, curve.base))
        challenge = number_of(self.bound_digest(commitment + key + message))
        return commitment + bytes_of(curve, (nonce + challenge * secret) % curve.order)
