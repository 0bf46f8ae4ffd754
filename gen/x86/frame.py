"""Lays out a routine: its frame, its control flow and the general registers of each block.

Routines call each other by a convention of their own, the same under every ABI: arguments in rdi, rsi, rdx, rcx,
r8 and r9, the stack aligned to 64 bytes before the call, and only rsp and rbp preserved. Pointers and counters
live in the frame, so a block has all the general registers for its look-ups.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from textwrap import wrap

from ..descriptions.backends import Vectors
from ..ir.block import QUAD
from ..ir.captions import bindings, call_caption, loop_caption, skip_caption
from ..ir.memory import FRAME, WORD, Ref
from ..ir.names import Names
from ..ir.paths import name_of, path_of
from ..ir.program import PHASES, Assign, Call, Claim, Loop, Phase, Region, Routine, Statement, Straight, When
from ..machine.instructions import POOL, SPILL, Instruction, Memory, Placed
from .assembly import Address, Comment, Function, Label, Line, Operand, Symbol, Unwind, low_half
from .isa import INSTRUCTION_SETS
from .places import BlockPlaces
from .slots import Frame

ARGUMENTS = ("rdi", "rsi", "rdx", "rcx", "r8", "r9")
SCRATCH = (*ARGUMENTS, "rax", "r10", "r11", "rbx", "r12", "r13", "r14", "r15")
PAGE = 4096
_WIDTH = 104  # of a comment's text


@dataclass
class CompiledBlock:
    """A block after each of the passes."""

    source: Straight
    selected: Sequence[Instruction] = ()
    lane_scalars: Mapping[str, Memory] = field(default_factory=dict)
    ordered: Sequence[Instruction] = ()
    code: list[Placed] = field(default_factory=list)
    searched: bool = False  # the code comes from a stored schedule
    cycles: int = 0

    def addresses(self) -> list[Memory]:
        operands = [operand for each in self.code for operand in (*each.sources, each.memory)]
        return [*self.lane_scalars.values(), *(operand for operand in operands if isinstance(operand, Memory))]


class RoutineWriter:
    def __init__(
        self, routine: Routine, blocks: Mapping[int, CompiledBlock], vectors: Vectors, names: Names, timer: str
    ) -> None:
        self.routine, self.blocks, self.vectors, self.names, self.timer = routine, blocks, vectors, names, timer
        self.frame = Frame(
            routine, (each for block in blocks.values() for each in block.addresses()), vectors.bits // 8
        )
        self.function = Function(names.local(routine.name), "local", slots=self.frame.symbols)
        self.spans: dict[int, tuple[int, int]] = {}  # the labels round each block and region, by its id
        self.used_registers: set[str] = set()
        self._labels = map(Label, count())
        self._arguments = {each.name: register for each, register in zip(routine.parameters, ARGUMENTS, strict=False)}

        self._allocate()
        start = len(self.function.items)
        for variable, register in self._arguments.items() if self.frame.slots else ():
            self.line("mov", self.frame.slot(variable), register)
        self.statements(routine.body)
        self.body = self.function.items[start:]  # all but the taking and the giving back of the frame
        if self.frame.size:
            self.line("add", "rsp", self.frame.size)
            self.function.items.append(Unwind("allocate", amount=-self.frame.size))
        self.line("ret")

    def line(self, mnemonic: str, *operands: Operand, note: str = "") -> None:
        self.function.items.append(Line(mnemonic, operands, note))

    def _allocate(self) -> None:
        """Touches each page on the way down, so that no guard page is skipped."""
        for done in range(0, self.frame.size, PAGE):
            amount = min(PAGE, self.frame.size - done)
            self.line("sub", "rsp", amount)
            self.function.items.append(Unwind("allocate", amount=amount))
            if self.frame.size > PAGE // 2:
                self.line("mov", Address("rsp"), "eax", note="touch each page in turn")

    def heading(self, title: str, claims: Sequence[Claim] = ()) -> None:
        lines = (part for line in bindings(claims) for part in wrap(line, _WIDTH, subsequent_indent="     "))
        self.function.items += [Comment(title, heading=True), *(Comment(f"  {line}") for line in lines)]

    def label(self, label: Label | None = None) -> Label:
        self.function.items.append(label := label or next(self._labels))
        return label

    def statements(self, body: Sequence[Statement]) -> None:
        for statement in body:
            match statement:
                case Straight(note, _, claims):
                    self.heading(f"block: {note}", claims)
                    start = self.label()
                    self.block(self.blocks[id(statement)])
                    self.spans[id(statement)] = start.number, self.label().number
                case Region(note, inner, claims):
                    self.heading(f"formula: {note}", claims)
                    start = self.label()
                    self.statements(inner)
                    self.spans[id(statement)] = start.number, self.label().number
                    self.function.items.append(Comment(f"end of {note}"))
                case Call(callee, args, _, roles):
                    for index, arg in enumerate(args):
                        self.set(ARGUMENTS[index], arg, roles[index] if roles else "")
                    self.line("call", Symbol(self.names.local(callee.name)), note=call_caption(statement))
                case Assign(pointer, address) if address.base == pointer:
                    self.line("add", self.frame.slot(pointer), address.offset, note=f"on to {name_of(address)}")
                case Assign(pointer, address):
                    self.set("rax", address)
                    self.line("mov", self.frame.slot(pointer), "rax", note=f"{pointer} points to {name_of(address)}")
                case When(vector, inner):
                    self.heading(skip_caption(statement))
                    self.jump_if_zero(vector, end := next(self._labels))
                    self.statements(inner)
                    self.label(end)
                    self.function.items.append(Comment(f"end of what depends on {name_of(vector)}"))
                case Loop():
                    self.loop(statement)
                case Phase(name):
                    self.heading(f"======== phase: {name} ========")
                    if self.timer:
                        self.set(ARGUMENTS[0], PHASES.index(name))
                        self.line("call", Symbol(self.timer))

    def set(self, register: str, value: Ref | int, role: str = "") -> None:
        if isinstance(value, int):
            self.line("mov", low_half(register), value, note=role)
        elif value.base == FRAME:
            self.line("lea", register, self.frame.local(path_of(value)), note=role)
        elif value.base in self.routine.tables:
            terms = f"{value.offset:+}" if value.offset else ""
            table = Address(self.names.table(value.base), value.offset, symbolic=True, terms=terms)
            self.line("lea", register, table, note=name_of(value))
        elif value.offset:
            self.line("mov", register, self.frame.slot(value.base))
            self.line("add", register, value.offset, note=f"{role}, in " * bool(role) + name_of(value))
        else:
            self.line("mov", register, self.frame.slot(value.base), note=role)

    def loop(self, loop: Loop) -> None:
        self.heading(loop_caption(loop))
        counter = self.frame.slot(loop.counter)
        if isinstance(loop.count, str):
            self.line("mov", "rax", self.frame.slot(loop.count))
        self.line("mov", counter, "rax" if isinstance(loop.count, str) else loop.count)
        top = self.label()
        self.statements(loop.body)
        self.line("sub", counter, 1)
        if not loop.between and not loop.proceed:
            self.line("jnz", top, note="end of the loop")
            return
        self.line("jz", end := next(self._labels), note="the last round ends here")
        if loop.proceed:
            self.jump_if_zero(loop.proceed, end)
        self.statements(loop.between)
        self.line("jmp", top, note="end of the loop")
        self.label(end)

    def jump_if_zero(self, vector: Ref, target: Label) -> None:
        self.set("rax", vector)
        register = self.vector(0)
        self.line(self.spell("load"), register, Address("rax"))
        if self.vectors.masks:
            self.line("vptestmq", "k1", register, register)
            self.line("kortestw", "k1", "k1")
        else:
            self.line("vptest", register, register)
        self.line("jz", target, note=f"if every lane of {name_of(vector)} is zero")

    def vector(self, number: int, size: int = 0) -> str:
        return {16: "xmm", 32: "ymm", 64: "zmm"}[size or self.vectors.bits // 8] + str(number)

    def spell(self, name: str) -> str:
        return INSTRUCTION_SETS[self.vectors.encoding].spellings.get(name, name)

    def block(self, block: CompiledBlock) -> None:
        registers = dict(self._arguments) if self.frame.in_registers else {}
        spare = (register for register in SCRATCH if register not in registers.values())

        places = BlockPlaces(block.source, self.vectors.bits // 8)

        lanes = QUAD if block.source.first_quad else self.vectors.lanes

        def address(memory: Memory) -> Address:
            broadcast = lanes if memory.broadcast else 0
            if memory.base == POOL:
                pool = self.names.local("pool")
                return Address(pool, memory.offset, broadcast=broadcast, symbolic=True, name=memory.label)
            if memory.base == SPILL:
                return self.frame.spill(memory.offset)
            index = registers[memory.index] if memory.index else None
            if memory.base != FRAME:
                return Address(registers[memory.base], memory.offset, index, broadcast=broadcast)
            local = self.frame.local(places.path(memory))
            return replace(local, index=index, broadcast=broadcast) if index or broadcast else local

        for memory in block.addresses():
            if memory.base in self.frame.slots and memory.base not in registers:
                registers[memory.base] = next(spare)
                self.line("mov", registers[memory.base], self.frame.slot(memory.base))
        for name, source in block.lane_scalars.items():
            registers[name] = register = next(spare)
            self.line(
                "mov",
                register if source.size == WORD else low_half(register),
                address(source),
                note=places.lane_scalar(source),
            )
        self.used_registers.update(registers.values())
        begun = {"", block.source.note}
        for each in block.code:
            if each.note not in begun:
                begun.add(each.note)
                self.function.items.append(Comment(each.note))
            self.instruction(each, lanes, address, places.remark(each))

    def instruction(self, each: Placed, lanes: int, address: Callable[[Memory], Address], remark: str) -> None:
        """It works on so many lanes. A result is stored whole, with the zeros that a narrow instruction leaves."""
        name, memory = each.opcode.name, each.memory
        size = memory.size if memory and name in {"load", "store"} else 0
        is_result = memory and name == "store" and memory.base != SPILL
        size = size or WORD * (self.vectors.lanes if is_result else lanes)
        operands: list[Operand] = [
            self.vector(source, size) if isinstance(source, int) else address(source)
            for source in each.sources[each.opcode.tied :]
        ]
        if name == "vinserti128" and isinstance(half := each.sources[-1], int) and not memory:
            operands[-1] = self.vector(half, self.vectors.bits // 16)
        if each.result is not None:
            operands = [self.vector(each.result, size), *operands] * (3 if name == "zero" else 1)
        if memory and memory.broadcast:
            name, memory = "vpbroadcastq", replace(memory, broadcast=False)
        if memory:
            operands.insert(0 if each.result is None else len(operands), address(memory))
        self.line(self.spell(name), *operands, *([] if each.immediate is None else [each.immediate]), note=remark)
