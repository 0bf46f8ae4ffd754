"""Checks the scheduler and the allocator, by following which value each register and memory slot holds.

A value is known by a random number, and a sum by the sum of its terms' numbers. So the terms may be added in any
order, while any other change shows in the first instruction that is not an addition and reads a wrong value.
"""

import random
from collections import Counter
from collections.abc import Sequence

from ..errors import GeneratorError
from .allocate import cell_of, orderings
from .instructions import LOAD, MOVE, SPILL, STORE, ZERO, Instruction, Memory, Placed, Register

_BITS = 128


def partial_sums(code: Sequence[Instruction]) -> set[Instruction]:
    """The additions whose result has one use, in another addition."""
    uses = Counter(source for each in code for source in each.sources)
    terms = {source for each in code if each.opcode.sums for source in each.sources if uses[source] == 1}
    return {each for each in code if each.opcode.sums and each.result in terms}


def _numbers(code: Sequence[Instruction]) -> dict[Register, int]:
    source = random.Random(0)
    numbers: dict[Register, int] = {}
    for each in code:
        numbers |= {value: source.getrandbits(_BITS) for value in each.sources if value not in numbers}
        if each.result:
            total = sum(numbers[term] for term in each.sources)
            numbers[each.result] = total if each.opcode.sums else source.getrandbits(_BITS)
    return numbers


def _is_encodable(each: Placed) -> bool:
    """Whether the operands are of the kinds that the opcode takes."""
    opcode, origin, memory = each.opcode, each.origin, each.memory
    *registers, last = each.sources or (0,)
    if any(isinstance(source, Memory) for source in registers):
        return False
    if isinstance(last, Memory) and (opcode.memory == "none" or (last.broadcast and opcode.memory == "whole")):
        return False
    if origin:
        shape = len(origin.sources), bool(origin.result), origin.immediate is None
    else:
        shape = int(opcode in (STORE, MOVE)), opcode is not STORE, True
        if bool(memory) != (opcode in (LOAD, STORE)) or (memory and opcode is STORE and memory.base != SPILL):
            return False
    if shape != (len(each.sources), each.result is not None, each.immediate is None):
        return False
    return not opcode.tied or each.sources[0] == each.result


def verify_allocation(code: Sequence[Instruction], placed: Sequence[Placed], *, in_place: bool) -> None:
    """`code` is the block before scheduling."""
    numbers = _numbers(code)
    contents: dict[int | Memory | None, int] = {value.home: number for value, number in numbers.items() if value.home}
    cells: dict[tuple[str, int], list[Memory]] = {}
    for home in (value.home for value in numbers if value.home):
        cells.setdefault(cell_of(home, in_place=in_place), []).append(home)
    zero = next((number for value, number in numbers.items() if value.zero), None)
    if sorted(id(each.origin) for each in placed if each.origin) != sorted(map(id, code)):
        raise GeneratorError("internal error: scheduling lost or repeated an instruction")
    for each in placed:
        if not _is_encodable(each):
            raise GeneratorError(f"internal error: {each.opcode.name} in '{each.note}' has operands of the wrong kind")
        sources = [*map(contents.get, each.sources)]
        origin = each.origin
        if not origin and each.opcode is ZERO:
            result = zero
        elif not origin:
            result = contents.get(each.memory) if each.opcode is LOAD else sources[0]
        elif origin.opcode.sums:
            result = None if None in sources else sum(filter(None, sources))
        else:
            allowed = [([numbers[value] for value in order], table) for order, table in orderings(origin)]
            made = numbers[origin.result] if origin.result else 0
            result = made if (sources, each.immediate) in allowed else None
        if result is None:
            raise GeneratorError(f"internal error: {each.opcode.name} in '{each.note}' reads the wrong value")
        if each.result is not None:
            contents[each.result] = result
        elif each.memory and sources and sources[0]:
            cell = cell_of(each.memory, in_place=in_place)
            for place in cells.pop(cell, ()):
                del contents[place]
            cells[cell] = [each.memory]
            contents[each.memory] = sources[0]
