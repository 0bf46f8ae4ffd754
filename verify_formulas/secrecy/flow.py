"""Follows a routine's lifted runs with all data secret. Only constants, and the pointers that it is given, are public.

Those are followed exactly, through general registers and the stack. If every branch and address depends on them
alone, there is one path and one sequence of addresses for all inputs, and this walk has seen it.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..errors import ProofError, require
from ..machine.architecture import Convention
from ..machine.instructions import STACK_POINTER, Transfer
from ..machine.runs import Run
from ..machine.state import word_of
from ..machine.terms import AND, CONCRETE, WORD, Evaluator, Term, constant, entry, signed
from ..proofs.effects import FRAMES
from ..proofs.memory import Pointer
from ..proofs.unit import Unit
from ..proofs.walk import Walk

MAX_RUNS = 1_000_000
_STACK, _CODE = "the stack", "the code"


class PublicPointer(NamedTuple):
    region: str
    offset: int


PublicValue = int | PublicPointer | None  # None is a secret
_RETURN = PublicPointer("the caller", 0)


class PublicPath(NamedTuple):
    """The one path that a routine takes for all inputs."""

    runs: list[Run]
    instructions: int
    lowest_store: int  # as an offset into the stack
    result: PublicValue  # what the routine returns


class _Store(NamedTuple):
    base: Term
    offset: int
    word: Term


class _RunFacts(NamedTuple):
    run: Run
    instructions: int
    bases: tuple[Term, ...]  # of every address that it reads, writes or prefetches
    words: list[_Store]  # the stored words that could be public


class Flow:
    """The check for constant time on one file. printed/audit.py adapts it to C."""

    UNIT = "instructions"

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self._facts: dict[int, _RunFacts] = {}
        self._writes: dict[tuple[Run, tuple[PublicPointer, ...]], Mapping[str, set[int]]] = {}

    def place(self, at: int) -> str:
        return f"{at:#x}"

    def located(self, at: int, fault: object) -> ProofError:
        text = self.unit.code.disassemble(self.unit.code.instructions[at])
        return ProofError(f"{self.unit.routine_at(at)}: `{text}`: {fault}")

    def fixed_time(self, start: int) -> list[int]:
        """Where each instruction up to the next transfer ends. All must be known to take a fixed time."""
        ends, at = [], start
        while each := self.unit.code.instructions.get(at):
            if fault := self.unit.code.architecture.timing_fault(each):
                raise self.located(at, fault)
            at = each.end
            ends.append(at)
            if each.transfer:
                break
        return ends

    def _facts_of(self, start: int) -> _RunFacts:
        if start not in self._facts:
            ends = self.fixed_time(start)
            run = self.unit.effect(start).run
            addresses = [*(access.address for access in run.state.accesses), *run.state.prefetches]
            bases = tuple(dict.fromkeys(address.base for address in addresses))
            words = [
                _Store(place.base, place.offset, value[0])
                for place, (value, _) in run.state.memory.items()
                if isinstance(value, tuple) and len(value) == 1
            ]
            words += _constant_lanes(run)
            self._facts[start] = _RunFacts(run, ends.index(run.end) + 1, bases, words)
        return self._facts[start]

    def _written(self, facts: _RunFacts, pointers: tuple[PublicPointer, ...]) -> Mapping[str, set[int]]:
        """The bytes written in each region. The lifter took different bases not to overlap, so that is checked."""
        if (key := (facts.run, pointers)) not in self._writes:
            places = dict(zip(facts.bases, pointers, strict=True))
            written: dict[Term, set[int]] = {}
            for (base, offset), size, writes, _ in facts.run.state.accesses:
                region, origin = places[base]
                span = range(origin + offset, origin + offset + size)
                others = (
                    each for other, each in written.items() if other is not base and places[other].region == region
                )
                require(all(each.isdisjoint(span) for each in others), "it uses memory through two pointers")
                if writes:
                    written.setdefault(base, set()).update(span)
            regions: dict[str, set[int]] = {}
            for base, each in written.items():
                regions.setdefault(places[base].region, set()).update(each)
            self._writes[key] = regions
        return self._writes[key]

    def follow(self, start: int, arguments: Sequence[str], pointers: int | None = None) -> PublicPath:
        """Raises ProofError at the first leak. The argument at index `pointers` points to public pointers."""
        convention = self.unit.setup.convention
        public = _Public(convention, arguments, None if pointers is None else arguments[pointers])
        count = 0
        runs: list[Run] = []
        at: int | None = start
        while at is not None:
            require(len(runs) < MAX_RUNS, f"it does not end within {MAX_RUNS} straight runs")
            facts = self._facts_of(at)
            runs.append(facts.run)
            count += facts.instructions
            try:
                value = Evaluator(public.leaf, _operate)
                public.apply(facts, value, self._written(facts, public.addresses(facts, value)))
            except ProofError as error:
                raise ProofError(f"{self.unit.routine_at(at)}, from {self.place(at)}: {error}") from None
            try:
                at = public.transfer(facts.run)
            except ProofError as error:
                run = facts.run
                raise self.located(run.transfer.offset if run.transfer else run.start, error) from None
        return PublicPath(runs, count, public.lowest_store, public.registers.get(convention.result))

    def reports_stack(self, name: str, path: PublicPath | Walk) -> bool:
        """Whether the export returns an address at or below all that it has stored on the stack."""
        result = path.result
        if isinstance(path, Walk):
            if not isinstance(result, Pointer) or result.region != FRAMES or result.choices:
                return False
            return path.stack.reach_below(result) <= 0
        return isinstance(result, PublicPointer) and result.region == _STACK and result.offset <= path.lowest_store


def _constant_lanes(run: Run) -> Iterator[_Store]:
    """The words of stored vectors that are made of constants alone, such as a fixed digit."""
    value = Evaluator(lambda term: term.number if term.operation == "const" else None, _operate)
    for place, (vector, lane) in run.state.memory.items():
        is_listed = len(vector) > 1 if isinstance(vector, tuple) else vector.operation == "const"
        if is_listed and isinstance(known := value(word_of(vector, lane)), int):
            yield _Store(place.base, place.offset, constant(known))


def _operate(term: Term, operands: list[PublicValue]) -> PublicValue:
    """A pointer may be moved, and the stack's rounded down. Whatever else is made of one counts as a secret."""
    if term.operation in ("signed", "authenticated"):  # a walk shows that the two pair up
        return operands[0] if None not in operands else None
    if all(isinstance(each, int) for each in operands):
        return CONCRETE[term.operation](term.number, *operands)
    match term.operation, operands:
        case "add", [PublicPointer(region, offset), int(number)] | [int(number), PublicPointer(region, offset)]:
            return PublicPointer(region, offset + signed(number))
        case "sub", [PublicPointer(region, offset), int(number)]:
            return PublicPointer(region, offset - signed(number))
        case "logic", [PublicPointer(region, offset), int(mask)] if (term.number, region) == (AND, _STACK):
            return PublicPointer(region, offset & signed(mask)) if -signed(mask) in (16, 32, 64) else None
    return None


