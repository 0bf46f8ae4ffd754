"""SHA-512's compression function and constants, as FIPS 180-4 defines them in its sections 4.1.3, 4.2.3 and 6.4.2."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import xor

from sympy import integer_nthroot, prime

from ..machine.terms import ONES
from .forms import Bitwise, Forms, NormalForm

STATE_WORDS, BLOCK_WORDS, ROUNDS = 8, 16, 80


@cache
def _roots(degree: int, count: int) -> tuple[int, ...]:
    """The first 64 bits of the fractional parts of the square or cube roots of the first `count` primes."""
    primes = (int(prime(index + 1)) for index in range(count))
    return tuple(int(integer_nthroot(each << (64 * degree), degree)[0]) & ONES for each in primes)


def initial_state() -> tuple[int, ...]:
    return _roots(2, STATE_WORDS)


def round_constants() -> tuple[int, ...]:
    return _roots(3, ROUNDS)


def _big_endian(word: Bitwise) -> Bitwise:
    byte = Bitwise.constant(0xFF)
    return reduce(xor, (((word >> at) & byte) << (56 - at) for at in range(0, 64, 8)))


def compress(forms: Forms, state: Sequence[NormalForm], block: Sequence[NormalForm]) -> list[NormalForm]:
    """The next state. `block` is the message's bytes, each eight of them as a little-endian number."""
    add, bits = forms.add, forms.bits

    def small_sigma(word: NormalForm, first: int, second: int, shift: int) -> Bitwise:
        return bits(word).rotated(first) ^ bits(word).rotated(second) ^ (bits(word) >> shift)

    def big_sigma(word: NormalForm, *counts: int) -> Bitwise:
        return reduce(xor, map(bits(word).rotated, counts))

    def choice(x: Bitwise, y: Bitwise, z: Bitwise) -> Bitwise:
        return (x & y) ^ (~x & z)

    def majority(x: Bitwise, y: Bitwise, z: Bitwise) -> Bitwise:
        return (x & y) ^ (x & z) ^ (y & z)

    w: list[NormalForm] = [_big_endian(bits(each)) for each in block]
    for t in range(BLOCK_WORDS, ROUNDS):
        w.append(add(small_sigma(w[t - 2], 19, 61, 6), w[t - 7], small_sigma(w[t - 15], 1, 8, 7), w[t - 16]))
    a, b, c, d, e, f, g, h = state
    for constant, word in zip(round_constants(), w, strict=True):
        t1 = add(h, big_sigma(e, 14, 18, 41), choice(*map(bits, (e, f, g))), Bitwise.constant(constant), word)
        t2 = add(big_sigma(a, 28, 34, 39), majority(*map(bits, (a, b, c))))
        a, b, c, d, e, f, g, h = add(t1, t2), a, b, c, add(d, t1), e, f, g
    return list(map(add, state, (a, b, c, d, e, f, g, h)))
