"""Follows an operation for all values of its counts, and lists the calls that it makes.

The walk does not enter a primitive, since that has a proof of its own. It checks that the call is one which that proof
covers: its arguments are in bounds, aligned and apart, and the stack is as the primitive needs it.

A parameter's pointer is a `Linear`, through which no instruction can read or write. So only primitives touch the
caller's data, and the operation's own branches and addresses depend on nothing but its counts.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from ..errors import ProofError, require
from ..machine.runs import Run
from ..scalars.nodes import Datum
from .claims import Span
from .contracts import Call, Contract
from .effects import Effect, Region, reach
from .invariants import Invariant, changed
from .linear import ROUND, Linear, Rounds
from .memory import Pointer
from .registers import Scalars
from .walk import Footprint, Walk, WalkPath, Ways

_OWN_DEPTH = 1  # the exported entry calls the operation's routine, and that calls the primitives


class Primitive(NamedTuple):
    """A routine that has been proved."""

    name: str
    contract: Contract
    regions: dict[str, Region]  # that its proof gave its parameters
    footprint: Footprint

    @staticmethod
    def of(name: str, contract: Contract, calls: Sequence[Call]) -> "Primitive":
        """`calls` are its proofs, one for each way in which its arguments may overlap."""
        footprints = [call.walk.footprint for call in calls]
        preserved = frozenset.intersection(*(each.preserved for each in footprints))
        regions = {each: calls[0].walk.regions[each] for each in contract.parameters}
        return Primitive(name, contract, regions, Footprint(max(each.stack for each in footprints), preserved))


class Argument(NamedTuple):
    at: Linear | Pointer
    size: int

    def overlaps(self, other: "Argument") -> bool:
        """Different parameters do not, as every contract asks. Within one, this errs towards yes."""
        if isinstance(self.at, Pointer) and isinstance(other.at, Pointer):
            return self.at.region == other.at.region and -other.size < other.at.offset - self.at.offset < self.size
        if isinstance(self.at, Linear) and isinstance(other.at, Linear) and self.at.column == other.at.column:
            distance = other.at.offset - self.at.offset
            return bool(distance.terms) or -other.size < distance.constant < self.size
        return False


class Called(NamedTuple):
    primitive: str
    arguments: tuple[Argument, ...]


class Looped(NamedTuple):
    """These calls, for each round from 0 up to the count."""

    over: str
    body: list["Called | Looped"]


class _Arrival(NamedTuple):
    path: WalkPath
    calls: int  # how many had been listed


def _copy(path: WalkPath) -> WalkPath:
    return changed(path, lambda _, value: value)


class OperationWalk(Walk):
    """Call `begin` before the walk."""

    def begin(self, primitive_at: Callable[[int], Primitive]) -> None:
        self.primitive_at = primitive_at
        self.calls: list[Called | Looped] = []
        self.own_writes: set[Argument] = set()  # of its own instructions, once it has called a primitive
        self._has_called = False
        self._arrivals: dict[int, _Arrival] = {}
        self._is_leaving = False  # it has moved the stack pointer or returned, after a primitive

    def _call(self, start: int, path: WalkPath, caller: str, depth: int) -> WalkPath:
        if depth <= _OWN_DEPTH:
            path = super()._call(start, path, caller, depth)
            self._is_leaving = True
            return path
        require(not self._is_leaving, "it gives up its frame between two primitives")
        primitive = self.primitive_at(start)
        registers = self.unit.code.argument_registers(start)
        places = zip(primitive.regions.items(), registers, strict=False)
        arguments = {name: self._argument(path, region, path.registers.get(it)) for (name, region), it in places}
        require(len(arguments) == len(primitive.regions), f"it gives {primitive.name} too few arguments")
        for (name, one), (other_name, other) in combinations(arguments.items(), 2):
            is_written = name in primitive.contract.outputs or other_name in primitive.contract.outputs
            is_in_place = primitive.contract.in_place and one == other
            require(is_in_place or not (is_written and one.overlaps(other)), f"{name} overlaps {other_name} in a call")
        self.calls.append(Called(primitive.name, tuple(arguments.values())))
        self._has_called = True
        path.registers.update(dict.fromkeys(registers))
        self.pass_over(primitive.footprint, path)
        return path

    def _argument(self, path: WalkPath, needed: Region, at: object) -> Argument:
        """Checks a primitive's argument. What the primitive may write there is forgotten."""
        if isinstance(at, Linear) and at.column:
            require(at.is_inside(needed.end, self.rounds), f"a primitive may reach outside {at.column.name}")
            require(at.column.writable or not needed.writable, f"a primitive may write to {at.column.name}")
            is_aligned = at.is_multiple_of(needed.alignment) and not at.column.alignment % needed.alignment
        elif isinstance(at, Pointer) and not at.choices:
            self.require_own_memory(at, needed.end, path)
            is_aligned = not (at.offset | self.regions[at.region].alignment) % needed.alignment
            if needed.writable:
                path.memory.store(at.region, at.offset, at.offset + needed.end)
        else:
            raise ProofError("it gives a primitive a pointer that could be anything")
        require(is_aligned, "it gives a primitive a pointer that may be misaligned")
        return Argument(at, needed.end)

    def _apply(self, effect: Effect, path: WalkPath, scalars: Scalars, span: Span | None) -> None:
        require(not span and not path.opened, "the manifest makes a claim about code that may only call primitives")
        require(not effect.run.state.prefetches, "it prefetches outside a primitive")
        self._is_leaving |= bool(effect.run.state.stack_moves and self._has_called)
        for index, start, end in effect.writes if self._has_called else ():
            if pointer := scalars.pointer(effect.bases[index]):
                self.own_writes.add(Argument(pointer.moved(start), reach(pointer) + end - start))
        super()._apply(effect, path, scalars, span)

    def _fork(self, run: Run, path: WalkPath, zeros: frozenset[Datum]) -> Ways:
        """Leaves the branch to `_loop`."""
        return []

    def _step(self, at: int, path: WalkPath, depth: int, outer: int) -> Ways:
        self._arrivals[at] = _Arrival(_copy(path), len(self.calls))
        return super()._step(at, path, depth, outer) or [self._loop(self.unit.effect(at).run, path, depth)]

    def _loop(self, test: Run, path: WalkPath, depth: int) -> tuple[int, WalkPath]:
        """The first round has just come to its test. Proves the whole loop, and gives the way out of it.

        The loop is walked again from its head, in a round whose number is unknown. That round must find that
        count - 1 - round are left, and if any are, it must lead back to the head with the invariant of the next round.
        So by induction the body runs once for each round below the count, and the way out is that of the last.
        """
        count = _count_less_one(path.registers.get("flags"))
        if count is None or not test.tests_for_zero:
            raise ProofError("a branch depends on more than a count")
        require(not self._is_leaving, "it loops outside its routine's frame")
        head, second = self._back_to_head(test, path, count, depth)
        first, listed = self._arrivals[head]
        invariant, number = Invariant(first, second), Linear.of(ROUND)

        del self.calls[listed:]
        self.rounds, path = Rounds(count), invariant.in_round(number)
        at = head
        while ways := super()._step(at, path, depth, 0):
            at, path = _only_way(ways)
        is_counted = at == test.start and path.registers.get("flags") == Linear.of(count) - 1 - number
        require(is_counted, "a loop's rounds are not those of its count")
        self.calls[listed:] = [Looped(count, self.calls[listed:])]

        again, following = self._back_to_head(test, _copy(path), count, depth)
        is_kept = again == head and invariant.holds(following, number + 1)
        is_probed = self.stack.higher(following.touched, first.touched) == first.touched
        require(is_kept and is_probed, "a loop does not move its pointers on alike in every round")
        self._arrivals.clear()  # no later loop may start from before this one
        self.rounds, last = Rounds(), Linear.of(count) - 1
        return test.where_zero, changed(path, lambda _, it: it.in_round(last) if isinstance(it, Linear) else it)

    def _back_to_head(self, test: Run, path: WalkPath, count: str, depth: int) -> tuple[int, WalkPath]:
        """Follows the way that a loop takes when a round is left, up to its jump backwards."""
        self.rounds, listed = Rounds(count, left=1), len(self.calls)
        at = test.where_not_zero
        while at > test.start:
            at, path = _only_way(super()._step(at, path, depth, 0))
        require(len(self.calls) == listed and at in self._arrivals, "a loop does more than move on between its rounds")
        return at, path


def _count_less_one(value: object) -> str | None:
    """The name of the count, if the value is one less than a count."""
    variables = dict(value.terms) if isinstance(value, Linear) else {}
    return next((name for name in variables if value == Linear.of(name) - 1), None)


def _only_way(ways: Ways) -> tuple[int, WalkPath]:
    for at, path in ways:
        if at is not None:
            return at, path
    raise ProofError("a loop returns in the middle of a round, or has another test of a count")
