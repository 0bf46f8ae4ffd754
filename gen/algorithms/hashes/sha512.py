"""The SHA-512 compression function, on one message a lane."""

from functools import cache

import sympy

from ...descriptions.scheme import SHA512
from ...ir.block import Value
from ...ir.memory import WORD, Array, Bytes, Rows
from ...ir.program import Table
from ...lowering.kernel import Kernel, computes

_ROUNDS, _BLOCK_WORDS, _STATE_WORDS = 80, SHA512.block_bytes // WORD, SHA512.state_words
_UNROLL = _STATE_WORDS  # after this many rounds the working variables are back in their places


@cache
def _roots(name: str, degree: int, count: int) -> Table:
    primes = (int(sympy.prime(index + 1)) for index in range(count))
    words = tuple(int(sympy.integer_nthroot(prime << (64 * degree), degree)[0]) % 2**64 for prime in primes)
    return Table(name, f"64 bits of the fraction of p^(1/{degree}), for the first {count} primes.", 4, words)


def initial_state() -> Table:
    return _roots("hash_initial", 2, _STATE_WORDS)


def _mix(name: str, x: Value, first: int, second: int, last: Value) -> Value:
    return x.block.emit("xor3", x.rotate_right(first), x.rotate_right(second), last).named(f"{name}({x.name})")


def _sum(first: Value, *others: Value) -> Value:
    for other in others:
        first = first.wrapping_add(other)
    return first


@computes("{state} = SHA-512's compression of {state} and {blocks}")
def sha512_blocks(k: Kernel) -> None:
    """Absorbs one 128-byte block a lane. `blocks` holds a pointer to each."""
    state_type = Array(k.types.vector, _STATE_WORDS)
    state, blocks = k.inout("state", state_type), k.input("blocks", k.types.rows(WORD))
    schedule, working = k.local("schedule", Array(k.types.vector, _ROUNDS)), k.local("working", state_type)
    k.phase("hash")
    with k.block("read the blocks") as block:
        for index, word in enumerate(block.load_rows(Rows(blocks, indirect=True), _BLOCK_WORDS)):
            with block.eagerly():
                block.store(schedule[index], block.emit("bswap", word))
        block.store_all(working, block.load_all(state))

    turn = Array(k.types.vector, _UNROLL)
    words = k.pointer("words", schedule.view(turn))
    with k.loop((_ROUNDS - _BLOCK_WORDS) // _UNROLL):
        with k.block("extend the schedule") as block:
            w = block.load_all(words.view(Array(k.types.vector, _BLOCK_WORDS)))
            for index, word in enumerate(w):
                word.named(f"W[t+{index}]")
            for _ in range(_UNROLL):
                early, late = _mix("sigma0", w[-15], 1, 8, w[-15] >> 7), _mix("sigma1", w[-2], 19, 61, w[-2] >> 6)
                w.append(_sum(w[-16], early, w[-7], late).named(f"W[t+{len(w)}]"))
            block.store_all(words.view(turn, _BLOCK_WORDS * k.types.vector.size), w[_BLOCK_WORDS:])
        k.advance(words)

    words = k.pointer("words", schedule.view(turn))
    constants = k.pointer("constants", k.table(_roots("sha512_rounds", 3, _ROUNDS)).view(Array(Bytes(WORD), _UNROLL)))
    with k.loop(_ROUNDS // _UNROLL):
        with k.block("eight rounds") as block:
            a, b, c, d, e, f, g, h = map(Value.named, block.load_all(working), "abcdefgh")
            for at, (word, constant) in enumerate(zip(block.load_all(words), constants.parts(), strict=True)):
                block.note = f"round t+{at}, which makes a{at + 1} and e{at + 1}"
                terms = word.named(f"W[t+{at}]"), block.broadcast(constant).named(f"K[t+{at}]"), h
                t = _sum(*terms, block.emit("choose", e, f, g))
                t = _sum(t, _mix("Sigma1", e, 14, 18, e.rotate_right(41)))
                next_e = _sum(d, t.named(f"T{at + 1}")).named(f"e{at + 1}")
                next_a = _sum(t, block.emit("majority", a, b, c), _mix("Sigma0", a, 28, 34, a.rotate_right(39)))
                a, b, c, d, e, f, g, h = next_a.named(f"a{at + 1}"), a, b, c, next_e, e, f, g
            block.store_all(working, [a, b, c, d, e, f, g, h])
        k.advance(words)
        k.advance(constants)

    with k.block("add to the state") as block:
        block.store_all(state, [*map(_sum, block.load_all(state), block.load_all(working))])
