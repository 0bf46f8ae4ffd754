"""Predicts a block's cycles on an out-of-order core.

Instructions are dispatched in order into a window, where they wait for their operands and their port. Two rules keep
the ports from ever being full, as on hardware: an instruction is bound at dispatch to the port with the shortest
queue, and a port delivers one result a cycle, so a quick instruction cannot finish together with a slow one.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush, heappushpop
from typing import NamedTuple

from ..descriptions.models import Core, Cost
from .bounds import memory_sources
from .instructions import Memory, Placed

_LEAST_RUNS, _LEAST_INSTRUCTIONS = 2, 600  # a short block runs more often, since many of its runs overlap


class Slot(NamedTuple):
    """An instruction, or the load of its operand, starts on a port."""

    instruction: Placed
    unit: str
    port: str
    cycle: int


class _Port:
    def __init__(self) -> None:
        self.begins: list[int] = []  # of the busy spans, in order
        self.ends: list[int] = []
        self.retries: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        self.results: set[int] = set()
        self.starts: list[int] = []  # a heap, for the instructions that may still be waiting

    def queue(self, now: int) -> int:
        while self.starts and self.starts[0] < now:
            heappop(self.starts)
        return len(self.starts)

    def take(self, cost: Cost, cycle: int) -> int:
        """Books the first cycle from `cycle` on in which the port is free and its result meets no other.

        A cycle that is refused once is refused for ever. So `retries` remembers where the search from it ended.
        """
        retries, refused = self.retries[cost.latency, cost.cycles], []
        while True:
            at = bisect_left(self.begins, cycle + cost.cycles)
            clash = at and self.ends[at - 1] > cycle
            if not clash and cycle + cost.latency not in self.results:
                break
            refused.append(cycle)
            cycle = retries.get(cycle) or (self.ends[at - 1] if clash else cycle + 1)
        for each in refused:
            retries[each] = cycle
        self.begins.insert(at, cycle)
        self.ends.insert(at, cycle + cost.cycles)
        self.results.add(cycle + cost.latency)
        heappush(self.starts, cycle)
        return cycle


class _Machine:
    def __init__(self, core: Core) -> None:
        self.core = core
        self.ports: dict[str, _Port] = defaultdict(_Port)
        self.ready: dict[int | Memory, int] = {}
        self.waiting: list[int] = []  # a heap of the cycles at which the instructions in the window start
        self.dispatch, self.end = 0.0, 0
        self.slots: list[Slot] = []

    def start(self, each: Placed, unit: str, earliest: int) -> int:
        cost, now = self.core.units[unit], int(self.dispatch)
        if not cost.ports:
            return earliest
        port = min(cost.ports, key=lambda name: self.ports[name].queue(now))
        cycle = self.ports[port].take(cost, earliest)
        self.slots.append(Slot(each, unit, port, cycle))
        return cycle

    def run(self, code: Sequence[Placed]) -> int:
        """Gives the last cycle in which anything has started."""
        core, ready = self.core, self.ready
        for each in code:
            self.dispatch += 1 / core.issue_width
            unit, entry = each.opcode.unit, int(self.dispatch)
            start = max([entry, *(ready.get(source, 0) for source in each.sources if isinstance(source, int))])
            for source in memory_sources(each):
                loaded = self.start(each, "load", max(entry, ready.get(source, 0)))
                start = max(start, loaded + core.units["load"].latency)
            done = start
            if unit != "load" or each.result is None:
                start = self.start(each, unit, start)
                done = start + core.units[unit].latency
            if each.destination is not None:
                ready[each.destination] = done
            self.end = max(self.end, start)
            if len(self.waiting) < core.window:
                heappush(self.waiting, start)
            else:
                self.dispatch = max(self.dispatch, heappushpop(self.waiting, start))
        return self.end


def timeline(code: Sequence[Placed], core: Core) -> list[Slot]:
    """One run of the block, on an idle core."""
    machine = _Machine(core)
    machine.run(code)
    return machine.slots


def predict(code: Sequence[Placed], core: Core) -> int:
    """The cycles from one run of the block to the next, when it runs over and over."""
    machine = _Machine(core)
    ends = [machine.run(code) for _ in range(max(_LEAST_RUNS, _LEAST_INSTRUCTIONS // (len(code) + 1)))]
    settled = ends[(len(ends) - 1) // 2 :]
    return max(round((settled[-1] - settled[0]) / (len(settled) - 1)), 1)
