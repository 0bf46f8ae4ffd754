"""s·B for one secret s: its digits are dealt out to the lanes, and the lanes' sums are added at the end.

The digits are the odd ones of `scan`, and each has a table of its own, so nothing is doubled. With L lanes, hand i
gives digit L·i + j to lane j. The tables lie side by side in the same way, and one scan reads a whole hand's.
"""

from functools import cache

from ...descriptions.group import Group
from ...ir.bits import shift_right
from ...ir.block import QUAD, Block, Value
from ...ir.memory import Array, Ref
from ...ir.program import Table
from ...lowering.calls import apply
from ...lowering.kernel import Kernel, computes
from . import points, quads, scan


def _hand_type(k: Kernel) -> Array:
    """For each word of each coordinate, a column: that word of every entry, with a table in each lane."""
    column = Array(k.types.vector, scan.entry_count(k.group))
    return Array(Array(column, k.group.scalar_words), len(k.types.niels.members))


@cache
def _table(group: Group, lanes: int) -> Table:
    windows = group.dealt_comb(lanes)
    tables = [scan.odd_columns(group, windows.spacing * table) for table in range(windows.tables)]
    hands = (zip(*tables[first : first + lanes], strict=True) for first in range(0, windows.tables, lanes))
    words = [word for hand in hands for columns in hand for entry in zip(*columns, strict=True) for word in entry]
    doc = (
        f"{group.curve.NIELS} of (2j+1)*2^({windows.spacing}*({lanes}*i+t))*B: "
        f"for each i below {windows.tables // lanes}, "
        f"each word in turn for every j below {scan.entry_count(group)}, and in that for every t below {lanes}."
    )
    return Table(windows.name, doc, QUAD, tuple(words))


def _pick(block: Block, column: Ref, index: Value) -> Value:
    return scan.select_word(column.parts(), index, block.load)


@computes("{point} = ±{table}[{digit}], reading every entry of each lane's table")
def take_dealt_entry(k: Kernel) -> None:
    """Starts each lane's sum with the entry that `add_dealt_entry` would add. Constant time."""
    scan.add_scanned(k, _hand_type(k), _pick, first=True)


@computes("{point} += ±{table}[{digit}], reading every entry of each lane's table")
def add_dealt_entry(k: Kernel) -> None:
    """Adds the entry of each lane's own table that its digit names, as `add_scanned_entry` does. Constant time."""
    scan.add_scanned(k, _hand_type(k), _pick, first=False)


def _digits(k: Kernel, scalar: Ref) -> Ref:
    lanes = k.types.lanes
    windows = k.group.dealt_comb(lanes)
    digits, rest = k.local("digits", Array(k.types.vector, windows.tables // lanes)), scan.halved(k, scalar, windows)
    with k.block("lane j starts at digit j") as block:
        words = dealt = block.load_all(rest)
        for lane in range(1, lanes):
            shifted = shift_right(words, windows.width * lane)
            dealt = [old.blend(new, [lane]) for old, new in zip(dealt, shifted, strict=True)]
        block.store_all(rest, dealt)
    scan.recode_odd(k, digits, rest, windows.width * lanes)
    return digits


@computes("{out} = {s}·B in the first lane, in constant time")
def dealt_comb(k: Kernel) -> None:
    """out = s·B in the first lane, for one s below twice the group order l, which every lane holds. Constant time."""
    out, digits = k.output("out", k.types.projective), _digits(k, k.input("s", k.types.scalar))
    sums, digit = k.local("sums", k.types.completed), k.pointer("digit", digits[0])
    hand = k.pointer("hand", k.table(_table(k.group, k.types.lanes)).view(_hand_type(k)))
    k.call(take_dealt_entry, sums, hand, digit)
    with k.loop(len(digits.parts()) - 1):
        k.advance(hand)
        k.advance(digit)
        k.call(add_dealt_entry, sums, hand, digit)
    if k.has_quads:
        k.call(quads.sum_lanes, out, sums)
    else:
        apply(k, k.formulas.project, [points.add_lanes(k, sums, 0)], [out])
