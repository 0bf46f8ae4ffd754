"""Register allocation for one block: spill what is used furthest away, and read from memory where that is free."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from ..descriptions.backends import Vectors
from ..ir.memory import FRAME
from .instructions import LOAD, MOVE, POOL, SPILL, STORE, ZERO, Instruction, Memory, Opcode, Placed, Register

_NEVER = 1 << 30
_FAR = 100  # instructions; a value that is not used for this long is not worth its register
_RESERVE = 3  # registers kept for temporaries, when a load is only a convenience


def allocate(code: Sequence[Instruction], vectors: Vectors, *, in_place: bool) -> list[Placed]:
    """If `in_place`, different pointers may be the same object, so a store can overwrite what another points to."""
    allocator = _Allocator(code, vectors, in_place)
    for position, instruction in enumerate(code):
        allocator.place(position, instruction)
    return allocator.placed


def overlaps(stored: Memory, other: Memory, *, in_place: bool) -> bool:
    return cell_of(stored, in_place=in_place) == cell_of(other, in_place=in_place)


def cell_of(place: Memory, *, in_place: bool) -> tuple[str, int]:
    """A key that two places share exactly when they may overlap. If `in_place`, all pointers count as one base."""
    may_alias = in_place and place.base not in (FRAME, POOL, SPILL)
    return ("" if may_alias else place.base), place.offset


def _reordered_table(table: int, order: Sequence[int]) -> int:
    """The truth table of the same function, once the source that was at order[i] stands at i.

    A row's number has a bit for each of the three sources, with the first source's at the top.
    """
    reordered = 0
    for row in range(8):
        old_row = sum(((row >> (2 - new)) & 1) << (2 - old) for new, old in enumerate(order))
        reordered |= ((table >> old_row) & 1) << row
    return reordered


def orderings(instruction: Instruction) -> Iterator[tuple[tuple[Register, ...], int | None]]:
    """The orders in which the sources may be given, each with its immediate."""
    sources, table = instruction.sources, instruction.immediate
    if instruction.opcode.tabled and table is not None:
        for order in permutations(range(3)):
            yield tuple(sources[old] for old in order), _reordered_table(table, order)
        return
    yield sources, table
    if instruction.opcode.commutes:
        yield (*sources[:-2], sources[-1], sources[-2]), table


class _Allocator:
    def __init__(self, code: Sequence[Instruction], vectors: Vectors, in_place: bool) -> None:
        self.vectors, self.in_place = vectors, in_place
        self.uses: dict[Register, list[int]] = defaultdict(list)  # positions, the next one last
        for position in reversed(range(len(code))):
            for source in dict.fromkeys(code[position].sources):
                self.uses[source].append(position)
        self.homes = {value: value.home for value in self.uses if value.home}  # where live values are in memory
        self.held: dict[Register, int] = {}
        self.free = list(range(vectors.registers))
        self.free_slots: list[Memory] = []
        self.slot_count = 0
        self.placed: list[Placed] = []
        self.position, self.note = 0, ""
        self.pinned: Sequence[Register] = ()

    def next_use(self, value: Register) -> int:
        return self.uses[value][-1] if self.uses[value] else _NEVER

    def add(
        self, opcode: Opcode, value: Register, result: int | None, *sources: int, memory: Memory | None = None
    ) -> None:
        self.placed.append(Placed(opcode, result, sources, None, memory, self.note, moved=value))

    def take_register(self) -> int:
        if not self.free:
            self.evict(max((value for value in self.held if value not in self.pinned), key=self.dispensability))
        return self.free.pop(0)

    def dispensability(self, value: Register) -> int:
        """The distance to its next use, doubled if it is in memory already and so needs no store."""
        return (self.next_use(value) - self.position) * (2 if value in self.homes else 1)

    def evict(self, value: Register) -> None:
        if value not in self.homes:
            if not self.free_slots:
                self.free_slots.append(Memory(SPILL, self.slot_count * self.vectors.bits // 8))
                self.slot_count += 1
            self.homes[value] = self.free_slots.pop()
            self.add(STORE, value, None, self.held[value], memory=self.homes[value])
        self.free.append(self.held.pop(value))

    def fetch(self, value: Register, register: int) -> None:
        if value in self.held:
            self.add(MOVE, value, register, self.held[value])
        elif value.zero:
            self.add(ZERO, value, register)
        else:
            self.add(LOAD, value, register, memory=self.homes[value])

    def hold(self, value: Register) -> None:
        if value not in self.held:
            register = self.take_register()
            self.fetch(value, register)
            self.held[value] = register

    def can_fold(self, instruction: Instruction, sources: Sequence[Register]) -> bool:
        """Whether the last source, which is in memory, can be read from there."""
        form = instruction.opcode.memory
        if not sources or sources[-1] in self.held or sources[-1] in sources[:-1] or sources[-1].zero:
            return False
        if form == "whole":
            return not self.homes[sources[-1]].broadcast
        return form == "broadcast"

    def worth_holding(self, value: Register) -> bool:
        uses = self.uses[value]
        if len(uses) < 2 or uses[-2] - self.position > _FAR:
            return False
        idle = sum(self.next_use(other) - self.position > _FAR for other in self.held)
        return len(self.free) + idle > _RESERVE

    def extra_instructions(self, instruction: Instruction, sources: Sequence[Register]) -> int:
        count = sum(source not in self.held for source in sources) - self.can_fold(instruction, sources)
        return count + (instruction.opcode.tied and sources[0] in self.held and bool(self.uses[sources[0]]))

    def place(self, position: int, instruction: Instruction) -> None:
        self.position, self.note, self.pinned = position, instruction.note, instruction.sources
        for source in set(instruction.sources):
            self.uses[source].pop()
        sources, immediate = min(orderings(instruction), key=lambda each: self.extra_instructions(instruction, each[0]))
        tied = instruction.opcode.tied
        folded = self.can_fold(instruction, sources) and not self.worth_holding(sources[-1])
        for source in sources[tied : len(sources) - folded]:
            self.hold(source)
        if instruction.result is None and instruction.memory:
            self.rescue(instruction.memory)

        result = None
        if tied:
            reusable = sources[0] in self.held and not self.uses[sources[0]]
            result = self.held[sources[0]] if reusable else self.take_register()
            if not reusable:
                self.fetch(sources[0], result)
        operands: list[int | Memory] = [self.held.get(source, -1) for source in sources[tied:]]
        if folded:
            operands[-1] = self.homes[sources[-1]]
        dead = [source for source in dict.fromkeys(sources) if not self.uses[source]]
        self.free += [self.held.pop(source) for source in dead if source in self.held]
        if result is not None:
            operands.insert(0, result)
            self.free = [register for register in self.free if register != result]
        elif instruction.result:
            result = self.take_register()
        vacated = [self.homes.pop(source) for source in dead if source in self.homes]
        self.free_slots += [home for home in vacated if home.base == SPILL]

        memory = instruction.memory
        self.placed.append(
            Placed(instruction.opcode, result, tuple(operands), immediate, memory, self.note, instruction)
        )
        if instruction.result and result is not None:
            self.held[instruction.result] = result
        elif instruction.opcode is STORE and memory and not memory.size and self.uses[sources[0]]:
            self.homes.setdefault(sources[0], memory)

    def rescue(self, target: Memory) -> None:
        """Takes into registers the live values whose only copy a store is about to overwrite."""
        for value, home in list(self.homes.items()):
            if self.uses[value] and overlaps(target, home, in_place=self.in_place):
                self.hold(value)
                del self.homes[value]
