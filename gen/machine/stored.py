"""Schedules that a search found, as they are stored: a block's whole order and registers, under a digest of the block.

A step is a row of numbers. Memory is numbered in the order in which the selected instructions first name it, so a
schedule still fits when constants or variables move. Any other change gives another digest, and the block goes back
to the list scheduler.
"""

import hashlib
import struct
import zlib
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from ..descriptions.backends import Vectors
from ..descriptions.models import Schedule
from ..errors import GeneratorError
from .allocate import cell_of
from .instructions import LOAD, MOVE, SPILL, STORE, ZERO, Instruction, Memory, Placed
from .names import with_names
from .verify import verify_allocation

NONE = -1
IN_MEMORY = 32  # an operand below this is a register; from here on it is IN_MEMORY + a place's number
OWN = (LOAD, STORE, MOVE, ZERO)  # the allocator's instructions, which are numbered before the block's
RESULT, FIRST, MEMORY = 0, 1, 4  # the places of a step's operands; its sources start at FIRST
SPILLS = 128  # places
_MOST_BYTES = 1 << 20


class ScheduleRow(NamedTuple):
    """One instruction of a stored schedule, with its operands."""

    instruction: int
    immediate: int
    result: int
    first: int
    second: int
    third: int
    memory: int  # only of the allocator's instructions


def padded(numbers: Sequence[int]) -> tuple[int, int, int]:
    first, second, third, *_ = *numbers, NONE, NONE, NONE
    return first, second, third


def or_none(number: int | None) -> int:
    return NONE if number is None else number


class Numbering:
    """The numbers of one block's instructions and places."""

    def __init__(self, code: Sequence[Instruction], vectors: Vectors, *, in_place: bool) -> None:
        self.code, self.vectors, self.in_place = code, vectors, in_place
        named = (place for each in code for place in (*(source.home for source in each.sources), each.memory))
        self.named = list(dict.fromkeys(filter(None, named)))

    @cached_property
    def places(self) -> list[Memory]:
        return [*self.named, *(Memory(SPILL, slot * self.vectors.bits // 8) for slot in range(SPILLS))]

    @cached_property
    def numbers(self) -> dict[Memory, int]:
        return {place: number for number, place in enumerate(self.places)}

    def cell(self, place: Memory) -> tuple[str, int]:
        return cell_of(place, in_place=self.in_place)

    def digest(self) -> str:
        made = {each.result: index for index, each in enumerate(self.code)}
        numbers = {place: ~number for number, place in enumerate(self.named)}
        cells: dict[object, int] = {}
        places = [(cells.setdefault(self.cell(each), len(cells)), each.size, each.broadcast) for each in self.named]
        rows = [
            (
                each.opcode.name,
                each.immediate,
                each.memory and numbers[each.memory],
                [(numbers[source.home], source.zero) if source.home else made[source] for source in each.sources],
            )
            for each in self.code
        ]
        text = repr((self.vectors.encoding, self.vectors.bits, self.vectors.registers, places, rows))
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def steps(self, placed: Sequence[Placed]) -> list[ScheduleRow]:
        indices = {each: len(OWN) + index for index, each in enumerate(self.code)}
        return [
            ScheduleRow(
                indices[each.origin] if each.origin else OWN.index(each.opcode),
                or_none(each.immediate),
                or_none(each.result),
                *padded([at if isinstance(at, int) else IN_MEMORY + self.numbers[at] for at in each.sources]),
                self.numbers[each.memory] if each.memory and not each.origin else NONE,
            )
            for each in placed
        ]

    def placed(self, steps: Sequence[ScheduleRow]) -> list[Placed]:
        """Raises LookupError for a number that means nothing. Whether the code is right is for `verify` to say."""
        registers = range(self.vectors.registers)
        instructions = dict(enumerate(self.code, len(OWN)))
        results: dict[int, int | None] = {NONE: None, **{each: each for each in registers}}
        places: dict[int, Memory | None] = {NONE: None, **dict(enumerate(self.places))}
        operands: dict[int, int | Memory] = {**dict(enumerate(registers)), **dict(enumerate(self.places, IN_MEMORY))}
        placed: list[Placed] = []
        note = ""
        for step in reversed(steps):  # a load or a spill is for the instruction that follows it
            sources = tuple(operands[each] for each in (step.first, step.second, step.third) if each != NONE)
            immediate = None if step.immediate == NONE else step.immediate
            origin = instructions.get(step.instruction) if step.memory == NONE else None
            if origin:
                opcode, memory, note = origin.opcode, origin.memory, origin.note
            else:
                opcode, memory = dict(enumerate(OWN))[step.instruction], places[step.memory]
            placed.append(Placed(opcode, results[step.result], sources, immediate, memory, note, origin))
        return placed[::-1]


def pack(steps: Sequence[ScheduleRow]) -> bytes:
    """Column by column, which compresses better, and with the difference between neighbouring instructions."""
    first, *others = zip(*steps, strict=True)
    numbers = [*(after - before for before, after in pairwise((0, *first))), *chain.from_iterable(others)]
    return zlib.compress(struct.pack(f"<{len(numbers)}h", *numbers), level=9)


def unpack(data: bytes) -> list[ScheduleRow]:
    """Raises ValueError if it is not what `pack` gives."""
    inflater, width = zlib.decompressobj(), len(ScheduleRow._fields)
    try:
        raw = inflater.decompress(data, _MOST_BYTES)
    except zlib.error as error:
        raise ValueError(error) from None
    count, rest = divmod(len(raw), 2 * width)
    if rest or not count or not inflater.eof:
        raise ValueError("it holds no whole steps")
    numbers = struct.unpack(f"<{count * width}h", raw)
    first, *others = (numbers[at : at + count] for at in range(0, len(numbers), count))
    return [ScheduleRow(*row) for row in zip(accumulate(first), *others, strict=True)]


def restore(numbering: Numbering, schedule: Schedule) -> list[Placed]:
    """The block's code, checked."""
    try:
        placed = numbering.placed(unpack(schedule.steps))
        verify_allocation(numbering.code, placed, in_place=numbering.in_place)
    except (ValueError, LookupError, GeneratorError):
        raise GeneratorError(
            f"the CPU model's schedule {numbering.digest()}, for {schedule.block}, is damaged; "
            "remove it from the table [schedules.blocks], or search again with `edlanes tune`"
        ) from None
    return with_names(numbering.code, placed)
