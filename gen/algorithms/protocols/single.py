"""One signature, as soon as possible: the half method with the four coordinates of a point in four lanes.

Every lane holds the same scalars. The lower half of the lanes decodes A, and the upper half R. Where there are two
quads, each adds up half of the terms, and one more addition joins them.
"""

from collections.abc import Sequence

from ...ir.block import ONES, QUAD, Value
from ...ir.memory import Array, Ref, Struct
from ...lowering.blocks import fuse_quads
from ...lowering.calls import apply
from ...lowering.kernel import Kernel, Variant, computes
from ..curve import codec, points, quads
from ..curve.base_tables import base_table, half_windows
from ..integers.digits import base_digits, digits_type, recode
from . import half
from .items import pack_type
from .verify import judge

_SCALARS = ("v", "u")  # the parts of the split that multiply A and R
_TERMS = len(_SCALARS)  # B has as many tables
_NIELS_LANES = (0, 1, 0, 2)  # the coordinate that each lane of a quad reads; the third lane's is not used


def _shares(k: Kernel) -> list[range]:
    """The terms that are added together, one in each quad."""
    count = k.types.lanes // QUAD
    return [range(first, first + count) for first in range(0, _TERMS, count)]


def _digits_type(k: Kernel) -> Struct:
    own, base = digits_type(k, half.WIDTH), Array(k.types.vector, half_windows(k).rounds)
    return Struct("digits", (("own", Array(own, len(_shares(k)))), ("base", Array(base, len(_shares(k))))))


def _table_type(k: Kernel) -> Array:
    return Array(k.types.quad_entry, points.LARGEST_ENTRY + 1)


@computes("{table}[j] = j·(lane {variant} of each quad of {point})")
def quad_multiples(k: Kernel, lane: int) -> None:
    """table[j] = j times the point in one lane of each quad."""
    table, point = k.output("table", _table_type(k)), k.input("point", k.types.affine)
    total, first = k.local("total", k.types.element), quads.constant_digit(k, [k.types.quad_entry.size])
    k.call(quads.quad_neutral, total)
    left, right = quads.prepared(k, total), k.local("right", k.types.negated)
    k.call(quads.quad_store_entry, table[0], left)
    fuse_quads(k, k.quads.quad_spread[lane], [point], [total])
    k.call(quads.quad_prepare, left, total)
    k.call(quads.quad_store_entry, table[1], left)
    k.call(quads.quad_look_up, right, table[0], first)
    entry = k.pointer("entry", table[2])
    with k.loop(points.LARGEST_ENTRY - 1):
        k.call(quads.quad_add, total, left, right)
        k.call(quads.quad_prepare, left, total)
        k.call(quads.quad_store_entry, entry, left)
        k.advance(entry)


@computes("{digits} = the signed digits of {scalar}")
def recode_for_quads(k: Kernel) -> None:
    """Digits for a quad's own table, lowest first."""
    recode(k, half.WIDTH, k.types.quad_entry.size)


@computes("{point} += ±{table}[{digit}], unless the digit is 0")
def quad_add_unless_zero(k: Kernel) -> None:
    """Adds the entry of the quad's own table that its digit picks. One digit in sixteen is zero, and is skipped."""
    point, table = k.inout("point", k.types.element), k.input("table", k.types.quad_entry)
    with k.when(digit := k.input("digit", k.types.vector)):
        k.call(quads.quad_add_entry, point, table, digit)


def _by_quad(values: Sequence[Value]) -> Value:
    return values[0].blend(values[-1], range(QUAD, 2 * QUAD))


def _recode_split(k: Kernel, digits: Ref, split: Ref) -> None:
    scalar = k.local("scalar", k.types.scalar)
    for share, places in zip(_shares(k), digits.parts(), strict=True):
        with k.block("each quad's scalar") as block:
            scalars = [block.load_all(split[_SCALARS[term]]) for term in share]
            block.store_all(scalar, [*map(_by_quad, zip(*scalars, strict=True))])
        k.call(recode_for_quads, places, scalar)


