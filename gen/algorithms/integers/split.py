"""Proposes short u and v with v ≡ u·h (mod n) and u odd: Lehmer's form of Euclid's algorithm, on doubles.

n is the number of points. Two pairs (r, t) with r ≡ t·h are held exactly, as signed limbs in doubles. Each round runs
Euclid's steps on approximations of the two r for as long as those are good, and then applies their matrix to the limbs.
Nothing here is trusted: the verifier checks each proposal in integers. No division is by zero.
"""

from collections.abc import Iterable, Sequence
from functools import reduce

from ...ir.bits import cut, join
from ...ir.block import ONES, TOP, Block, Value
from ...ir.memory import Array, Ref, Struct
from ...lowering.kernel import Kernel, computes

_BITS = 26  # a limb times a matrix entry, twice over, stays exact
_ROUND_BITS = 25  # how far one round may shrink the remainders
_SPARE_ROUNDS, _MOST_STEPS = 2, 16
_MAGIC = 1.5 * 2**52  # adding this rounds to an integer, which then stands in the low bits
_RECIPROCAL = 0x7FDE62 << 40  # less the bits of a double, this is within 5.1% of its reciprocal

Pair = Sequence[Value]


def _magic(block: Block) -> Value:
    return block.double(_MAGIC, "double_rounder")


def _absolute(x: Value) -> Value:
    return x & (ONES - TOP)


def _less(a: Value, b: Value) -> Value:
    """|a| < |b|. Doubles without a sign are ordered as integers are."""
    return _absolute(a).wrapping_sub(_absolute(b)).sign()


def _quotient(a: Value, b: Value) -> Value:
    """a/b, rounded to the nearest integer. Setting the exponent's top bit changes no whole b but 0 and ±1."""
    block = a.block
    shifted = block.emit("fadd", block.emit("fdiv", a, b | (1 << 62)), _magic(block))
    return block.emit("fsub", shifted, _magic(block))


def _rough_quotient(a: Value, b: Value, floor: Value) -> Value:
    """An integer near a/b, or 0 where b is not above the floor, in half the time of a division.

    b's bits give a guess at 1/b, and one step of Newton's method brings it within 0.3%. Later steps mend the rest.
    """
    block = a.block
    guess = block.value(block.means("reciprocal_guess", _RECIPROCAL)).wrapping_sub(b) & _less(floor, b)
    correction = block.emit("fnmadd", block.double(2.0), b, guess)
    shifted = block.emit("fmadd", _magic(block), block.emit("fmul", a, guess), correction)
    return block.emit("fsub", shifted, _magic(block))


def _dot(a: Pair, b: Pair) -> Value:
    return a[0].block.emit("fmadd", a[0].block.emit("fmul", a[0], b[0]), a[1], b[1])


def _approximate(limbs: Sequence[Value]) -> Value:
    total, block = limbs[0], limbs[0].block
    for index, limb in enumerate(limbs[1:], start=1):
        total = block.emit("fmadd", total, limb, block.double(2.0 ** (_BITS * index)))
    return total


def _combine(row: Pair, numbers: Sequence[Sequence[Value]]) -> list[Value]:
    return [_dot(row, limbs) for limbs in zip(*numbers, strict=True)]


def _balance(limbs: Sequence[Value]) -> list[Value]:
    """The same number with limbs centred on zero, so that a small number's top limbs are zero."""
    block, result, rest = limbs[0].block, [], limbs[0]
    for limb in limbs[1:]:
        shifted = block.emit("fmadd", _magic(block), rest, block.double(2.0**-_BITS))
        carry = block.emit("fsub", shifted, _magic(block))
        result.append(block.emit("fnmadd", rest, carry, block.double(2.0**_BITS)))
        rest = block.emit("fadd", limb, carry)
    return [*result, rest]


def _integer(limbs: Sequence[Value], words: int) -> list[Value]:
    """The words of the number mod 2^(26·limbs)."""
    block = limbs[0].block
    magic, carry, fields = _magic(block), block.value(0), []
    for index, limb in enumerate(limbs):
        total = block.emit("fadd", limb, magic).wrapping_add(carry)
        fields.append((_BITS * index, total.low_bits(_BITS)))
        carry = (total >> _BITS).wrapping_sub(block.means("rounder_carry", magic.number >> _BITS))
    return join(fields, words)


def _start_round(block: Block, state: Ref, r: Sequence[Sequence[Value]], target: float) -> Value:
    """Gives the lanes that are unfinished."""
    a, b = map(_approximate, r)
    one, goal = block.double(1.0, "double_one"), block.double(target, "double_root_of_n")
    floor = block.emit("fmul", _less(a, b).select(b, a), block.double(2.0**-_ROUND_BITS))
    block.store_all(state["r"], [limb for number in r for limb in number])
    block.store_all(state["rows"], [a, one, 0, b, 0, one])
    block.store(state["floor"], _less(floor, goal).select(goal, floor))
    return _less(goal, a) & _less(goal, b)


def _two_steps(block: Block, state: Ref) -> Value:
    """Reduces each row by the other, in lanes where the divisor is still above the floor. Gives those that go on."""
    rows, floor = [block.load_all(row) for row in state["rows"].parts()], block.load(state["floor"])
    for own, other in ((0, 1), (1, 0)):
        quotient = _rough_quotient(rows[own][0], rows[other][0], floor)
        rows[own] = [block.emit("fnmadd", x, quotient, y) for x, y in zip(rows[own], rows[other], strict=True)]
    block.store_all(state["rows"], [*rows[0], *rows[1]])
    return _less(floor, rows[0][0]) & _less(floor, rows[1][0])


