"""The method: short rounds on pinned threads, interleaved, with every result checked."""

import statistics
from collections.abc import Sequence
from ctypes import (
    Structure,
    addressof,
    byref,
    c_char_p,
    c_int,
    c_int64,
    c_size_t,
    c_void_p,
    cast,
    create_string_buffer,
)
from dataclasses import dataclass
from itertools import count, takewhile
from random import Random
from time import monotonic

from edlanes import RULES

from . import libraries, machine
from .contenders import LANES, Contender
from .inputs import Inputs, column
from .results import BenchError, Timing

COLUMNS = 3
PER_CALL = 256
FEW = 32  # items that make a round long enough for the clock, and fill a call of the one-lane backend
UNWRITTEN = b"\xa5"


class _Call(Structure):
    _fields_ = (
        ("columns", c_void_p * COLUMNS),
        ("out", c_void_p),
        ("count", c_size_t),
        ("backend", c_char_p),
        ("method", c_char_p),
        ("rule", c_int),
        ("untimed_ns", c_int64),
    )


class _Share(Structure):
    _fields_ = (
        ("operation", c_void_p),
        ("first", _Call),
        ("column_strides", c_size_t * COLUMNS),
        ("out_stride", c_size_t),
        ("calls", c_size_t),
        ("cpu", c_int),
    )


@dataclass(frozen=True)
class Case:
    """In a round, each of `threads` threads makes `calls` calls of `per_call` items."""

    contender: Contender
    inputs: Inputs
    per_call: int = PER_CALL
    calls: int = 1
    threads: int = 1

    @property
    def per_thread(self) -> int:
        return self.per_call * self.calls


def short_rounds(contender: Contender, inputs: Inputs, per_call: int) -> Case:
    """As few calls a round as the clock allows."""
    return Case(contender, inputs, per_call, calls=max(1, FEW // per_call))


def full_call(backend: str) -> int:
    """Items enough for the backend's best speed. One with a single lane needs few, and would be slow with many."""
    return FEW if LANES[backend] == 1 else PER_CALL


def _share(case: Case, inputs: Inputs, first: int, out: int, cpu: int) -> _Share:
    contender = case.contender
    starts = [addressof(column) + first * stride for column, stride in zip(inputs.columns, inputs.strides, strict=True)]
    rule = RULES.index(contender.rule) + 1 if contender.rule else 0
    call = _Call(tuple(starts), out, case.per_call, contender.backend.encode(), contender.method.encode() or None, rule)
    operation = cast(getattr(contender.library(), contender.symbol), c_void_p)
    return _Share(operation, call, tuple(inputs.strides), inputs.out_stride, case.calls, cpu)


def results_of(contender: Contender, columns: Sequence[Sequence[bytes]], size: int) -> list[bytes]:
    """Untimed, for inputs that only a peer can make."""
    arrays, items = [*map(column, columns)], len(columns[0])
    out = create_string_buffer(items * size)
    getattr(contender.library(), contender.symbol)(byref(_Call(tuple(map(addressof, arrays)), addressof(out), items)))
    data = out.raw
    return [data[at : at + size] for at in range(0, len(data), size)]


def _expected(case: Case, inputs: Inputs, first: int) -> bytes:
    expected = inputs.expected[first * inputs.out_stride : (first + case.per_thread) * inputs.out_stride]
    if not case.contender.one_verdict:
        return expected
    calls = (expected[at : at + case.per_call] for at in range(0, len(expected), case.per_call))
    return b"".join(bytes([all(verdicts)]) * case.per_call for verdicts in calls)


def _round_us(case: Case, inputs: Inputs, number: int) -> float:
    """Microseconds an item in round `number`. Successive rounds and threads take successive windows of the inputs."""
    windows = inputs.count // case.per_thread
    firsts = [(number * case.threads + thread) % windows * case.per_thread for thread in range(case.threads)]
    size = case.per_thread * inputs.out_stride
    outs = [create_string_buffer(UNWRITTEN * size, size) for _ in firsts]
    cpus = machine.physical_cores()[: case.threads]
    shares = [
        _share(case, inputs, first, addressof(out), cpu) for first, out, cpu in zip(firsts, outs, cpus, strict=True)
    ]

    run = libraries.timer().bench_round
    run.restype = c_int64
    nanoseconds: int = run((_Share * case.threads)(*shares), c_size_t(case.threads))
    if nanoseconds < 0:
        raise BenchError(f"cannot start and pin a thread on each of the CPUs {cpus}")

    for first, out in zip(firsts, outs, strict=True):
        expected = _expected(case, inputs, first)
        if out.raw != expected:
            wrong = next(at for at in range(size) if out.raw[at] != expected[at]) // inputs.out_stride
            raise BenchError(
                f"wrong result from {case.contender}: item {first + wrong} of '{inputs.name}', {case.per_call} a call"
            )
    return nanoseconds / 1000 / (case.per_thread * case.threads)


def measure(workload: str, cases: Sequence[Case], rounds: int, seconds: float = 0) -> list[Timing]:
    """Runs every case once a round, in a fresh order, after one untimed round on forged inputs.

    It goes on until both the rounds and the seconds are over.
    """
    for case in cases:
        _round_us(case, case.inputs.forged or case.inputs, 0)
    samples: list[tuple[Case, list[float]]] = [(case, []) for case in cases]
    random, end = Random(workload), monotonic() + seconds
    for number in takewhile(lambda done: done < rounds or monotonic() < end, count()):
        for case, times in random.sample(samples, len(samples)):
            times.append(_round_us(case, case.inputs, number))
    return [
        Timing(
            workload=workload,
            who=case.contender.who,
            entry=case.contender.entry,
            method=case.contender.method,
            rule=case.contender.rule,
            inputs=case.inputs.name,
            per_call=case.per_call,
            threads=case.threads,
            best_us=round(min(times), 4),
            median_us=round(statistics.median(times), 4),
        )
        for case, times in samples
    ]