@computes("{aimed} = the digits of {scalar} for the tables of B, aimed at each lane's coordinate")
def aim_base_digits(k: Kernel) -> None:
    """Digits for the tables of B, with each lane's pointing at its own table and coordinate."""
    aimed, product = k.output("aimed", dict(_digits_type(k).members)["base"]), k.input("scalar", k.types.scalar)
    tables, digits = base_table(k, half_windows(k)), base_digits(k, half_windows(k), product)
    coordinates = [k.types.encoding_bytes * index for index in _NIELS_LANES]
    with k.block("aim each lane at its table and coordinate") as block:
        for share, places in zip(_shares(k), aimed.parts(), strict=True):
            starts = [tables[term].offset + each for term in share for each in coordinates]
            offsets = block.by_lane([block.means(f"coordinate_at_{start}", start) for start in starts])
            columns = zip(*(block.load_all(digits[term]) for term in share), strict=True)
            block.store_all(places, [_by_quad(column).wrapping_add(offsets) for column in columns])


def _give_signs(k: Kernel, point: Ref, split: Ref) -> None:
    lanes, negative = k.types.lanes, k.local("negative", k.types.vector)
    with k.block("R is always subtracted") as block:
        block.store(negative, block.load(split["v_positive"]).blend(ONES, range(lanes // 2, lanes)))
    apply(k, k.formulas.negate_affine_if, [point, negative], [point])


@computes("{digits} = those of v, u and u·s, from {scalars} and {splits}, and {point} = (±A, -R)")
def quad_digits(k: Kernel) -> None:
    """The digits of all the terms. A and R, which `point` holds side by side, get the signs of theirs."""
    digits, point = k.output("digits", _digits_type(k)), k.inout("point", k.types.affine)
    scalars, proposals = k.input("scalars", Array(k.types.scalars, 2)), k.input("splits", k.types.splits)
    split, product = k.local("split", half.split_type(k)), k.local("product", k.types.scalar)
    k.call(half.short_scalars, split, product, scalars, proposals)
    _recode_split(k, digits["own"], split)
    k.call(aim_base_digits, digits["base"], product)
    _give_signs(k, point, split)


@computes("{total} = each quad's share of the sum that {digits} spell, on B and the two points in {point}")
def quad_half_sum(k: Kernel) -> None:
    """Builds the tables of the two points, and adds up all the terms."""
    total, digits = k.output("total", k.types.element), k.input("digits", _digits_type(k))
    point, tables = k.input("point", k.types.affine), k.local("tables", Array(_table_type(k), len(_shares(k))))
    for share, table in zip(_shares(k), tables.parts(), strict=True):
        k.call(Variant(quad_multiples, share[0] * k.types.lanes // _TERMS), table, point)
    terms = [half.Term(table[0], each) for table, each in zip(tables.parts(), digits["own"].parts(), strict=True)]
    base_terms = [half.Term(base_table(k, half_windows(k))[0][0], each) for each in digits["base"].parts()]
    k.call(quads.quad_neutral, total)
    operations = half.Operations(quads.quad_double, quad_add_unless_zero, quads.quad_add_base_entry)
    half.sum_windows(k, total, operations, terms, base_terms)


@computes("{findings} = the facts about one signature, from {pack} and {splits}")
def verify_one(k: Kernel) -> None:
    """The findings for one signature. Those for A and the equation are in the first lane, and R's in the last.

    The pack's first column holds A in its lower half and R in its upper; s, h and the split are in every lane.
    """
    findings, pack = k.output("findings", k.types.findings), k.input("pack", pack_type(k))
    decoded, total = k.local("points", k.types.decoded), k.local("total", k.types.element)
    k.call(codec.decode, decoded, pack["points"][0])
    with k.scope():
        digits = k.local("digits", _digits_type(k))
        k.call(quad_digits, digits, decoded["affine"], pack["scalars"], k.input("splits", k.types.splits))
        k.call(quad_half_sum, total, digits, decoded["affine"])
    difference = k.local("difference", k.types.projective)
    k.call(quads.join_quads, difference, total)
    k.call(judge, findings, decoded, decoded, difference)
