"""A scalar's bits and signed windows for a loop to go through, and the tables that they look up."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from .loops import Rounds
from .terms import Bytes, Mask, UsageError, is_whole

Entry = TypeVar("Entry")
_WIDEST_WINDOW = 7


class Digit(NamedTuple):
    """A signed digit, with the bits of its size from the lowest up."""

    negative: Mask
    size: tuple[Mask, ...]


def _check(scalar: object, count: int) -> None:
    if not isinstance(scalar, Bytes) or not is_whole(count) or count < 1:
        raise UsageError("a scalar's bits and windows take Bytes, and how many of their low bits count")


def bits(scalar: Bytes, count: int) -> Rounds:
    """The low `count` bits, from the highest down."""
    _check(scalar, count)
    return Rounds(count, lambda: scalar.bit_by_round(count - 1, -1, count))


def windows(scalar: Bytes, count: int, width: int) -> Rounds:
    """The low `count` bits in radix 2^width, from the highest digit down. No digit's size is above 2^(width - 1).

    This is Booth's recoding. A window's top bit counts negatively, and the top bit of the window below is added.
    """
    _check(scalar, count)
    if not is_whole(width) or not 1 <= width <= _WIDEST_WINDOW:
        raise UsageError(f"a window has 1 to {_WIDEST_WINDOW} bits")
    rounds = count // width + 1

    def digit() -> Digit:
        lowest = (rounds - 1) * width - 1
        *lower, negative = (scalar.bit_by_round(lowest + index, -width, count) for index in range(width + 1))
        carry, *others = (bit ^ negative for bit in lower)
        size = []
        for bit in others:
            size.append(bit ^ carry)
            carry = bit & carry
        return Digit(negative, (*size, carry))

    return Rounds(rounds, digit)


def lookup(table: Sequence[Entry], index: Sequence[Mask]) -> Entry:
    """The entry that these bits name, from the lowest up. Every entry is read. Past the end, it is an earlier one."""
    if not isinstance(index, tuple | list) or not all(isinstance(bit, Mask) for bit in index):
        raise UsageError("lookup() takes a table and a list of masks, such as a digit's size")
    if not isinstance(table, tuple | list) or not 1 <= len(table) <= 1 << len(index):
        raise UsageError(f"an index of {len(index)} bits goes with a list of 1 to {1 << len(index)} entries")
    entry: Entry = _descend(table, index)
    return entry


def _descend(table: Sequence[Any], index: Sequence[Mask]) -> Any:
    """One half is narrowed down before the other is begun, so that few values are alive at once."""
    if not index:
        return table[0]
    half = 1 << (len(index) - 1)
    lower = _descend(table[:half], index[:-1])
    return index[-1].select(_descend(table[half:], index[:-1]), lower) if table[half:] else lower
