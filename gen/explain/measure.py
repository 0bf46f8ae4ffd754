"""The measured cycles of kernels and of phases."""

import struct
from collections.abc import Mapping

from ..ir.memory import WORD, Rows
from ..ir.program import PHASES, Routine, Straight, walk
from ..timing.native import Arena, CannotRun, Job, Library
from ..timing.rounds import quiet, quiet_cycles, rounds
from ..timing.signatures import Batch

_ROUNDS = 16  # what a routine gets for a parameter that counts its rounds
_SAMPLE_CYCLES = 30_000
_TABLE_ROOM = 1 << 20  # a parameter's type may show just the first entry of a table


def sample_counts(routine: Routine) -> list[int | None]:
    """The argument for each parameter that is a count. An operation gets one pack, so that its figures are a pack's."""
    lengths = {each.per for each in routine.parameters}
    return [None if each.type else 1 if each.name in lengths else _ROUNDS for each in routine.parameters]


def _pointer_parameters(routine: Routine) -> set[str]:
    places = (value.place for each in walk(routine.body) if isinstance(each, Straight) for value in each.code)
    return {place.start.base for place in places if isinstance(place, Rows) and place.indirect}


def _kernel_job(library: Library, routine: Routine, predicted: float) -> Job:
    """The arguments are zeros, which are valid elements and digits, and pointers to zeros."""
    sizes = [-(-each.type.size // 64) * 64 if each.type else 0 for each in routine.parameters]
    arena, at, arguments = Arena(sum(sizes) + _TABLE_ROOM), 0, []
    for parameter, size, count in zip(routine.parameters, sizes, sample_counts(routine), strict=True):
        arguments.append(count or arena.address + at)
        if parameter.name in _pointer_parameters(routine):
            arena.bytes[at : at + size] = struct.pack("<Q", arena.address + sum(sizes)) * (size // WORD)
        at += size
    return Job(library, [(routine.name, arguments)], arena, repeats=1 + int(_SAMPLE_CYCLES / (predicted + 10)))


def measure_kernels(library: Library, predicted: Mapping[Routine, float], seconds: float) -> dict[Routine, float]:
    """The cycles from one call to the next, for routines whose path does not depend on the data."""
    jobs = [_kernel_job(library, routine, cycles) for routine, cycles in predicted.items()]
    return dict(zip(predicted, quiet_cycles(jobs, seconds) if jobs else [], strict=True))


def measure_phases(library: Library, batches: Mapping[str, Batch], seconds: float) -> dict[str, list[float]]:
    """For each method, the cycles of each phase for the whole batch."""
    for method, batch in batches.items():
        if not batch.is_computed_by(library):
            raise CannotRun(f"the method {method} gives wrong verdicts on this machine")
    jobs = {method: batch.job(library) for method, batch in batches.items()}
    samples: dict[str, list[list[int]]] = {method: [] for method in jobs}
    cycles = []
    for _ in rounds(seconds):
        cycles.append(library.cycle())
        for method, job in jobs.items():
            job.warm_up()
            samples[method].append(job.run_phases(len(PHASES)))
    cycle = quiet(cycles)
    return {method: [quiet(times) / cycle for times in zip(*runs, strict=True)] for method, runs in samples.items()}
