"""List scheduling against a CPU model, within a budget of extra live values.

Program order already keeps few values alive. Cycle by cycle, the scheduler fills the ports with ready instructions
from a little further on, multiplications first, for as long as those keep at most `slack` more values alive.
In a block that is short enough to see whole, the longest chains of dependent instructions go first. A longer one has
work to spare, so it keeps away from the results of `vpmullq`, which take 3 cycles on Zen 4 but 15 on Intel's CPUs.
"""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..descriptions.models import MULTIPLIERS, Core
from .instructions import Instruction
from .ports import Ports

_MULTIPLY64_WAIT = 22  # cycles; the best of those timed on Ice Lake, and predicted to cost nothing on Zen 4


def schedule(code: Sequence[Instruction], core: Core, lookahead: int, slack: int) -> list[Instruction]:
    """With a lookahead of 0, this is program order."""
    if not lookahead:
        return list(code)
    whole = len(code) <= lookahead
    if not whole and (cost := core.units.get("multiply64")):
        core = replace(core, units={**core.units, "multiply64": replace(cost, latency=_MULTIPLY64_WAIT)})
    scheduler = _Scheduler(code, core, slack)
    cycle = 0
    heights = scheduler.heights() if whole else [0] * len(code)
    while len(scheduler.order) < len(code):
        reach = scheduler.oldest + lookahead
        due = [index for index in scheduler.ready if index <= reach and scheduler.ready_at[index] <= cycle]
        due.sort(key=lambda index: (code[index].opcode.unit not in MULTIPLIERS, -heights[index]))
        slots = core.issue_width
        for index in due:
            if slots and scheduler.try_issue(index, cycle):
                slots -= 1
        cycle = cycle + 1 if slots < core.issue_width else scheduler.next_change(cycle)
    return scheduler.order


class _Scheduler:
    def __init__(self, code: Sequence[Instruction], core: Core, slack: int) -> None:
        self.code, self.core, self.slack, self.ports = code, core, slack, Ports()
        self.computed = [{source for source in each.sources if not source.home} for each in code]
        self.uses_left = Counter(source for sources in self.computed for source in sources)
        self.users = defaultdict(list)
        for index, sources in enumerate(self.computed):
            for source in sources:
                self.users[source].append(index)
        self.waiting = [len(sources) for sources in self.computed]
        self.ready = [index for index, count in enumerate(self.waiting) if not count]
        self.ready_at = [0] * len(code)
        self.order: list[Instruction] = []
        self.oldest = 0  # the first instruction that has not been issued
        self.early: dict[int, int] = {}  # those issued before it, and how many live values each added
        self.extra = 0  # their sum

    def heights(self) -> list[int]:
        """For each instruction, the latency of the longest chain that starts with it."""
        heights = [0] * len(self.code)
        for index, instruction in reversed(list(enumerate(self.code))):
            users = self.users[instruction.result] if instruction.result else ()
            latency = self.core.units[instruction.opcode.unit].latency
            heights[index] = latency + max((heights[user] for user in users), default=0)
        return heights

    def next_change(self, cycle: int) -> int:
        """After an idle cycle, nothing can start until an operand arrives or a port comes free."""
        times = (*self.ports.free_at.values(), *map(self.ready_at.__getitem__, self.ready))
        return min(time for time in times if time > cycle)

    def try_issue(self, index: int, cycle: int) -> bool:
        instruction = self.code[index]
        growth = bool(instruction.result) - sum(self.uses_left[source] == 1 for source in self.computed[index])
        cost = self.core.units[instruction.opcode.unit]
        if index != self.oldest and growth > 0 and self.extra + growth > self.slack:
            return False
        if self.ports.take(cost, cycle) is None:
            return False
        self.order.append(instruction)
        self.ready.remove(index)
        self.uses_left.subtract(self.computed[index])
        self.early[index] = growth
        self.extra += growth
        while self.oldest in self.early:
            self.extra -= self.early.pop(self.oldest)
            self.oldest += 1
        for user in self.users[instruction.result] if instruction.result else ():
            self.ready_at[user] = max(self.ready_at[user], cycle + cost.latency)
            self.waiting[user] -= 1
            if not self.waiting[user]:
                insort(self.ready, user)
        return True
