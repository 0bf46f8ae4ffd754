"""Follows an exported routine's own jumps, calls and pointers, from its entry to its return.

Counters and pointers are followed exactly, so every round of every loop is visited. Where a branch depends on the
data, both ways are taken and what holds on both is kept. A claimed block is replaced by what was proved about it.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from ..errors import ProofError, require
from ..machine.instructions import STACK_POINTER, Transfer
from ..machine.runs import Run
from ..machine.terms import WORD
from ..scalars.nodes import Datum
from .claims import Place, Span
from .context import Context
from .data import Reader
from .effects import FRAMES, STACK, Effect, Region, reach
from .linear import Linear, Rounds
from .memory import Data, Memory, Pointer
from .registers import Alignment, Scalars
from .stack import Stack, Visit
from .summaries import Opened, Summaries
from .unit import Unit

MAX_RUNS = 200_000
_MAX_LITERAL_RUNS = 1_000_000  # of a user's own kernel
MAX_CALL_DEPTH = 32
_RETURNED = -1  # stands for the offset of the code that a routine returns to
_BOTTOM = -(1 << 20)  # no routine has a larger stack
_CALL_ALIGNMENT = 64  # of the stack pointer, where one routine calls another


class LocatedError(ProofError):
    """A failure that already names its routine."""


@dataclass
class WalkPath:
    """What is known on one path through the code, or on several that have met."""

    registers: dict[str, object]
    memory: Memory
    touched: Pointer  # the lowest address of the stack that the way here has surely read or written
    opened: tuple[Opened, ...] = ()
    zeros: frozenset[Datum] = frozenset()  # words that a test on the way here found to be zero


Ways = list[tuple[int | None, WalkPath]]  # where control may go next, with None for a return


class Footprint(NamedTuple):
    """What a caller must know of a primitive, besides its contract."""

    stack: int  # the most bytes that it takes below its caller's stack pointer
    preserved: frozenset[str]  # registers


def _in_the_stack(stack_pointer: object) -> Pointer:
    if not isinstance(stack_pointer, Pointer) or stack_pointer.region not in (STACK, FRAMES) or stack_pointer.choices:
        raise ProofError("it loses the stack pointer")
    return stack_pointer


class Walk:
    def __init__(self, unit: Unit, parameters: Mapping[str, Region], context: Context) -> None:
        setup, binary = unit.setup, unit.code.binary
        self.unit, self.context, self.convention = unit, context, setup.convention
        self.summaries = Summaries(context, setup.formulas)
        self.regions = {
            **{
                name: Region(0, len(data), False, binary.alignments[name], True)
                for name, data in binary.constants.items()
            },
            **{name: Region(0, len(data), False, WORD, True) for name, data in setup.tables.items()},
            **parameters,
            STACK: Region(_BOTTOM, setup.convention.pushed_bytes, True, WORD),
        }
        self.alignment = Alignment()
        self.stack = Stack(self.alignment, setup.convention)
        self.rounds = Rounds()  # of a loop whose count is known only at run time
        self.result: object = None  # what the export returns
        self.footprint = Footprint(0, frozenset())  # of a primitive
        self.visited: set[Run] = set()
        self.inside_sequences: set[Run] = set()
        self.closed: set[Span] = set()
        self._checked: set[tuple[Effect, tuple[Pointer | None, ...]]] = set()
        self._runs = 0

    def stack_use(self) -> int:
        """The most bytes that the call took."""
        return self.stack.bytes_used

    def export(self, start: int, arguments: Sequence[Pointer | Linear], memory: Memory) -> Memory:
        """The memory on return, with the calling convention checked."""
        convention, pushed = self.convention, self.convention.pushed_bytes
        saved = {name: name for name in convention.saved}  # with what a message calls each
        for number, lane in product(convention.saved_vectors, range(convention.saved_words)):
            saved[f"v{number}.{lane}"] = f"{convention.vector_name}{number}"
        end = pushed + convention.shadow
        for argument in arguments[len(convention.arguments) :]:
            memory.store(STACK, end, end + WORD, argument)
            end += WORD
        self.stack.shadow, self.regions[STACK] = range(pushed, end), self.regions[STACK]._replace(end=end)
        # Each saved register starts with its own name as its value, and must end with it.
        registers: dict[str, object] = {name: name for name in saved}
        registers.update(zip(convention.arguments, arguments, strict=False))
        top = Pointer(STACK, pushed)
        path = self._call(start, WalkPath(registers | {STACK_POINTER: top}, memory, touched=top), "the caller", 0)
        for name, register in saved.items():
            require(path.registers.get(name) == name, f"it does not preserve {register}")
        self.result = path.registers.get(convention.result)
        return path.memory

    def primitive(self, start: int, arguments: Sequence[Pointer | Linear], memory: Memory) -> Memory:
        """The same for a routine that an operation calls, on a stack that is aligned already."""
        saved = self.unit.code.routine_convention.saved
        registers: dict[str, object] = {name: name for name in saved}
        registers.update(zip(self.unit.code.argument_registers(start), arguments, strict=False))
        self.alignment.size, top = _CALL_ALIGNMENT, Pointer(FRAMES, 0)
        path = self._call(start, WalkPath(registers | {STACK_POINTER: top}, memory, touched=top), "the caller", 0)
        preserved = frozenset(name for name in saved if path.registers.get(name) == name)
        self.footprint = Footprint(self.stack.reach_below(top), preserved)
        return path.memory

    def pass_over(self, footprint: Footprint, path: WalkPath) -> None:
        """Brings a path past the call of a primitive, apart from what that does to its arguments."""
        top = _in_the_stack(path.registers.get(STACK_POINTER))
        is_aligned = top.region == FRAMES and not (top.offset | self.alignment.size) % _CALL_ALIGNMENT
        require(is_aligned, "it calls a primitive on a stack that may be misaligned")
        path.touched = self.stack.pass_over(top, path.touched, footprint.stack)
        path.registers = {name: path.registers.get(name) for name in (STACK_POINTER, *footprint.preserved)}
        path.memory.store(FRAMES, _BOTTOM, top.offset)

    def require_own_memory(self, start: Pointer, size: int, path: WalkPath) -> None:
        """These bytes must lie in the frame of the routine that is running."""
        top = _in_the_stack(path.registers.get(STACK_POINTER))
        require(
            (start.region, start.frame) == (top.region, top.frame), "it gives a primitive memory that is not its own"
        )
        self.stack.require_in_frame(start, start.moved(size), top)

    def _call(self, start: int, path: WalkPath, caller: str, depth: int) -> WalkPath:
        """Walks one routine, and gives what is known when it has returned.

        Paths wait at their next offset, and the lowest goes first. A branch that depends on data may only jump
        forwards, so both of its paths reach the place where they meet, and are merged, before the walk goes past it.
        """
        require(depth < MAX_CALL_DEPTH, "its calls nest too deeply")
        before, outer = _in_the_stack(path.registers.get(STACK_POINTER)), len(path.opened)
        top = Pointer(before.region, before.offset - self.convention.pushed_bytes, frame=depth)
        require(before.region == FRAMES or not self.alignment.size, "it calls from outside its aligned stack")
        self.stack.enter(top, path.touched, path.memory)
        if link := self.convention.link:
            path.registers[link] = caller
        else:
            path.memory.store(top.region, top.offset, before.offset, caller)
            path.touched = top
        path.registers[STACK_POINTER], touched = top, path.touched
        waiting = {start: path}
        while (at := min(waiting.keys() - {_RETURNED}, default=None)) is not None:
            path = waiting.pop(at)
            try:
                for target, each in self._step(at, path, depth, outer):
                    if target is None:
                        require(each.registers[STACK_POINTER] == top, "it returns with the stack pointer moved")
                        back = each.registers.get(link) if link else each.memory.content(top.region, top.offset, WORD)
                        require(back == caller, "it overwrites its return address")
                        require(len(each.opened) == outer, "it returns in the middle of a formula")
                    self._arrive(waiting, _RETURNED if target is None else target, each, outer)
            except LocatedError:
                raise
            except ProofError as error:
                span = self.unit.blocks.get(at)
                where = self.unit.routine_at(at) + (f", block {span}" if span else "")
                outside = "".join(f" (within {each.span} in {each.span.routine})" for each in path.opened[-1:])
                raise LocatedError(f"{where}: {error}{outside}") from None
        path = waiting[_RETURNED]
        self.stack.leave()
        path.registers[STACK_POINTER], path.touched = before, touched
        path.memory.store(top.region, _BOTTOM, before.offset)
        return path

    def _arrive(self, waiting: dict[int, WalkPath], target: int, path: WalkPath, outer: int) -> None:
        """Lets a path wait at `target`. If another waits there, only what holds on both is kept."""
        self._close(target, path, outer)
        if (other := waiting.setdefault(target, path)) is not path:
            require(other.opened == path.opened, "a branch enters or leaves a formula")
            other.registers = {
                name: value for name, value in other.registers.items() if path.registers.get(name) == value
            }
            other.memory.join(path.memory, self.summaries.merger(other.zeros, path.zeros))
            other.zeros &= path.zeros
            other.touched = self.stack.higher(other.touched, path.touched)

    def _close(self, at: int, path: WalkPath, outer: int) -> None:
        """Checks the sequences that end here. The first `outer` open ones belong to callers."""
        while len(path.opened) > outer and path.opened[-1].span.end == at:
            self.summaries.close(path.memory, path.opened[-1])
            self.closed.add(path.opened[-1].span)
            path.opened = path.opened[:-1]

    def _scalars(self, path: WalkPath) -> Scalars:
        return Scalars(path.registers, path.memory, self.regions, self.alignment, self.context)

    def _reader(self, scalars: Scalars) -> Reader:
        context = self.context
        return Reader(context.nodes, context.layout.lanes, scalars.memory, context.tables, scalars)

    def _step(self, at: int, path: WalkPath, depth: int, outer: int) -> Ways:
        """Runs the code at one place."""
        self._runs += 1
        if self._runs > (most := _MAX_LITERAL_RUNS if self.context.is_literal else MAX_RUNS):
            raise ProofError(f"it does not end within {most} straight runs")
        for span in self.unit.sequences.get(at, ()):
            path.opened += (self.summaries.open(path.memory, self._scalars(path).resolve, span),)
            self._close(at, path, outer)
        effect = self.unit.effect(at)
        run = effect.run
        (self.inside_sequences if path.opened else self.visited).add(run)
        scalars = self._scalars(path)
        tests = run.tests_for_zero and not isinstance(scalars(run.state.result), int | Linear)
        zeros = self._reader(scalars).zeros(run.state.result) if tests else frozenset()
        self._apply(effect, path, scalars, self.unit.blocks.get(at))
        if run.kind is Transfer.CALL:
            return [(run.end, self._call(run.target, path, f"return to {run.end}", depth + 1))]
        if run.kind is Transfer.RETURN:
            return [(None, path)]
        if run.kind in (None, Transfer.JUMP):
            return [(run.target if run.kind else run.end, path)]
        result = path.registers.get("flags")
        if run.tests_for_zero and isinstance(result, int):
            return [(run.where_not_zero if result else run.where_zero, path)]
        return self._fork(run, path, zeros)

    def _fork(self, run: Run, path: WalkPath, zeros: frozenset[Datum]) -> Ways:
        """The branch depends on data, so both ways are followed."""
        require(run.target >= run.end, "a loop's count is not known")
        taken = WalkPath(dict(path.registers), Memory(path.memory.regions), path.touched, path.opened, path.zeros)
        where_zero = taken if run.where_zero == run.target else path
        where_zero.zeros |= zeros
        return [(run.target, taken), (run.end, path)]

    def _summarize(self, span: Span, path: WalkPath, scalars: Scalars) -> list[Callable[[], None]]:
        """Proves a block, if that has not been done, and gives the functions that store its results."""
        results: dict[Place, object] = {}
        for claim, findings in zip(span.claims, self.unit.prove(span), strict=True):
            contents = self.summaries.outputs(path.memory, scalars.resolve, claim, findings)
            results.update({claim.outputs[name]: content for name, content in contents.items()})
        for opened in path.opened:
            opened.scratch.update(scalars.resolve(place.address) for place in results)
        return self.summaries.prepare(path.memory, scalars.resolve, results)

    def _data(self, effect: Effect, scalars: Scalars, pointers: Sequence[Pointer | None]) -> dict[int, Data]:
        """What a run without claims stores through each of its pointers."""
        reader, words = self._reader(scalars), defaultdict[int, dict[int, Datum]](dict)
        for index, offset, vector, lane in effect.words:
            if (pointer := pointers[index]) and not pointer.choices:
                words[index][pointer.offset + offset] = reader.word(vector, lane)
        return {index: Data(each) for index, each in words.items()}

    def _apply(self, effect: Effect, path: WalkPath, scalars: Scalars, span: Span | None) -> None:
        """Checks a run's accesses, and brings the path's registers and memory up to date.

        A run's terms speak of the state on entry, so all are evaluated before anything is stored. Then all the bytes
        that the run may write are forgotten, and only what is known of them is put back.
        """
        memory = path.memory
        pointers = tuple(map(scalars.pointer, effect.bases))
        registers = {name: scalars(term) for name, term in effect.registers.items()}
        stored = [(pointers[index], offset, scalars(term)) for index, offset, term in effect.stored]
        stack_pointers = tuple([_in_the_stack(scalars(each.stack_pointer)) for each in effect.stretches])
        if self.alignment.size and FRAMES not in self.regions:
            self.regions[FRAMES] = Region(_BOTTOM, 0, True, self.alignment.size)
            self.regions[STACK] = self.regions[STACK]._replace(start=self.alignment.offset)
            self._checked.clear()
        path.touched = self.stack.check(Visit(effect, pointers, stack_pointers, path.touched))
        if (effect, pointers) not in self._checked:
            effect.check(pointers, self.regions)
            self._checked.add((effect, pointers))
        stores = self._summarize(span, path, scalars) if span else []
        has_data = not span and (effect.stores_vectors or any(value is None for *_, value in stored))
        data = self._data(effect, scalars, pointers) if has_data else {}
        for index, start, end in effect.writes:
            pointer = pointers[index]
            assert pointer is not None
            if not (span and pointer.choices):  # a claimed block writes just its rows there, and `stores` sees to those
                highest = pointer.offset + reach(pointer) + end
                memory.store(pointer.region, pointer.offset + start, highest, data.get(index))
        for pointer, offset, value in stored:
            if pointer and not pointer.choices and isinstance(value, int | str | Pointer | Linear):
                memory.store(pointer.region, pointer.offset + offset, pointer.offset + offset + WORD, value)
        for store in stores:
            store()
        path.registers.update(registers)
        top = stack_pointers[-1]
        cells = memory.regions.get(top.region)
        if cells and cells[0].start < top.offset:  # a signal handler may overwrite it
            memory.store(top.region, _BOTTOM, top.offset)
        if top.region == STACK and FRAMES in memory.regions:  # and that is below the stack pointer too
            del memory.regions[FRAMES]
