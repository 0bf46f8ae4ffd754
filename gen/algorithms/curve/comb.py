"""s·B for a public s, by a comb.

Cut s into signed digits d[i] of w bits, and let each table serve r neighbouring digits. Then

    s·B = Σ over the rounds j < r of  2^(w·j) · Σ over the tables t of  d[r·t + j] · (2^(w·r·t)·B)

Table t holds the small multiples of 2^(w·r·t)·B, so the inner sum is one look-up and one addition for each table.
Horner's rule does the outer sum with w doublings between rounds: 8 in all, for w = 8 and r = 2.
"""

from ...ir.memory import Array, Ref
from ...lowering.calls import apply
from ...lowering.kernel import Kernel, computes
from ..integers.digits import base_digits
from . import points
from .base_tables import base_table


def comb_round(k: Kernel, total: Ref, first_digit: Ref) -> None:
    """Adds one entry of each of the comb's tables, for the round of the first table's digit that is given."""
    windows = k.group.base_comb
    table, digit = k.pointer("table", base_table(k, windows)[0]), k.pointer("digit", first_digit)
    with k.loop(windows.tables - 1):
        following = digit.view(Array(digit.type, windows.rounds + 1))[-1]
        k.call(points.prefetch_base_entry, table.view(Array(table.type, 2))[1][0], following)
        k.call(points.add_base_entry, total, table[0], digit)
        k.advance(table)
        k.advance(digit, windows.rounds)
    k.call(points.add_base_entry, total, table[0], digit)


@computes("{out} = {s}·B")
def comb(k: Kernel) -> None:
    """out = s·B, for s below twice the group order l."""
    out, windows = k.output("out", k.types.completed), k.group.base_comb
    k.phase("split")
    turn = k.pointer("turn", base_digits(k, windows, k.input("s", k.types.scalar))[0][-1])
    apply(k, k.formulas.neutral, [], [out])
    k.phase("main loop")
    with k.loop(windows.rounds):
        comb_round(k, out, turn)
        k.between_rounds()
        points.double_times(k, out, windows.width)
        k.advance(turn, -1)
