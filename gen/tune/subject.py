"""A block as the tables of numbers that native/search.h describes."""

import ctypes
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, cycle

from ..assembly.instruction_set import instruction_set
from ..machine.instructions import LOAD, POOL, STORE, Instruction, Memory, Placed
from ..machine.stored import FIRST, MEMORY, NONE, OWN, RESULT, Numbering, ScheduleRow, or_none, padded
from ..machine.verify import partial_sums

Ints = ctypes.Array[ctypes.c_int]
INTS = ctypes.POINTER(ctypes.c_int)
MOST_OPERATIONS, MOST_PLACES, STEP_INTS = 6000, 2048, 8
POOL_DISTANCE = 1 << 12  # from its base register, so that a constant's displacement is as long as in real code
_BASES = (7, 6, 2, 1, 8, 9, 10, 11)  # the general registers that a callee may change, but for rax
_OWN_FORMS = (  # an opcode, its unit and its operands
    ("load", "load", (RESULT, MEMORY)),
    ("store", "store", (MEMORY, FIRST)),
    ("move", "move", (RESULT, FIRST)),
    ("zero", "move", (RESULT, FIRST, FIRST + 1)),
    ("vpbroadcastq", "load", (RESULT, MEMORY)),
)
_BROADCAST = len(OWN)
_FOLDS = ("none", "whole", "broadcast")


def ints(rows: Iterable[Iterable[int]]) -> Ints:
    flat = list(chain.from_iterable(rows))
    return (ctypes.c_int * len(flat))(*flat)


class _Block(ctypes.Structure):
    _fields_ = (
        *((name, INTS) for name in ("forms", "places")),
        *((name, ctypes.c_int) for name in ("registers", "operation_count", "first_spill", "place_count")),
    )


class Candidate(ctypes.Structure):
    _fields_ = (("operations", INTS), ("order", INTS))


def fits(numbering: Numbering) -> bool:
    return len(numbering.code) <= MOST_OPERATIONS and len(numbering.places) <= MOST_PLACES


class Subject:
    def __init__(self, numbering: Numbering, *, chained: bool = False) -> None:
        """If `chained`, each call reads what the one before it wrote, as an operation in place does."""
        self.numbering, vectors = numbering, numbering.vectors
        own = {(name, self._encoding(name, slots, 0, immediate=False)): unit for name, unit, slots in _OWN_FORMS}
        forms = {each: (each.opcode.name, self._form(each)) for each in numbering.code}
        units = own | {found: each.opcode.unit for each, found in forms.items()}
        self.units = list(units.values())  # of each form
        self._form_of = {each: list(units).index(found) for each, found in forms.items()}
        self.bases = dict(zip(dict.fromkeys(each.base for each in numbering.places), cycle(_BASES), strict=False))
        counts = vectors.registers, len(numbering.code), len(numbering.named), len(numbering.places)
        self.block = ctypes.pointer(_Block(ints(row for _, row in units), ints(self._places(chained=chained)), *counts))

    def _form(self, each: Instruction) -> tuple[int, ...]:
        sources = range(FIRST + each.opcode.tied, FIRST + len(each.sources))
        slots = (RESULT, *sources, *[MEMORY] * bool(each.memory)) if each.result else (MEMORY, *sources)
        size = each.memory.size if each.memory and each.opcode in (LOAD, STORE) else 0
        return self._encoding(each.opcode.name, slots, size, immediate=each.immediate is not None)

    def _encoding(self, name: str, slots: tuple[int, ...], size: int, *, immediate: bool) -> tuple[int, ...]:
        form = instruction_set(self.numbering.vectors).form
        assert form
        return form(self.numbering.vectors, name, slots, size, immediate)

    def _places(self, *, chained: bool) -> list[tuple[int, ...]]:
        numbering = self.numbering
        zeros = {source.home for each in numbering.code for source in each.sources if source.zero}
        rings = defaultdict(list)
        for number, place in enumerate(numbering.places):
            rings[numbering.cell(place)].append(number)
        overlapping = {number: ring[at - 1] for ring in rings.values() for at, number in enumerate(ring)}
        outputs = (each.memory for each in numbering.code if each.memory and not each.result and chained)
        written = {place.offset: numbering.numbers[place] for place in outputs}
        return [
            (
                self.bases[place.base],
                place.offset + POOL_DISTANCE * (place.base == POOL),
                bool(place.index),
                place.broadcast,
                place in zeros,
                overlapping[number],
                number if place.base == POOL else written.get(place.offset, number),
            )
            for number, place in enumerate(numbering.places)
        ]

    def _memory(self, each: Placed) -> int:
        return self.numbering.numbers[each.memory] if each.memory else NONE

    def steps(self, placed: Sequence[Placed]) -> Ints:
        rows = []
        for each, step in zip(placed, self.numbering.steps(placed), strict=True):
            own = _BROADCAST if each.memory and each.memory.broadcast else step.instruction
            rows.append((NONE, self._form_of[each.origin] if each.origin else own, *step[1:-1], self._memory(each)))
        return ints(rows)

    def placed(self, steps: Sequence[int]) -> list[Placed]:
        """The opposite of `steps`, for those that the search gives."""
        rows = []
        for at in range(0, len(steps), STEP_INTS):
            origin, own, *operands = steps[at : at + STEP_INTS]
            step = ScheduleRow(own % _BROADCAST, *operands)
            rows.append(step if origin == NONE else step._replace(instruction=len(OWN) + origin, memory=NONE))
        return self.numbering.placed(rows)

    def candidate(self, placed: Sequence[Placed]) -> Candidate:
        """One from which the search's allocator makes about the same code."""
        code, partial = self.numbering.code, partial_sums(self.numbering.code)
        indices = {each: index for index, each in enumerate(code)}
        contents: dict[int | Memory | None, int] = {
            place: number for number, place in enumerate(self.numbering.named, len(code))
        }
        contents[None] = next((contents[value.home] for each in code for value in each.sources if value.zero), NONE)
        operations = {}
        for each in placed:
            sources, opcode, origin = [contents[source] for source in each.sources], each.opcode, each.origin
            if origin:
                head = self._form_of[origin], or_none(each.immediate), self._memory(each), each.result is not None
                traits = opcode.commutes, opcode.tied, _FOLDS.index(opcode.memory), origin in partial
                holds = bool(sources) and isinstance(each.sources[-1], int)
                operations[indices[origin]] = (*head, *traits, *padded(sources), holds)
            if each.result is not None:
                contents[each.result] = indices[origin] if origin else sources[0] if sources else contents[each.memory]
            elif sources:
                contents[each.memory] = sources[0]
        return Candidate(ints(row for _, row in sorted(operations.items())), ints([operations]))
