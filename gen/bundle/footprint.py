"""A bundle's size and stack, for its README. No compiler is run, so that every machine writes the same bytes."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from ..ir.memory import WORD
from ..ir.program import Straight, walk
from ..pipeline.files import tables_of
from ..pipeline.limits import frames_above
from ..pipeline.options import Options
from ..pipeline.target import Target

_STEP_IN_C_BYTES = 7.5  # an average of what GCC 12 makes at -O2 for x86-64. tests/gen/bundle measures it


class Part(NamedTuple):
    """In KiB."""

    name: str
    size: int
    stack: int  # the most that a call takes


class Footprint(NamedTuple):
    backends: list[Part]
    tables: int  # KiB


def footprint(targets: Sequence[Target], options: Options) -> Footprint:
    tables = sum(WORD * len(table.words) for table in tables_of(targets, options))
    return Footprint([Part(each.backend.name, _kib(_code(each)), _kib(_stack(each))) for each in targets], _kib(tables))


def _kib(size: float) -> int:
    return ceil(size / 1024)


def _code(target: Target) -> float:
    if target.assembly and target.backend.vectors:
        count = sum(len(writer.function.lines) for writer in target.assembly.writers.values())
        return count * target.assembly.instruction_set.instruction_bytes[target.backend.vectors.encoding]
    blocks = (each for routine in target.routines for each in walk(routine.body) if isinstance(each, Straight))
    return sum(len(block.code) for block in blocks) * _STEP_IN_C_BYTES


def _stack(target: Target) -> int:
    """The runtime's frames stand above each kernel but the public ones."""
    calls = (target.stack(each) + (0 if each.public else frames_above(target, each)) for each in target.exports)
    return max(calls, default=0)
