"""SHAKE256's sponge, on one message a lane. Word x + 5y of the state is what FIPS 202 calls the lane (x, y)."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from ...descriptions.scheme import SHAKE256
from ...ir.block import Value
from ...ir.memory import ROW_WORDS, WORD, Array, Bytes, Rows
from ...ir.program import Table
from ...lowering.kernel import Kernel, computes

_ROUNDS, _BLOCK_WORDS, _SIDE = 24, SHAKE256.block_bytes // WORD, range(5)


@cache
def initial_state() -> Table:
    return Table("hash_initial", "The empty sponge.", 5, (0,) * SHAKE256.state_words)


def _register_bits() -> Iterator[int]:
    """What the shift register for x^8 + x^6 + x^5 + x^4 + 1 puts out."""
    register = 1
    while True:
        yield register & 1
        register = (register << 1) ^ (0x171 if register >> 7 else 0)


@cache
def _round_constants() -> Table:
    bits = _register_bits()
    words = tuple(sum(bit << (2**j - 1) for j, bit in enumerate(islice(bits, 7))) for _ in range(_ROUNDS))
    return Table("shake256_rounds", "What each round of Keccak adds to the first word.", 4, words)


def _rotations() -> dict[tuple[int, int], int]:
    """To the left. They are the triangular numbers, along the path on which π moves the words."""
    counts, (x, y) = {(0, 0): 0}, (1, 0)
    for step in range(1, SHAKE256.state_words):
        counts[x, y] = step * (step + 1) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return counts


def _left(word: Value, count: int) -> Value:
    return word.rotate_right(64 - count) if count else word


def _round(a: Sequence[Value], constant: Value) -> Iterator[Value]:
    """The next state, made row by row so that few words are alive at once."""
    block, rotations = constant.block, _rotations()
    block.note = "theta: the parity of each column"
    c = [block.emit("xor3", block.emit("xor3", *a[x:15:5]), *a[15 + x :: 5]).named(f"C[{x}]") for x in _SIDE]
    d = [(c[x - 1] ^ _left(c[(x + 1) % 5], 1)).named(f"D[{x}]") for x in _SIDE]
    for y in _SIDE:
        block.note = f"theta, rho, pi and chi for row {y}"
        sources = [((x + 3 * y) % 5, x) for x in _SIDE]
        b = [_left(a[i + 5 * j] ^ d[i], rotations[i, j]).named(f"B[{j},{y}]") for i, j in sources]
        for x in _SIDE:
            word = b[x] ^ b[(x + 2) % 5].without(b[(x + 1) % 5])
            yield (word if x or y else word ^ constant).named(f"A'[{x},{y}]")


@computes("{state} = Keccak's permutation of {state} and {blocks}")
def shake256_blocks(k: Kernel) -> None:
    """Absorbs one 136-byte block a lane. `blocks` holds a pointer to each."""
    state = k.inout("state", Array(k.types.vector, SHAKE256.state_words))
    blocks = k.input("blocks", k.types.rows(WORD))
    k.phase("hash")
    with k.block("add the blocks") as block:
        rest = _BLOCK_WORDS % ROW_WORDS  # rows are read in whole units, so the last one overlaps the one before
        words = block.load_rows(Rows(blocks, indirect=True), _BLOCK_WORDS - rest)
        words += block.load_rows(Rows(blocks, indirect=True, skip=WORD * (_BLOCK_WORDS - ROW_WORDS)), ROW_WORDS)[-rest:]
        for place, word in zip(state.parts(), words, strict=False):
            block.store(place, block.load(place) ^ word)
    constant = k.pointer("constant", k.table(_round_constants()).view(Bytes(WORD)))
    with k.loop(_ROUNDS):
        with k.block("one round") as block:
            a = [word.named(f"A[{index % 5},{index // 5}]") for index, word in enumerate(block.load_all(state))]
            for place, word in zip(state.parts(), _round(a, block.broadcast(constant).named("RC")), strict=True):
                block.store(place, word)
        k.advance(constant)
