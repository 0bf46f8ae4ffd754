"""Known keys: a comb for each key, which shares its few doublings with the comb for B.

R is not decoded. The result is encoded, with one inversion for many packs, and compared with the bytes of R.
"""

from collections.abc import Callable, Sequence

from ...ir.memory import Array, Ref, Struct
from ...ir.program import Packed
from ...lowering.calls import apply
from ...lowering.kernel import Kernel, computes
from ..curve import batch, points, quads
from ..curve.base_tables import base_table
from ..curve.comb import comb_round
from ..integers.digits import base_digits, digits_type, recode, scalar_from
from .items import pack_type
from .key_tables import key_entry_type, key_table_type
from .verify import is_small

_ALIGNMENT = 32  # bytes, of each entry
_AHEAD = 4  # additions between the prefetch of an entry and its use; many keys' tables are far from the core


def _window_type(k: Kernel) -> Array:
    """A digit, and the next ones up to that whose entry is prefetched."""
    return Array(k.types.vector, _AHEAD + 1)


@computes("{digits} = the signed digits of {scalar}")
def recode_key(k: Kernel) -> None:
    """Digits for a key's tables, lowest first."""
    recode(k, k.group.key_comb.width, key_entry_type(k).size)


@computes("prefetch {tables}[{digit}]")
def prefetch_key_entry(k: Kernel) -> None:
    """Starts to fetch the entries that the digits pick."""
    tables, digit = k.input("tables", key_entry_type(k)), k.input("digit", k.types.vector)
    with k.block("prefetch") as block:
        block.prefetch(k.types.dense_point(tables, 0, digit)[0].rows, tables.type.size - _ALIGNMENT + 1)


def _prefetch_first_entries(k: Kernel, tables: Ref, digits: Sequence[Ref]) -> None:
    """Those for which no addition comes early enough."""
    for digit in digits[:_AHEAD]:
        k.call(prefetch_key_entry, tables, digit)


def _use_key_entry(k: Kernel, point: Ref, use: Callable[[Kernel, Ref, Sequence[Packed], Ref], None]) -> None:
    tables = k.input("tables", key_entry_type(k))
    digit, *_, following = k.input("digits", _window_type(k)).parts()
    k.call(prefetch_key_entry, tables, following)
    use(k, point, k.types.dense_point(tables, 0, digit), digit)


@computes("{point} = ±{tables}[{digits}[0]]")
def take_key_entry(k: Kernel) -> None:
    """Starts a sum with the entry that `add_key_entry` would add."""
    _use_key_entry(k, k.output("point", k.types.completed), points.take_affine_entry)


@computes("{point} += ±{tables}[{digits}[0]]")
def add_key_entry(k: Kernel) -> None:
    """Adds the entry that each lane's first digit picks, and starts to fetch that of the last."""
    _use_key_entry(k, k.inout("point", k.types.completed), points.add_affine_entry)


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
                block.store(
                    place, digit.wrapping_add(block.load(key_offset)).wrapping_add(table * key_table_type(k).size)
                )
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


def _key_starts_sum(k: Kernel) -> bool:
    """Whether no round of B's comb has more doublings after it than the key's highest."""
    key_comb, base_comb = k.group.key_comb, k.group.base_comb
    return key_comb.spacing - key_comb.width >= base_comb.spacing - base_comb.width


def _key_round(k: Kernel, total: Ref, tables: Ref, turn: int, digits: Sequence[Ref]) -> None:
    """Adds the entries for some neighbouring digits. The first of the highest round may start the sum."""
    if turn == k.group.key_comb.rounds - 1 and _key_starts_sum(k):
        first, *digits = digits
        k.call(take_key_entry, total, tables, first.view(_window_type(k)))
    digit = k.pointer("digit", digits[0])
    with k.loop(len(digits)):
        k.call(add_key_entry, total, tables, digit.view(_window_type(k)))
        k.advance(digit)


def _sum_combs(k: Kernel, total: Ref, base_round: Callable[[int], None], key_round: Callable[[int], None]) -> None:
    """Takes the rounds of both combs, from the highest, on one chain of doublings."""
    combs = (k.group.key_comb, key_round), (k.group.base_comb, base_round)
    moments = {windows.width * turn for windows, _ in combs for turn in range(windows.rounds)}
    if not _key_starts_sum(k):
        apply(k, k.formulas.neutral, [], [total])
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
    _prefetch_first_entries(k, tables, key_digits.parts()[key_comb.tables - counts[-1] :])

    def key_round(turn: int) -> None:
        end = (key_comb.rounds - turn) * key_comb.tables
        _key_round(k, total, tables, turn, key_digits.parts()[end - counts[turn] : end])

    _sum_combs(k, total, lambda turn: comb_round(k, total, base[turn]), key_round)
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
        _deal(k, [places[index] for index in span], digits, key_table_type(k).size, offset)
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
    _prefetch_first_entries(k, tables, hands["key"].parts())
    for hand in reversed(hands["base"].leaves()):
        k.call(points.prefetch_base_entry, bases, hand)
    _prefetch_first_entries(k, tables, hands["key"].parts())  # in so long a burst, Zen 5 gains from a second request

    def base_round(turn: int) -> None:
        for hand in hands["base"][turn].parts():
            k.call(points.add_base_entry, sums, bases, hand)

    def key_round(turn: int) -> None:
        _key_round(k, sums, tables, turn, [hands["key"][index] for index in _key_hands(k)[turn]])

    _sum_combs(k, sums, base_round, key_round)
    k.call(quads.sum_lanes, pending["point"], sums)
    batch.join_inversion(k, pending, product)


@computes("{small} = whether {pending}.point has small order")
def pending_is_small(k: Kernel) -> None:
    """small = whether 8 times the pending point is neutral."""
    small = k.output("small", k.types.vector)
    k.call(is_small, small, k.input("pending", batch.pending_type(k))["point"])
