"""Words as runs of bits that are constant or come from integers. Shifts and masks only rearrange the runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

from ..machine.terms import ONES
from .polynomials import Atoms, ExactInteger


class BitRun(NamedTuple):
    """The `width` bits of `source` from bit `start` on, or their complement, placed at bit `position` of a word."""

    position: int
    width: int
    source: ExactInteger  # in two's complement, if it is negative
    start: int
    flipped: bool = False

    def continues(self, below: BitRun) -> bool:
        """Whether the two are neighbours both in the word and in their source, and so make one run."""
        adjacent = self.position == below.position + below.width and self.start == below.start + below.width
        return adjacent and self.source is below.source and self.flipped == below.flipped


class Bits(NamedTuple):
    ones: int  # the set bits outside the runs
    runs: tuple[BitRun, ...] = ()  # in ascending order, and disjoint

    @staticmethod
    def of(integer: ExactInteger, position: int = 0) -> Bits:
        """The integer times 2^position, modulo 2^64."""
        if integer.low == integer.high:
            return Bits((integer.low << position) & ONES)
        length = integer.high.bit_length() if integer.low >= 0 else 64
        return Bits(0, (BitRun(position, min(length, 64 - position), integer, 0),))

    def cut(self, start: int, width: int, to: int = 0) -> Bits:
        """The `width` bits from bit `start` on, moved to bit `to`."""
        runs = []
        for position, size, source, first, flipped in self.runs:
            low, high = max(position, start), min(position + size, start + width)
            if low < high:
                runs.append(BitRun(low - start + to, high - low, source, first + low - position, flipped))
        mask = (1 << max(width, 0)) - 1
        return Bits(((self.ones >> start) & mask) << to, tuple(runs))

    def integer(self, atoms: Atoms) -> ExactInteger:
        """The word as an unsigned number."""
        total = ExactInteger.constant(self.ones)
        for run in self.runs:
            field = atoms.field(run.source, run.start, run.width)
            if run.flipped:
                field = field * -1 + ExactInteger.constant((1 << run.width) - 1)
            total += field * (1 << run.position)
        return total

    def edges(self) -> Iterable[int]:
        """The positions where a run starts or ends, or the constant bits change."""
        for run in self.runs:
            yield from (run.position, run.position + run.width)
        changes = (self.ones ^ (self.ones << 1)) & ONES
        while changes:
            yield trailing_zeros(changes)
            changes &= changes - 1


def trailing_zeros(value: int) -> int:
    return (value & -value).bit_length() - 1


class _Literal(NamedTuple):
    """A Boolean variable or its complement. Without a variable it is the constant 0, or 1 if it is flipped."""

    variable: int | None
    flipped: bool

    def value(self, setting: Sequence[int]) -> int:
        return (0 if self.variable is None else setting[self.variable]) ^ self.flipped


@cache
def _as_literal(table: int, operands: tuple[_Literal, ...], variables: int) -> _Literal | None:
    """The literal that equals a Boolean function of these literals under every setting, if there is one."""
    settings = list(product((0, 1), repeat=variables))
    rows = (sum(each.value(setting) << at for at, each in enumerate(reversed(operands))) for setting in settings)
    results = [(table >> row) & 1 for row in rows]
    candidates = (_Literal(*each) for each in product([None, *range(variables)], (False, True)))
    return next((each for each in candidates if results == [*map(each.value, settings)]), None)


def bitwise(table: int, operands: Sequence[Bits], atoms: Atoms) -> Bits:
    """The Boolean function with this truth table, on each bit of the operands.

    The word is cut at every operand's edges. Within a stretch, each operand is then all zeros, all ones or one run, so
    the function does the same to every bit. If it gives a constant, or one of the runs or its complement, the result is
    exact. If it really mixes two runs, the stretch becomes a new unknown.
    """
    ones = 0
    runs: list[BitRun] = []
    edges = {0, 64, *(edge for each in operands for edge in each.edges())}
    for start, end in pairwise(sorted(edges)):
        width = end - start
        variables: dict[tuple[ExactInteger, int], int] = {}  # runs that start at the same bit of one source are one
        literals = []
        for stretch in (each.cut(start, width) for each in operands):
            if stretch.runs:
                run = stretch.runs[0]
                literals.append(_Literal(variables.setdefault((run.source, run.start), len(variables)), run.flipped))
            else:
                literals.append(_Literal(None, stretch.ones > 0))
        result = _as_literal(table, tuple(literals), len(variables))
        if result is None:
            runs.append(BitRun(start, width, atoms.fresh(0, (1 << width) - 1), 0))
        elif result.variable is not None:
            source, first = list(variables)[result.variable]
            run = BitRun(start, width, source, first, result.flipped)
            if runs and run.continues(runs[-1]):
                runs[-1] = runs[-1]._replace(width=runs[-1].width + width)
            else:
                runs.append(run)
        elif result.flipped:
            ones |= (1 << end) - (1 << start)
    return Bits(ones, tuple(runs))
