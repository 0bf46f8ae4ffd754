"""Known keys: a comb for each key, which shares the few doublings of the comb for B.

R is not decoded. The result is encoded, with one inversion for many packs, and compared with the bytes of R.
"""

from collections.abc import Callable, Sequence

from ...ir.memory import Array, Bytes, Ref, Struct, Type
from ...lowering import field
from ...lowering.blocks import fuse, logic
from ...lowering.calls import apply, invert
from ...lowering.kernel import Kernel, Variant, computes
from ..curve import batch, codec, points, quads
from ..curve.base_tables import base_table
from ..curve.comb import comb_round
from ..integers.digits import base_digits, digits_type, recode, scalar_from
from .items import pack_type
from .verify import is_small

_AHEAD = 2  # additions between the prefetch of an entry and its use; many keys' tables are far from the core


def key_entry_type(k: Kernel) -> Bytes:
    return Bytes(k.types.niels_row)


def _table_type(k: Kernel) -> Array:
    return Array(key_entry_type(k), k.group.key_comb.entries)


def _keys_type(k: Kernel) -> Type:
    """Every table of one key in each lane."""
    return Array(Array(_table_type(k), k.group.key_comb.tables), k.types.lanes)


@computes("{entry} = {point}, in the tables of each lane's key")
def store_key_entry(k: Kernel) -> None:
    """Writes one entry for the key in each lane."""
    stride = _keys_type(k).size // k.types.lanes
    entry = k.output("entry", Bytes(stride * (k.types.lanes - 1) + k.types.niels_row))
    fuse(k, k.formulas.copy_niels, [k.input("point", k.types.niels)], k.types.niels_point(entry, stride))


def _fill_table(k: Kernel, table: Ref, point: Ref, multiples: Ref) -> None:
    """Writes the multiples of the point, with one inversion, and leaves the last of them in `point`."""
    key_comb = k.group.key_comb
    step, niels = k.local("step", k.types.cached), k.local("niels", k.types.niels)
    product, inverse = k.local("product", k.types.element), k.local("inverse", k.types.element)
    k.call(points.prepare, multiples[0]["point"], point)
    k.call(points.cache, step, multiples[0]["point"])
    apply(k, k.formulas.neutral, [], [point])
    k.call(Variant(field.constant, "1"), product)
    multiple = k.pointer("multiple", multiples[0])
    with k.loop(key_comb.entries):
        k.call(points.prepare, multiple["point"], point)
        batch.join_inversion(k, multiple, product)
        k.between_rounds()
        k.call(points.add_cached, point, multiple["point"], step)
        k.advance(multiple)
    k.call(invert, product, product)
    entry, written = k.pointer("entry", table[-1]), k.unit.routine(store_key_entry).parameters[0].type
    assert written
    with k.loop(key_comb.entries):
        batch.take_inverse(k, inverse, multiple, product)
        apply(k, k.formulas.normalize_niels, [multiple["point"], inverse], [niels])
        k.call(store_key_entry, entry.view(written), niels)
        k.between_rounds()
        k.advance(multiple, -1)
        k.advance(entry, -1)


@computes("{tables} = the multiples of -A, {flags} = the facts about A, for each A in {keys}")
def build_keys(k: Kernel) -> None:
    """The tables of -A, and the findings about A, for one key a lane. Off the curve, the tables mean nothing."""
    key_comb = k.group.key_comb
    tables = k.output("tables", _keys_type(k))[0]
    flags = k.output("flags", k.types.flags)
    multiple = Struct("multiple", (("point", k.types.prepared), ("earlier", k.types.element)))
    scratch = k.output("scratch", Array(multiple, key_comb.entries))
    decoded, point = k.local("decoded", k.types.decoded), k.local("point", k.types.completed)
    k.call(codec.decode, decoded, k.input("keys", k.types.encodings))
    with k.block("findings"):
        for flag in k.scheme.point_findings:
            logic(k, flags[flag], flag, **{flag: decoded[flag]})
    apply(k, k.formulas.negate, [decoded["affine"]], [decoded["affine"]])
    apply(k, k.formulas.lift, [decoded["affine"]], [point])
    table = k.pointer("table", tables[0])
    with k.loop(key_comb.tables):
        _fill_table(k, table, point, scratch)
        k.between_rounds()
        points.double_times(k, point, key_comb.spacing - key_comb.width + 1)
        k.advance(table)


@computes("{digits} = the signed digits of {scalar}")
def recode_key(k: Kernel) -> None:
    """Digits for a key's tables, lowest first."""
    recode(k, k.group.key_comb.width, k.types.niels_row)


@computes("prefetch {tables}[{digit}]")
def prefetch_key_entry(k: Kernel) -> None:
    """Starts to fetch the entries that the digits pick."""
    tables, digit = k.input("tables", key_entry_type(k)), k.input("digit", k.types.vector)
    with k.block("prefetch") as block:
        block.prefetch(k.types.niels_point(tables, 0, digit)[0].rows, k.types.niels_row - 63)  # rows are aligned


