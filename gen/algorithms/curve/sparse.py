"""The two combined methods with sparse digits. An addition is skipped only when every lane's digit is zero."""

from collections.abc import Callable, Sequence

from ...ir.bits import shift_right
from ...ir.block import Value
from ...ir.memory import Array, Ref
from ...lowering.calls import apply
from ...lowering.kernel import Kernel, computes
from ..integers.digits import digit_word, magnitude
from . import points
from .base_tables import base_table
from .separate import dsm_parameters

_NAF_BASE, _NAF_POINT = 7, 5  # window widths
_JSF = 3  # bits of each scalar that decide a column

# From the windows of s and h: the signed digit to take from each, and the column's digit words.
Rule = Callable[[Sequence[Value]], tuple[Sequence[Value], Sequence[Value]]]


def _recode(k: Kernel, scalars: Sequence[Ref], widths: Sequence[int], rule: Rule, words_per_column: int) -> Ref:
    """Slides a window up each scalar, using the scalars up. A window holds its bits plus the carry from below."""
    length = k.group.order_bits + 1
    columns = k.local("columns", Array(Array(k.types.vector, words_per_column), length))
    windows = k.local("windows", Array(k.types.vector, len(scalars)))
    streams = list(zip(scalars, windows.parts(), widths, strict=True))
    k.phase("split")
    with k.block("first windows") as block:
        for scalar, window, width in streams:
            words = block.load_all(scalar)
            block.store(window, words[0].low_bits(width))
            block.store_all(scalar, shift_right(words, width))
    column = k.pointer("column", columns[0])
    with k.loop(length):
        with k.block("one column") as block:
            digits, digit_words = rule(block.load_all(windows))
            block.store_all(column, digit_words)
            for (scalar, window, width), digit in zip(streams, digits, strict=True):
                words = block.load_all(scalar)
                block.store(
                    window, (block.load(window).wrapping_sub(digit) >> 1) + (words[0].low_bits(1) << (width - 1))
                )
                block.store_all(scalar, shift_right(words, 1))
        k.advance(column)
    return columns


def _odd_residue(window: Value, width: int) -> Value:
    """The window mod 2^width, centred on zero, where it is odd; zero elsewhere."""
    half = 1 << (width - 1)
    return window.wrapping_add(half).low_bits(width).wrapping_sub(half) & window.wrapping_shl(63).sign()


def _accumulate(k: Kernel, out: Ref, columns: Ref, tables: Sequence[Ref]) -> None:
    total = k.local("total", k.types.completed)
    apply(k, k.formulas.neutral, [], [total])
    column = k.pointer("column", columns[-1])
    k.phase("main loop")
    with k.loop(len(columns.parts())):
        for digit, table in zip(column.parts(), tables, strict=True):
            with k.when(digit):
                own = table.type == k.types.lane_entry
                k.call(points.add_lane_entry if own else points.add_base_entry, total, table, digit)
        k.between_rounds()
        k.call(points.double, total)
        k.advance(column, -1)
    k.phase("compare")
    apply(k, k.formulas.project, [total], [out])


@computes("{out} = {s}·B - {h}·{a}")
def dsm_naf(k: Kernel) -> None:
    """out = s·B - h·a, by interleaved non-adjacent forms of width 7 and 5."""
    out, s, h, decoded = dsm_parameters(k)
    table = k.local("table", points.table_type(k))
    k.phase("tables")
    with k.scope():
        minus, twice = k.local("minus", k.types.affine), k.local("twice", k.types.completed)
        prepared, step = k.local("prepared", k.types.prepared), k.local("step", k.types.cached)
        apply(k, k.formulas.negate, [decoded["affine"]], [minus])
        apply(k, k.formulas.lift, [minus], [twice])
        k.call(points.double, twice)
        k.call(points.prepare, prepared, twice)
        k.call(points.cache, step, prepared)
        points.fill_tables(k, points.Progression(table, minus, step))

    def rule(windows: Sequence[Value]) -> tuple[Sequence[Value], Sequence[Value]]:
        base, point = _odd_residue(windows[0], _NAF_BASE), _odd_residue(windows[1], _NAF_POINT)
        return [base, point], [
            digit_word(base, magnitude(base, 1 << (_NAF_BASE - 1)), k.types.base_entry.size),
            digit_word(point, (magnitude(point, 1 << (_NAF_POINT - 1)) + 1) >> 1, k.types.lane_entry.size),
        ]

    _accumulate(
        k, out, _recode(k, [s, h], [_NAF_BASE, _NAF_POINT], rule, 2), [base_table(k, k.group.base_comb)[0][0], table[0]]
    )


def _joint_digit(own: Value, other: Value) -> Value:
    """Solinas's rule: ±1 by the window mod 4, turned round where it is ±3 mod 8 and the other is 2 mod 4."""
    turned = (own.wrapping_shl(61) ^ own.wrapping_shl(62)).sign() & (other.low_bits(2) ^ 2).is_zero()
    return (_odd_residue(own, 2) ^ turned).wrapping_sub(turned)


@computes("{out} = {s}·B - {h}·{a}")
def dsm_jsf(k: Kernel) -> None:
    """out = s·B - h·a, by the joint sparse form."""
    out, s, h, decoded = dsm_parameters(k)
    table = k.local("table", Array(k.types.lane_entry, 5))  # entry 3i + j is i·B - j·a
    k.phase("tables")
    with k.scope():
        minus, base = k.local("minus", k.types.affine), k.local("base", k.types.affine)
        left, prepared = k.local("left", k.types.prepared), k.local("prepared", k.types.prepared)
        right, total = k.local("right", k.types.niels), k.local("total", k.types.completed)
        k.call(points.store_neutral, table[0])
        apply(k, k.formulas.negate, [decoded["affine"]], [minus])
        apply(k, k.formulas.base_point, [], [base])
        for index, point in ((1, minus), (3, base)):
            apply(k, k.formulas.prepare_affine, [point], [left])
            k.call(points.store_entry, table[index], left)
        for index, point in ((2, decoded["affine"]), (4, minus)):
            apply(k, k.formulas.to_niels, [point], [right])
            k.call(points.add_niels, total, left, right)
            k.call(points.prepare, prepared, total)
            k.call(points.store_entry, table[index], prepared)

    def rule(windows: Sequence[Value]) -> tuple[Sequence[Value], Sequence[Value]]:
        i, j = _joint_digit(windows[0], windows[1]), _joint_digit(windows[1], windows[0])
        signed = i.wrapping_shl(1).wrapping_add(i).wrapping_add(j)
        return [i, j], [digit_word(signed, magnitude(signed, 4), k.types.lane_entry.size)]

    _accumulate(k, out, _recode(k, [s, h], [_JSF, _JSF], rule, 1), [table[0]])
