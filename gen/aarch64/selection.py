"""Instruction selection for NEON, which adds a product or a shifted word in the same instruction.

Each factor is narrowed once, when a product first needs it. Whatever is then left without a use is dropped.
"""

from collections import Counter
from collections.abc import Sequence

from ..assembly.emitter import ConstantPool, Emitter
from ..descriptions.backends import Vectors
from ..descriptions.models import Core
from ..ir.block import MASK32, Value
from ..ir.memory import WORD, Ref, Rows
from ..ir.remarks import constant_names, remarks_of
from ..machine.instructions import Instruction, Memory, Register
from .isa import OPCODES

_DIRECT = {
    "add": "add", "sub": "sub", "and": "and", "or": "orr", "xor": "eor", "bswap": "rev64",
    "fadd": "fadd", "fsub": "fsub", "fmul": "fmul", "fdiv": "fdiv", "fmadd": "fmla", "fnmadd": "fmls",
}  # fmt: skip
_SHIFTS = {"shl": "shl", "shr": "ushr"}
_PAIR = 2 * WORD


def select(code: Sequence[Value], vectors: Vectors, pool: ConstantPool, core: Core) -> Emitter:
    selector = _Selector(code, Emitter(OPCODES, pool))
    for value in code:
        selector.take(value)
    selector.e.code = _without_unused(selector.e.code)
    return selector.e


def _without_unused(code: Sequence[Instruction]) -> list[Instruction]:
    needed: set[Register] = set()
    kept = []
    for each in reversed(code):
        if each.result is None or each.result in needed:
            needed.update(each.sources)
            kept.append(each)
    return kept[::-1]


class _Selector:
    def __init__(self, code: Sequence[Value], emitter: Emitter) -> None:
        self.e, self.constants = emitter, constant_names(code)
        self.remarks = remarks_of(code, self.constants)
        self.uses = Counter(arg for value in code for arg in value.args)
        self.factors = {arg for value in code if value.op == "mul32" for arg in value.args}
        self.wide: dict[Value, Register] = {}

    def take(self, value: Value) -> None:
        self.e.note = value.note
        if result := self._lower(value, [self.wide[arg] for arg in value.args]):
            self.wide[value] = result
            if value in self.remarks and not result.name:
                result.name, result.remark = self.remarks[value]

    def _narrow(self, value: Value) -> Register:
        """The lower halves of its words, side by side."""
        e, args = self.e, value.args
        if value.op == "const":
            half = value.number & MASK32
            return e.constant(f"{self.constants[value]}_narrow", half | (half << 32))
        if value.op == "shr" and value.number <= 32:
            result = e.shrn(self.wide[args[0]], imm=value.number)
        elif value.op == "add" and self.factors.issuperset(args):
            result = e.add_narrow(*map(self._narrow, args))
        else:
            result = e.xtn(self.wide[value])
        if name := self.wide[value].name:
            result.name, result.remark = name, f"{name}, narrowed"
        return result

    def _accumulated(self, value: Value) -> Register | None:
        """A sum or a difference in one instruction with the making of its term, if nothing else needs that."""
        orders = [value.args, value.args[::-1]] if value.op == "add" else [value.args]
        pairs = [(self.wide[total], term) for total, term in orders if self.uses[term] == 1]
        for total, term in pairs:
            if term.op == "mul32":
                return self.e.emit("umlal" if value.op == "add" else "umlsl", total, *map(self._narrow, term.args))
        for total, term in pairs:
            if term.op == "shr" and value.op == "add":
                return self.e.usra(total, self.wide[term.args[0]], imm=term.number)
        return None

    def _lower(self, value: Value, args: list[Register]) -> Register | None:
        e, op, place = self.e, value.op, value.place
        if isinstance(place, Rows):
            return self._rows(value, place, args)
        if isinstance(place, Ref):
            if op == "store":
                e.effect("store", Memory(place.base, place.offset), *args)
                return None
            if op == "pick":
                return self._pick(place, *args)
            return e.at(Memory(place.base, place.offset)) if op == "load" else self._broadcast(place, 0)
        if op in ("add", "sub") and (result := self._accumulated(value)):
            return result
        if op in _DIRECT:
            return e.emit(_DIRECT[op], *args)
        if op in _SHIFTS:
            return e.emit(_SHIFTS[op], *args, imm=value.number)
        return self._composite(value, args)

    def _composite(self, value: Value, args: list[Register]) -> Register:
        e, number = self.e, value.number
        match value.op, args:
            case "const", []:
                return e.constant(self.constants[value], number)
            case "mul32", _:
                return e.umull(*map(self._narrow, value.args))
            case "andnot", [mask, a]:
                return e.bic(a, mask)
            case "sign", [a]:
                return e.cmlt(a, imm=0)
            case "ror", [a]:
                return e.sri(e.shl(a, imm=64 - number), a, imm=number)
            case "blend", [a, b]:
                first, second = (b if (number >> lane) & 1 else a for lane in (0, 1))
                return first if first is second else e.insert_second(first, second)
            case "select" | "choose", [mask, a, b]:
                is_last_use = self.uses[value.args[1]] == 1
                return e.bif(a, b, mask) if is_last_use else e.bit(b, a, mask)
            case "xor3", [a, b, c]:
                return e.eor(e.eor(a, b), c)
            case "majority", [a, b, c]:
                return e.bsl(e.eor(a, b), c, b)
        raise NotImplementedError(value.op)

    def _pick(self, words: Ref, index: Register) -> Register:
        """Each lane selects a pair of neighbouring words, by all but the lowest bit of its index."""
        e = self.e

        def mask(bit: int) -> Register:
            return e.cmlt(e.shl(index, imm=63 - bit), imm=0)

        def pair(spread: str, start: int, bit: int) -> Register:
            if not bit:
                return e.at(Memory(words.base, words.offset + WORD * start))
            lower, upper = (pair(spread, start + half, bit - 1) for half in (0, 1 << bit))
            return e.bit(lower, upper, e.emit(spread, mask(bit), mask(bit)))

        highest_bit = (words.type.size // _PAIR).bit_length() - 1
        pairs = [pair(spread, 0, highest_bit) for spread in ("zip1", "zip2")]
        return e.bit(e.zip1(*pairs), e.zip2(*pairs), mask(0))

    def _broadcast(self, place: Ref, offset: int) -> Register:
        return self.e.dup(self.e.load(memory=Memory(place.base, place.offset + offset, size=WORD)))

    def _rows(self, value: Value, rows: Rows, args: list[Register]) -> Register | None:
        """Two words of each lane's row make two vectors."""
        e, word = self.e, value.number
        if value.op == "row" and rows == Rows(rows.start, order=rows.order):  # every lane has the same row
            return self._broadcast(rows.start, WORD * word)
        if value.op == "row":
            pairs = (e.load(memory=e.row(rows, lane, WORD * (word & ~1), _PAIR)) for lane in (0, 1))
            return e.emit("zip2" if word & 1 else "zip1", *pairs)
        for lane, interleave in enumerate(("zip1", "zip2")):
            if value.op == "prefetch":
                e.effect("prfm", e.row(rows, lane, value.number - value.number % WORD, WORD))
            for at in range(0, len(args), 2):
                e.effect("store", e.row(rows, lane, WORD * (word + at), _PAIR), e.emit(interleave, *args[at : at + 2]))
        return None