@computes("{point} += ±{tables}[{digits}[0]]")
def add_key_entry(k: Kernel) -> None:
    """Adds the entry that each lane's first digit picks, and starts to fetch that of the last."""
    point, tables = k.inout("point", k.types.completed), k.input("tables", key_entry_type(k))
    digit, *_, following = k.input("digits", Array(k.types.vector, _AHEAD + 1)).parts()
    right = k.local("right", k.types.niels)
    k.call(prefetch_key_entry, tables, following)
    left = points.look_up(k, point, k.formulas.negate_niels_if, k.types.niels_point(tables, 0, digit), digit, right)
    k.call(points.add_niels, point, left, right)


def _key_digits(k: Kernel, h: Ref, key_offset: Ref) -> Ref:
    """Offsets from the first key's tables, in the order of their use: by round and by table, highest first."""
    key_comb = k.group.key_comb
    plain = k.local("plain", digits_type(k, key_comb.width))
    aimed = k.local("aimed", Array(k.types.vector, key_comb.rounds * key_comb.tables + _AHEAD))
    k.call(recode_key, plain, h)
    source = k.pointer("source", plain[key_comb.rounds - 1])
    target = k.pointer("target", aimed.view(Array(k.types.vector, key_comb.tables)))
    with k.loop(key_comb.rounds):
        with k.block("aim each digit at its key and table") as block:
            for place, table in zip(target.parts(), reversed(range(key_comb.tables)), strict=True):
                digit = block.load(source.view(source.type, table * key_comb.rounds * source.type.size))
                block.store(place, digit.wrapping_add(block.load(key_offset)).wrapping_add(table * _table_type(k).size))
        k.between_rounds()
        k.advance(source, -1)
        k.advance(target)
    with k.block("nothing follows the last digit") as block:
        for place in aimed.parts()[-_AHEAD:]:
            block.store(place, 0)
    return aimed


def _key_counts(k: Kernel) -> list[int]:
    """For each round, the tables that it uses. The digits above those are zero."""
    key_comb = k.group.key_comb
    needed = k.group.order_bits // key_comb.width + 1
    return [len(range(turn, needed, key_comb.rounds)) for turn in range(key_comb.rounds)]


def _add_key_entries(k: Kernel, total: Ref, tables: Ref, first_digit: Ref, count: int) -> None:
    digit = k.pointer("digit", first_digit)
    with k.loop(count):
        k.call(add_key_entry, total, tables, digit.view(Array(digit.type, _AHEAD + 1)))
        k.advance(digit)


