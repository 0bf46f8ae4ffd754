"""Holds an operation to its plan: the calls that its walk has listed must be just those of the plan."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, zip_longest

from ..errors import ProofError, require
from .arguments import Arguments
from .context import Context
from .linear import ROUND, Column, Linear
from .memory import Memory, Pointer
from .operations import Argument, Called, Looped, OperationWalk, Primitive
from .plans import At, Do, Each, Operation, Plan
from .unit import Unit

OperationWalker = Callable[[Unit, Context], OperationWalk]


class _Comparison:
    """Binds each temporary of a plan to the place in the stack where the code keeps it."""

    def __init__(self, arguments: Arguments, columns: dict[str, Column]) -> None:
        self._arguments, self._columns = arguments, columns
        self._starts: dict[str, Pointer] = {}
        self.temporaries: dict[str, set[Argument]] = defaultdict(set)  # the parts of each that primitives are given

    def compare(self, plan: Plan, calls: Sequence[Called | Looped], loop: Each | None = None) -> None:
        for wanted, found in zip_longest(plan, calls):
            if isinstance(wanted, Each) and isinstance(found, Looped) and wanted.over == found.over:
                self.compare(wanted.body, found.body, wanted)
            elif isinstance(wanted, Do) and isinstance(found, Called) and wanted.primitive == found.primitive:
                for place, argument in zip(wanted.arguments, found.arguments, strict=True):
                    is_right = self._is_at(place, argument, loop)
                    require(is_right, f"it gives {found.primitive} something else in place of {place.name}")
            else:
                raise ProofError(f"it has {_described(found)} where its plan has {_described(wanted)}")

    def _is_at(self, place: At, argument: Argument, loop: Each | None) -> bool:
        offset = self._arguments.size_of(place.past) + place.skip
        if column := self._columns.get(place.name):
            return argument.at == Linear(offset, column=column) + _index(column, loop) * column.size
        if not isinstance(argument.at, Pointer):
            return False
        self.temporaries[place.name].add(argument)
        start = argument.at.moved(-offset)
        return self._starts.setdefault(place.name, start) == start


def _index(column: Column, loop: Each | None) -> Linear:
    if not loop or loop.over != column.per:
        return Linear()
    return Linear.of(loop.over) - 1 - Linear.of(ROUND) if loop.backwards else Linear.of(ROUND)


def _described(part: Do | Each | Called | Looped | None) -> str:
    if isinstance(part, Do | Called):
        return f"a call of {part.primitive}"
    return f"a loop over {part.over}" if part else "nothing more"


def _follows(plan: Plan, walk: OperationWalk, comparison: _Comparison) -> None:
    """A temporary keeps what one primitive leaves for the next only if nothing else writes to it."""
    comparison.compare(plan, walk.calls)
    owners = {**comparison.temporaries, "what it writes itself": walk.own_writes}
    for (name, places), (other_name, others) in combinations(owners.items(), 2):
        require(not any(one.overlaps(other) for one in places for other in others), f"{name} overlaps {other_name}")


def _columns(contract: Operation, arguments: Arguments) -> Iterator[Column]:
    for name in contract.parameters:
        _, region = next(arguments.regions(name, writable=name in contract.outputs))
        yield Column(name, region.end, contract.per.get(name), region.writable, region.alignment)


def prove_operation(
    unit: Unit, start: int, contract: Operation, primitive_at: Callable[[int], Primitive], walker: OperationWalker
) -> OperationWalk:
    """Raises ProofError unless the code follows one of the plans. The error is that of the first."""
    setup = unit.setup
    context = Context(setup.layout, {}, {}, joint=False)
    arguments = Arguments(context, setup.bounds, contract.parameters)
    columns = {column.name: column for column in _columns(contract, arguments)}
    walk = walker(unit, context)
    walk.begin(primitive_at)
    pointers = (Linear(column=column) for column in columns.values())
    walk.export(start, [*pointers, *map(Linear.of, contract.counts)], Memory())
    errors = []
    for plan in contract.plans:
        try:
            _follows(plan, walk, _Comparison(arguments, columns))
        except ProofError as error:
            errors.append(error)
        else:
            return walk
    raise errors[0]
