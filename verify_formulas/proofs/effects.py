"""A straight run, once its pointers are known: where it reads and writes, and what it leaves."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ..errors import ProofError
from ..machine.architecture import Convention
from ..machine.instructions import STACK_POINTER
from ..machine.runs import Run
from ..machine.state import StackMove, Vector, word_of
from ..machine.terms import WORD, Term, entry
from .memory import Pointer

STACK = "the stack"  # offset 0 holds the caller's return address
FRAMES = "the aligned stack"  # offset 0 is the stack pointer, rounded down


class Region(NamedTuple):
    """An object in memory, with the offsets at which it may be accessed."""

    start: int
    end: int
    writable: bool
    alignment: int
    linked: bool = False  # its name is a symbol that the code may refer to


def reach(pointer: Pointer) -> int:
    """The largest table offset that may have been added to a pointer."""
    return max(pointer.choices) if pointer.choices else 0


def _merged(ranges: Iterable[tuple[int, int]]) -> list[range]:
    merged: list[range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(end, merged[-1].stop))
        else:
            merged.append(range(start, end))
    return merged


class Accessed(NamedTuple):
    """Bytes that a run reads or writes, as offsets from one of its base pointers."""

    base: int  # an index into `Effect.bases`
    start: int
    end: int


class StoredWord(NamedTuple):
    """A word that a run leaves in memory. It is one lane of a vector."""

    base: int
    offset: int
    vector: Vector
    lane: int


class Stretch(NamedTuple):
    """A part of a run in which the stack pointer stays where it is."""

    stack_pointer: Term
    ranges: list[Accessed]


class Effect:
    """What a walk needs to know of a run: its base pointers, the bytes that it accesses, and what it leaves."""

    def __init__(self, run: Run, convention: Convention) -> None:
        self.run, state = run, run.state
        ranges: dict[tuple[Term, bool], list[tuple[int, int]]] = defaultdict(list)
        for (base, offset), size, writes, _ in state.accesses:
            ranges[base, writes].append((offset, offset + size))
        self.bases = list(dict.fromkeys(base for base, _ in ranges))
        self.ranges = [
            (Accessed(self.bases.index(base), span.start, span.stop), writes)
            for (base, writes), each in ranges.items()
            for span in _merged(each)
        ]
        self.writes = [accessed for accessed, writes in self.ranges if writes]
        self.aligned = {(each.address, each.alignment) for each in state.accesses if each.alignment > 1}
        self.words = [
            StoredWord(self.bases.index(base), offset, vector, lane)
            for (base, offset), (vector, lane) in state.memory.items()
        ]
        longest = 2 if state.lanes > 2 else 1  # scalars, and the halves of vectors that a convention preserves
        self.stored = [
            (base, offset, vector[lane])
            for base, offset, vector, lane in self.words
            if isinstance(vector, tuple) and len(vector) <= longest
        ]
        self.stores_vectors = len(self.words) > len(self.stored)
        self.registers = state.scalars | ({} if state.result is entry("flags") else {"flags": state.result})
        for number in state.vectors.keys() & convention.saved_vectors:
            words = state.vector(number, 2)
            self.registers |= {f"v{number}.{lane}": word_of(words, lane) for lane in range(convention.saved_words)}

    @cached_property
    def stretches(self) -> list[Stretch]:
        state, stretches = self.run.state, []
        if not state.stack_moves:
            return [Stretch(entry(STACK_POINTER), [accessed for accessed, _ in self.ranges])]
        moves = [StackMove(0, entry(STACK_POINTER)), *state.stack_moves]
        ends = [*(move.accesses for move in state.stack_moves), len(state.accesses)]
        for move, end in zip(moves, ends, strict=True):
            by_base: dict[Term, set[tuple[int, int]]] = defaultdict(set)
            for (base, offset), size, _, _ in state.accesses[move.accesses : end]:
                by_base[base].add((offset, offset + size))
            ranges = [
                Accessed(self.bases.index(base), span.start, span.stop)
                for base, spans in by_base.items()
                for span in _merged(spans)
            ]
            stretches.append(Stretch(move.to, ranges))
        return stretches

    def check(self, pointers: Sequence[Pointer | None], regions: Mapping[str, Region]) -> None:
        """Every access is in bounds and aligned, and two bases overlap only where reads come before writes."""
        spans = []
        for (index, first, last), writes in self.ranges:
            if (pointer := pointers[index]) is None or pointer.region not in regions:
                raise ProofError(f"it {'writes' if writes else 'reads'} through a pointer that could be anything")
            region = regions[pointer.region]
            start, end = pointer.offset + first, pointer.offset + reach(pointer) + last
            if start < region.start or end > region.end or (writes and not region.writable):
                raise ProofError(
                    f"it may {'write' if writes else 'read'} out of bounds, at {start} in {pointer.region}"
                )
            spans.append((index, pointer.region, start, end, writes))
        for (base, offset), alignment in self.aligned:
            pointer = pointers[self.bases.index(base)]
            if (
                not pointer
                or pointer.choices
                or ((pointer.offset + offset) | regions[pointer.region].alignment) % alignment
            ):
                raise ProofError("an aligned access may be misaligned")
        if any(
            index != other and region == theirs and start < their_end and their_start < end
            for index, region, start, end, writes in spans
            if writes
            for other, theirs, their_start, their_end, _ in spans
        ):
            self._check_order(dict(zip(self.bases, pointers, strict=True)))

    def _check_order(self, pointers: Mapping[Term, Pointer | None]) -> None:
        """No word is accessed through one base after it was written through another.

        The run was lifted as if different bases never overlapped. Under this condition each read still sees what the
        lifter took it to see, so the terms are right even when an output is in an input's place.
        """
        writers: dict[tuple[str, int], Term] = {}
        for (base, offset), size, writes, _ in self.run.state.accesses:
            if (pointer := pointers[base]) is None:
                continue
            for start in (pointer.offset + offset + choice for choice in pointer.choices or (0,)):
                for word in range(start // WORD, (start + size - 1) // WORD + 1):
                    if writers.get((pointer.region, word), base) is not base:
                        raise ProofError("it uses memory that it has already overwritten through another pointer")
                    if writes:
                        writers[pointer.region, word] = base
