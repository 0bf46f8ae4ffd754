"""The self-test's inputs and answers for a double-odd curve, from Python's integers and hashes."""

from dataclasses import dataclass
from fractions import Fraction
from hashlib import blake2s, shake_256
from itertools import count

from ...descriptions.scheme import Columns, Scheme
from ...formulas.curve import Point
from .kernels import MESSAGE_LENGTHS, arbitrary
from .model import number_of

_SIZE = 32


def _bytes(number: int) -> bytes:
    return number.to_bytes(_SIZE, "little")


@dataclass(frozen=True)
class _Model:
    scheme: Scheme

    def encoding(self, point: Point) -> bytes:
        curve, (e, u) = self.scheme.group.double_odd, point
        if not self.scheme.group.encoding.reciprocal:
            return _bytes((-u if e % 2 else u) % curve.prime)
        is_square = curve.is_square(Fraction(e + 1 - curve.shape.a * u * u, 2))
        return _bytes(pow(-u if is_square else u, -1, curve.prime))

    def public_key(self, private: int) -> bytes:
        curve = self.scheme.group.curve
        return self.encoding(curve.times(private, curve.base))

    def digest(self, label: str, *parts: bytes) -> bytes:
        if not self.scheme.group.encoding.reciprocal:
            return blake2s(b"".join(parts)).digest()
        return shake_256(b"".join([f"{self.scheme.group.curve.name}-{label}:".encode(), *parts])).digest(_SIZE)

    def mark(self, hash_name: str) -> bytes:
        """What says whether a message is a digest, and of which hash."""
        if self.scheme.group.encoding.reciprocal:
            return f"{hash_name}:".encode()
        return f"H{hash_name}\0".encode() if hash_name else b"R"

    def sign(self, private: int, key: bytes, message: bytes, hash_name: str = "", seed: bytes = b"") -> bytes:
        order, has_r = self.scheme.group.curve.order, self.scheme.group.encoding.reciprocal
        marked = self.mark(hash_name) + message
        seeded = len(seed).to_bytes(8, "little") + seed
        nonce = number_of(self.digest("sign-k", _bytes(private), b"" if has_r else key, seeded, marked)) % order
        commitment = self.public_key(nonce)
        challenge = self.digest("sign-e", commitment, key, marked)[: self.scheme.signature_bytes - _SIZE]
        return (commitment if has_r else challenge) + _bytes((nonce + number_of(challenge) * private) % order)

    def exchange(self, private: int, key: bytes, peer: bytes, peers_private: int | None) -> bytes:
        """With no private key, the peer is no public key."""
        shared = self.public_key(private * peers_private) if peers_private else _bytes(private)
        if not self.scheme.group.encoding.reciprocal:
            return self.digest("ecdh", *sorted([key, peer]), b"S" if peers_private else b"F", shared)
        if peers_private:
            shared = _bytes(number_of(shared) ** 2 % self.scheme.group.curve.prime)
        return self.digest("ecdh", b"\x00" if peers_private else b"\xff", shared, *sorted([key, peer], key=number_of))


def double_odd_answers(scheme: Scheme, hash_name: str) -> Columns:
    """Each key's peer is the next key, and the last one's is a number that encodes nothing."""
    curve, model, (text,) = scheme.group.double_odd, _Model(scheme), arbitrary("text", max(MESSAGE_LENGTHS), 1)
    privates = [number_of(each) % curve.order for each in arbitrary("key", _SIZE)]
    keys = [*map(model.public_key, privates)]
    u = next(each for each in count(2) if not curve.is_square(curve.e_squared(each)))
    peers = [*keys[1:], _bytes(pow(u, -1 if scheme.group.encoding.reciprocal else 1, curve.prime))]
    signatures = [*map(model.sign, privates, keys, (text[:length] for length in MESSAGE_LENGTHS))]
    # Anyone can sign for the neutral element. The other flaw is an s that is not reduced.
    unreduced = signatures[0][:-_SIZE] + _bytes(number_of(signatures[0][-_SIZE:]) + curve.order)
    (seed,) = arbitrary("nonce seed", 7, 1)
    return {
        "NONCE_SEED": [seed],
        "MARKED_SIGNATURE": [model.sign(privates[0], keys[0], text[:_SIZE], hash_name, seed)],
        "TEXT": [text],
        "SEEDS": [*map(_bytes, privates)],
        "KEYS": keys,
        "SIGNATURES": signatures,
        "CRAFTED_KEYS": [_bytes(0), keys[0]],
        "CRAFTED_SIGNATURES": [model.sign(0, _bytes(0), b""), unreduced],
        "POINTS": peers,
        "SHARED": [*map(model.exchange, privates, keys, peers, [*privates[1:], None])],
    }
