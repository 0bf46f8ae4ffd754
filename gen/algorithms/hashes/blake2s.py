"""BLAKE2s's compression function (RFC 7693), on one message a lane.

Each of its 32-bit words is the lower half of one of ours. No sum or exclusive or moves a bit downward, so only a
rotation has to clear the upper half.
"""

from functools import cache

from ...descriptions.scheme import BLAKE2S
from ...ir.block import Value
from ...ir.memory import WORD, Array, Rows
from ...ir.program import Table
from ...lowering.kernel import Kernel, computes
from . import sha512

_BITS, _CHAIN, _WORDS = 32, 8, 16
_PARAMETERS = 0x01010020  # no tree, no key, and a digest of 32 bytes
_ORDERS = (
    "0123456789abcdef", "ea489fd61c02b753", "b8c052fdae367194", "7931dcbe265a40f8", "905724afe1bc683d",
    "2c6a0b834d75fe19", "c51fed4a0763928b", "db7ec13950f4862a", "6fe9b308c2d714a5", "a2847615fb9e3cd0",
)  # fmt: skip


def _roots() -> list[int]:
    return [word >> _BITS for word in sha512.initial_state().words]


@cache
def initial_state() -> Table:
    first, *others = _roots()
    doc = "The chain value for a digest of 32 bytes, the count of bytes, and the flag of the last block."
    return Table("hash_initial", doc, 5, (first ^ _PARAMETERS, *others, 0, 0))


def _rotated(word: Value, count: int) -> Value:
    clean = word.low_bits(_BITS)
    return (clean >> count) ^ clean.wrapping_shl(_BITS - count)


def _mix(v: list[Value], places: list[int], x: Value, y: Value) -> None:
    a, b, c, d = (v[at] for at in places)
    for word, first, second in ((x, 16, 12), (y, 8, 7)):
        a = a.wrapping_add(word).wrapping_add(b)
        d = _rotated(d ^ a, first)
        c = c.wrapping_add(d)
        b = _rotated(b ^ c, second)
    for at, word in zip(places, (a, b, c, d), strict=True):
        v[at] = word.named(f"v[{at}]")


@computes("{state} = BLAKE2s's compression of {state} and {blocks}")
def blake2s_blocks(k: Kernel) -> None:
    """Absorbs one 64-byte block a lane. `blocks` holds a pointer to each. The caller sets the count and the flag."""
    state = k.inout("state", Array(k.types.vector, BLAKE2S.state_words))
    blocks, (*chain, count, last) = k.input("blocks", k.types.rows(WORD)), state.parts()
    message, working = (k.local(name, Array(k.types.vector, _WORDS)) for name in ("message", "working"))
    k.phase("hash")
    with k.block("read the blocks") as block:
        pairs = block.load_rows(Rows(blocks, indirect=True), BLAKE2S.block_bytes // WORD)
        block.store_all(message, [half for pair in pairs for half in (pair, pair >> _BITS)])
        roots = [block.value(block.means(f"root_{index}", each)) for index, each in enumerate(_roots())]
        extras: list[Value | int] = [0, 0, 0, 0, block.load(count), block.load(count) >> _BITS, block.load(last), 0]
        block.store_all(working, [*map(block.load, chain), *map(Value.__xor__, roots, extras)])
    for number, order in enumerate(_ORDERS):
        with k.block(f"round {number}") as block:
            v, words = block.load_all(working), [block.load(message[int(each, 16)]) for each in order]
            for step in range(_CHAIN):
                slant, column = divmod(step, 4)
                block.note = f"G on {'diagonal' if slant else 'column'} {column}"
                _mix(v, [4 * row + (column + slant * row) % 4 for row in range(4)], *words[2 * step : 2 * step + 2])
            block.store_all(working, v)
    with k.block("add to the state") as block:
        v = block.load_all(working)
        for place, low, high in zip(chain, v, v[_CHAIN:], strict=False):
            block.store(place, (block.load(place) ^ low ^ high).low_bits(_BITS))
