"""A scene is a hot routine as the list of blocks that it runs, so that a block is timed among its neighbours."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..assembly.compile import Assembly
from ..assembly.routine import PAGE, CompiledBlock
from ..assembly.slots import ALIGNMENT
from ..ir.memory import FRAME, WORD, Ref
from ..ir.program import Assign, Call, Loop, Region, Routine, Statement, Straight, When
from ..machine.instructions import POOL, SPILL

# The routines that the time goes into, the costliest first. A backend may lack some.
_HOT = (
    "double", "add_lane_entry", "square_repeatedly_4", "square_repeatedly_2", "add_base_entry", "ladder_steps",
    "add_scanned_entry", "add_key_entry", "square_repeatedly_1", "mul", "quad_double", "quad_add_entry",
    "fill_buckets", "quad_ladder_steps", "propose_inverse", "add_dealt_entry", "quad_add_base_entry", "sha512_blocks",
)  # fmt: skip
_CHAINED = "quad_"  # the routines for one item, in which each block waits for the one before
_LEAST_INSTRUCTIONS = 100  # of a block that is worth a search
_ROUNDS = 3  # the most of any loop
CONSTANTS, STACK, MEMORY_BYTES = 1 << 20, 1 << 19, 1 << 22  # offsets into the scene's memory, and its size


class Visit(NamedTuple):
    """One run of a block, with the offset of each of its bases in the scene's memory."""

    routine: Routine
    block: CompiledBlock
    bases: Mapping[str, int]


class Part(NamedTuple):
    """A hot block, in the first scene that runs it."""

    visit: Visit
    scene: Sequence[Visit]
    chained: bool


def hot_parts(assembly: Assembly) -> list[Part]:
    routines = {routine.name: routine for routine in assembly.blocks}
    parts: dict[int, Part] = {}
    for name in (name for name in _HOT if name in routines):
        visits = scene(assembly, routines[name])
        for visit in visits:
            if len(visit.block.selected) >= _LEAST_INSTRUCTIONS:
                parts.setdefault(id(visit.block), Part(visit, visits, name.startswith(_CHAINED)))
    return list(parts.values())


def scene(assembly: Assembly, routine: Routine) -> list[Visit]:
    """Its arguments lie side by side, so a call that reads what it wrote waits for the one before, as in real use."""
    arguments, at = [], STACK
    for parameter in routine.parameters:
        arguments.append(at if parameter.type else _ROUNDS)
        at += min(parameter.type.size, PAGE // 2) if parameter.type else 0
    return list(_call(assembly, routine, arguments, STACK))


def _call(assembly: Assembly, routine: Routine, arguments: Sequence[int], top: int) -> Iterator[Visit]:
    frame = assembly.writers[routine].frame
    bottom = (top - WORD - frame.size) & -ALIGNMENT  # the call pushes a return address
    variables = {each.name: value for each, value in zip(routine.parameters, arguments, strict=True)}
    variables |= {SPILL: bottom, FRAME: bottom + frame.locals_offset, POOL: CONSTANTS}

    def value(argument: Ref | int) -> int:
        return argument if isinstance(argument, int) else variables.get(argument.base, CONSTANTS) + argument.offset

    def run(body: Sequence[Statement]) -> Iterator[Visit]:
        for statement in body:
            match statement:
                case Straight():
                    yield Visit(routine, assembly.blocks[routine][id(statement)], dict(variables))
                case Region(body=inner) | When(body=inner):
                    yield from run(inner)
                case Call(callee, args):
                    yield from _call(assembly, callee, [*map(value, args)], bottom)
                case Assign(pointer, address):
                    variables[pointer] = value(address)
                case Loop(_, count, inner, between):
                    for turn in range(min(count if isinstance(count, int) else variables[count], _ROUNDS)):
                        yield from run([*between, *inner] if turn else inner)

    yield from run(routine.body)
