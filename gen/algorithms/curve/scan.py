"""A comb for secret scalars. Each look-up reads its whole table, and keeps one entry by masks or by a permutation.

An odd s below 2^m has digits that are all odd, so that no entry is neutral. Write 2^(m-1) + (s-1)/2 in m/5 unsigned
digits t[i] of five bits. Since the sum of 31·32^i is 2^m - 1,

    Σ (2·t[i] - 31)·32^i  =  2·(2^(m-1) + (s-1)/2) - (2^m - 1)  =  s

and each 2t - 31 is odd, from -31 to 31. It is negative where t's top bit is clear. Its size is 2j + 1, where j is the
other four bits of t, flipped where it is negative. An even scalar first becomes odd by adding l, which changes no
multiple of B. Each digit has a table of its own, so nothing is doubled. Only a small build spreads them over fewer
tables and some rounds, as in `comb`.

A table thus has 16 entries. Those fill two 512-bit vectors a word, which one instruction picks from. With AVX2, an
addition costs about 500 cycles and a scanned entry 6, so for Ed25519 4, 5 and 6 bits cost 64·548, 51·596 and 43·692
cycles. Six would gain only 2%, for tables of 129 KiB in place of 77.
"""

from collections.abc import Callable, Sequence
from functools import cache

from ...descriptions.group import Group, Windows
from ...ir.bits import constant_fields, cut, join, propagate, shift_right, words_of
from ...ir.block import TOP, Block, Value
from ...ir.memory import WORD, Array, Bytes, Ref, Rows
from ...ir.program import Table
from ...lowering.calls import apply
from ...lowering.kernel import Kernel, computes
from . import points

_PART = 52  # bits that are added at once, which leaves room for a carry


def entry_count(group: Group) -> int:
    return 1 << (group.secret_comb.width - 1)


def _table_type(k: Kernel) -> Array:
    """For each word of each coordinate, a column: that word of every entry."""
    return Array(Array(Array(Bytes(WORD), entry_count(k.group)), k.group.scalar_words), len(k.types.niels.members))


def odd_columns(group: Group, shift: int) -> list[list[int]]:
    """The table of 2^shift·B: for each word of each coordinate, that word of every entry."""
    values = group.curve.niels_multiples([shift], 2 * entry_count(group) - 1)
    words = [word for value in values for word in words_of(value, group.scalar_words)]
    entry_words = len(group.points.Niels._fields) * group.scalar_words
    return [words[column::entry_words][1::2] for column in range(entry_words)]


@cache
def _table(group: Group) -> Table:
    windows, entries = group.secret_comb, entry_count(group)
    tables = (odd_columns(group, windows.spacing * table) for table in range(windows.tables))
    words = [word for table in tables for column in table for word in column]
    doc = (
        f"{group.curve.NIELS} of (2j+1)*2^({windows.spacing}*t)*B: "
        f"for each t below {windows.tables}, each word in turn for every j below {entries}."
    )
    return Table(windows.name, doc, group.scalar_words, tuple(words))


def select_word(column: Sequence[Ref], index: Value, read: Callable[[Ref], Value]) -> Value:
    """The word that the index's low bits name, by a tree of selections."""
    if len(column) == 1:
        return read(column[0])
    half = len(column) // 2
    lower, upper = select_word(column[:half], index, read), select_word(column[half:], index, read)
    return index.wrapping_shl(64 - half.bit_length()).sign().select(upper, lower)


def add_scanned(k: Kernel, table_type: Array, pick: Callable[[Block, Ref, Value], Value], *, first: bool) -> None:
    """The body of a routine (point, table, digit). `pick` takes a word from a column. The `first` starts a sum."""
    point, table = (k.output if first else k.inout)("point", k.types.completed), k.input("table", table_type)
    digit, coordinates = k.input("digit", k.types.vector), len(k.types.niels.members)
    chosen = k.local("chosen", Array(k.types.scalar, coordinates))
    columns, words = k.pointer("columns", table[0]), k.pointer("words", chosen[0])
    with k.loop(coordinates):
        with k.block("scan") as block:
            index = block.load(digit)
            for column, word in zip(columns.parts(), words.parts(), strict=True):
                block.store(word, pick(block, column, index))
        k.advance(columns)
        k.advance(words)
    rows = Rows(chosen, stride=WORD, order="native", step=k.types.vector.size)
    entry = [k.types.number(rows, each) for each in range(coordinates)]
    (points.take_affine_entry if first else points.add_affine_entry)(k, point, entry, digit)


