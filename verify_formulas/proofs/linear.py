"""Counts and pointers whose values are known only at run time, as linear forms in the counts and the loop's round."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

ROUND = "the round"  # of the loop that is under way, from 0


class Column(NamedTuple):
    """A parameter of an operation. It points to a part of `size` bytes for each of the count `per`, or else to one."""

    name: str
    size: int
    per: str | None
    writable: bool
    alignment: int


class Rounds(NamedTuple):
    """The loop that is under way is `over` this count, and at least `left` rounds follow the present one."""

    over: str | None = None
    left: int = 0


@dataclass(frozen=True)
class Linear:
    """constant + Σ factor·variable, as a number or as an offset into a column. Every count is at least 1."""

    constant: int = 0
    terms: frozenset[tuple[str, int]] = frozenset()  # each variable with its factor, which is not zero
    column: Column | None = None

    @staticmethod
    def of(variable: str) -> Linear:
        return Linear(0, frozenset([(variable, 1)]))

    def __add__(self, other: Linear | int) -> Linear:
        """Only the first summand may be a pointer."""
        other = Linear(other) if isinstance(other, int) else other
        assert other.column is None
        factors = Counter(dict(self.terms))
        factors.update(dict(other.terms))
        terms = frozenset((variable, factor) for variable, factor in factors.items() if factor)
        return Linear(self.constant + other.constant, terms, self.column)

    def __mul__(self, times: int) -> Linear:
        assert self.column is None
        terms = frozenset((variable, factor * times) for variable, factor in self.terms if times)
        return Linear(self.constant * times, terms)

    def __sub__(self, other: Linear | int) -> Linear:
        return self + other * -1

    @property
    def offset(self) -> Linear:
        return replace(self, column=None)

    def in_round(self, number: Linear) -> Linear:
        return self + (number - Linear.of(ROUND)) * dict(self.terms).get(ROUND, 0)

    def is_multiple_of(self, number: int) -> bool:
        return not any(each % number for each in (self.constant, *dict(self.terms).values()))

    def is_never_negative(self, rounds: Rounds) -> bool:
        """For all counts, in every round.

        The least value is at the first round of the least counts, unless the form falls as a count grows. That can
        happen with the round staying at 0, or with the round growing in step with its loop's count.
        """
        factors = dict(self.terms)
        by_round = factors.pop(ROUND, 0)
        own = factors.get(rounds.over or "", 0)
        least = self.constant + sum(factors.values()) + own * rounds.left
        return least >= 0 and by_round + own >= 0 and all(factor >= 0 for factor in factors.values())

    def is_inside(self, size: int, rounds: Rounds) -> bool:
        """Whether so many bytes from this pointer on lie in its column."""
        if self.column is None:
            return False
        parts = Linear.of(self.column.per) if self.column.per else Linear(1)
        room = parts * self.column.size - self.offset - size
        return self.offset.is_never_negative(rounds) and room.is_never_negative(rounds)
