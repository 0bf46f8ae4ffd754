"""Tables of multiples of B, as Niels points in canonical 64-bit words. Every backend reads the same ones."""

from functools import cache

from ...descriptions.group import Group, Windows
from ...ir.bits import words_of
from ...ir.memory import Array, Ref
from ...ir.program import Table
from ...lowering.kernel import Kernel


def base_table(k: Kernel, windows: Windows) -> Ref:
    """Its address, as an array of tables of entries."""
    return k.table(_table(k.group, windows), Array(Array(k.types.base_entry, windows.entries), windows.tables))


def half_windows(k: Kernel) -> Windows:
    return k.group.base_halves(k.unit.choices.base_window)


@cache
def _table(group: Group, windows: Windows) -> Table:
    values = group.curve.niels_multiples([windows.spacing * t for t in range(windows.tables)], windows.entries - 1)
    doc = (
        f"{group.curve.NIELS} of j*2^({windows.spacing}*t)*B, "
        f"for each t below {windows.tables} and in it each j below {windows.entries}."
    )
    words = tuple(word for value in values for word in words_of(value, group.scalar_words))
    return Table(windows.name, doc, len(group.points.Niels._fields) * group.scalar_words, words)
