"""BLAKE2s's compression function, as RFC 7693 defines it in its sections 2.5 to 3.2.

BLAKE2s has words of 32 bits, and each is held in the lower half of a 64-bit form. The lower half of a sum or an
exclusive or depends only on the lower halves of its operands. So the upper halves may hold anything, and are cleared
only before a rotation and in the result.
"""

from collections.abc import Sequence
from math import isqrt

from .forms import Bitwise, Forms, NormalForm

STATE_WORDS = 10  # the eight words of the chain value, the count of bytes, and the flag for the last block
BLOCK_WORDS = 8  # each holds two words of the message
_LOWER = Bitwise.constant(2**32 - 1)
_IV = tuple(isqrt(prime << 64) % 2**32 for prime in (2, 3, 5, 7, 11, 13, 17, 19))
_SIGMA = (
    (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    (14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3),
    (11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4),
    (7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8),
    (9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13),
    (2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9),
    (12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11),
    (13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10),
    (6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5),
    (10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0),
)
# The words of v that each call of G mixes: the four columns, and then the four diagonals.
_PLACES = (
    *((0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15)),
    *((0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)),
)


def initial_state() -> tuple[int, ...]:
    """For a digest of 32 bytes, with no key."""
    return _IV[0] ^ 0x01010000 ^ 32, *_IV[1:], 0, 0


def compress(forms: Forms, state: Sequence[NormalForm], block: Sequence[NormalForm]) -> list[NormalForm]:
    """The next state. The count and the flag stay as they are."""
    add, bits = forms.add, forms.bits
    *h, t, f = state

    def rotated(first: NormalForm, second: NormalForm, count: int) -> Bitwise:
        """(first ^ second) >>> count, on 32 bits."""
        word = (bits(first) ^ bits(second)) & _LOWER
        return (word >> count) ^ (word << (32 - count))

    m = [half for word in block for half in (word, bits(word) >> 32)]
    v: list[NormalForm] = [*h, *map(Bitwise.constant, _IV)]
    for at, extra in ((12, bits(t)), (13, bits(t) >> 32), (14, bits(f))):
        v[at] = bits(v[at]) ^ extra
    for s in _SIGMA:
        for (a, b, c, d), x, y in zip(_PLACES, s[::2], s[1::2], strict=True):
            v[a] = add(v[a], v[b], m[x])
            v[d] = rotated(v[d], v[a], 16)
            v[c] = add(v[c], v[d])
            v[b] = rotated(v[b], v[c], 12)
            v[a] = add(v[a], v[b], m[y])
            v[d] = rotated(v[d], v[a], 8)
            v[c] = add(v[c], v[d])
            v[b] = rotated(v[b], v[c], 7)
    chain_value = [(bits(h[i]) ^ bits(v[i]) ^ bits(v[i + 8])) & _LOWER for i in range(8)]
    return [*chain_value, t, f]