class _Public:
    """All that is public between two runs."""

    def __init__(self, convention: Convention, arguments: Sequence[str], pointers: str | None) -> None:
        self.registers: dict[str, PublicValue] = {name: PublicPointer(name, 0) for name in arguments}
        self.registers[STACK_POINTER] = PublicPointer(_STACK, 0)
        self.slots: dict[int, int | PublicPointer] = {}  # words of the stack
        self.pointers, self.link, self.lowest_store = pointers, convention.link, 0
        self._call(_RETURN)

    def leaf(self, term: Term) -> PublicValue:
        """A loaded word is secret, unless it is a public word of the stack or one of the public pointers."""
        if term.operation == "load":
            base = Evaluator(self.leaf, _operate)(term.arguments[0])
            if not isinstance(base, PublicPointer):
                return None
            if base.region == self.pointers:
                return PublicPointer(f"{base.region}[{base.offset + term.number}]", 0)
            return self.slots.get(base.offset + term.number) if base.region == _STACK else None
        if term.operation == "entry":
            return self.registers.get(term.name)
        if term.operation == "symbol":
            return PublicPointer(term.name, 0)
        return term.number if term.operation == "const" else None

    def addresses(self, facts: _RunFacts, value: Evaluator[PublicValue]) -> tuple[PublicPointer, ...]:
        bases = [value(base) for base in facts.bases]
        require(None not in bases, "a secret reaches an address")
        pointers = tuple(base for base in bases if isinstance(base, PublicPointer))
        require(len(pointers) == len(bases), "an address is not a pointer plus a number")
        return pointers

    def apply(self, facts: _RunFacts, value: Evaluator[PublicValue], written: Mapping[str, set[int]]) -> None:
        """Moves past a run. A word of the stack that it overwrites is secret, unless a public value is stored there."""
        require(self.pointers not in written, "it overwrites its public pointers")
        state, stack = facts.run.state, written.get(_STACK, set())
        self.lowest_store = min(self.lowest_store, min(stack, default=0))
        registers = {name: value(term) for name, term in state.scalars.items()}
        if state.result is not entry("flags"):
            registers["flags"] = value(state.result)
        slots = {at: old for at, old in self.slots.items() if stack.isdisjoint(range(at, at + WORD))}
        for base, offset, word in facts.words:
            place = value(base)
            if isinstance(place, PublicPointer) and place.region == _STACK and (known := value(word)) is not None:
                slots[place.offset + offset] = known
        self.slots = slots
        self.registers |= registers

    def _move_stack(self, distance: int) -> int:
        """Moves the stack pointer, and gives the offset that it had before."""
        top = self.registers[STACK_POINTER]
        if not isinstance(top, PublicPointer) or top.region != _STACK:
            raise ProofError("a secret reaches an address")
        self.registers[STACK_POINTER] = PublicPointer(_STACK, top.offset + distance)
        return top.offset

    def _call(self, return_address: PublicPointer) -> None:
        if self.link:
            self.registers[self.link] = return_address
            return
        top = self._move_stack(-WORD) - WORD
        self.lowest_store = min(self.lowest_store, top)
        self.slots = {at: old for at, old in self.slots.items() if at >= top + WORD}
        self.slots[top] = return_address

    def transfer(self, run: Run) -> int | None:
        """Where control goes after the run, or None for back to the caller."""
        if run.kind is None:
            return run.end
        if run.kind is Transfer.RETURN:
            back = self.registers.get(self.link) if self.link else self.slots.get(self._move_stack(WORD))
            if not (isinstance(back, PublicPointer) and (back == _RETURN or back.region == _CODE)):
                raise ProofError("a secret may reach a branch, as its return address")
            return None if back == _RETURN else back.offset
        if run.kind is Transfer.CALL:
            self._call(PublicPointer(_CODE, run.end))
        if run.kind in (Transfer.CALL, Transfer.JUMP):
            return run.target
        flags = self.registers.get("flags")
        require(flags is not None, "a secret reaches a branch")
        require(run.tests_for_zero and isinstance(flags, int), "it depends on more than a counter")
        return run.where_not_zero if flags else run.where_zero
