"""Proposes 1/a mod p, for one a, by Bernstein and Yang's divsteps. No branch or address depends on the data.

Start from f = p, g = a and δ = 1/2. A divstep keeps f odd, and keeps the gcd:

    δ > 0 and g odd:   (δ, f, g) → (1 - δ, g, (g - f)/2)
    otherwise:         (δ, f, g) → (1 + δ, f, (g + (g mod 2)·f)/2)

After enough of them g is 0 and f is ±1. The next n steps depend only on δ and the low n bits of f and g, so a round
takes them on single words, and gathers a matrix M of small integers with 2^n·(f', g') = M·(f, g). It then applies M to
the whole f and g, and to two field elements d and e. Those start as 0 and 2^-(n·rounds), and are never divided, so that
in the end d·a ≡ f.

Nearly all the work is on pairs of words that are treated alike. A pair is one vector, where there are lanes for it.
Nothing here is trusted: `curve.batch.accept_inverse` multiplies the proposal by a.
"""

from collections.abc import Sequence
from math import log2

from ...formulas.graph import Term, formula
from ...ir.bits import constant_fields, cut, join
from ...ir.block import ONES, QUAD, Block, Value
from ...ir.memory import WORD, Array, Ref, Rows, Struct
from ...limbs.arithmetic import constant_limbs
from ...lowering.blocks import load
from ...lowering.kernel import Kernel, computes

_STEPS = 30  # of a round, and the bits of a limb of f or g. An entry of M is at most 2^30 in size
_RAISE = 1 << _STEPS  # added to each entry, for the multiplier's unsigned factors
_BIAS = 1 << 62  # keeps a column of signed products positive

Pair = Sequence[Value]  # two words; or one vector, with the first word in its even lanes and the second in its odd


