"""Families of hashes that no search could find."""

import random
from functools import cache

from .injection import ORDER, hash_with_quotients, hash_with_split, three_ways
from .reference import L
from .specials import EXTREME_SCALARS


def extreme_hashes():
    return {f"h = {h:#x}": h for h in EXTREME_SCALARS}


def unreduced_hashes():
    """Digests at which the reduction mod ℓ needs its last correction, or just does not."""
    multiples = [1, 2, 2**128, 2**259, 2**512 // L - 1, 2**512 // L]
    digests = [k * L + offset for k in multiples for offset in (-1, 0, 1)]
    digests += [2**bits - offset for bits in range(253, 512, 13) for offset in (0, 1)] + [2**512 - 1, 2**512 - 2**252]
    return {f"digest {digest:#x}": digest for digest in digests}


def every_length_of_split():
    """Short u with short v, and either one short with the other long. Where the shortest pair has an even u, the
    shortest with an odd u is long, and so those are here too."""
    rng = random.Random("lengths")
    hashes = {}
    for bits in range(5, 251):
        hashes[f"u of {bits} bits, v of {255 - bits}"] = hash_with_split(rng, bits, 255 - bits)[0]
    for bits in range(5, 140):
        hashes[f"u and v of {bits} bits"] = hash_with_split(rng, bits, bits)[0]
    for bits in [*range(8, 112, 4), *range(112, 128)] * 2:
        even = 2 * (rng.getrandbits(bits - 1) | (1 << (bits - 2)))
        h = (rng.randrange(even // 8) | 1) * ORDER // even + rng.choice([0, 1])
        hashes[f"an even u of {bits} bits, h = {h:#x}"] = h % L
    return hashes


def odd_quotients():
    """Runs of the smallest quotients, and a quotient too large for a word or a double at each depth."""
    rng = random.Random("quotients")
    hashes = {f"quotients all {q}": hash_with_quotients([8] + [q] * 200) for q in (1, 2, 3, 255, 2**16, 2**26)}
    for depth in (0, 1, 10, 35, 36, 50, 65, 70, 75):
        for bits in (20, 26, 29, 31, 32, 51, 52, 53, 63, 64, 100):
            small = [rng.randint(1, 4) for _ in range(200)]
            huge = 2**bits + rng.choice([-1, 0, 1])
            quotients = [8, *small[: depth - 1], huge, *small[depth:]] if depth else [huge, *small]
            hashes[f"quotient {depth} is near 2^{bits}"] = hash_with_quotients(quotients)
    return hashes


@cache
def cases_of(family):
    return [case for name, h in family().items() for case in three_ways(name, h)]
