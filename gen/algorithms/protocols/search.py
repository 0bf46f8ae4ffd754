"""The search for the one item that spoils a combination.

A second sum gives the item in place i the coefficient i·z. If only that item is invalid, the second sum is i times the
first, up to a small point.
"""

from functools import partial

from ...ir.bits import constant_fields, cut, join, propagate
from ...ir.block import Value
from ...ir.memory import Array, Struct
from ...lowering.calls import apply
from ...lowering.kernel import Kernel, computes
from ..curve import points
from ..integers.digits import halves
from . import buckets
from .arithmetic import add_part, subtract_part
from .combined import Z_BITS, Coefficient, random_digits

_PLACE_BITS = 11  # which follow the random bits in a weight
_LAST_PLACE = (1 << _PLACE_BITS) - 1
_LIMB = 32


def placed_bits(k: Kernel) -> int:
    """Those of i·z, in whole passes."""
    one_pass = buckets.WIDTH * k.types.lanes
    return -(-(Z_BITS + _PLACE_BITS) // one_pass) * one_pass


def _times_place(bits: int, words: list[Value]) -> list[Value]:
    """With z raised by H, i·z = i·(z + H) + (last - i)·H - last·H. Raising that leaves no term negative."""
    block, raised = words[0].block, random_digits(buckets.WIDTH).raised(words)
    place = words[Z_BITS // 64].low_bits(_PLACE_BITS).named("place")
    offsets = (block.value(_LAST_PLACE) - place).mul32(block.means("halves_of_a_limb", halves(buckets.WIDTH, _LIMB)))
    rest = halves(buckets.WIDTH, bits) - _LAST_PLACE * halves(buckets.WIDTH, Z_BITS)
    starts = range(0, Z_BITS, _LIMB)
    parts = constant_fields(block, "placed_halves", rest, starts)
    columns = [cut(raised, at, _LIMB).mul32(place) + offsets + part for at, part in zip(starts, parts, strict=True)]
    top = block.value(block.means("top_of_placed_halves", rest >> Z_BITS))
    limbs = propagate([*columns, top], [_LIMB] * len(columns))
    return join(zip(range(0, Z_BITS + 1, _LIMB), limbs, strict=True), len(raised) + 1)


@computes("{term} = {r} and the digits of i·z, {sum}.s += i·z·s, {weights} = i·z·h")
def placed_items(k: Kernel) -> None:
    """The term i·z·R. The place i follows the random bytes in the weight."""
    bits = placed_bits(k)
    buckets.weigh_term(k, Coefficient(buckets.WIDTH, bits, partial(_times_place, bits)))


def search_type(k: Kernel) -> Struct:
    """The second sum less the first times each lane's place, and what takes that on to the next pack."""
    return Struct("search", (("rest", k.types.completed), ("stride", k.types.completed)))


@computes("{search}.rest = {second} - j·{first} in lane j, {search}.stride = -lanes·{first}")
def open_search(k: Kernel) -> None:
    """Each of the two sums is that of its lanes' points, lane j's times 256^j."""
    search, lanes = k.output("search", search_type(k)), k.types.lanes
    first, second = (k.input(name, k.types.completed) for name in ("first", "second"))
    for part in search.parts():
        apply(k, k.formulas.neutral, [], [part])
    with k.scope():
        k.call(add_part, search["rest"], points.add_lanes(k, second, buckets.WIDTH))
    step = points.add_lanes(k, first, buckets.WIDTH)
    table, digit = k.local("multiples", Array(k.types.lane_entry, lanes)), k.local("own_digit", k.types.vector)
    prepared, entry = k.local("prepared", k.types.prepared), k.pointer("entry", table[0])
    with k.loop(lanes):
        k.call(points.prepare, prepared, search["stride"])
        k.call(points.store_entry, entry, prepared)
        k.call(subtract_part, search["stride"], step)
        k.advance(entry)
    with k.block("lane j reads entry j") as block:
        block.store(digit, block.by_lane([lane * k.types.lane_entry.size for lane in range(lanes)]))
    k.call(points.add_lane_entry, search["rest"], table[0], digit)
