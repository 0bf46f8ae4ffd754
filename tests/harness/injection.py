"""Signatures for a hash that the test chooses, and hashes that have a chosen half-size split."""

from functools import cache
from math import gcd

from .cases import Case
from .edge_cases import COMMITMENTS, KEYS, NONCE, SECRET
from .reference import Item, L, to_bytes

ORDER = 8 * L  # of the whole curve


def injected(name, h, *, torsion=1, residue=0, s=None):
    """A key with TORSION[torsion] in it, and a signature for which S·B − h·A − R is TORSION[residue]."""
    s = (NONCE + h * SECRET) % L if s is None else s
    signature = COMMITMENTS[(-(h % L) * torsion - residue) % 8].encoding + to_bytes(s)
    return Case(name, Item(KEYS[torsion].encoding, signature, b""), to_bytes(h, 64))


def three_ways(name, h):
    """Valid under every rule, under the cofactored ones alone, and under none."""
    return [
        injected(f"{name}, exact", h),
        injected(f"{name}, residue of order 2", h, residue=4),
        injected(f"{name}, forged", h, s=(NONCE + (h + 1) * SECRET) % L),
    ]


def hash_with_split(rng, u_bits, v_bits, error=0):
    """(h, u, v) with h below ℓ, u odd, and u·h = v + error (mod 8ℓ). v has either sign."""
    while True:
        u = rng.getrandbits(u_bits) | (1 << (u_bits - 1)) | 1
        v = rng.choice([1, -1]) * (rng.getrandbits(v_bits) | (1 << (v_bits - 1)))
        h = (v + error) * pow(u, -1, ORDER) % ORDER
        if h < L and gcd(u, v) == 1:
            return h, u, v


def hash_with_quotients(quotients):
    """A hash on which Euclid's algorithm, from (8ℓ, h), starts with these quotients, as far as 255 bits reach."""
    above, below = 1, 0
    for quotient in reversed(quotients):
        above, below = quotient * above + below, above
    return ORDER * below // above


@cache
def split_of(h):
    """A short (u, v) with u odd and v = u·h (mod 8ℓ), from Euclid's algorithm."""
    rows = [(0, ORDER), (1, h)]
    while rows[-1][1]:
        (u0, v0), (u1, v1) = rows[-2:]
        rows.append((u0 - v0 // v1 * u1, v0 % v1))
    u, v = min((row for row in rows if row[0] % 2), key=lambda row: max(abs(row[0]), row[1]))
    return (u, v) if u > 0 else (-u, -v)


def encode_split(u, v):
    return to_bytes(u) + to_bytes(abs(v) | ((v < 0) << 255))
