"""Verification with half-size scalars: u·(s·B - h·A - R) as (u·s mod l)·B - v·A - u·R, where v ≡ u·h (mod n).

n is the number of points: l times the cofactor, a power of two. u is odd and below l, so the product is neutral, or
small, exactly when s·B - h·A - R is. A lane whose proposed split fails its check uses u = 1 and v = h. The loop starts
at the highest digit that any lane needs, so every length is exact, and the longest costs under twice the usual.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from ...ir.block import ONES, TOP, Value
from ...ir.memory import Array, Ref, Struct
from ...lowering.calls import apply
from ...lowering.kernel import Definition, Kernel, computes
from ..curve import points
from ..curve.base_tables import base_table, half_windows
from ..integers.digits import base_digits, digits_type, recode, scalar_from
from ..integers.scalars import scalar_mul, scalar_muladd

WIDTH = 4


def digit_count(k: Kernel) -> int:
    return -(-k.group.signed_bits // WIDTH)


def split_type(k: Kernel) -> Struct:
    return Struct("split", (("u", k.types.scalar), ("v", k.types.scalar), ("v_positive", k.types.vector)))


@computes("{out} = the (u, v) in {splits} where it is right for {h}, else (1, {h})")
def check_split(k: Kernel) -> None:
    """out = the proposal where it is right, and u = 1, v = h elsewhere. out.v is |v|."""
    out, proposals = k.output("out", split_type(k)), k.input("splits", k.types.splits)
    h = k.input("h", k.types.scalar)
    offer, addend = k.local("offer", split_type(k)), k.local("addend", k.types.scalar)
    residue, count, low = k.local("residue", k.types.scalar), k.types.scalar.count, k.group.cofactor_bits
    top_word, top_bit = divmod(k.group.order_bits - 1, 64)  # a number below that bit is below l
    with k.block("read the proposals") as block:
        words = block.load_rows(k.types.rows_of(proposals), 2 * count)
        v, negative = [*words[count:-1], words[-1] & (ONES - TOP)], words[-1].sign()
        block.store_all(offer, [*words[:count], *v, ~negative])
        block.store_all(addend, [word & negative for word in v])
    k.call(scalar_muladd, residue, offer["u"], h, addend)
    with k.block("u·h - v ≡ 0 mod l and mod the cofactor, u is odd, and both are short") as block:
        u, v, full = block.load_all(offer["u"]), block.load_all(offer["v"]), block.load_all(h)
        positive = block.load(offer["v_positive"])
        faults = [got ^ (word & positive) for got, word in zip(block.load_all(residue), v, strict=True)]
        minus_v = (v[0] ^ positive).wrapping_sub(positive)
        faults.append(u[0].low_bits(low).mul32(full[0].low_bits(low)).wrapping_add(minus_v).low_bits(low))
        faults += [u[0].low_bits(1) ^ 1, (u[top_word] | v[top_word]) >> top_bit, *u[top_word + 1 :], *v[top_word + 1 :]]
        good = reduce(Value.__or__, faults).is_zero()
        fallback = [*map(block.value, (1, *[0] * (count - 1))), *full, block.value(ONES)]
        block.store_all(out, [*map(good.select, [*u, *v, positive], fallback)])


@computes("{digits} = the signed digits of {scalar}")
def recode_windows(k: Kernel) -> None:
    """Digits for a lane's own table, lowest first."""
    recode(k, WIDTH, k.types.lane_entry.size)


@computes("{split} = the checked (u, v) of {splits}, {product} = u·{scalars}[0] mod l")
def short_scalars(k: Kernel) -> None:
    """The split to use, and product = u·s mod l."""
    split, product = k.output("split", split_type(k)), k.output("product", k.types.scalar)
    scalars, proposals = k.input("scalars", Array(k.types.scalars, 2)), k.input("splits", k.types.splits)
    k.call(check_split, split, proposals, scalar_from(k, "h", scalars[1]))
    k.call(scalar_mul, product, split["u"], scalar_from(k, "s", scalars[0]))


