"""An estimate of the stack that a routine takes once it is printed as C, for the limits that the manual states."""

from functools import cache

from ..ir.memory import WORD
from ..ir.program import Routine, Straight, reachable, walk

_FRAME_BYTES = 128  # saved registers, arguments and padding


def stack_in_c(routine: Routine) -> int:
    """A compiler may give each value its own word, and by inlining it may put every local into one frame."""

    @cache
    def spills(each: Routine) -> int:
        values = sum(len(statement.code) for statement in walk(each.body) if isinstance(statement, Straight))
        return _FRAME_BYTES + WORD * values + max(map(spills, each.callees()), default=0)

    return spills(routine) + sum(each.frame_size for each in reachable([routine]))
