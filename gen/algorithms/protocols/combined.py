"""Combined verification: is Σ z·(h·A + R - s·B) small? The steps that both methods share, and Straus's method.

Each signature has a weight, which starts as 16 random bytes. Those, with each digit's top bit flipped, are z's signed
digits raised by half the radix, so z is uniform over 2^128 consecutive integers, and zero bytes give z = 0, which
leaves a signature out.

A routine for items makes the terms z·R, and leaves z·h as the weight. Those are added up for each key, and a routine
for keys then makes the terms in A.
"""

from collections.abc import Callable
from typing import NamedTuple

from ...ir.bits import shift_left
from ...ir.block import Block, Value
from ...ir.memory import Ref, Struct, Type
from ...lowering.calls import apply
from ...lowering.kernel import Kernel, computes
from ..curve import points
from ..curve.comb import comb
from ..curve.separate import subtract_point
from ..integers.digits import centred_digit, halves, plus_constant, scalar_from
from ..integers.scalars import scalar_mul, scalar_muladd
from . import half
from .items import pack_type
from .verify import is_small

Z_BITS = 128
_WIDTH = half.WIDTH


def sum_type(k: Kernel) -> Type:
    """For each lane: the sum of the points so far, and that of z·s."""
    return Struct("sum", (("total", k.types.completed), ("s", k.types.scalar)))


@computes("{sum}.total = the neutral point, {sum}.s = 0")
def open_sum(k: Kernel) -> None:
    """Starts the sum from nothing."""
    sum_ = k.output("sum", sum_type(k))
    apply(k, k.formulas.neutral, [], [sum_["total"]])
    with k.block("zero") as block:
        block.store_all(sum_["s"], [0] * k.types.scalar.count)


@computes("{sum}.total = 16·{sum}.total")
def double_sum(k: Kernel) -> None:
    """Multiplies the sum of the points by 16."""
    points.double_times(k, k.inout("sum", sum_type(k))["total"], _WIDTH)


class Coefficient(NamedTuple):
    """How a weight's words give an item's coefficient, with its digits raised."""

    width: int  # of a digit
    bits: int
    raised: Callable[[list[Value]], list[Value]]


def random_digits(width: int) -> Coefficient:
    def raised(words: list[Value]) -> list[Value]:
        tops = words[0].block.means(f"top_of_each_{width}_bits", halves(width, 64))
        return [word ^ tops for word in words[: Z_BITS // 64]]

    return Coefficient(width, Z_BITS, raised)


def weigh(k: Kernel, coefficient: Coefficient) -> tuple[Ref, Ref]:
    """Declares (weights, sum, r, pack), adds z·s to the sum, and leaves z·h mod l as the weight.

    Gives R, and the coefficient z with its digits raised.
    """
    weights, sum_ = k.inout("weights", k.types.scalars), k.inout("sum", sum_type(k))
    point, pack = k.input("r", k.types.decoded), k.input("pack", pack_type(k))
    for_r, z = scalar_from(k, "for_r", weights), k.local("z", k.types.scalar)
    for_a, offset = k.local("for_a", k.types.scalar), halves(coefficient.width, coefficient.bits)
    name = f"l_less_{coefficient.bits // coefficient.width}_halves_of_{coefficient.width}_bits"
    with k.block("z, and z + l") as block:
        raised = coefficient.raised(block.load_all(for_r))
        raised += [block.value(0)] * (k.types.scalar.count - len(raised))
        block.store_all(for_r, raised)
        block.store_all(z, plus_constant(raised, name, k.curve.order - offset))
    k.call(scalar_muladd, sum_["s"], z, scalar_from(k, "s", pack["scalars"][0]), sum_["s"])
    k.call(scalar_mul, for_a, z, scalar_from(k, "h", pack["scalars"][1]))
    with k.block("transpose") as block:
        block.store_rows(k.types.rows_of(weights), block.load_all(for_a))
    return point["affine"], for_r


def raise_digits(block: Block, scalar: Ref, width: int) -> list[Value]:
    return plus_constant(block.load_all(scalar), f"halves_of_{width}_bits", halves(width, 64 * len(scalar.parts())))


def term_type(k: Kernel) -> Type:
    """A point's multiples, its next digit, and the raised digits after that at the top of `rest`."""
    members = ("table", points.table_type(k)), ("digit", k.types.vector), ("rest", k.types.scalar)
    return Struct("term", members)


def _take_digit(k: Kernel, block: Block, term: Ref, words: list[Value]) -> None:
    block.store(term["digit"], centred_digit(words[-1] >> (64 - _WIDTH), _WIDTH, k.types.lane_entry.size))
    block.store_all(term["rest"], shift_left(words, _WIDTH))


@computes("{term} = the multiples of {r} and the digits of z, {sum}.s += z·s, {weights} = z·h")
def straus_items(k: Kernel) -> None:
    """The term z·R, which has 32 digits."""
    term = k.output("term", term_type(k))
    point, for_r = weigh(k, random_digits(_WIDTH))
    with k.block("first digit") as block:
        low = block.load_all(for_r)[: Z_BITS // 64]
        _take_digit(k, block, term, [*[block.value(0)] * (k.types.scalar.count - len(low)), *low])
    k.call(points.build_multiples, term["table"], point)


@computes("{term} = the multiples of {a} and the digits of {coefficient}")
def straus_keys(k: Kernel) -> None:
    """The term in A, whose digits fill a scalar. The coefficient is below l."""
    term, point = k.output("term", term_type(k)), k.input("a", k.types.decoded)
    scalar = scalar_from(k, "scalar", k.input("coefficient", k.types.scalars))
    with k.block("first digit") as block:
        _take_digit(k, block, term, raise_digits(block, scalar, _WIDTH))
    k.call(points.build_multiples, term["table"], point["affine"])


@computes("{total} += ±{term}.table[{term}.digit], and on to the next digit")
def straus_add(k: Kernel) -> None:
    """Adds the multiple that the term's digit picks, and moves on to its next digit."""
    total, term = k.inout("total", k.types.completed), k.inout("term", term_type(k))
    k.call(points.add_lane_entry, total, term["table"][0], term["digit"])
    with k.block("next digit") as block:
        _take_digit(k, block, term, block.load_all(term["rest"]))


@computes("{sum}.total -= {sum}.s·B")
def subtract_base(k: Kernel) -> None:
    """Takes each lane's multiple of B from its sum."""
    sum_ = k.inout("sum", sum_type(k))
    fixed, difference = k.local("fixed", k.types.completed), k.local("difference", k.types.projective)
    k.call(comb, fixed, sum_["s"])
    k.call(subtract_point, difference, sum_["total"], fixed)
    apply(k, k.formulas.complete, [difference], [sum_["total"]])


def judge_lanes(k: Kernel, shift: int) -> None:
    """The body of a routine (small, sum): whether the lanes, lane j times 2^(shift·j), add up to a small point."""
    small = k.output("small", k.types.vector)
    total = points.add_lanes(k, k.input("sum", sum_type(k))["total"], shift)
    result = k.local("result", k.types.projective)
    apply(k, k.formulas.project, [total], [result])
    k.call(is_small, small, result)


@computes("{small} = whether the lanes of {sum}.total add up to a small point")
def straus_finish(k: Kernel) -> None:
    """small = whether the lanes' sums add up to a small point. Every lane gets the answer."""
    judge_lanes(k, 0)
