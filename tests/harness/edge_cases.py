"""Crafted signatures that tell the rules apart. The reference decides their verdicts."""

import random
from functools import cache
from itertools import product
from typing import NamedTuple

from .cases import Case, flip_bit, honest_cases
from .reference import NEUTRAL, B, Item, L, decode, sign_with, to_bytes, to_number
from .specials import LARGE_NON_CANONICAL, OFF_CURVE, OUT_OF_RANGE_SCALARS, SMALL_ENCODINGS, TORSION

_rng = random.Random("edge cases")
SECRET, NONCE = _rng.randrange(L), _rng.randrange(L)


class Known(NamedTuple):
    """An encoding of scalar·B + TORSION[torsion]."""

    name: str
    encoding: bytes
    scalar: int
    torsion: int


def _mixed(scalar):
    return [Known(f"large + T{t}", (scalar * B + TORSION[t]).encode(), scalar, t) for t in range(8)]


KEYS, COMMITMENTS = _mixed(SECRET), _mixed(NONCE)
SMALL = [
    Known(f"small {n}", encoding, 0, TORSION.index(decode(encoding))) for n, encoding in enumerate(SMALL_ENCODINGS)
]


def _signed(a, r):
    """Signatures that satisfy the cofactored equation: one that is exact, and one that is not, where they exist."""
    found = {}
    for attempt in range(100):
        item = sign_with(a.encoding, a.scalar, r.encoding, r.scalar, b"attempt %d" % attempt)
        exact = (to_number(item.digest()) % L * a.torsion + r.torsion) % 8 == 0
        found.setdefault("exact" if exact else "with a torsion residue", item)
    return [Case(f"A {a.name}, R {r.name}, {kind}", item) for kind, item in found.items()]


def _torsion():
    pairs = [*product(KEYS, COMMITMENTS)]
    pairs += product(SMALL, [COMMITMENTS[0], COMMITMENTS[4]])
    pairs += product([KEYS[0], KEYS[1]], SMALL)
    pairs += [(a, SMALL[(n + shift) % len(SMALL)]) for n, a in enumerate(SMALL) for shift in (0, 5)]
    return [case for a, r in pairs for case in _signed(a, r)]


def _with_s(item, s):
    return item._replace(signature=item.signature[:32] + to_bytes(s))


def _range_of_s():
    """Each S here satisfies the equation, or would with its high bits dropped, so only its range decides."""
    honest = honest_cases(1)[0].item
    s = to_number(honest.signature[32:])
    for multiple in (1, 2, 4, 8, 14):
        yield Case(f"S + {multiple}ℓ", _with_s(honest, s + multiple * L))
    for bit in (253, 254, 255):
        yield Case(f"S with bit {bit} set", _with_s(honest, s | (1 << bit)))
    for s in [0, 1, 2**252 - 1, 2**252, L - 2**64, L - 1, *OUT_OF_RANGE_SCALARS]:
        yield Case(f"neutral A, S = {s:#x}", Item(NEUTRAL.encode(), (s * B).encode() + to_bytes(s), b""))


def _hashed_after_reencoding():
    """Valid for a verifier that hashes the canonical form of R, and not the bytes that it was given."""
    for r in SMALL[8:]:
        item = sign_with(KEYS[0].encoding, SECRET, decode(r.encoding).encode(), 0, b"re-encoded")
        yield Case(f"R {r.name}, hashed in canonical form", item._replace(signature=r.encoding + item.signature[32:]))


def _undecodable():
    """Valid for a verifier that takes a failed decoding for the neutral point, or ends up comparing 0 with 0."""
    for encoding in [*OFF_CURVE, *LARGE_NON_CANONICAL[:2], b"\xff" * 32]:
        yield Case(f"A {encoding.hex()}", sign_with(encoding, 0, COMMITMENTS[0].encoding, NONCE, b"A"))
        yield Case(f"R {encoding.hex()}", sign_with(KEYS[0].encoding, SECRET, encoding, 0, b"R"))
        yield Case(f"A and R {encoding.hex()}", sign_with(encoding, 0, encoding, 0, b"both"))


def _near_misses():
    """Valid for a verifier that compares one coordinate alone, or loses a sign."""
    a, r = KEYS[0].encoding, NONCE * B
    yield Case("R with x negated", sign_with(a, SECRET, (-r).encode(), NONCE, b"x"))
    yield Case("R with y negated", sign_with(a, SECRET, (TORSION[4] - r).encode(), NONCE, b"y"))
    yield Case("A negated", sign_with(a, -SECRET, r.encode(), NONCE, b"a"))
    for small in SMALL[:8]:
        yield Case(f"A {small.name}, wrong S", sign_with(small.encoding, 0, r.encode(), NONCE + 1, b"s"))
    honest = honest_cases(1)[0]
    for field, bit in [("public_key", 0), ("public_key", 255), ("signature", 0), ("signature", 256), ("message", 0)]:
        yield flip_bit(honest, field, bit)


@cache
def edge_cases():
    groups = honest_cases(8), _torsion(), _range_of_s(), _hashed_after_reencoding(), _undecodable(), _near_misses()
    return [case for group in groups for case in group]
