"""The walk through a routine, with what C asks beyond a machine.

No pointer may leave its object, even unused. No word may be read before it is written. And each word is read in the
byte order that it was written in, or that the contract gives it, so the results are the same on any target.

Each routine's array is an object of its own. Probing its pages is the compiler's job, so the walk only bounds the
arrays that are live at once.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple, cast, get_args

from ..errors import ProofError, require
from ..machine.terms import WORD, Term
from ..proofs.arguments import Arguments
from ..proofs.claims import Span
from ..proofs.context import Context, region_of_lane
from ..proofs.contracts import Contract
from ..proofs.effects import Effect, Region
from ..proofs.linear import Linear
from ..proofs.members import IN_BYTES, Found, Member, Offset, One, Pointers, Scalar
from ..proofs.memory import Memory, Pointer
from ..proofs.operations import OperationWalk
from ..proofs.registers import Scalars
from ..proofs.unit import Unit
from ..proofs.walk import Footprint, Walk, WalkPath
from .code import PrintedCode
from .steps import Order, PrintedStep, frame

_ORDERS: tuple[Order, ...] = get_args(Order)
_STACK_PER_ROW_BYTE = 4096  # 128 KiB for rows of 32 bytes, which is the most that any bundle says that a call takes


class _WordSet(NamedTuple):
    """Some words of a region, and the byte order that they are in."""

    region: str
    order: Order
    mask: int  # a bit for each word


class _Uses(NamedTuple):
    needs: list[_WordSet]
    sets: list[_WordSet]


@cache
def _register(region: str, order: Order) -> str:
    """The name under which a path keeps the mask of a region's words that are known to be in this order.

    It is kept among the registers, so that it is copied with them at a branch.
    """
    return f"the {order} words of {region}"


def _mask(start: int, end: int) -> int:
    return (1 << (end // WORD)) - (1 << (start // WORD))


def _order(member: Member) -> Order:
    if isinstance(member, Pointers):
        return "pointer"
    in_bytes = isinstance(member, int | Offset | One) or (isinstance(member, Scalar) and not member.in_vectors)
    return "little-endian" if in_bytes or member in IN_BYTES else "native"


class PrintedWalk(Walk):
    def __init__(self, contract: Contract, unit: Unit, parameters: Mapping[str, Region], context: Context) -> None:
        self.code, self.contract = cast("PrintedCode", unit.code), contract
        routines = self.code.routines.values()
        self._frames = {each.start: frame(each.name).name for each in routines if each.frame_size}
        frames = {frame(each.name).name: Region(0, each.frame_size, True, WORD, True) for each in routines}
        super().__init__(unit, {**frames, **parameters}, context)
        self._frame_sizes = {each.start: each.frame_size for each in routines}
        self._live_bytes = self._most_bytes = 0  # of the frames' arrays
        self._arguments = Arguments(context, unit.setup.bounds, contract.parameters)
        self._region_of: dict[str, str] = {}
        self._may_leave_outputs = True  # in part as it found them
        self._masks: set[str] = set()  # the registers that hold them
        self._uses: dict[tuple[PrintedStep, tuple[Pointer | None, ...]], _Uses] = {}

    def _note_regions(self, arguments: Sequence[Pointer | Linear]) -> None:
        regions = (each.region for each in arguments if isinstance(each, Pointer))
        self._region_of = dict(zip(self.contract.parameters, regions, strict=True))

    def export(self, start: int, arguments: Sequence[Pointer | Linear], memory: Memory) -> Memory:
        self._note_regions(arguments)
        return super().export(start, arguments, memory)

    def primitive(self, start: int, arguments: Sequence[Pointer | Linear], memory: Memory) -> Memory:
        """A proposal is read whatever it holds, so all of it must be written. Other results are proved to be."""
        self._note_regions(arguments)
        self._may_leave_outputs = self.contract.complete
        memory = super().primitive(start, arguments, memory)
        self.footprint = Footprint(self._most_bytes, frozenset())
        return memory

    def pass_over(self, footprint: Footprint, path: WalkPath) -> None:
        """The grammar lets no routine reach the variables of its caller."""
        self._take(footprint.stack)

    def require_own_memory(self, start: Pointer, size: int, path: WalkPath) -> None:
        is_inside = start.region in self._frames.values() and 0 <= start.offset <= self.regions[start.region].end - size
        require(is_inside, "it gives a primitive memory that is not its own")

    def _take(self, size: int) -> None:
        """Notes that so many more bytes of arrays may be live."""
        self._most_bytes = max(self._most_bytes, self._live_bytes + size)
        if self._most_bytes > (limit := _STACK_PER_ROW_BYTE * self.context.layout.number_size):
            raise ProofError(f"its frames take {self._most_bytes} bytes of stack, and the limit is {limit}")

    def _members(self, names: Mapping[str, object]) -> Iterator[_WordSet]:
        for name in names:
            for member, extent in zip(self.contract.parameters[name], self._arguments.extents[name], strict=True):
                if member != "scratch":
                    yield _WordSet(self._region_of[name], _order(member), _mask(*extent))
                if isinstance(member, Found | Pointers):
                    target = region_of_lane(name, 0)
                    order: Order = "native" if isinstance(member, Found) else "little-endian"
                    yield _WordSet(target, order, _mask(0, self.regions[target].end))

    def _known(self, path: WalkPath, region: str, order: Order) -> int:
        return cast("int", path.registers.get(_register(region, order), 0))

    def _write(self, path: WalkPath, region: str, order: Order | None, mask: int) -> None:
        """Records that these words are in this order and in no other. None makes them uninitialised."""
        for each in _ORDERS:
            if (known := self._known(path, region, each)) or each == order:
                self._masks.add(register := _register(region, each))
                path.registers[register] = known | mask if each == order else known & ~mask

    def _require_order(self, path: WalkPath, words: _WordSet, verb: str) -> None:
        if missing := words.mask & ~self._known(path, words.region, words.order):
            offset = WORD * ((missing & -missing).bit_length() - 1)
            raise ProofError(f"it {verb} offset {offset} of {words.region}, which may not hold a {words.order} word")

    def _call(self, start: int, path: WalkPath, caller: str, depth: int) -> WalkPath:
        if not depth:
            for words in self._members(self.contract.outputs) if self._may_leave_outputs else ():
                self._write(path, words.region, "untouched", words.mask)
            for words in self._members(self.contract.inputs):
                self._write(path, *words)
        self._take(self._frame_sizes[start])
        self._live_bytes += self._frame_sizes[start]
        path = super()._call(start, path, caller, depth)
        self._live_bytes -= self._frame_sizes[start]
        if region := self._frames.get(start):
            path.memory.regions.pop(region, None)
            self._write(path, region, None, -1)
        for words in () if depth else self._members(self.contract.outputs):
            written = words.mask & ~self._known(path, words.region, "untouched")
            self._require_order(path, words._replace(mask=written), "returns")
        return path

    def _arrive(self, waiting: dict[int, WalkPath], target: int, path: WalkPath, outer: int) -> None:
        """Where two paths meet, a word is known to be in an order only if it is so on both."""
        if other := waiting.get(target):
            for name in self._masks:
                first, second = (cast("int", each.registers.get(name, 0)) for each in (path, other))
                path.registers[name] = other.registers[name] = first & second
        super()._arrive(waiting, target, path, outer)

    def _apply(self, effect: Effect, path: WalkPath, scalars: Scalars, span: Span | None) -> None:
        step = self.code.steps[effect.run.start]
        for base, offset in step.pointers:
            self._require_inside(scalars(base), offset)
        pointers = tuple(map(scalars.pointer, effect.bases))
        super()._apply(effect, path, scalars, span)
        if pointers:
            if (step, pointers) not in self._uses:
                self._uses[step, pointers] = self._words(step, effect.bases, pointers)
            reads, writes = self._uses[step, pointers]
            for words in reads:
                self._require_order(path, words, "reads")
            for words in writes:
                self._write(path, *words)

    def _require_inside(self, pointer: object, distance: int) -> None:
        """A pointer that the code computes must lie within its object, or just past the end.

        Where each lane's offset leads to a table, the object's size is unknown, but it is at least that of one table.
        """
        if isinstance(pointer, Linear):
            require((pointer + distance).is_inside(0, self.rounds), "it forms a pointer outside its object")
            return
        if not isinstance(pointer, Pointer) or pointer.choices:
            raise ProofError("it forms a pointer that could be anything")
        region, offset = pointer.region, pointer.offset + distance
        end = self.regions[region].end or self.regions.get(region_of_lane(region, 0), self.regions[region]).end
        require(0 <= offset <= end, f"it forms a pointer outside its object, at {offset} in {region}")

    def _words(self, step: PrintedStep, bases: Sequence[Term], pointers: Sequence[Pointer | None]) -> _Uses:
        """The words that a step needs to be in some order, and those that it sets.

        A write through a digit's offset may miss any one of its possible words. So it sets none of them, and needs them
        all to be in its order already.
        """
        places = dict(zip(bases, cast("Sequence[Pointer]", pointers), strict=True))
        masks: dict[tuple[Pointer, Order, bool], int] = defaultdict(int)
        for writes, uses in ((False, step.reads), (True, step.writes.items())):
            for (base, offset), order in uses:
                pointer = places[base]
                first = pointer.offset + offset + min(pointer.choices or (0,))
                masks[pointer, order, writes] |= 1 << (first // WORD)
        found = _Uses([], [])
        for ((region, start, choices, _), order, writes), mask in masks.items():
            offsets, every = sorted(choices or (0,)), 0
            require(not any((start + each) % WORD for each in offsets), "it reads or writes across two words")
            if region in self.context.tables:
                require(order == "native", f"it reads {region} in another order than it is written in")
                continue
            for each in offsets:
                every |= mask << ((each - offsets[0]) // WORD)
            is_surely_written = writes and len(offsets) == 1
            (found.sets if is_surely_written else found.needs).append(_WordSet(region, order, every))
        return found


class PrintedOperationWalk(OperationWalk, PrintedWalk):
    """Its own code reads and writes no parameter, so there is no byte order to follow."""

    def __init__(self, unit: Unit, context: Context) -> None:
        super().__init__(Contract("", {}, {}), unit, {}, context)
