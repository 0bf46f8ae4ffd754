"""Signatures as the runtime holds them, and their way into a pack.

An item is five rows: the key, the commitment R, the response s, and the two of the challenge's digest.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...ir.block import Block, Value
from ...ir.memory import Array, Bytes, Ref, Rows, Struct
from ...lowering.kernel import Kernel, computes
from ..integers.ranges import below_order, mask_of_bit, times_bit
from ..integers.scalars import scalar_reduce, wide_type

_ROWS = 5


class Item(NamedTuple):
    """The words of each lane's item."""

    key: Sequence[Value]
    commitment: Sequence[Value]
    response: Sequence[Value]
    digest: Sequence[Value]


def item_type(k: Kernel) -> Bytes:
    return Bytes(_ROWS * k.group.row_bytes)


def items_type(k: Kernel) -> Bytes:
    """One in each lane."""
    return k.types.rows(item_type(k).size)


def pack_type(k: Kernel) -> Struct:
    """A pack is as many items as there are lanes. It has four columns, A, R, s and h, each of a row a lane."""
    return Struct("pack", (("points", Array(k.types.encodings, 2)), ("scalars", Array(k.types.scalars, 2))))


def load_items(k: Kernel, block: Block, rows: Rows) -> Item:
    size = k.group.scalar_words
    words = block.load_rows(rows, _ROWS * size)
    return Item(words[:size], words[size : 2 * size], words[2 * size : 3 * size], words[3 * size :])


def _outputs(k: Kernel) -> tuple[Ref, Ref]:
    return k.output("pack", pack_type(k)), k.output("in_range", k.types.vector)


def _fill_pack(k: Kernel, pack: Ref, in_range: Ref, rows: Rows, lanes_for_r: Sequence[int] = ()) -> None:
    """In `lanes_for_r`, A's column gets R."""
    (keys, commitments), (responses, challenges) = pack["points"].parts(), pack["scalars"].parts()
    wide, challenge = k.local("wide", wide_type(k)), k.local("h", k.types.scalar)
    k.phase("hash")
    with k.block("deal the item's rows out to the columns") as block:
        item = load_items(k, block, rows)
        pairs = zip(item.key, item.commitment, strict=True)
        key = [a.blend(r, lanes_for_r) for a, r in pairs] if lanes_for_r else item.key
        block.store_rows(k.types.rows_of(keys), key)
        block.store_rows(k.types.rows_of(commitments), item.commitment)
        is_below = below_order(k, item.response)
        block.store(in_range, mask_of_bit(is_below))
        block.store_rows(k.types.rows_of(responses), times_bit(item.response, is_below))
        block.store_all(wide, item.digest)
    k.call(scalar_reduce, challenge, wide)
    with k.block("transpose") as block:
        block.store_rows(k.types.rows_of(challenges), block.load_all(challenge))


@computes("{pack} = the A, R, s and h of {items}, {in_range} = whether s is below l")
def read_items(k: Kernel) -> None:
    """One item a lane. h is the digest modulo l, and an s that is out of range becomes 0."""
    _fill_pack(k, *_outputs(k), k.types.rows_of(k.input("items", items_type(k))))


@computes("every lane of {pack} and {in_range} = the A, R, s and h of {item}, and whether s is below l")
def read_item(k: Kernel) -> None:
    """As read_items, with the same item in every lane."""
    _fill_pack(k, *_outputs(k), Rows(k.input("item", item_type(k))))


@computes("every lane of {pack} and {in_range} = the s and h of {item}, with A or R, and whether s is below l")
def read_item_in_halves(k: Kernel) -> None:
    """As read_item, but the upper half of the lanes has R in A's place."""
    upper = range(k.types.lanes // 2, k.types.lanes)
    _fill_pack(k, *_outputs(k), Rows(k.input("item", item_type(k))), upper)


@computes("{in_range} = whether the s of {items} is below l")
def check_responses(k: Kernel) -> None:
    """The part of read_items that needs no digest."""
    in_range, items = k.output("in_range", k.types.vector), k.input("items", items_type(k))
    with k.block("compare s with l") as block:
        response = load_items(k, block, k.types.rows_of(items)).response
        block.store(in_range, mask_of_bit(below_order(k, response)))
