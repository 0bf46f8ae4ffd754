"""SHAKE256's absorption of one block, as FIPS 202 defines it in its sections 3.2, 3.3 and 4."""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import product
from operator import xor

from .forms import Bitwise, Forms, NormalForm

STATE_WORDS, BLOCK_WORDS, ROUNDS = 25, 17, 24
_PLACES = [(x, y) for y, x in product(range(5), repeat=2)]  # in the order of the state's words
State = dict[tuple[int, int], Bitwise]


def initial_state() -> tuple[int, ...]:
    return (0,) * STATE_WORDS


def _rc(t: int) -> int:
    """Algorithm 5: bit t of the output of a linear feedback shift register."""
    r = [1, 0, 0, 0, 0, 0, 0, 0]
    for _ in range(t % 255):
        r = [0, *r]
        r = [bit ^ r[8] if index in (0, 4, 5, 6) else bit for index, bit in enumerate(r[:8])]
    return r[0]


@cache
def round_constants() -> tuple[int, ...]:
    return tuple(sum(_rc(j + 7 * index) << (2**j - 1) for j in range(7)) for index in range(ROUNDS))


def _theta(a: State) -> State:
    c = [reduce(xor, (a[x, y] for y in range(5))) for x in range(5)]
    return {(x, y): a[x, y] ^ c[(x - 1) % 5] ^ c[(x + 1) % 5].rotated(-1) for x, y in _PLACES}


def _rho(a: State) -> State:
    turned = dict(a)
    x, y = 1, 0
    for t in range(24):
        turned[x, y] = a[x, y].rotated(-(t + 1) * (t + 2) // 2)
        x, y = y, (2 * x + 3 * y) % 5
    return turned


def _pi(a: State) -> State:
    return {(x, y): a[(x + 3 * y) % 5, x] for x, y in _PLACES}


def _chi(a: State) -> State:
    return {(x, y): a[x, y] ^ (~a[(x + 1) % 5, y] & a[(x + 2) % 5, y]) for x, y in _PLACES}


def absorb(forms: Forms, state: Sequence[NormalForm], block: Sequence[NormalForm]) -> list[NormalForm]:
    """The next state.

    The degree doubles in each round, so no normal form could hold several rounds. Each round therefore starts by
    replacing its words with atoms. A kernel's words get the same atoms where it stores them between rounds.
    """
    words = [*map(forms.bits, state)]
    words[:BLOCK_WORDS] = map(xor, words, map(forms.bits, block))
    for constant in round_constants():
        a = dict(zip(_PLACES, map(forms.named, words), strict=True))
        a = _chi(_pi(_rho(_theta(a))))
        a[0, 0] ^= Bitwise.constant(constant)  # iota
        words = [a[place] for place in _PLACES]
    return [*words]
