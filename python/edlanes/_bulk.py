"""Calls the C functions for points and scalars, in parts that are short enough for Ctrl-C."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ._columns import KEY_BYTES, Column, first_misfit, items, packed, part_of, rows, same_length, unpacked
from ._interrupts import parts
from ._library import check, native
from ._verdicts import Verdicts

WIDE_BYTES = 2 * KEY_BYTES


class Outcome(NamedTuple):
    status: int
    out: bytes
    valid: bytes  # empty if the function judges no items


def outcomes(function: str, columns: Mapping[str, bytes], width: int = KEY_BYTES) -> Iterator[Outcome]:
    for part in parts(same_length({name: len(column) // width for name, column in columns.items()})):
        inputs = (part_of(column, part, width) for column in columns.values())
        outcome = Outcome(*native.bulk(function, *inputs))
        check(outcome.status)
        yield outcome


def results(function: str, columns: Mapping[str, bytes], width: int = KEY_BYTES) -> list[bytes]:
    return [result for each in outcomes(function, columns, width) for result in unpacked(each.out, KEY_BYTES)]


def judged_results(function: str, columns: Mapping[str, bytes]) -> list[bytes | None]:
    return [
        result if valid else None
        for each in outcomes(function, columns)
        for result, valid in zip(unpacked(each.out, KEY_BYTES), each.valid, strict=True)
    ]


def tolerant(column: Column, name: str, width: int = KEY_BYTES) -> tuple[bytes, list[int]]:
    """The items end to end, and the positions of those that have another length.

    Each of those is replaced by bytes that are neither a point nor a scalar below l.
    """
    source = rows(column, name, width)
    if first_misfit(source, width) is None:
        return packed(source, name, width), []
    copies = items(source, name)
    misfits = [index for index, each in enumerate(copies) if len(each) != width]
    return b"".join([each if len(each) == width else b"\xff" * width for each in copies]), misfits


def read(**columns: Column) -> dict[str, bytes]:
    return {name: tolerant(column, name)[0] for name, column in columns.items()}


def verdicts(group: str, points: Column) -> Verdicts:
    return Verdicts(b"".join(each.valid for each in outcomes(f"{group}_is_valid", read(points=points))))


def total(group: str, function: str, scalars: Column, points: Column) -> bytes | None:
    """The parts' sums are added up. An invalid one is no point, and so spoils the whole."""
    sums = outcomes(f"{group}_{function}", read(scalars=scalars, points=points))
    so_far = next(sums)
    for part in sums:
        (so_far,) = outcomes(f"{group}_add", {"total": so_far.out, "part": part.out})
    return None if so_far.status else so_far.out
