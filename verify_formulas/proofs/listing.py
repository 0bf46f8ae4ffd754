"""A file's instructions by their numbers. Two assemblers may give one instruction encodings of different lengths."""

from bisect import bisect_left
from collections.abc import Hashable
from dataclasses import replace

from ..machine.instructions import Instruction, Target
from .unit import Unit


class Listing:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._starts = sorted(unit.code.instructions)
        self._ends = {each.end for each in unit.code.instructions.values()}

    def numbers(self, start: int, end: int) -> range:
        return range(bisect_left(self._starts, start), bisect_left(self._starts, end))

    def offsets(self, numbers: range) -> tuple[int, int]:
        if not numbers:
            return 0, 0
        return self._starts[numbers[0]], self._unit.code.instructions[self._starts[numbers[-1]]].end

    def _place(self, offset: int) -> Hashable:
        """An offset as an instruction's number, and whether an instruction starts there, and whether one ends."""
        return bisect_left(self._starts, offset), offset in self._unit.code.instructions, offset in self._ends

    def _meaning(self, instruction: Instruction) -> Hashable:
        operands = tuple(self._place(it.offset) if isinstance(it, Target) else it for it in instruction.operands)
        return replace(instruction, offset=0, size=0, operands=()), operands, self._place(instruction.end)

    def essence(self) -> Hashable:
        """All that the proofs read from the file. Under one manifest, files that agree in it can share a proof."""
        unit, binary = self._unit, self._unit.code.binary
        linked = sorted({target for target, _ in binary.relocations.values()})
        return (
            unit.setup.convention,
            tuple(self._meaning(unit.code.instructions[at]) for at in self._starts),
            tuple((name, binary.constants.get(name), binary.alignments.get(name)) for name in linked),
            frozenset((name, self._place(at)) for name, at in binary.exports.items()),
            tuple((name, self._place(at)) for at, name in unit.routines),
            tuple((self._place(span.start), self._place(span.end)) for span in unit.spans),
        )