def rounds_for(prime: int) -> int:
    """From Wuille's bound on the number of steps, which is 588 for 2^255 - 19."""
    return -(-int((45907 * log2(prime) + 26313) // 19929) // _STEPS)


def _pair(k: Kernel, first: Value, second: Value) -> Pair:
    return [first, second] if k.types.lanes < QUAD else [first.blend(second, range(1, k.types.lanes, 2))]


def _member(pair: Pair, index: int) -> Value:
    return pair[index] if len(pair) > 1 else pair[0].permute((index, index, 2 + index, 2 + index))


def _swapped(pair: Pair) -> Pair:
    return pair[::-1] if len(pair) > 1 else [pair[0].permute((1, 0, 3, 2))]


def _twice(word: Value) -> Value:
    return word.wrapping_add(word)


def _divstep_by_selection(
    zeta: Value, positive: Value, odd: Value, columns: Sequence[Pair]
) -> tuple[Value, Pair, Pair]:
    """Both outcomes are ready by the time that `odd` is, so only one selection waits for that."""
    lowered, mirrored = zeta.wrapping_sub(1), zeta.block.value(ONES - 1).wrapping_sub(zeta)
    upper = [odd.select(positive.select(_twice(g), _twice(f)), _twice(f)) for f, g in columns]
    lower = [odd.select(positive.select(g.wrapping_sub(f), g.wrapping_add(f)), g) for f, g in columns]
    return (positive & odd).select(mirrored, lowered), upper, lower


def _divstep_by_masks(zeta: Value, positive: Value, odd: Value, columns: Sequence[Pair]) -> tuple[Value, Pair, Pair]:
    swap = positive & odd
    zeta = (zeta ^ swap).wrapping_sub(1)
    lower = [g.wrapping_add((f ^ positive).wrapping_sub(positive) & odd) for f, g in columns]
    if len(columns) > 1:  # general registers have no selection, and this takes an instruction less than making one
        upper = [f.wrapping_add(g & swap) for (f, _), g in zip(columns, lower, strict=True)]
    else:
        upper = [swap.select(g, f) for f, g in columns]
    return zeta, [*map(_twice, upper)], lower


def _divsteps(k: Kernel, zeta: Value, low: Pair) -> tuple[Value, list[Value]]:
    """The next zeta, which is -δ - 1/2, and M's diagonal and then its other two entries, each as a pair, raised.

    A row is a number's low bits, and a word with its two entries. That of f is doubled where that of g would be halved,
    so step i looks at bit i.
    """
    block, vectors = zeta.block, k.unit.backend.vectors
    divstep = _divstep_by_selection if vectors and vectors.ternary_logic else _divstep_by_masks
    upper, lower = (_pair(k, _member(low, row), block.value(1 << (32 * row))) for row in (0, 1))
    for step in range(_STEPS):
        block.note = f"divstep {step}"
        positive, odd = zeta.sign(), _member(lower, 0).wrapping_shl(63 - step).sign()
        zeta, upper, lower = divstep(zeta, positive, odd, list(zip(upper, lower, strict=True)))
    block.note = "the entries of M"
    words = [_member(row, 1).wrapping_add(block.means("raise_both", _RAISE | (_RAISE << 32))) for row in (upper, lower)]
    (u, v), (q, r) = ((word.low_bits(32).assume(2 * _RAISE), (word >> 32).assume(2 * _RAISE)) for word in words)
    return zeta, [*_pair(k, u, r), *_pair(k, v, q)]


def _is_negative(top_limb: Value) -> Value:
    return top_limb.wrapping_shl(64 - _STEPS).sign()


def _shrink(diagonal: Value, beside: Value, limbs: Sequence[tuple[Value, Value, Value]]) -> list[Value]:
    """(diagonal·own + beside·other) / 2^_STEPS, from the limbs of own, other and their sum, in two's complement."""
    carry, result = diagonal.block.value(_BIAS >> _STEPS), []
    for own, other, both in limbs:
        excess = (both << _STEPS).wrapping_sub(both.block.means("column_bias", _BIAS - (_BIAS >> _STEPS)))
        column = (diagonal.mul32(own) + beside.mul32(other)).wrapping_sub(excess).wrapping_add(carry)
        result.append(column.low_bits(_STEPS))
        carry = column >> _STEPS
    for entry, top_limb in zip((diagonal, beside), limbs[-1], strict=False):
        carry = carry.wrapping_sub(entry & _is_negative(top_limb))
    return [*result[1:], carry.low_bits(_STEPS)]


@formula("custom")
def _transform(diagonal: Term, beside: Term, raised: Term, own: Term, other: Term) -> Term:
    """A row of a matrix times a pair of elements, where both its entries are too large by `raised`."""
    return own * diagonal + other * beside - (own + other) * raised


def _limb_pairs(block: Block, numbers: Ref) -> list[Pair]:
    return list(
        zip(*([block.load(limb, _RAISE - 1) for limb in each.parts()] for each in numbers.parts()), strict=True)
    )


def _round(k: Kernel, state: Ref) -> None:
    count = len(state["numbers"].parts())
    with k.block_for_one("a round of divsteps") as block:
        pairs = _limb_pairs(block, state["numbers"])
        zeta, matrix = _divsteps(k, block.load(state["zeta"]), pairs[0])
        block.store(state["zeta"], zeta)
        block.note = f"(f, g) = M·(f, g) / 2^{_STEPS}"
        for index, place in enumerate(state["numbers"].parts()):
            limbs = [(pair[index], _swapped(pair)[index], pair[0] + _swapped(pair)[0]) for pair in pairs]
            block.store_all(place, _shrink(matrix[index], matrix[index + count], limbs))
        zeros = [block.value(0)] * (k.field.radix.count - 1)
        pairs = list(zip(*(load(block, each) for each in state["elements"].parts()), strict=True))
        for index, place in enumerate(state["elements"].parts()):
            small = [(entry, *zeros) for entry in (*matrix[index::count], block.value(_RAISE))]
            own, other = (tuple(pair[index] for pair in each) for each in (pairs, map(_swapped, pairs)))
            inputs = dict(zip(_transform.input_names, [*small, own, other], strict=True))
            for part, limb in zip(
                place.parts(), k.field.carry(k.field.compile(block, _transform, inputs)["r"]), strict=True
            ):
                block.store(part, limb)


def _store_pairs(k: Kernel, block: Block, places: Ref, first: Sequence[int], second: Sequence[Value | int]) -> None:
    for index, words in enumerate(zip(first, second, strict=True)):
        for place, word in zip(places.parts(), _pair(k, *map(block.value, words)), strict=True):
            block.store(place[index], word)


@computes("{out} = a proposal of 1/{a}, in the first lane")
def propose_inverse(k: Kernel) -> None:
    """Writes 1/a, for the first lane's a, between 0 and p. That is not proved, but checked. Constant time."""
    out, given = k.output("out", k.types.encodings), k.input("a", k.types.encodings)
    radix, words, count = k.field.radix, k.types.encoding_bytes // WORD, 2 if k.types.lanes < QUAD else 1
    starts, rounds = range(0, radix.prime_bits + 1, _STEPS), rounds_for(radix.prime)
    numbers, elements = Array(Array(k.types.vector, len(starts)), count), Array(k.types.element, count)
    state = k.local("state", Struct("gcd", (("zeta", k.types.vector), ("numbers", numbers), ("elements", elements))))
    with k.block("f = p, g = a, d = 0, and e undoes the powers of two to come") as block:
        a = block.load_rows(Rows(given), words)
        prime = constant_fields(block, "prime", radix.prime, starts)
        block.store(state["zeta"], ONES)
        _store_pairs(k, block, state["numbers"], prime, [cut(a, start, _STEPS) for start in starts])
        e = constant_limbs(block, "first_e", radix.digits(pow(2, -_STEPS * rounds, radix.prime)))
        _store_pairs(k, block, state["elements"], radix.digits(0), e)
    with k.loop(rounds):
        _round(k, state)
    with k.block("the least residue of d·f") as block:
        d, negative = load(block, state["elements"][0]), _is_negative(block.load(state["numbers"][0][-1]))
        opposite = k.field.subtract(k.field.constant(block, "0"), d)
        residue, _ = k.field.canonical(k.field.carry(tuple(map(negative.select, opposite, d))))
        block.store_rows(k.types.rows_of(out), join(zip(radix.positions, residue, strict=True), words))
