"""Ed25519 on Python's integers, written to be read. It shares nothing with the generator."""

import hashlib
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
SQRT_MINUS_ONE = pow(2, (P - 1) // 4, P)


def to_bytes(number, length=32):
    return number.to_bytes(length, "little")


def to_number(data):
    return int.from_bytes(data, "little")


def _add(first, second):
    """The complete addition law of −x² + y² = 1 + d·x²·y², with its denominators cleared into z."""
    (x1, y1, z1), (x2, y2, z2) = first, second
    xx, yy, zz = x1 * x2 % P, y1 * y2 % P, z1 * z2 % P
    cross, one = D * xx * yy % P, zz * zz % P
    x_below, y_below = one + cross, one - cross
    return (x1 * y2 + y1 * x2) * zz * y_below % P, (yy + xx) * zz * x_below % P, x_below * y_below % P


@dataclass(frozen=True)
class Point:
    x: int
    y: int

    @staticmethod
    def _affine(x, y, z):
        inverse = pow(z, -1, P)
        return Point(x * inverse % P, y * inverse % P)

    def __add__(self, other):
        return self._affine(*_add((self.x, self.y, 1), (other.x, other.y, 1)))

    def __neg__(self):
        return Point(-self.x % P, self.y)

    def __sub__(self, other):
        return self + -other

    def __rmul__(self, scalar):
        assert scalar >= 0
        total = (0, 1, 1)
        for bit, power in enumerate(_doublings(self, scalar.bit_length())):
            if (scalar >> bit) & 1:
                total = _add(total, power)
        return self._affine(*total)

    @property
    def is_small(self):
        return 8 * self == NEUTRAL

    def encode(self):
        return to_bytes(self.y | ((self.x & 1) << 255))


@lru_cache(maxsize=256)
def _known_doublings(point):
    return [(point.x, point.y, 1)]


def _doublings(point, count):
    """P, 2P, 4P and so on. Remembering them makes repeated keys, and B, three times as fast."""
    powers = _known_doublings(point)
    while len(powers) < count:
        powers.append(_add(powers[-1], powers[-1]))
    return powers[:count]


@cache
def decode(encoding):
    """The point, or None off the curve. Non-canonical encodings are taken: compare with `encode` to see one."""
    sign, y = divmod(to_number(encoding), 2**255)
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    for x in (root, root * SQRT_MINUS_ONE % P):
        if x * x % P == square:
            return Point(x if x & 1 == sign else -x % P, y % P)
    return None


NEUTRAL = Point(0, 1)
B = decode(to_bytes(4 * pow(5, -1, P) % P))


class Item(NamedTuple):
    public_key: bytes
    signature: bytes
    message: bytes

    def digest(self):
        return hashlib.sha512(self.signature[:32] + self.public_key + self.message).digest()


class Rule(NamedTuple):
    value: int
    name: str
    needs_canonical_a: bool
    needs_canonical_r: bool
    rejects_small_a: bool
    rejects_small_r: bool
    cofactored: bool


RULES = STRICT, CLASSIC, RFC8032, RFC8032_COFACTORLESS, ZIP215, STRICT_COFACTORED, ALGORAND = (
    Rule(1, "strict", True, True, True, True, False),
    Rule(2, "classic", False, True, False, False, False),
    Rule(3, "rfc8032", True, True, False, False, True),
    Rule(4, "rfc8032-cofactorless", True, True, False, False, False),
    Rule(5, "zip215", False, False, False, False, True),
    Rule(6, "strict-cofactored", True, True, True, True, True),
    Rule(7, "algorand", True, True, True, False, True),
)


@cache
def accepting_rules(item, digest=None):
    """The rules under which the item is valid, with `digest` in place of its hash if one is given."""
    a, r, s = decode(item.public_key), decode(item.signature[:32]), to_number(item.signature[32:])
    if a is None or r is None or s >= L:
        return frozenset()
    residue = s * B - to_number(digest or item.digest()) % L * a - r
    small_a, small_r, small_residue = a.is_small, r.is_small, residue.is_small
    return frozenset(
        rule
        for rule in RULES
        if (a.encode() == item.public_key or not rule.needs_canonical_a)
        and (r.encode() == item.signature[:32] or not rule.needs_canonical_r)
        and not (small_a and rule.rejects_small_a)
        and not (small_r and rule.rejects_small_r)
        and (small_residue if rule.cofactored else residue == NEUTRAL)
    )


def sign(seed, message):
    """The item that RFC 8032 makes from a 32-byte seed."""
    expanded = hashlib.sha512(seed).digest()
    secret = to_number(expanded[:32]) & (2**254 - 8) | 2**254
    nonce = to_number(hashlib.sha512(expanded[32:] + message).digest()) % L
    return sign_with((secret * B).encode(), secret, (nonce * B).encode(), nonce, message)


def sign_with(public_key, secret, commitment, nonce, message):
    """The item with S = nonce + h·secret, whatever the encodings of A and R hold."""
    h = to_number(Item(public_key, commitment, message).digest())
    return Item(public_key, commitment + to_bytes((nonce + h * secret) % L), message)


@cache
def dsm(s, h, encoding):
    """The encoding of s·B − h·A, or None where a scalar is not below ℓ or A is off the curve."""
    a = decode(encoding)
    return None if a is None or max(s, h) >= L else (s * B - h * a).encode()
