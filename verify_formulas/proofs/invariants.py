"""What holds at the head of a loop in every round, for a loop whose count is known only at run time.

It is guessed from the first two rounds. The walk then proves it by induction, so a wrong guess only fails.
"""

from collections.abc import Callable, Hashable

from .linear import Linear
from .memory import Cell, Memory
from .walk import WalkPath

Known = dict[Hashable, object]  # by a register's name, or by a cell's region and extent


def _known(path: WalkPath) -> Known:
    cells: Known = {(region, start, end): it for region, each in path.memory.regions.items() for start, end, it in each}
    return cells | {name: value for name, value in path.registers.items() if value is not None}


def changed(path: WalkPath, change: Callable[[Hashable, object], object]) -> WalkPath:
    """A copy in which each register and each cell is what `change` makes of it. None forgets it."""
    regions = {
        region: [
            Cell(start, end, new) for start, end, it in cells if (new := change((region, start, end), it)) is not None
        ]
        for region, cells in path.memory.regions.items()
    }
    return WalkPath(
        {name: change(name, value) for name, value in path.registers.items()}, Memory(regions), path.touched
    )


class Invariant:
    """Each register and cell keeps its first value, or moves on by a fixed stride, or is unknown."""

    def __init__(self, first: WalkPath, second: WalkPath) -> None:
        self._first, self._strides = first, dict[Hashable, int]()
        later = _known(second)
        for place, old in _known(first).items():
            new = later.get(place)
            if isinstance(old, Linear) and isinstance(new, Linear) and old + (new.constant - old.constant) == new:
                self._strides[place] = new.constant - old.constant
            elif old == new:
                self._strides[place] = 0

    def in_round(self, number: Linear) -> WalkPath:
        """In round 0 this says no more than was known on the way in, which starts the induction."""

        def value(place: Hashable, first: object) -> object:
            if place not in self._strides:
                return None
            return first + number * self._strides[place] if isinstance(first, Linear) else first

        return changed(self._first, value)

    def holds(self, path: WalkPath, number: Linear) -> bool:
        found = _known(path)
        return all(found.get(place) == value for place, value in _known(self.in_round(number)).items())
