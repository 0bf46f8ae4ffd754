"""Instruction selection: the patterns that turn IR operations into instructions, by what the vectors can do."""

from collections.abc import Mapping, Sequence

from ..assembly.emitter import ConstantPool, Emitter
from ..descriptions.backends import Vectors
from ..descriptions.models import Core
from ..ir.block import ONES, QUAD, Value
from ..ir.memory import WORD, Ref, Rows
from ..ir.remarks import constant_names, remarks_of
from ..machine.instructions import Memory, Register
from .isa import ENCODINGS
from .transpose import TRANSPOSERS

_DIRECT = {
    "add": "vpaddq", "sub": "vpsubq", "mul32": "vpmuludq", "mul32_signed": "vpmuldq", "mul64": "vpmullq",
    "mad52lo": "vpmadd52luq", "mad52hi": "vpmadd52huq",
    "and": "vpand", "or": "vpor", "xor": "vpxor", "andnot": "vpandn",
    "fadd": "vaddpd", "fsub": "vsubpd", "fmul": "vmulpd", "fdiv": "vdivpd",
    "fmadd": "vfmadd231pd", "fnmadd": "vfnmadd231pd",
}  # fmt: skip
_SHIFTS = {"shl": "vpsllq", "shr": "vpsrlq"}
_TRUTH_TABLES = {"select": 0xCA, "choose": 0xCA, "xor3": 0x96, "majority": 0xE8}
_REVERSE_BYTES = (0x0001020304050607, 0x08090A0B0C0D0E0F)


def select(code: Sequence[Value], vectors: Vectors, pool: ConstantPool, core: Core) -> Emitter:
    cross, insert, shuffle = (core.units[unit].latency for unit in ("cross", "insert", "shuffle"))
    slow_crossing = cross > 2 * (insert + shuffle)  # two quick shuffles beat one that takes any word from either half
    constants = constant_names(code)
    selector = _Selector(Emitter(ENCODINGS[vectors.encoding].opcodes, pool), vectors, constants, slow_crossing)
    remarks = remarks_of(code, constants)
    registers: dict[Value, Register] = {}
    for value in code:
        selector.e.note = value.note
        if result := selector.lower(value, [registers[arg] for arg in value.args]):
            registers[value] = result
            if value in remarks and not result.name:
                result.name, result.remark = remarks[value]
    return selector.e


class _Selector:
    def __init__(self, emitter: Emitter, vectors: Vectors, constants: Mapping[Value, str], slow_crossing: bool) -> None:
        self.constants, self.slow_crossing = constants, slow_crossing and vectors.lanes == QUAD
        self.e, self.vectors, self.transposer = emitter, vectors, TRANSPOSERS[vectors.bits](emitter)

    def lower(self, value: Value, args: list[Register]) -> Register | None:
        e, op, place = self.e, value.op, value.place
        if isinstance(place, Rows):
            return self.rows(value, place, args)
        if isinstance(place, Ref):
            if op == "store":
                e.effect("store", Memory(place.base, place.offset), *args)
                return None
            if op == "pick":
                lower, upper = (e.at(Memory(place.base, place.offset + at)) for at in (0, place.type.size // 2))
                return e.vpermt2q(lower, *args, upper)
            return e.at(Memory(place.base, place.offset)) if op == "load" else self.broadcast(place)
        if op in _DIRECT:
            return e.emit(_DIRECT[op], *args)
        if op in _SHIFTS:
            return e.emit(_SHIFTS[op], *args, imm=value.number)
        if op in _TRUTH_TABLES and self.vectors.ternary_logic:
            return e.vpternlogq(*args, imm=_TRUTH_TABLES[op])
        return self.composite(value, args)

    def composite(self, value: Value, args: list[Register]) -> Register:
        e, number, vectors = self.e, value.number, self.vectors
        match value.op, args:
            case "const", []:
                return e.constant(self.constants[value], number)
            case "bswap", [a]:
                return e.vpshufb(a, e.constant("reverse_bytes", *_REVERSE_BYTES))
            case "permute", [a]:
                return self.permute(a, number)
            case "sign", [a]:
                return e.vpsraq(a, imm=63) if vectors.all_shifts else e.vpcmpgtq(e.constant("zero", 0), a)
            case "ror", [a] if vectors.all_shifts:
                return e.vprorq(a, imm=number)
            case "ror", [a]:
                return e.vpor(e.vpsrlq(a, imm=number), e.vpsllq(a, imm=64 - number))
            case "blend", [a, b] if vectors.ternary_logic:
                lanes = "".join(str(lane) for lane in range(vectors.lanes) if (number >> lane) & 1)
                mask = e.constant(f"lanes_{lanes}", *(ONES * ((number >> lane) & 1) for lane in range(vectors.lanes)))
                return e.vpternlogq(mask, b, a, imm=_TRUTH_TABLES["select"])
            case "blend", [a, b]:
                halves = sum(3 << (2 * lane) for lane in range(vectors.lanes) if (number >> lane) & 1)
                return e.vpblendd(a, b, imm=halves)
            case "select", [mask, a, b]:
                return e.vpblendvb(b, a, mask)
            case "xor3", [a, b, c]:
                return e.vpxor(e.vpxor(a, b), c)
            case "choose", [a, b, c]:
                return e.vpxor(e.vpand(e.vpxor(b, c), a), c)
            case "majority", [a, b, c]:
                return e.vpxor(e.vpand(e.vpxor(a, b), e.vpxor(b, c)), b)
        raise NotImplementedError(value.op)

    def permute(self, a: Register, order: int) -> Register:
        e, lanes = self.e, [(order >> (2 * lane)) & 3 for lane in range(QUAD)]
        lower, upper = lanes[:2], lanes[2:]

        def in_each_half(first: int, second: int) -> Register:
            return a if (first, second) == (0, 1) else e.vpshufd(a, imm=0x44 + 0x0A * first + 0xA0 * second)

        if max(lower) < 2 and upper == [lane + 2 for lane in lower]:
            return in_each_half(*lower)
        if self.slow_crossing:
            if max(lower) < 2 <= min(upper):
                moved = sum(3 << (2 * lane) for lane, source in enumerate(lanes) if lane != source)
                return e.vpblendd(a, in_each_half(1, 0), imm=moved)
            if max(lanes) < 2 and (lower == upper or [0, 1] in (lower, upper)):
                return e.vinserti128(in_each_half(*lower), in_each_half(*upper), imm=1)
            if lanes == [2, 3, 0, 1]:
                return e.vperm2i128(a, a, imm=1)
        return e.vpermq(a, imm=order)

    def broadcast(self, place: Ref) -> Register:
        word = Memory(place.base, place.offset, broadcast=True)
        return self.e.at(word) if self.vectors.broadcasts else self.e.vpbroadcastq(memory=word)

    def rows(self, value: Value, rows: Rows, args: list[Register]) -> Register | None:
        if value.op == "row" and rows == Rows(rows.start, order=rows.order):  # every lane has the same row
            return self.broadcast(rows.start.view(rows.start.type, WORD * value.number))
        if value.op == "row":
            return self.transposer.load_word(rows, value.number)
        if value.op == "store_row":
            self.transposer.store_words(rows, value.number, args)
        else:
            for lane in range(self.vectors.lanes):
                self.e.effect("prefetcht0", self.e.row(rows, lane, value.number, 1))
        return None
