"""How often each block runs. Blocks are known by their `id`, as in the assembly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from ..ir.interpret import Activation, Pointer
from ..ir.program import PHASES, Call, Loop, Phase, Region, Routine, Statement, Straight, When
from ..timing.signatures import Batch

Counts = Counter[int]


class _DependsOnData(Exception):
    pass


def fixed_counts(routine: Routine, args: Sequence[object]) -> Counts | None:
    """For one call; None if they depend on the data."""
    counts: Counts = Counter()

    def add_call(callee: Routine, arguments: Sequence[object], times: int) -> None:
        pairs = zip(callee.parameters, arguments, strict=True)
        add(callee.body, {parameter.name: arg for parameter, arg in pairs if isinstance(arg, int)}, times)

    def add(body: Sequence[Statement], numbers: Mapping[str, int], times: int) -> None:
        for statement in body:
            match statement:
                case Straight():
                    counts[id(statement)] += times
                case Region(body=inner):
                    add(inner, numbers, times)
                case Call(callee, arguments):
                    add_call(callee, arguments, times)
                case Loop(_, count, inner, between, None):
                    rounds = count if isinstance(count, int) else numbers[count]
                    add(inner, numbers, times * rounds)
                    add(between, numbers, times * (rounds - 1))
                case Loop() | When():
                    raise _DependsOnData

    try:
        add_call(routine, args, 1)
    except _DependsOnData:
        return None
    return counts


class _Tally:
    def __init__(self) -> None:
        self.phases: list[Counts] = [Counter() for _ in PHASES]
        self.current = self.phases[0]


class _Counting(Activation):
    """Only the scalars steer a verification, so blocks that claim field arithmetic are counted and not run."""

    def __init__(self, tally: _Tally, routine: Routine, lanes: int, args: Sequence[Pointer | int]) -> None:
        super().__init__(routine, lanes, args)
        self.tally = tally

    def execute(self, body: Sequence[Statement]) -> None:
        for statement in body:
            match statement:
                case Phase(name):
                    self.tally.current = self.tally.phases[PHASES.index(name)]
                case Call(callee, args):
                    addresses = [arg if isinstance(arg, int) else self.address(arg) for arg in args]
                    _Counting(self.tally, callee, self.lanes, addresses).execute(callee.body)
                case Straight(claims=claims):
                    self.tally.current[id(statement)] += 1
                    super().execute([] if claims else [statement])
                case _:
                    super().execute([statement])


def phase_counts(routines: Mapping[str, Routine], batch: Batch) -> list[Counts]:
    """For each phase, as the batch is verified."""
    tally = _Tally()
    for name, arguments in batch.calls(Pointer(bytearray(batch.memory))):
        _Counting(tally, routines[name], batch.lanes, arguments).execute(routines[name].body)
    return tally.phases
