"""One backend's routines as functions of its instruction set."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..descriptions.backends import Choices, Vectors
from ..descriptions.models import Core, Schedule
from ..ir.names import Names
from ..ir.program import Assign, Call, Export, Loop, Phase, Region, Routine, Statement, Straight, reachable, walk
from ..machine.allocate import allocate
from ..machine.instructions import ZERO, Placed
from ..machine.predict import predict
from ..machine.schedule import schedule
from ..machine.stored import Numbering, restore
from ..machine.verify import verify_allocation
from .emitter import ConstantPool
from .formats import Format
from .instruction_set import instruction_set
from .items import Function
from .routine import CompiledBlock, RoutineWriter
from .toolchain import Toolchain


class EntryPoint(NamedTuple):
    """A function that C calls, in one object format."""

    function: Function
    stack: int  # the most bytes that a call takes


class Assembly:
    """Its first methods are passes, which `pipeline.passes` runs in order. The rest ask about their result."""

    def __init__(
        self,
        exports: Sequence[Export],
        vectors: Vectors,
        core: Core,
        guide: Core,
        choices: Choices,
        names: Names,
        timer: str,
    ) -> None:
        """The scheduler follows `guide`, and predictions are for `core`. Each phase calls `timer`, if there is one."""
        self.exports, self.vectors, self.core, self.guide = exports, vectors, core, guide
        self.choices, self.names, self.timer = choices, names, timer
        self.instruction_set, self.pool = instruction_set(vectors), ConstantPool(vectors)
        self.blocks = {
            routine: {id(each): CompiledBlock(each) for each in walk(routine.body) if isinstance(each, Straight)}
            for routine in reachable([export.routine for export in exports])
        }
        self.writers: dict[Routine, RoutineWriter] = {}
        self.entries: dict[tuple[Export, Format], EntryPoint] = {}

    def _blocks(self) -> Iterator[tuple[Routine, CompiledBlock]]:
        return ((routine, block) for routine, blocks in self.blocks.items() for block in blocks.values())

    def select_instructions(self) -> None:
        for _, block in self._blocks():
            emitter = self.instruction_set.select(block.source.code, self.vectors, self.pool, self.guide)
            block.selected, block.lane_scalars = emitter.code, emitter.lane_scalars

    def restore_schedules(self, schedules: Mapping[str, Schedule]) -> None:
        """Gives their code to the blocks that a search has been through. The next three passes do the others."""
        for routine, block in self._blocks() if schedules and self.choices.lookahead else ():
            numbering = Numbering(block.selected, self.vectors, in_place=routine.in_place)
            if found := schedules.get(numbering.digest()):
                block.code, block.searched = restore(numbering, found), True

    def _unsearched(self) -> Iterator[tuple[Routine, CompiledBlock]]:
        return ((routine, block) for routine, block in self._blocks() if not block.searched)

    def schedule_blocks(self) -> None:
        for _, block in self._unsearched():
            block.ordered = schedule(block.selected, self.guide, self.choices.lookahead, self.choices.slack)

    def allocate_registers(self) -> None:
        for routine, block in self._unsearched():
            block.code = allocate(block.ordered, self.vectors, in_place=routine.in_place)

    def check_allocation(self) -> None:
        for routine, block in self._unsearched():
            verify_allocation(block.selected, block.code, in_place=routine.in_place)

    def add_wipes(self) -> None:
        for routine, block in self._blocks():
            if routine.wipes:
                block.code += [Placed(ZERO, number, ()) for number in range(self.vectors.registers)]

    def predict_cycles(self) -> None:
        for _, block in self._blocks():
            block.cycles = predict(block.code, self.core)

    def lay_out_frames(self) -> None:
        for routine, blocks in self.blocks.items():
            self.writers[routine] = self.instruction_set.writer(routine, blocks, self.vectors, self.names, self.timer)

    def write_entries(self) -> None:
        """The functions that C calls."""
        write_entry = self.instruction_set.write_entry
        for export in self.exports:
            routine, symbol = export.routine, self.names.local(export.routine.name)
            clobbered = {name for each in reachable([routine]) for name in self.writers[each].used_registers}
            for format_ in self.instruction_set.platforms:
                function = Function(self.names.export(export), "public" if export.public else "hidden")
                stack = write_entry(function, format_, symbol, export, clobbered, self.stack(routine))
                self.entries[export, format_] = EntryPoint(function, stack)

    def entry_stack(self, export: Export) -> int:
        """The most that a call takes, in any format."""
        return max(self.entries[export, format_].stack for format_ in self.instruction_set.platforms)

    def stack(self, routine: Routine) -> int:
        """The most bytes that a call takes, with its return address."""
        writer = self.writers[routine]
        return writer.stack.pushed_bytes + writer.frame.size + max(map(self.stack, routine.callees()), default=0)

    def cycles(self, routine: Routine, args: Sequence[object] = ()) -> int | None:
        """Predicted for one call; None if that depends on the data."""
        counts = {each.name: arg for each, arg in zip(routine.parameters, args, strict=False) if isinstance(arg, int)}

        def total(body: Sequence[Statement]) -> int | None:
            parts = [one(statement) for statement in body]
            return None if None in parts else sum(filter(None, parts))

        def one(statement: Statement) -> int | None:
            match statement:
                case Straight():
                    return self.writers[routine].blocks[id(statement)].cycles
                case Region(body=body):
                    return total(body)
                case Call(callee, arguments):
                    return self.cycles(callee, arguments)
                case Loop(_, count, body, between, None):
                    rounds = count if isinstance(count, int) else counts.get(count)
                    each, gap = total(body), total(between)
                    return None if not rounds or each is None or gap is None else rounds * (each + gap) - gap
                case Assign() | Phase():
                    return 0
            return None

        return total(routine.body)

    def features(self) -> list[str]:
        """What the CPU must have, from the instructions that were emitted."""
        return sorted(self.instruction_set.features(self.vectors, [block for _, block in self._blocks()]))

    def toolchain(self) -> Toolchain | None:
        """What it takes to assemble those instructions, if that is more than for any backend."""
        return self.instruction_set.toolchain_for(self.features())