def _scan(k: Kernel, *, first: bool) -> None:
    def by_selection(block: Block, column: Ref, index: Value) -> Value:
        return select_word(column.parts(), index, block.broadcast)

    vectors = k.unit.backend.vectors
    can_pick = vectors and vectors.picks_from == entry_count(k.group)
    add_scanned(k, _table_type(k), Block.pick if can_pick else by_selection, first=first)


@computes("{point} = ±{table}[{digit}], reading every entry")
def take_scanned_entry(k: Kernel) -> None:
    """Starts a sum with the entry that `add_scanned_entry` would add. Constant time."""
    _scan(k, first=True)


@computes("{point} += ±{table}[{digit}], reading every entry")
def add_scanned_entry(k: Kernel) -> None:
    """Adds the entry that the low bits of each lane's digit name, negated where its top bit is set. Constant time."""
    _scan(k, first=False)


def halved(k: Kernel, scalar: Ref, windows: Windows) -> Ref:
    """The number whose unsigned digits give the odd ones."""
    count = max(k.types.scalar.count, -(-windows.bits // 64))
    rest = k.local("rest", Array(k.types.vector, count))
    with k.block("make it odd, and halve it") as block:
        words, starts = block.load_all(scalar), range(0, 64 * k.types.scalar.count, _PART)
        even = (~words[0]).wrapping_shl(63).sign()
        order = constant_fields(block, "l", k.curve.order, starts)
        columns = [cut(words, at, _PART) + (even & part) for at, part in zip(starts, order, strict=True)]
        odd = join(zip(starts, propagate(columns, [_PART] * (len(starts) - 1)), strict=True), count)
        half, (word, bit) = shift_right(odd, 1), divmod(windows.bits - 1, 64)
        half[word] |= 1 << bit
        block.store_all(rest, half)
    return rest


def recode_odd(k: Kernel, digits: Ref, rest: Ref, step: int) -> None:
    """Takes a digit from every so many bits."""
    width = k.group.secret_comb.width
    digit = k.pointer("digit", digits.leaves()[0])
    with k.loop(len(digits.leaves())):
        with k.block("odd digit") as block:
            words = block.load_all(rest)
            negative = (~words[0]).wrapping_shl(64 - width).sign()
            block.store(digit, (words[0] ^ negative).low_bits(width - 1) | negative & TOP)
            block.store_all(rest, shift_right(words, step))
        k.advance(digit)


@computes("{out} = {s}·B, in constant time")
def secret_comb(k: Kernel) -> None:
    """out = s·B, for s below twice the group order l. Constant time."""
    out, scalar, windows = k.output("out", k.types.projective), k.input("s", k.types.scalar), k.group.secret_comb
    digits = k.local("digits", Array(Array(k.types.vector, windows.rounds), windows.tables))
    total = k.local("total", k.types.completed)
    recode_odd(k, digits, halved(k, scalar, windows), windows.width)
    tables = k.table(_table(k.group)).view(Array(_table_type(k), windows.tables))

    def add_round(first_table: int, first_digit: Ref) -> None:
        table, digit = k.pointer("table", tables[first_table]), k.pointer("digit", first_digit)
        with k.loop(windows.tables - first_table):
            k.call(add_scanned_entry, total, table, digit)
            k.advance(table)
            k.advance(digit, windows.rounds)

    k.call(take_scanned_entry, total, tables[0], digits[0][-1])
    add_round(1, digits[1][-1])
    if windows.rounds > 1:
        turn = k.pointer("turn", digits[0][-1])
        with k.loop(windows.rounds - 1):
            k.advance(turn, -1)
            points.double_times(k, total, windows.width)
            add_round(0, turn)
    apply(k, k.formulas.project, [total], [out])
