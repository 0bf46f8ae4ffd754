"""Point operations, and the tables that each lane builds for itself.

A digit is one word a lane: the byte offset of a table entry in its low half, and a minus sign in its top bit.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...formulas.graph import Formula
from ...ir.memory import Array, Bytes, Ref
from ...ir.program import Packed
from ...lowering.blocks import fuse
from ...lowering.calls import apply, apply_hot, apply_products
from ...lowering.kernel import Kernel, computes

LARGEST_ENTRY = 8  # a lane's table has the neutral point and this many others


@computes("{point} = 2·{point}")
def double(k: Kernel) -> None:
    """point = 2·point."""
    point = k.inout("point", k.types.completed)
    if k.unit.choices.share_products:
        projective = k.local("projective", k.types.projective)
        apply_products(k, k.formulas.project, [point], [projective])
        apply_hot(k, k.formulas.double_projective, [projective], [point])
    else:
        apply_hot(k, k.formulas.double, [point], [point])


def double_times(k: Kernel, point: Ref, times: int) -> None:
    with k.loop(times):
        k.call(double, point)


@computes("{out} = {point}, prepared to be added to")
def prepare(k: Kernel) -> None:
    """out = point, ready to be added to."""
    out = k.output("out", k.types.prepared)
    apply_products(k, k.formulas.prepare, [k.input("point", k.types.completed)], [out])


@computes("{out} = {point}, cached to be added")
def cache(k: Kernel) -> None:
    """out = point, ready to be added."""
    out = k.output("out", k.types.cached)
    apply(k, k.formulas.cache, [k.input("point", k.types.prepared)], [out])


@computes("{out} = {left} + {right}")
def add_cached(k: Kernel) -> None:
    """out = left + right."""
    out = k.output("out", k.types.completed)
    apply_products(k, k.formulas.add, [k.input("left", k.types.prepared), k.input("right", k.types.cached)], [out])


@computes("{out} = {left} + {right}")
def add_niels(k: Kernel) -> None:
    """out = left + right, where right is affine."""
    out = k.output("out", k.types.completed)
    apply_products(k, k.formulas.add_mixed, [k.input("left", k.types.prepared), k.input("right", k.types.niels)], [out])


def look_up(k: Kernel, point: Ref, negate_if: Formula, entry: Sequence[Packed], digit: Ref, right: Ref) -> Ref:
    """Sets `right` to the entry with the digit's sign, and gives the prepared point."""
    left = k.local("left", k.types.prepared)
    if k.unit.choices.fuse_lookups:
        with k.block("prepare beside the look-up"):
            fuse(k, k.formulas.prepare, [point], [left])
            fuse(k, negate_if, [*entry, digit], [right])
    else:
        fuse(k, negate_if, [*entry, digit], [right])
        k.call(prepare, left, point)
    return left


@computes("{point} += ±{table}[{digit}]")
def add_lane_entry(k: Kernel) -> None:
    """Adds the entry of each lane's own table that its digit picks."""
    _add_from_lane(k, None)


@computes("{point} += ±μ·{table}[{digit}]")
def add_lane_image(k: Kernel) -> None:
    """Adds that entry's image under the endomorphism, which so needs no table of its own."""
    _add_from_lane(k, k.quartic.endomorphism)


def _add_from_lane(k: Kernel, image: Formula | None) -> None:
    point, table = k.inout("point", k.types.completed), k.input("table", k.types.lane_entry)
    digit, right = k.input("digit", k.types.vector), k.local("right", k.types.cached)
    left = look_up(k, point, k.formulas.negate_cached_if, k.types.lane_point(table, digit), digit, right)
    if image:
        apply_hot(k, image, [right], [right])
    k.call(add_cached, point, left, right)


def take_affine_entry(k: Kernel, point: Ref, entry: Sequence[Packed], digit: Ref) -> None:
    """Starts a sum with the entry, which gets the digit's sign."""
    right = k.local("right", k.types.niels)
    fuse(k, k.formulas.negate_niels_if, [*entry, digit], [right])
    apply(k, k.formulas.lift_niels, [right], [point])


def add_affine_entry(k: Kernel, point: Ref, entry: Sequence[Packed], digit: Ref) -> None:
    """Adds the entry, which gets the digit's sign."""
    right = k.local("right", k.types.niels)
    k.call(add_niels, point, look_up(k, point, k.formulas.negate_niels_if, entry, digit, right), right)