def _sum_combs(k: Kernel, total: Ref, base_round: Callable[[int], None], key_round: Callable[[int], None]) -> None:
    """Takes the rounds of both combs, from the highest, on one chain of doublings. B's highest starts the sum."""
    combs = (k.group.base_comb, base_round), (k.group.key_comb, key_round)
    moments = {windows.width * turn for windows, _ in combs for turn in range(windows.rounds)}
    assert max(moments) == k.group.base_comb.spacing - k.group.base_comb.width
    for moment in sorted(moments, reverse=True):  # the number of doublings still to come
        for windows, add_round in combs:
            if moment in range(0, windows.spacing, windows.width):
                add_round(moment // windows.width)
        if moment:
            points.double_times(k, total, moment - max(each for each in moments if each < moment))


def _scalars(k: Kernel, pack: Ref) -> tuple[Ref, Ref, Ref]:
    """s, h, and the offset of each lane's tables, which starts the key's row."""
    s, h = (scalar_from(k, name, each) for name, each in zip("sh", pack["scalars"].parts(), strict=True))
    return s, h, scalar_from(k, "offset", pack["points"][0])[0]


@computes("{pending} = s·B - h·A from {pack} and {tables}, and {product} takes in its z")
def start_known(k: Kernel) -> None:
    """Leaves s·B - h·A pending, for h below l. The pack's first column holds the offset of each key's tables."""
    key_comb, base_comb, counts = k.group.key_comb, k.group.base_comb, _key_counts(k)
    pending, product = batch.pending_parameters(k)
    pack, tables = k.input("pack", pack_type(k)), k.input("tables", key_entry_type(k))
    s, h, offset = _scalars(k, pack)
    key_digits = _key_digits(k, h, offset)
    base, total = base_digits(k, base_comb, s)[0], k.local("total", k.types.completed)
    for digit in key_digits.parts()[key_comb.tables - counts[-1] :][:_AHEAD]:
        k.call(prefetch_key_entry, tables, digit)

    def key_round(turn: int) -> None:
        first = key_digits[(key_comb.rounds - turn) * key_comb.tables - counts[turn]]
        _add_key_entries(k, total, tables, first, counts[turn])

    _sum_combs(k, total, lambda turn: comb_round(k, total, base[turn], starts=turn == base_comb.rounds - 1), key_round)
    apply(k, k.formulas.project, [total], [pending["point"]])
    batch.join_inversion(k, pending, product)


def _deal(k: Kernel, hands: Sequence[Ref], digits: Sequence[Ref], table_size: int, offset: Ref | None = None) -> None:
    """Deals out one round: lane j of the first hand gets the digit for table j, and so on. Spare lanes add nothing."""
    lanes = k.types.lanes
    with k.block("deal a round's digits to the lanes, and aim each at its table") as block:
        for hand, first in zip(hands, range(0, len(digits), lanes), strict=True):
            dealt, tables = block.value(0), range(first, min(first + lanes, len(digits)))
            for lane, table in enumerate(tables):
                dealt = dealt.blend(block.load(digits[table]), [lane])
            starts = [block.means(f"table_at_{table * table_size}", table * table_size) for table in tables]
            dealt = dealt.wrapping_add(block.by_lane(starts))
            block.store(hand, dealt.wrapping_add(block.load(offset)) if offset else dealt)


def _key_hands(k: Kernel) -> list[range]:
    """Where each round's hands stand among them all. The highest round comes first."""
    counts = [-(-count // k.types.lanes) for count in _key_counts(k)]
    return [range(sum(counts[turn + 1 :]), sum(counts[turn:])) for turn in range(len(counts))]


def _hands_type(k: Kernel) -> Struct:
    base_comb, vector = k.group.base_comb, k.types.vector
    base = Array(Array(vector, -(-base_comb.tables // k.types.lanes)), base_comb.rounds)
    return Struct("hands", (("base", base), ("key", Array(vector, _key_hands(k)[0].stop + _AHEAD))))


@computes("{hands} = the digits of s and h in {pack}, dealt out to the lanes")
def deal_digits(k: Kernel) -> None:
    """For one signature: each round's digits, with a table to a lane."""
    key_comb, base_comb = k.group.key_comb, k.group.base_comb
    hands = k.output("hands", _hands_type(k))
    s, h, offset = _scalars(k, k.input("pack", pack_type(k)))
    with k.scope():
        digits = base_digits(k, base_comb, s).parts()
        for turn, places in enumerate(hands["base"].parts()):
            _deal(k, places.parts(), [table[turn] for table in digits], base_table(k, base_comb)[0].type.size)
    plain, places = k.local("plain", digits_type(k, key_comb.width)), hands["key"]
    k.call(recode_key, plain, h)
    for turn, (span, count) in enumerate(zip(_key_hands(k), _key_counts(k), strict=True)):
        digits = plain.parts()[turn :: key_comb.rounds][:count]
        _deal(k, [places[index] for index in span], digits, _table_type(k).size, offset)
    with k.block("nothing follows the last digit") as block:
        for place in places.parts()[-_AHEAD:]:
            block.store(place, 0)


@computes("{pending} = s·B - h·A from {pack} and {tables} in the first lane, and {product} takes in its z")
def start_known_alone(k: Kernel) -> None:
    """Leaves s·B - h·A pending in the first lane, for one signature, which every lane holds as for `start_known`.

    Each lane takes its share of the tables, and their sums are added at the end.
    """
    pending, product = batch.pending_parameters(k)
    pack, tables = k.input("pack", pack_type(k)), k.input("tables", key_entry_type(k))
    hands, sums = k.local("hands", _hands_type(k)), k.local("sums", k.types.completed)
    bases = base_table(k, k.group.base_comb)[0][0]
    k.call(deal_digits, hands, pack)
    for hand in hands["key"].parts()[:-_AHEAD]:
        k.call(prefetch_key_entry, tables, hand)
    for hand in reversed(hands["base"].leaves()):
        k.call(points.prefetch_base_entry, bases, hand)

    def base_round(turn: int) -> None:
        for index, hand in enumerate(hands["base"][turn].parts()):
            starts = not index and turn == k.group.base_comb.rounds - 1
            k.call(points.take_base_entry if starts else points.add_base_entry, sums, bases, hand)

    def key_round(turn: int) -> None:
        span = _key_hands(k)[turn]
        _add_key_entries(k, sums, tables, hands["key"][span.start], len(span))

    _sum_combs(k, sums, base_round, key_round)
    k.call(quads.sum_lanes, pending["point"], sums)
    batch.join_inversion(k, pending, product)


@computes("{small} = whether {pending}.point has small order")
def pending_is_small(k: Kernel) -> None:
    """small = whether 8 times the pending point is neutral."""
    small = k.output("small", k.types.vector)
    k.call(is_small, small, k.input("pending", batch.pending_type(k))["point"])