class Term(NamedTuple):
    """A table, and the digits that pick from it, lowest first."""

    table: Ref
    digits: Ref
    add: Definition | None = None  # in place of the usual routine


class Operations(NamedTuple):
    """The routines that work on the running sum."""

    double: Definition
    add_entry: Definition
    add_base_entry: Definition


def sum_windows(k: Kernel, total: Ref, ops: Operations, terms: Sequence[Term], base_terms: Sequence[Term]) -> None:
    """Adds up the terms into `total`, which starts out neutral, with one chain of doublings."""
    cursors = [k.pointer("digit", term.digits[digit_count(k) - 1]) for term in terms]
    base_cursors = [k.pointer("base_digit", term.digits[-1]) for term in base_terms]
    started, halves = k.local("started", k.types.vector), half_windows(k)

    def add(routine: Definition, these: Sequence[Term], digits: Sequence[Ref]) -> None:
        for term, digit in zip(these, digits, strict=True):
            k.call(term.add or routine, total, term.table, digit)

    def double() -> None:
        with k.loop(WIDTH):
            k.call(ops.double, total)

    def step(digits: Sequence[Ref]) -> None:
        for digit in digits:
            k.advance(digit, -1)

    with k.block("no digit seen yet") as block:
        block.store(started, 0)
    with k.loop(digit_count(k) - halves.spacing // WIDTH):
        with k.block("has any lane's number begun?") as block:
            block.store(started, reduce(Value.__or__, map(block.load, [started, *cursors])))
        with k.when(started):
            add(ops.add_entry, terms, cursors)
            double()
        step(cursors)
    with k.loop(halves.rounds):
        for term, digit in zip(base_terms, base_cursors, strict=True):
            k.call(points.prefetch_base_entry, term.table, digit)
        with k.loop(halves.width // WIDTH):
            add(ops.add_entry, terms, cursors)
            k.between_rounds()
            double()
            step(cursors)
        add(ops.add_base_entry, base_terms, base_cursors)
        k.between_rounds()
        double()
        step([*cursors, *base_cursors])


@computes("{out} = u·(s·B - h·A - R), for A = {a}, R = {r}, (s, h) = {scalars}")
def half_sum(k: Kernel) -> None:
    """out = u·(s·B - h·A - R)."""
    out = k.output("out", k.types.projective)
    a, r = (k.input(name, k.types.decoded)["affine"] for name in "ar")
    split, product = k.local("split", split_type(k)), k.local("product", k.types.scalar)
    scalars, proposals = k.input("scalars", Array(k.types.scalars, 2)), k.input("splits", k.types.splits)
    k.phase("split")
    k.call(short_scalars, split, product, scalars, proposals)
    tables = k.local("tables", Array(points.table_type(k), 2))
    digits = k.local("digits", Array(digits_type(k, WIDTH), 2)).parts()
    negated, total = k.local("negated", Array(k.types.affine, 2)), k.local("total", k.types.completed)
    k.call(recode_windows, digits[0], split["v"])
    k.call(recode_windows, digits[1], split["u"])
    k.phase("tables")
    apply(k, k.formulas.negate_affine_if, [a, split["v_positive"]], [negated[0]])
    apply(k, k.formulas.negate, [r], [negated[1]])
    k.call(points.build_both_multiples, tables, negated)
    k.phase("split")
    halves = half_windows(k)
    bases = zip(base_table(k, halves).parts(), base_digits(k, halves, product).parts(), strict=True)
    base_terms = [Term(table[0], each) for table, each in bases]
    terms = [Term(table[0], each) for table, each in zip(tables.parts(), digits, strict=True)]
    k.phase("main loop")
    apply(k, k.formulas.neutral, [], [total])
    sum_windows(k, total, Operations(points.double, points.add_lane_entry, points.add_base_entry), terms, base_terms)
    k.phase("compare")
    apply(k, k.formulas.project, [total], [out])
