"""Wrong splits to offer the half method.

With v = u·h (mod 8ℓ) and u odd, it tests (u·S mod ℓ)·B − v·A − u·R in place of S·B − h·A − R. Each split
here comes with a valid signature and with a forgery, made so that the wrong split accepts it where one can be."""

import random
from functools import cache

from .edge_cases import NONCE, SECRET
from .injection import encode_split, hash_with_split, injected
from .reference import L


def offered(name, h, u, v):
    """An exact signature, one with a residue of order 2, and a forgery, all with this split."""
    fooling = v * pow(u, -1, L) if u % L and (v - u * h) % L else h + 1
    cases = [
        injected(f"{name}, exact", h),
        injected(f"{name}, residue of order 2", h, residue=4),
        injected(f"{name}, forged", h, s=(NONCE + fooling * SECRET) % L),
    ]
    return [case._replace(split=encode_split(u, v)) for case in cases]


@cache
def plainly_broken():
    rng = random.Random("broken")
    h, u, v = hash_with_split(rng, 120, 120)
    splits = {
        "u = v = 0": (h, 0, 0),
        "u = v = 0 for h = 0": (0, 0, 0),
        "u = 0": (h, 0, v),
        "v = 0": (h, u, 0),
        "u doubled, and v": (h, 2 * u, 2 * v),
        "u times 8, and v": (h, 8 * u, 8 * v),
        "v negated": (h, u, -v),
        "u and v exchanged": (h, abs(v) | 1, u),
        "u = ℓ, which is odd and congruent": (h, L, L * ((h + 4) % 8 - 4)),
        "u = ℓ for h = 0": (0, L, 0),
        "all ones": (h, 2**256 - 1, 1 - 2**255),
        "right, but full length": (h, 1, h),
    }
    # Right mod ℓ, but not mod 8ℓ.
    splits |= {f"wrong by {k}ℓ": hash_with_split(rng, 127, 127, k * L) for k in (1, 2, 4)}
    return [case for name, split in splits.items() for case in offered(name, *split)]


@cache
def subtly_broken():
    """Splits that pass a check which drops some bits of u, of v or of the congruence."""
    rng = random.Random("subtle")
    splits = {f"wrong by 2^{bit}": hash_with_split(rng, 127, 127, 2**bit) for bit in range(0, 400, 3)}
    h, u, v = hash_with_split(rng, 127, 127)
    for bit in [*range(126, 146), *range(146, 255, 6), 254]:
        splits[f"bit {bit} of u flipped"] = h, u ^ (1 << bit), v
        splits[f"bit {bit} of v flipped"] = h, u, v + (1 << bit if v > 0 else -1 << bit)
        splits[f"right, with u of {bit} bits"] = hash_with_split(rng, bit, 120)
        splits[f"right, with v of {bit} bits"] = hash_with_split(rng, 120, bit)
    return [case for name, split in splits.items() for case in offered(name, *split)]
