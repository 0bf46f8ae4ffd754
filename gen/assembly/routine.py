"""Lays out a routine: its frame, its control flow and its blocks. A subclass spells each for one instruction set.

Routines call each other by a convention of their own, the same under every ABI. The stack is aligned to 64 bytes
before a call. Pointers and counters live in the frame, so a block has all the general registers for its look-ups.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from textwrap import wrap
from typing import ClassVar, Literal

from ..descriptions.backends import Vectors
from ..ir.captions import bindings, call_caption, loop_caption, skip_caption
from ..ir.memory import Ref
from ..ir.names import Names
from ..ir.paths import name_of
from ..ir.program import PHASES, Assign, Call, Claim, Loop, Phase, Region, Routine, Statement, Straight, When
from ..machine.instructions import Instruction, Memory, Placed
from .items import Comment, Function, Label, Line, Operand, Symbol
from .slots import Frame, StackRules

PAGE = 4096
Condition = Literal["always", "zero", "not zero"]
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


class RoutineWriter(ABC):
    stack: ClassVar[StackRules]
    arguments: ClassVar[tuple[str, ...]]  # registers
    temporary: ClassVar[str]  # another, for use between blocks
    call: ClassVar[str]  # a mnemonic
    jumps: ClassVar[Mapping[Condition, str]]

    def __init__(
        self, routine: Routine, blocks: Mapping[int, CompiledBlock], vectors: Vectors, names: Names, timer: str
    ) -> None:
        self.routine, self.blocks, self.vectors, self.names, self.timer = routine, blocks, vectors, names, timer
        addresses = (each for block in blocks.values() for each in block.addresses())
        self.frame = Frame(routine, addresses, vectors.bits // 8, self.stack)
        self.function = Function(names.local(routine.name), "local", slots=self.frame.symbols)
        self.spans: dict[int, tuple[int, int]] = {}  # the labels round each block and region, by its id
        self.used_registers: set[str] = set()
        self._labels = map(Label, count())
        self.given = {each.name: register for each, register in zip(routine.parameters, self.arguments, strict=False)}

        self.take_frame()
        start = len(self.function.items)
        for variable, register in self.given.items() if self.frame.slots else ():
            self.store(variable, register)
        self.statements(routine.body)
        self.body = self.function.items[start:]  # all but the taking and the giving back of the frame
        self.give_back_frame()
        self.line("ret")

    @abstractmethod
    def take_frame(self) -> None:
        """Touches each page on the way down, so that no guard page is skipped."""

    @abstractmethod
    def give_back_frame(self) -> None: ...

    @abstractmethod
    def set(self, register: str, value: Ref | int, role: str = "") -> None: ...

    @abstractmethod
    def load(self, register: str, variable: str) -> None: ...

    @abstractmethod
    def store(self, variable: str, value: str | int, note: str = "") -> None: ...

    @abstractmethod
    def advance(self, pointer: str, distance: int, note: str) -> None: ...

    @abstractmethod
    def count_down(self, counter: str) -> None:
        """The next jump tests what is left."""

    @abstractmethod
    def test(self, vector: Ref) -> None:
        """The next jump tests whether all its lanes are zero."""

    @abstractmethod
    def block(self, block: CompiledBlock) -> None: ...

    def line(self, mnemonic: str, *operands: Operand, note: str = "") -> None:
        self.function.items.append(Line(mnemonic, operands, note))

    def heading(self, title: str, claims: Sequence[Claim] = ()) -> None:
        lines = (part for line in bindings(claims) for part in wrap(line, _WIDTH, subsequent_indent="     "))
        self.function.items += [Comment(title, heading=True), *(Comment(f"  {line}") for line in lines)]

    def label(self, label: Label | None = None) -> Label:
        self.function.items.append(label := label or next(self._labels))
        return label

    def with_step_names(self, block: CompiledBlock) -> Iterator[Placed]:
        """The block's code. Before the first instruction of each step of a formula, this writes the step."""
        begun = {"", block.source.note}
        for each in block.code:
            if each.note not in begun:
                begun.add(each.note)
                self.function.items.append(Comment(each.note))
            yield each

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
                        self.set(self.arguments[index], arg, roles[index] if roles else "")
                    self.line(self.call, Symbol(self.names.local(callee.name)), note=call_caption(statement))
                case Assign(pointer, address) if address.base == pointer:
                    self.advance(pointer, address.offset, f"on to {name_of(address)}")
                case Assign(pointer, address):
                    self.set(self.temporary, address)
                    self.store(pointer, self.temporary, f"{pointer} points to {name_of(address)}")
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
                        self.set(self.arguments[0], PHASES.index(name))
                        self.line(self.call, Symbol(self.timer))

    def loop(self, loop: Loop) -> None:
        self.heading(loop_caption(loop))
        if isinstance(loop.count, str):
            self.load(self.temporary, loop.count)
        self.store(loop.counter, self.temporary if isinstance(loop.count, str) else loop.count)
        top = self.label()
        self.statements(loop.body)
        self.count_down(loop.counter)
        if not loop.between and not loop.proceed:
            self.line(self.jumps["not zero"], top, note="end of the loop")
            return
        self.line(self.jumps["zero"], end := next(self._labels), note="the last round ends here")
        if loop.proceed:
            self.jump_if_zero(loop.proceed, end)
        self.statements(loop.between)
        self.line(self.jumps["always"], top, note="end of the loop")
        self.label(end)

    def jump_if_zero(self, vector: Ref, target: Label) -> None:
        self.test(vector)
        self.line(self.jumps["zero"], target, note=f"if every lane of {name_of(vector)} is zero")
