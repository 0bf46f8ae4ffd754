"""Searches the order, the grouping of sums and the registers of each hot block together.

A block first anneals against an estimate, which is quick and finds most of the gain. On the CPU itself, candidates then
race, which fits the code to how that CPU really hands out its ports. What is kept has won in the block's scene.
"""

import random
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ..assembly.compile import Assembly
from ..descriptions.models import Schedule
from ..machine.allocate import allocate
from ..machine.instructions import Placed
from ..machine.predict import predict
from ..machine.schedule import schedule
from ..machine.stored import Numbering, pack
from ..machine.verify import verify_allocation
from .engine import STEP_CYCLES, Engine
from .scenes import Part, hot_parts
from .stage import Stage
from .subject import Subject, fits

_HOT, _COLD = 0.04, 0.008  # cycles that the annealing may lose in a change, at its start and at its end
_WORK = 1_000_000  # instructions to estimate, between two looks at the clock
_SPELL = 0.25  # seconds of racing, likewise
_ANNEALING, _JUDGING = 0.25, 0.15  # shares of a block's time, and of each spell's
_RACES = 3  # for each block; one that was lucky and no more does not get past the judge
_ANNEALINGS = 3  # for each block, where it cannot race
_TURN_BITS, _ROUNDS, _STEP_TICKS, _LEAST_GAIN_TICKS, _RACE_HEAT = 3, 50, 0.15, 0.1, 0.3  # see native/race.c


@dataclass(frozen=True)
class Finding:
    digest: str
    schedule: Schedule
    speed_up: float  # over the code that the block had


def _progress(seconds: float) -> Iterator[float]:
    """From 0 towards 1, by the clock."""
    start = time.monotonic()
    yield 0
    while (spent := time.monotonic() - start) < seconds:
        yield spent / seconds


class BlockSearch:
    def __init__(self, engine: Engine, assembly: Assembly, backend: str) -> None:
        self.engine, self.assembly, self.backend, self.random = engine, assembly, backend, random.Random()
        parts = {self.numbering(part).digest(): part for part in reversed(hot_parts(assembly))}
        self.parts = {digest: part for digest, part in reversed(parts.items()) if fits(self.numbering(part))}

    def numbering(self, part: Part) -> Numbering:
        routine, block, _ = part.visit
        return Numbering(block.selected, self.assembly.vectors, in_place=routine.in_place)

    def run(self, digests: Collection[str], seconds: float) -> Iterator[Finding]:
        """Shares the time among these blocks by their length. Each keeps the best code, for the later ones' scenes."""
        left, end = {each: len(self.parts[each].visit.block.selected) for each in digests}, time.monotonic() + seconds
        for digest in digests:
            part, share = self.parts[digest], left[digest] / sum(left.values())
            speed_up = self.improve(part, (end - time.monotonic()) * share)
            steps = pack(self.numbering(part).steps(part.visit.block.code))
            yield Finding(digest, Schedule(f"{self.backend} {part.visit.routine.name}", steps), speed_up)
            del left[digest]

    def improve(self, part: Part, seconds: float) -> float:
        """A block that has been searched before goes straight on to the races."""
        (routine, block, _), total = part.visit, 1.0
        stage = Stage(self.engine, self.assembly.vectors, part.scene, part.visit)
        annealing = [] if block.searched else [_ANNEALING * seconds]
        racing = [(seconds - sum(annealing)) / _RACES] * _RACES
        for turn, spell in enumerate([*annealing, *racing]):
            searching, judging = (1 - _JUDGING) * spell, _JUDGING * spell
            found = self.annealed(part, searching) if turn < len(annealing) else self.raced(part, stage, searching)
            if found:
                verify_allocation(block.selected, found, in_place=routine.in_place)
                if (speed_up := stage.speed_up(found, block.code, judging)) > 1:
                    block.code, total = found, total * speed_up
        return total

    def annealed(self, part: Part, seconds: float) -> list[Placed]:
        """Small changes cannot overlap the ends of a chain's products, so it starts from an order that does."""
        (routine, block, _), assembly = part.visit, self.assembly
        subject, code = Subject(self.numbering(part), chained=part.chained), block.code
        if part.chained:
            ordered = schedule(block.selected, assembly.core, len(block.selected), assembly.vectors.registers)
            code = allocate(ordered, assembly.vectors, in_place=routine.in_place)
        best = subject.candidate(code)
        for progress in _progress(seconds) if self.engine.allocate(subject, best) else ():
            heat = _HOT * (_COLD / _HOT) ** progress
            self.engine.anneal(subject, assembly.core, best, _WORK // len(code), heat, self.random.getrandbits(64))
        return self.engine.allocate(subject, best)

    def raced(self, part: Part, stage: Stage, seconds: float) -> list[Placed]:
        subject, track = Subject(self.numbering(part), chained=part.chained), stage.track
        track.turn_bits, track.rounds, track.heat = _TURN_BITS, _ROUNDS, _RACE_HEAT
        track.step_cost, track.least_gain = _STEP_TICKS, _LEAST_GAIN_TICKS
        best = subject.candidate(part.visit.block.code)
        for _ in _progress(seconds) if self.engine.allocate(subject, best) else ():
            self.engine.race(
                subject, self.assembly.core, track, best, min(_SPELL, seconds), self.random.getrandbits(64)
            )
        return self.engine.allocate(subject, best)


class UntimedSearch(BlockSearch):
    """For a CPU that is not at hand. A block only anneals, and the prediction for the block alone is the judge."""

    def improve(self, part: Part, seconds: float) -> float:
        routine, block, _ = part.visit
        before = self.cost(block.code)
        for _ in range(_ANNEALINGS):
            if found := self.annealed(part, seconds / _ANNEALINGS):
                verify_allocation(block.selected, found, in_place=routine.in_place)
                block.code = min(block.code, found, key=self.cost)
        return before / self.cost(block.code)

    def cost(self, code: list[Placed]) -> float:
        return predict(code, self.assembly.core) + STEP_CYCLES * len(code)
