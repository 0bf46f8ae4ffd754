"""Words that depend on only a few small integers, known by a table of their values for every setting of those.

A signed digit, its sign and the offset of its table entry are such words. Any operation on them is exact, because it is
simply done once for each setting. The variables are treated as independent. If they are not, the table has settings
that cannot occur, and what is shown for all settings still holds for those that can.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product, repeat
from math import prod
from typing import NamedTuple

from ..machine.terms import CONCRETE, ONES
from .nodes import LOW_HALF, SMALL, Node
from .polynomials import Atoms, ExactInteger, Polynomial

MAX_SETTINGS = 2 * SMALL
_CACHE_SIZE = 1 << 16
_OPERATIONS: dict[str, Callable[..., int]] = CONCRETE | {
    "sign": lambda _, a: ONES if a >> 63 else 0,
    "zero": lambda _, a: ONES if a == 0 else 0,
    # The last two give integers of any size.
    "product": lambda _, a, b: a * b,
    "join": lambda width, high, low: (high << width) | low,
}


class Column:
    """A list of integers, which is compared and hashed by identity.

    `column` gives the same object for equal lists, as long as its cache holds them. The caches below can then work out
    a step of an unrolled loop once, and reuse it in each later round. A miss costs only time.
    """

    def __init__(self, values: tuple[int, ...]) -> None:
        self.values, self.low, self.high = values, min(values), max(values)

    @cached_property
    def distinct(self) -> Column:
        return column(tuple(sorted(set(self.values))))

    @cached_property
    def low_halves(self) -> frozenset[int]:
        return frozenset(value & LOW_HALF for value in self.values)


column = lru_cache(maxsize=_CACHE_SIZE)(Column)


@dataclass(frozen=True, eq=False)
class SmallVariable:
    """An integer with few enough possible values to list them."""

    serial: int  # fixes the order of a function's variables
    integer: ExactInteger
    settings: Column  # all that it can be, in ascending order
    mask: Node | None = None  # if it is the truth value of a mask: the node that is all ones where the variable is 1


class Function(NamedTuple):
    variables: tuple[SmallVariable, ...]
    results: Column  # for each setting, with the last variable changing fastest

    @staticmethod
    def constant(value: int) -> Function:
        return Function((), column((value,)))

    @staticmethod
    def of(variables: tuple[SmallVariable, ...], results: Column) -> Function:
        """Drops the variables if all results are equal."""
        return Function(variables, results) if results.low < results.high else Function.constant(results.low)


class _Operand(NamedTuple):
    """A function without the identity of its variables, so that other rounds of a loop find it in the cache."""

    results: Column
    axes: tuple[int, ...]  # where its variables stand among those of all the operands


def apply(operation: str, number: int, operands: Sequence[Function]) -> Function | None:
    """An operation, done for each setting of its operands' variables. None if it is unknown or there are too many."""
    every_variable = {variable for operand in operands for variable in operand.variables}
    variables = tuple(sorted(every_variable, key=lambda each: each.serial))
    sizes = tuple(len(each.settings.values) for each in variables)
    if prod(sizes) > MAX_SETTINGS or operation not in _OPERATIONS:
        return None
    placed = tuple(_Operand(each.results, tuple(map(variables.index, each.variables))) for each in operands)
    return Function.of(variables, _apply(operation, number, sizes, placed))


@lru_cache(maxsize=_CACHE_SIZE)
def _apply(operation: str, number: int, sizes: tuple[int, ...], operands: tuple[_Operand, ...]) -> Column:
    lists = (map(each.results.values.__getitem__, _places(sizes, each.axes)) for each in operands)
    return column(tuple(map(_OPERATIONS[operation], repeat(number), *lists)))


@lru_cache(maxsize=256)
def _places(sizes: tuple[int, ...], axes: tuple[int, ...]) -> list[int]:
    """For each setting of all the variables, where to look in the results of a function of those in `axes`."""
    steps = {axis: prod(sizes[later] for later in axes if later > axis) for axis in axes}
    return [sum(setting[axis] * step for axis, step in steps.items()) for setting in product(*map(range, sizes))]


class _Correction(NamedTuple):
    """An amount to add wherever some of the variables have given settings."""

    places: dict[int, int]  # for each of those variables' axes, the index of its setting, which is never the first
    amount: int


@lru_cache(maxsize=_CACHE_SIZE)
def _differences(results: Column, variables: tuple[Column, ...]) -> tuple[list[int], list[_Correction]]:
    """Splits a function into a slope for each variable, and the corrections that make up the rest."""
    sizes = [len(each.values) for each in variables]
    steps = [prod(sizes[axis + 1 :]) for axis in range(len(sizes))]
    settings = list(product(*map(range, sizes)))
    amounts = list(results.values)
    # Along each axis in turn, take the difference from that variable's first setting. This is Möbius inversion:
    # f(x, y) = f(0, 0) + [f(x, 0) - f(0, 0)] + [f(0, y) - f(0, 0)] + [f(x, y) - f(x, 0) - f(0, y) + f(0, 0)].
    for axis, step in enumerate(steps):
        amounts = [
            amounts[at] - amounts[at - setting[axis] * step] if setting[axis] else amounts[at]
            for at, setting in enumerate(settings)
        ]
    # If a variable's first two settings are consecutive, the difference between them is its slope. Take that line out.
    slopes = []
    for variable, step in zip(variables, steps, strict=True):
        slope = amounts[step] if variable.values[1] == variable.low + 1 else 0
        for place, value in enumerate(variable.values):
            amounts[place * step] -= slope * (value - variable.low)
        slopes.append(slope)
    corrections = [
        _Correction({axis: place for axis, place in enumerate(setting) if place}, amount)
        for setting, amount in zip(settings, amounts, strict=True)
        if amount
    ]
    return slopes, corrections


def as_integer(function: Function, atoms: Atoms) -> ExactInteger:
    """The function as a linear form in its variables, and in indicators: atoms that are 1 at given settings and else 0.

    For example, a window w from 0 to 3 that is recoded to the digits 0, 1, -2, -1 becomes w - 4·[w = 2] - 4·[w = 3],
    and its carry becomes [w = 2] + [w = 3]. The form is unique, and depends linearly on the function. So a linear
    relation between functions, such as digit + 4·carry = w, holds between their polynomials too.
    """
    variables, results = function
    slopes, corrections = _differences(results, tuple(each.settings for each in variables))
    parts = [
        (slope, variable.integer.polynomial - variable.settings.low)
        for slope, variable in zip(slopes, variables, strict=True)
        if slope
    ]
    for places, amount in corrections:
        condition = tuple((variables[axis], place) for axis, place in places.items())
        indicator = atoms.named(condition, 0, 1).polynomial if condition else Polynomial.constant(1)
        parts.append((amount, indicator))
    return ExactInteger(Polynomial.combination(parts), results.low, results.high)
