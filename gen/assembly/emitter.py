"""Writes vector instructions as calls on virtual registers: `total = e.vpaddq(total, e.vpmuludq(a, b))`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ..descriptions.backends import Vectors
from ..ir.memory import WORD, Rows
from ..ir.paths import identifier
from ..machine.instructions import POOL, Instruction, Memory, Opcode, Register


class ConstantPool:
    """One file's constants. Where instructions can broadcast, a word is stored once and not for each lane."""

    def __init__(self, vectors: Vectors) -> None:
        self.lanes, self.broadcasts = vectors.lanes, vectors.broadcasts
        self.words: list[int] = []
        self._homes: dict[tuple[int, ...], Memory] = {}
        self._labels: dict[str, int] = {}

    def home(self, name: str, *pattern: int) -> Memory:
        """A vector that repeats the pattern of words. One that has several meanings gets a label for each."""
        if pattern not in self._homes:
            single = self.broadcasts and len(pattern) == 1
            words = pattern if single else pattern * (self.lanes // len(pattern))
            self.words += [0] * (-len(self.words) % len(words))
            self._homes[pattern] = Memory(POOL, 8 * len(self.words), broadcast=single)
            self.words += words
        home, label = self._homes[pattern], identifier(name)
        while self._labels.setdefault(label, home.offset) != home.offset:
            label += f"_{pattern[0]:x}"
        return replace(home, label=label)

    def entries(self) -> list[tuple[list[str], list[int]]]:
        """All the words in order, cut at each constant, with its labels."""
        labels: dict[int, list[str]] = {home.offset // 8: [] for home in self._homes.values()}
        for label, offset in self._labels.items():
            labels[offset // 8].append(label)
        return [(labels[start], self.words[start:end]) for start, end in pairwise([*labels, len(self.words)])]


class Emitter:
    """Collects one block. Asking twice for the same instruction gives the same register."""

    def __init__(self, opcodes: Mapping[str, Opcode], pool: ConstantPool) -> None:
        self.opcodes, self.pool = opcodes, pool
        self.note = ""
        self.code: list[Instruction] = []
        self.lane_scalars: dict[str, Memory] = {}  # general registers to load first: each lane's offset or pointer
        self._known: dict[object, Register] = {}

    def __getattr__(self, mnemonic: str) -> Callable[..., Register]:
        if mnemonic not in self.opcodes:
            raise AttributeError(f"{mnemonic} is not among the instructions in isa.py")
        return partial(self.emit, mnemonic)

    def emit(self, mnemonic: str, *sources: Register, imm: int | None = None, memory: Memory | None = None) -> Register:
        key = (mnemonic, sources, imm, memory)
        if key not in self._known:
            result = self._known[key] = Register()
            self.code.append(Instruction(self.opcodes[mnemonic], result, sources, imm, memory, self.note))
        return self._known[key]

    def effect(self, mnemonic: str, memory: Memory, *sources: Register, imm: int | None = None) -> None:
        self.code.append(Instruction(self.opcodes[mnemonic], None, sources, imm, memory, self.note))

    def at(self, home: Memory, *, zero: bool = False) -> Register:
        return self._known.setdefault(home, Register(home, zero))

    def constant(self, name: str, *pattern: int) -> Register:
        return self.at(self.pool.home(name, *pattern), zero=not any(pattern))

    def row(self, rows: Rows, lane: int, offset: int, size: int) -> Memory:
        """Some bytes of one lane's row."""
        start, digit = rows.start, rows.offsets
        if rows.indirect:
            pointer = self._lane_scalar(Memory(start.base, start.offset + WORD * lane, size=WORD))
            return Memory(pointer, rows.skip + offset, size=size)
        index = self._lane_scalar(Memory(digit.base, digit.offset + WORD * lane, size=4)) if digit else None
        return Memory(start.base, start.offset + rows.stride * lane + offset, index, size)

    def _lane_scalar(self, source: Memory) -> str:
        name = f"[{source.base}+{source.offset}]"
        self.lane_scalars[name] = source
        return name
