"""Key agreement on P-256, from bytes to bytes, as a kernel for every backend.

Usage: python p256_ecdh.py FOLDER && edlanes audit FOLDER

The two point formulas are Renes, Costello and Batina's (2016). They are complete, so no input needs a branch.
"""

import sys
from pathlib import Path

from edlanes.gen.library import (
    ONE,
    ZERO,
    Bytes,
    Digit,
    Options,
    Projective,
    Term,
    formula,
    generate,
    lookup,
    parse_prime,
    repeat,
    windows,
    write_folder,
)

PRIME = parse_prime("p256")
B = 0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B  # y² = x³ - 3·x + B
WIDTH = 5  # bits of the secret for each addition


def thrice(x: Term) -> Term:
    return x + x + x


@formula("shortw/projective-3/addition", curve="P-256")
def add_points(p: Projective, q: Projective) -> Projective:
    """P + Q, for any two points."""
    xx, yy, zz = p.x * q.x, p.y * q.y, p.z * q.z
    xy = (p.x + p.y) * (q.x + q.y) - (xx + yy)
    yz = (p.y + p.z) * (q.y + q.z) - (yy + zz)
    xz = (p.x + p.z) * (q.x + q.z) - (xx + zz)
    shift = thrice(xz - B * zz)
    plus, minus = yy + shift, yy - shift
    bend, slope = thrice(B * xz - thrice(zz) - xx), thrice(xx - zz)
    return Projective(xy * plus - yz * bend, plus * minus + slope * bend, yz * minus + xy * slope)


@formula("shortw/projective-3/doubling", curve="P-256")
def double_point(p: Projective) -> Projective:
    """2·P, for any point."""
    xx, yy, zz = p.x**2, p.y**2, p.z**2
    x2, z2 = p.x + p.x, p.z + p.z
    xy, yz, xz = x2 * p.y, z2 * p.y, x2 * p.z
    shift = thrice(xz - B * zz)
    plus, minus = yy + shift, yy - shift
    bend, slope = thrice(B * xz - thrice(zz) - xx), thrice(xx - zz)
    return Projective(xy * plus - yz * bend, plus * minus + slope * bend, (yz + yz) * (yy + yy))


@formula("custom", constant_time=True)
def ecdh(secret: Bytes, peer_x: Bytes, peer_y: Bytes) -> dict[str, Term]:
    """The x of secret·(peer_x, peer_y), all big-endian. It is not valid, and zero, off the curve or at infinity."""
    peer_x, peer_y = peer_x.big_endian(), peer_y.big_endian()
    x, y = peer_x.number(), peer_y.number()
    on_curve = peer_x.is_reduced() & peer_y.is_reduced() & (y**2).equals((x**2 - 3) * x + B)

    table = [Projective(ZERO, ONE, ZERO), Projective(x, y, ONE)]
    for k in range(2, 2 ** (WIDTH - 1) + 1):
        table.append(add_points(table[k - 1], table[1]) if k % 2 else double_point(table[k // 2]))

    def step(total: Projective, digit: Digit) -> Projective:
        for _ in range(WIDTH):
            total = double_point(total)
        entry = lookup(table, digit.size)
        signed = entry._replace(y=digit.negative.select(-entry.y, entry.y))
        return Projective(*add_points(total, signed))

    total = repeat(windows(secret.big_endian(), 256, WIDTH), step, table[0])
    valid = on_curve & ~total.z.is_zero()
    shared = valid.select(total.x * total.z.inverse(), 0)
    return {"shared": shared.to_bytes(big_endian=True), "valid": valid}


if __name__ == "__main__":
    write_folder(Path(sys.argv[1]), generate(Options(groups=(), formulas=(ecdh,), prime=PRIME, prefix="agree")))