@computes("{point} += ±{table}[{digit}]")
def add_base_entry(k: Kernel) -> None:
    """Adds the entry of a table of affine points that each lane's digit picks."""
    point, table = k.inout("point", k.types.completed), k.input("table", k.types.base_entry)
    digit = k.input("digit", k.types.vector)
    row = k.types.base_row(table, digit)
    add_affine_entry(k, point, [k.types.number(row, index) for index in range(len(k.types.niels.members))], digit)


@computes("prefetch {table}[{digit}]")
def prefetch_base_entry(k: Kernel) -> None:
    """Starts to fetch the entries that the digits pick."""
    table, digit = k.input("table", k.types.base_entry), k.input("digit", k.types.vector)
    with k.block("prefetch") as block:
        block.prefetch(k.types.base_row(table, digit), table.type.size)


@computes("{entry} = {point}, as a table entry")
def store_entry(k: Kernel) -> None:
    """Writes a point as an entry of the lanes' own tables."""
    entry = k.types.lane_point(k.output("entry", k.types.lane_entry))
    fuse(k, k.formulas.cache, [k.input("point", k.types.prepared)], entry)


@computes("{entry} = the neutral point")
def store_neutral(k: Kernel) -> None:
    """Writes the neutral point as an entry of the lanes' own tables."""
    fuse(k, k.formulas.neutral_cached, [], k.types.lane_point(k.output("entry", k.types.lane_entry)))


def table_type(k: Kernel) -> Array:
    return Array(k.types.lane_entry, LARGEST_ENTRY + 1)


class Progression(NamedTuple):
    """A table with the neutral point, the affine point `first`, and from there on one more `step` in each entry."""

    table: Ref
    first: Ref
    step: Ref


def fill_tables(k: Kernel, *ways: Progression) -> None:
    """Each step is taken for all the tables in turn, so that they hide each other's latency."""
    lefts = [k.local("left", k.types.prepared) for _ in ways]
    totals = [k.local("total", k.types.completed) for _ in ways]
    for way, left in zip(ways, lefts, strict=True):
        k.call(store_neutral, way.table[0])
        apply(k, k.formulas.prepare_affine, [way.first], [left])
    entries = [k.pointer("entry", way.table[1]) for way in ways]
    with k.loop(len(ways[0].table.parts()) - 1):
        for entry, left in zip(entries, lefts, strict=True):
            k.call(store_entry, entry, left)
        k.between_rounds()
        for way, left, total in zip(ways, lefts, totals, strict=True):
            k.call(add_niels if way.step.type == k.types.niels else add_cached, total, left, way.step)
        for entry, left, total in zip(entries, lefts, totals, strict=True):
            k.call(prepare, left, total)
            k.advance(entry)


def multiples_of(k: Kernel, table: Ref, point: Ref) -> Progression:
    step = k.local("step", k.types.niels)
    apply(k, k.formulas.to_niels, [point], [step])
    return Progression(table, point, step)


@computes("{table}[j] = j·{point}")
def build_multiples(k: Kernel) -> None:
    """table[j] = j·point."""
    fill_tables(k, multiples_of(k, k.output("table", table_type(k)), k.input("point", k.types.affine)))


@computes("{tables}[i][j] = j·{points}[i]")
def build_both_multiples(k: Kernel) -> None:
    """The tables of two points, side by side."""
    tables, both = k.output("tables", Array(table_type(k), 2)), k.input("points", Array(k.types.affine, 2))
    fill_tables(k, *(multiples_of(k, *each) for each in zip(tables.parts(), both.parts(), strict=True)))


def add_lanes(k: Kernel, sums: Ref, shift: int) -> Ref:
    """Gives every lane the sum of the lanes' points, lane j's times 2^(shift·j)."""
    lanes, row = k.types.lanes, k.types.lane_row
    if lanes == 1:
        return sums
    rows, digit = k.local("rows", Array(k.types.lane_entry, 2)), k.local("digit", k.types.vector)
    left, total = k.local("left", k.types.prepared), k.local("total", k.types.completed)
    k.call(prepare, left, sums)
    k.call(store_entry, rows[1], left)
    with k.block("every lane reads the last lane's row") as block:
        block.store(digit, block.by_lane([(lanes - 1 - lane) * row for lane in range(lanes)]))
    start = k.pointer("start", rows[1].view(Bytes(row)))  # the digit stays a constant, and so is seen to be no secret
    apply(k, k.formulas.neutral, [], [total])
    with k.loop(lanes):
        k.call(add_lane_entry, total, start.view(k.types.lane_entry), digit)
        k.between_rounds()
        if shift:
            double_times(k, total, shift)
        k.advance(start, -1)
    return total