def _numbers(block: Block, pair: Ref) -> list[list[Value]]:
    return [block.load_all(number) for number in pair.parts()]


def _choose(block: Block, state: Ref, words: int) -> list[Value]:
    """The words of u and of |v| with v's sign: the short pair if its t is odd, else the other reduced by it."""
    r, t = _numbers(block, state["r"]), _numbers(block, state["t"])
    r = [number[: len(t[0])] for number in r]
    pairs = [(block.load(row[0]), _approximate(number)) for row, number in zip(state["rows"].parts(), t, strict=True)]
    first = _less(pairs[0][0], pairs[1][0])
    short, long = ([*map(first.select, *order)] for order in (pairs, pairs[::-1]))
    odd = block.emit("fadd", first.select(t[0][0], t[1][0]), _magic(block)).wrapping_shl(63).sign()
    one = block.double(1.0, "double_one")
    weights = odd.select(one, _quotient(_dot(long, short), _dot(short, short)) ^ TOP), one.without(odd)
    row = [*map(first.select, weights, weights[::-1])]
    v_sign, u_sign = (_dot(row, column) & TOP for column in zip(*pairs, strict=True))
    u, v = (_integer(_combine([x ^ sign for x in row], numbers), words) for sign, numbers in ((u_sign, t), (v_sign, r)))
    return [*u, *v[:-1], v_sign ^ u_sign]


def _state_type(k: Kernel) -> Struct:
    r_limbs, t_limbs = -(-k.group.size.bit_length() // _BITS), -(-k.group.half_bits // _BITS) + 1
    members = {"r": r_limbs, "t": t_limbs, "rows": 3}  # a row: about r, and its weights of the round's two pairs
    pairs = tuple((name, Array(Array(k.types.vector, count), 2)) for name, count in members.items())
    return Struct("euclid", (*pairs, ("floor", k.types.vector)))


def _start(k: Kernel, block: Block, state: Ref, h: Ref) -> list[list[Value]]:
    """Sets the two t, and gives the two r."""
    r_limbs, t_limbs = (len(state[name][0].parts()) for name in "rt")
    words, offset = block.load_rows(k.types.rows_of(h), k.types.scalar.count), block.double(2.0**52)
    starts = range(0, _BITS * r_limbs, _BITS)
    block.store_all(state["t"], [block.double(index == t_limbs) for index in range(2 * t_limbs)])
    return [
        [block.double((k.group.size >> start) & ((1 << _BITS) - 1), f"double_n_from_bit_{start}") for start in starts],
        [block.emit("fsub", cut(words, start, _BITS) | offset, offset) for start in starts],
    ]


def _apply_matrix(block: Block, state: Ref) -> list[list[Value]]:
    """Sets the two t, and gives the two r."""
    matrix = [block.load_all(row)[1:] for row in state["rows"].parts()]
    r, t = ([_balance(_combine(row, _numbers(block, state[name]))) for row in matrix] for name in "rt")
    block.store_all(state["t"], [*t[0], *t[1]])
    return r


def _propose(k: Kernel, outs: Sequence[Ref], hashes: Sequence[Ref]) -> None:
    """For several packs in step, as if they were more lanes."""
    states = [k.local("state", _state_type(k)) for _ in outs]
    stepping, unfinished = (k.local(name, k.types.vector) for name in ("stepping", "unfinished"))
    target = 2.0 ** (k.group.size.bit_length() / 2) * 0.7071  # about the modulus's square root

    def start_rounds(block: Block, remainders: Iterable[Sequence[Sequence[Value]]]) -> None:
        masks = (_start_round(block, state, r, target) for state, r in zip(states, remainders, strict=True))
        block.store(unfinished, reduce(Value.__or__, masks))

    k.phase("split")
    with k.block("the pairs (n, 0) and (h, 1)") as block:
        start_rounds(block, (_start(k, block, state, h) for state, h in zip(states, hashes, strict=True)))
    with k.loop(-(-k.group.half_bits // _ROUND_BITS) + _SPARE_ROUNDS, proceed=unfinished):
        with k.loop(_MOST_STEPS, proceed=stepping), k.block("two steps of Euclid's algorithm") as block:
            block.store(stepping, reduce(Value.__or__, (_two_steps(block, state) for state in states)))
        with k.block("apply the round's matrix") as block:
            start_rounds(block, (_apply_matrix(block, state) for state in states))
    with k.block("choose an odd u") as block:
        for out, state in zip(outs, states, strict=True):
            block.store_rows(k.types.rows_of(out), _choose(block, state, k.types.scalar.count))


@computes("{splits} = a proposal of short (u, v) with v ≡ u·{h}")
def split(k: Kernel) -> None:
    """Writes two scalars a lane: u, then |v| with the sign of v in its top bit. A proposal may be wrong."""
    _propose(k, [k.output("splits", k.types.splits)], [k.input("h", k.types.scalars)])


@computes("{splits} = the proposals for {h} and {more}")
def split_both(k: Kernel) -> None:
    """As split, for two packs side by side."""
    outs = k.output("splits", Array(k.types.splits, 2))
    _propose(k, outs.parts(), [k.input(name, k.types.scalars) for name in ("h", "more")])
