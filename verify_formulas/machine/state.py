"""The registers and memory of one run of straight-line code, as terms over their values on entry."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..errors import require
from .instructions import STACK_POINTER
from .terms import OR, WORD, ZERO, Address, Term, constant, entry, low_bits, scalar

# A vector is a tuple of words, or one term that stands for each of the backend's lanes.
Vector = Term | tuple[Term, ...]
REGISTER_WORDS = 8


class Access(NamedTuple):
    address: Address
    size: int
    writes: bool
    alignment: int


class StackMove(NamedTuple):
    accesses: int  # how many came before it
    to: Term


def word_of(vector: Vector, lane: int) -> Term:
    if isinstance(vector, tuple):
        return vector[lane]
    if vector.operation == "column":
        return Address(vector.arguments[0], vector.number + WORD * lane).load()
    return vector if vector.operation == "const" else Term("lane", (vector,), lane)


def words_of(vector: Vector, count: int) -> tuple[Term, ...]:
    return vector if isinstance(vector, tuple) else tuple(word_of(vector, lane) for lane in range(count))


def lane_by_lane(function: Callable[..., Term], vectors: Sequence[Vector], lanes: int) -> Vector:
    """One term serves all lanes if it can."""
    if all(isinstance(vector, Term) for vector in vectors):
        return function(*vectors)
    return tuple(function(*words) for words in zip(*(words_of(vector, lanes) for vector in vectors), strict=True))


class State:
    """What a run has done so far to the registers and to memory.

    Addresses with different bases are taken not to overlap. That is an assumption, so every access is recorded in
    `accesses`, and `Effect.check` in proofs/effects.py confirms it once the pointers are known.
    """

    def __init__(self, lanes: int, constants: Mapping[Term, bytes]) -> None:
        self.lanes = lanes
        self.constants = constants  # the read-only sections, by their symbols
        self.scalars: dict[str, Term] = {}
        self.vectors: dict[int, Vector] = {}
        self.masks: dict[str, Term] = {}  # each is zero exactly when its mask register is
        self.narrowed: dict[Term, Vector] = {}  # words that hold just the lower halves of two lanes, with those lanes
        self.result: Term = entry("flags")  # zero exactly when the zero flag is set
        self.memory: dict[Address, tuple[Vector, int]] = {}  # each word written, as a lane of a vector
        self.accesses: list[Access] = []
        self.stack_moves: list[StackMove] = []
        self.prefetches: list[Address] = []  # they cannot fault, but they show in the cache

    def scalar(self, register: str) -> Term:
        return self.scalars.get(register) or entry(register)

    def set_scalar(self, register: str, value: Term) -> None:
        self.scalars[register] = value
        if register == STACK_POINTER:
            self.stack_moves.append(StackMove(len(self.accesses), value))

    def vector(self, register: int, count: int) -> Vector:
        """The first `count` words of a register."""
        value = self.vectors.get(register)
        if value is None:
            return tuple(entry(f"v{register}.{lane}") for lane in range(count))
        if isinstance(value, Term) and count == self.lanes:
            return value
        return (words_of(value, self.lanes) + (ZERO,) * REGISTER_WORDS)[:count]

    def set_vector(self, register: int, value: Vector) -> None:
        """The words past the value's end become zero."""
        self.vectors[register] = self._compact(value)

    def _compact(self, value: Vector) -> Vector:
        """A vector that holds one constant in every lane becomes that single term."""
        if isinstance(value, Term) or len(value) > self.lanes:
            return value
        first = value[0]
        if first.operation != "const":
            return value
        in_lanes = (value + (ZERO,) * self.lanes)[: self.lanes]
        return first if in_lanes.count(first) == self.lanes else value

    def word(self, address: Address) -> Term:
        """The word that memory now holds at an address."""
        if (data := self.constants.get(address.base)) is not None:
            require(0 <= address.offset < len(data), "it reads outside the constants")
            return constant(int.from_bytes(data[address.offset : address.offset + WORD], "little"))
        if skew := address.offset % WORD:
            low, high = self.word(address.moved(-skew)), self.word(address.moved(WORD - skew))
            parts = scalar("shr", low, number=8 * skew), scalar("shl", high, number=64 - 8 * skew)
            return scalar("logic", *parts, number=OR)
        cell = self.memory.get(address)
        return word_of(*cell) if cell else address.load()

    def load_scalar(self, address: Address, size: int) -> Term:
        self._record(Access(address, size, False, 1))
        return low_bits(self.word(address), 8 * size)

    def load_vector(self, address: Address, count: int, alignment: int) -> Vector:
        self._record(Access(address, WORD * count, False, alignment))
        value = self.uniform(address) if count == self.lanes else None
        if value:
            return value
        words = tuple(self.word(address.moved(WORD * lane)) for lane in range(count))
        return self._compact(words) if count == self.lanes else words

    def uniform(self, address: Address) -> Term | None:
        """The vector at an address, if one term stands for all its lanes."""
        base, offset = address
        if offset % WORD or base in self.constants:
            return None
        cells = [self.memory.get(Address(base, offset + WORD * lane)) for lane in range(self.lanes)]
        if not any(cells):
            return address.column()
        value = cells[0] and cells[0][0]
        return value if isinstance(value, Term) and cells == [(value, lane) for lane in range(self.lanes)] else None

    def store(self, address: Address, value: Vector, size: int, alignment: int = 1) -> None:
        """A store that is not of whole, aligned words leaves every word that it touches unknown."""
        self._record(Access(address, size, True, alignment))
        base, offset = address
        if offset % WORD or size % WORD:
            for start in range(offset - offset % WORD, offset + size, WORD):
                self.memory[Address(base, start)] = ((Term("unknown"),), 0)
        else:
            for lane in range(size // WORD):
                self.memory[Address(base, offset + WORD * lane)] = (value, lane)

    def _record(self, access: Access) -> None:
        if (data := self.constants.get(access.address.base)) is not None:
            require(not access.writes, "it writes to the constants")
            require(0 <= access.address.offset <= len(data) - access.size, "it reads outside the constants")
        self.accesses.append(access)
