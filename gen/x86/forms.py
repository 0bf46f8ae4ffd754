"""How each instruction is encoded, from the tables of iced-x86, in the terms of tune/native/search.h."""

from functools import cache

import iced_x86 as iced

from ..descriptions.backends import Vectors
from ..machine.stored import MEMORY
from .isa import ENCODINGS

_KINDS = {number: name for name, number in vars(iced.OpCodeOperandKind).items() if isinstance(number, int)}
_FIELDS = {"REG": 1, "VVVV": 2, "RM": 3, "MEM": 3, "IS4": 4}
_ENCODINGS = (iced.EncodingKind.LEGACY, iced.EncodingKind.VEX, iced.EncodingKind.EVEX)
_VECTOR = {16: "XMM", 32: "YMM", 64: "ZMM"}


@cache
def form(vectors: Vectors, name: str, slots: tuple[int, ...], size: int, immediate: bool) -> tuple[int, ...]:
    """`slots` names the operands in Intel's order. `size` is their bytes, where that is not a whole vector."""
    size = size or vectors.bits // 8
    mnemonic = ENCODINGS[vectors.encoding].spellings.get(name, name).upper()
    for title, code in vars(iced.Code).items():
        if not title.startswith((f"{vectors.encoding.upper()}_{mnemonic}_", f"{mnemonic}_")):
            continue
        info = iced.OpCodeInfo(code)
        kinds = [_KINDS[kind] for kind in info.op_kinds()]
        operands = [kind for kind in kinds if kind != "IMM8"]
        widest = max((each for each, word in _VECTOR.items() if any(word in kind for kind in kinds)), default=size)
        if widest != size or len(operands) != len(slots) or ("IMM8" in kinds) != immediate:
            continue
        fields = dict(zip(slots, (_FIELDS[kind.split("_")[-1]] for kind in operands), strict=True))
        if MEMORY not in slots or operands[slots.index(MEMORY)].endswith("MEM"):
            prefix, memory_bytes = max(info.mandatory_prefix - 1, 0), iced.MemorySizeExt.size(info.memory_size)
            head = _ENCODINGS.index(info.encoding), info.table, prefix, info.w, info.l, info.op_code
            return *head, max(info.group_index, 0), memory_bytes, *(fields.get(slot, 0) for slot in range(MEMORY + 1))
    raise LookupError(f"iced-x86 has no such form of {mnemonic}")
