"""Runs routines on Python integers: the meaning of the IR, and a way to test a pass by running its output."""

from __future__ import annotations

import ctypes
import operator
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .block import EFFECTS, MASK52, ONES, QUAD, Value
from .memory import FRAME, WORD, Ref, Rows
from .program import Assign, Call, Loop, Region, Routine, Statement, Straight, When


def _on_doubles(function: Callable[..., float]) -> Callable[..., int]:
    def run(*words: int) -> int:
        doubles = struct.unpack(f"<{len(words)}d", struct.pack(f"<{len(words)}Q", *words))
        return int.from_bytes(struct.pack("<d", function(*doubles)), "little")

    return run


def _signed_half(word: int) -> int:
    return ctypes.c_int32(word).value


# A shift's count is its last argument. Whether a multiply-add of doubles rounds once or twice is left open.
SEMANTICS: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul32": lambda a, b: (a & 0xFFFFFFFF) * (b & 0xFFFFFFFF),
    "mul32_signed": lambda a, b: _signed_half(a) * _signed_half(b),
    "mul64": operator.mul,
    "mul_wide": operator.mul,
    "add_wide": operator.add,
    "shr_wide": operator.rshift,
    "narrow": int,
    "mad52lo": lambda total, a, b: total + (((a & MASK52) * (b & MASK52)) & MASK52),
    "mad52hi": lambda total, a, b: total + (((a & MASK52) * (b & MASK52)) >> 52),
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "andnot": lambda a, b: ~a & b,
    "xor3": lambda a, b, c: a ^ b ^ c,
    "choose": lambda a, b, c: (a & b) | (~a & c),
    "majority": lambda a, b, c: (a & b) | (a & c) | (b & c),
    "select": lambda a, b, c: (a & b) | (~a & c),
    "shl": operator.lshift,
    "shr": operator.rshift,
    "ror": lambda a, count: (a >> count) | (a << (64 - count)),
    "bswap": lambda a: int.from_bytes(a.to_bytes(WORD, "little"), "big"),
    "sign": lambda a: -(a >> 63),
    "fadd": _on_doubles(operator.add),
    "fsub": _on_doubles(operator.sub),
    "fmul": _on_doubles(operator.mul),
    "fdiv": _on_doubles(operator.truediv),
    "fmadd": _on_doubles(lambda total, a, b: total + a * b),
    "fnmadd": _on_doubles(lambda total, a, b: total - a * b),
}


@dataclass(frozen=True)
class Pointer:
    """An address. The pointers of indirect rows are offsets into the memory that holds them."""

    memory: bytearray
    offset: int = 0

    def __add__(self, offset: int) -> Pointer:
        return Pointer(self.memory, self.offset + offset)

    def read(self) -> int:
        assert self.offset >= 0
        return int(struct.unpack_from("<Q", self.memory, self.offset)[0])

    def write(self, word: int) -> None:
        assert self.offset >= 0
        struct.pack_into("<Q", self.memory, self.offset, word)


def run(routine: Routine, lanes: int, *args: bytearray | Pointer | int) -> None:
    """Calls the routine. Fails if a value leaves the interval that was computed for it."""
    Activation(routine, lanes, args).execute(routine.body)


class Activation:
    """One call of a routine."""

    def __init__(self, routine: Routine, lanes: int, args: Sequence[bytearray | Pointer | int]) -> None:
        self.lanes = lanes
        self.counts: dict[str, int] = {}
        self.pointers = {FRAME: Pointer(bytearray(routine.frame_size))}
        for name, table in routine.tables.items():
            self.pointers[name] = Pointer(bytearray(struct.pack(f"<{len(table.words)}Q", *table.words)))
        for parameter, arg in zip(routine.parameters, args, strict=True):
            if isinstance(arg, int):
                self.counts[parameter.name] = arg
            else:
                self.pointers[parameter.name] = arg if isinstance(arg, Pointer) else Pointer(arg)

    def address(self, ref: Ref) -> Pointer:
        return self.pointers[ref.base] + ref.offset

    def any(self, vector: Ref) -> bool:
        return any((self.address(vector) + WORD * lane).read() for lane in range(self.lanes))

    def execute(self, body: Sequence[Statement]) -> None:
        for statement in body:
            match statement:
                case Straight(code=code):
                    self.straight(code)
                case Region(body=inner):
                    self.execute(inner)
                case Call(callee, args):
                    run(callee, self.lanes, *(arg if isinstance(arg, int) else self.address(arg) for arg in args))
                case Assign(name, address):
                    self.pointers[name] = self.address(address)
                case When(vector, inner):
                    self.execute(inner if self.any(vector) else ())
                case Loop():
                    self.loop(statement)

    def loop(self, loop: Loop) -> None:
        for left in reversed(range(loop.count if isinstance(loop.count, int) else self.counts[loop.count])):
            self.execute(loop.body)
            if not left or (loop.proceed and not self.any(loop.proceed)):
                return
            self.execute(loop.between)

    def locate(self, value: Value, lane: int) -> Pointer:
        place = value.place
        if isinstance(place, Ref):
            return self.address(place) + (0 if value.op == "broadcast" else WORD * lane)
        assert isinstance(place, Rows)
        start = self.address(place.start)
        if place.indirect:
            start = Pointer(start.memory, (start + WORD * lane).read() + place.skip)
        if place.offsets:
            start += (self.address(place.offsets) + WORD * lane).read() & 0xFFFFFFFF
        return start + place.stride * lane + WORD * value.number

    def straight(self, code: Sequence[Value]) -> None:
        vectors: dict[Value, list[int]] = {}
        for value in code:
            if value.op not in EFFECTS:
                args = [vectors[arg] for arg in value.args]
                vectors[value] = [self.word(value, args, lane) for lane in range(self.lanes)]
                if min(vectors[value]) < value.low or max(vectors[value]) > value.high:
                    raise ArithmeticError(f"{value.op} in '{value.note}' left its interval")
        writes = [
            (self.locate(value, lane) + WORD * index, vectors[arg][lane])
            for value in code
            if value.op in EFFECTS
            for index, arg in enumerate(value.args)
            for lane in range(self.lanes)
        ]
        for pointer, word in writes:
            pointer.write(word)

    def word(self, value: Value, args: Sequence[Sequence[int]], lane: int) -> int:
        if value.op == "const":
            return value.number
        if value.op == "permute":
            within_quad = lane % QUAD
            source = (value.number >> (2 * within_quad)) & 3
            return args[0][lane - within_quad + source]
        if value.op == "blend":
            return args[(value.number >> lane) & 1][lane]
        if value.op == "pick":
            return (self.locate(value, 0) + WORD * (args[0][lane] % 16)).read()
        if value.place:
            return self.locate(value, lane).read()
        result = SEMANTICS[value.op](*(arg[lane] for arg in args), *([value.number] if value.number else []))
        return result if value.wide else result & ONES
