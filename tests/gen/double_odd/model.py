"""jq255 and do255 as their specifications define them, by chords and tangents on y² = x·(x² + a·x + b)."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2s, shake_256

from sympy.ntheory import sqrt_mod

N = (0, 0)


def number(data):
    return int.from_bytes(data, "little")


def encoded(value):
    return value.to_bytes(32, "little")


@dataclass(frozen=True)
class Model:
    """An element is either of its two points. None is the point at infinity."""

    name: str
    p: int
    a: int
    b: int
    order: int
    base_xu: tuple[int, int]

    def __str__(self):
        return self.name

    @property
    def is_jq(self):
        return self.name.startswith("jq")

    @cached_property
    def base(self):
        x, u = self.base_xu
        return x, self.over(x, u)

    def over(self, above, below):
        return above * pow(below, -1, self.p) % self.p

    def add(self, first, second):
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2) = first, second
        if x1 == x2 and not (y1 + y2) % self.p:
            return None
        slope = self.over(y2 - y1, x2 - x1) if x1 != x2 else self.over((3 * x1 + 2 * self.a) * x1 + self.b, 2 * y1)
        x3 = (slope * slope - self.a - x1 - x2) % self.p
        return x3, (slope * (x1 - x3) - y1) % self.p

    def times(self, scalar, point):
        total = None
        for bit in f"{scalar % self.order:b}":
            total = self.add(total, total)
            total = self.add(total, point) if bit == "1" else total
        return total

    def encode(self, point):
        if point in (None, N):
            return bytes(32)
        x, y = point
        if self.is_jq:
            is_other = self.over(x * x - self.b, (x + self.a) * x + self.b) % 2
        else:
            is_other = pow(x, self.p // 2, self.p) == 1
        x, y = self.add(point, N) if is_other else point
        return encoded(self.over(x, y) if self.is_jq else self.over(y, x))

    def key(self, data):
        """The point, or None for what is no public key."""
        if not 0 < number(data) < self.p:
            return None
        w = self.over(1, number(data)) if self.is_jq else number(data)
        root = sqrt_mod((w * w - self.a) ** 2 - 4 * self.b, self.p)
        xs = [] if root is None else [self.over(w * w - self.a + each, 2) for each in (int(root), -int(root))]
        return next((point for x in xs if self.encode(point := (x, w * x % self.p)) == data), None)

    def public_key(self, private):
        return self.encode(self.times(number(private), self.base)) if 0 < number(private) < self.order else bytes(32)

    def digest(self, label, data):
        return blake2s(data).digest() if self.is_jq else shake_256(f"{self.name}-{label}:".encode() + data).digest(32)

    def challenge(self, commitment, key, message, mark=b""):
        digest = self.digest("sign-e", commitment + key + (mark or (b"R" if self.is_jq else b":")) + message)
        return digest[:16] if self.is_jq else digest

    def sign(self, private, message, nonce=None, seed=b""):
        key = self.public_key(private)
        if nonce is None:
            data = private + key * self.is_jq + len(seed).to_bytes(8, "little") + seed
            data += (b"R" if self.is_jq else b":") + message
            nonce = number(self.digest("sign-k", data))
        challenge = self.challenge(commitment := self.encode(self.times(nonce, self.base)), key, message)
        response = encoded((nonce + number(challenge) * number(private)) % self.order)
        return (challenge if self.is_jq else commitment) + response

    def verify(self, key, signature, message, mark=b""):
        first, s, point = signature[:-32], number(signature[-32:]), self.key(key)
        if point is None or s >= self.order:
            return False
        h = number(first if self.is_jq else self.challenge(first, key, message, mark))
        commitment = self.encode(self.add(self.times(s, self.base), self.times(-h, point)))
        return first == (self.challenge(commitment, key, message, mark) if self.is_jq else commitment)

    def secret(self, private, peer, shared):
        """`shared` is the product's encoding, or None."""
        keys = b"".join(sorted([self.public_key(private), peer], key=bytes if self.is_jq else number))
        if self.is_jq:
            return self.digest("", keys + (b"S" + shared if shared else b"F" + private))
        return self.digest(
            "ecdh", (b"\0" + encoded(number(shared) ** 2 % self.p) if shared else b"\xff" + private) + keys
        )

    def exchange(self, private, peer):
        point = self.key(peer)
        return self.secret(private, peer, point and self.encode(self.times(number(private), point)))


_S_PRIME = 2**255 - 3957
_S_BASE = 26116555989003923291153849381583511726884321626891190016751861153053671511729, 3
_CURVES = {
    "e": (2**255 - 18651, 0, -2, 2**254 - 131528281291764213006042413802501683931, (2, 1)),
    "s": (_S_PRIME, -1, (_S_PRIME + 1) // 2, 2**254 + 56904135270672826811114353017034461895, _S_BASE),
}
MODELS = [Model(family + name, *each) for family in ("jq255", "do255") for name, each in _CURVES.items()]
