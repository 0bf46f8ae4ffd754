"""Where the values of a formula in stages lie. A place is used again once no later step reads what it holds."""

from collections.abc import Mapping, Sequence

from ..formulas.graph import TracedStep
from ..ir.memory import Ref, Type
from .kernel import Kernel


def _last_uses(steps: Sequence[TracedStep]) -> dict[str, int]:
    """The index of the last step that needs each name. A value from before a loop, if used in it, lasts to its end."""
    made: dict[str, int] = {}
    last: dict[str, int] = {}
    starts: list[int] = []
    for index, step in enumerate(steps):
        made = dict.fromkeys(step.targets, index) | made
        last |= dict.fromkeys((*step.targets, *step.args), index)
        if step.op == "repeat":
            starts.append(index)
        elif step.op == "end":
            start = starts.pop()
            last |= {name: index for name, at in last.items() if made.get(name, -1) < start < at}
    return last


class Temporaries:
    def __init__(self, k: Kernel, steps: Sequence[TracedStep], sources: Mapping[str, Ref]) -> None:
        self.k, self.where = k, dict(sources)
        self._last = _last_uses(steps)
        self._held: dict[Ref, Sequence[str]] = {}  # with the names of each one's parts
        self._spare: list[Ref] = []

    def hold(self, names: Sequence[str], type_: Type) -> Ref:
        """A place for some values side by side, for as long as any of them is needed."""
        place = self.borrow(type_)
        self._held[place] = names
        self.where.update(zip(names, place.leaves(), strict=True))
        return place

    def borrow(self, type_: Type) -> Ref:
        """A place for this step alone."""
        if place := next((each for each in self._spare if each.type == type_), None):
            self._spare.remove(place)
        place = place or self.k.local("temporary", type_)
        self._held[place] = ()
        return place

    def release(self, index: int) -> None:
        """Frees what no step after this one reads."""
        for place, names in list(self._held.items()):
            if all(self._last[name] <= index for name in names):
                del self._held[place]
                self._spare.append(place)
                for name in names:
                    del self.where[name]
