"""The vector instructions that we emit, in each encoding. Encoding them is the assembler's job."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ..assembly.routine import CompiledBlock
from ..descriptions.backends import Vectors
from ..machine.instructions import LOAD, MOVE, STORE, ZERO, Opcode


@dataclass(frozen=True)
class Instructions:
    opcodes: Mapping[str, Opcode]
    spellings: Mapping[str, str]  # the mnemonics that differ from an opcode's name
    narrow: tuple[str, ...] = ()  # the features that moving half a vector needs


def _commuting(unit: str, *names: str) -> list[Opcode]:
    return [Opcode(name, unit, commutes=True) for name in names]


def _accumulating(unit: str, needs: tuple[str, ...], *names: str) -> list[Opcode]:
    return [Opcode(name, unit, commutes=True, tied=True, needs=needs) for name in names]


def _by_name(*opcodes: Opcode) -> dict[str, Opcode]:
    return {opcode.name: opcode for opcode in opcodes}


_IFMA = ("vpmadd52luq", "vpmadd52huq")

_SHARED = _by_name(
    LOAD,
    STORE,
    MOVE,
    ZERO,
    *_commuting("multiply", "vpmuludq", "vpmuldq"),
    Opcode("vpaddq", "add", commutes=True, sums=True),
    Opcode("vpsubq", "add"),
    *_commuting("logic", "vpand", "vpor", "vpxor"),
    Opcode("vpandn", "logic"),
    Opcode("vpunpcklqdq", "shuffle"),
    Opcode("vpunpckhqdq", "shuffle"),
    Opcode("vpshufd", "shuffle", memory="whole"),
    Opcode("vpermq", "cross"),
    *_commuting("fadd", "vaddpd"),
    Opcode("vsubpd", "fadd"),
    *_commuting("fmul", "vmulpd"),
    Opcode("vdivpd", "divide"),
    Opcode("vpbroadcastq", "load", memory="none"),
    Opcode("prefetcht0", "load", memory="none"),  # to L1; on Zen 5, prefetcht1 hides little of a miss to memory
)

_VEX = _by_name(
    *_accumulating("multiply52", ("avxifma",), *_IFMA),
    Opcode("vpcmpgtq", "add"),
    Opcode("vpblendvb", "blend", memory="none"),
    Opcode("vpblendd", "logic"),
    *(Opcode(name, "shift", memory="none") for name in ("vpsllq", "vpsrlq")),
    Opcode("vpshufb", "shuffle", memory="whole"),
    Opcode("vinserti128", "insert", memory="none"),
    Opcode("vperm2i128", "cross", memory="none"),
    Opcode("vextracti128", "store", memory="none"),
    *_accumulating("fmul", ("fma",), "vfmadd231pd", "vfnmadd231pd"),
)

_EVEX = _by_name(
    Opcode("vpmullq", "multiply64", commutes=True, needs=("avx512dq",)),
    *_accumulating("multiply52", ("avx512ifma",), *_IFMA),
    Opcode("vpternlogq", "logic", tied=True, tabled=True),
    *(Opcode(name, "shift") for name in ("vpsllq", "vpsrlq", "vpsraq", "vprorq")),
    Opcode("vpshufb", "shuffle", memory="whole", needs=("avx512bw",)),
    Opcode("vpermt2q", "cross", tied=True),
    Opcode("vshufi64x2", "cross"),
    Opcode("vinserti64x4", "insert", memory="none"),
    Opcode("vextracti64x4", "store", memory="none"),
    *_accumulating("fmul", (), "vfmadd231pd", "vfnmadd231pd"),
)

ENCODINGS: dict[str, Instructions] = {
    "vex": Instructions(
        _SHARED | _VEX,
        {"load": "vmovdqu", "store": "vmovdqu", "move": "vmovdqa", "zero": "vpxor"}
        | {name: f"{{vex}} {name}" for name in _IFMA},  # assemblers default to EVEX, which came first
    ),
    "evex": Instructions(
        _SHARED | _EVEX,
        {"load": "vmovdqu64", "store": "vmovdqu64", "move": "vmovdqa64", "zero": "vpxorq"}
        | {name: f"{name}q" for name in ("vpand", "vpandn", "vpor", "vpxor")},
        narrow=("avx512vl",),
    ),
}


def features(vectors: Vectors, blocks: Collection[CompiledBlock]) -> set[str]:
    """What the CPU must have, from the instructions that were emitted."""
    code = [each for block in blocks for each in block.code]
    needed = {*vectors.features, *(feature for each in code for feature in each.opcode.needs)}
    has_quads = any(block.source.first_quad for block in blocks)
    if has_quads or any(each.memory and each.memory.size for each in code):
        needed.update(ENCODINGS[vectors.encoding].narrow)
    return needed


def most_features(vectors: Vectors, units: Collection[str]) -> set[str]:
    """All that code for these vectors can need of a CPU, if it keeps to these units."""
    instructions = ENCODINGS[vectors.encoding]
    needs = (each.needs for each in instructions.opcodes.values() if each.unit in units)
    return set(vectors.features).union(instructions.narrow, *needs)
