"""Decodes an object's code with iced-x86, into instructions whose operands are plain data."""

from functools import cache
from types import ModuleType

import iced_x86 as iced

from ...errors import require
from ..instructions import (
    STACK_POINTER,
    Instruction,
    MemoryOperand,
    Operand,
    Other,
    ScalarRegister,
    Target,
    VectorRegister,
)
from ..objects import TEXT, Object
from ..terms import signed
from .transfers import TRANSFERS


def _names(enumeration: ModuleType) -> dict[int, str]:
    return {value: name.lower() for name, value in vars(enumeration).items() if name.isupper()}


_MNEMONICS, _REGISTERS, _KINDS, _FEATURES = map(_names, (iced.Mnemonic, iced.Register, iced.OpKind, iced.CpuidFeature))
_REGISTERS[iced.Register.RSP] = STACK_POINTER


@cache
def _register(register: int) -> Operand:
    name, info = _REGISTERS[register], iced.RegisterInfo(register)  # type: ignore[arg-type]
    if name[1:3] == "mm":
        return VectorRegister(info.number, info.size)
    if iced.RegisterExt.is_gpr(info.register) and info.size >= 4:
        return ScalarRegister(_REGISTERS[info.full_register], info.size)
    return Other(name)


def _memory(raw: iced.Instruction, linked: tuple[str, int] | None) -> Operand:
    """An address is modelled if it is relative to RIP, or is made of 64-bit general registers."""
    size = iced.MemorySizeExt.size(raw.memory_size)
    if raw.memory_base == iced.Register.RIP:
        return MemoryOperand("", "", 1, *(linked or (TEXT, signed(raw.memory_displacement))), size, raw.is_broadcast)
    base, index = (_register(each) if each else ScalarRegister("", 8) for each in (raw.memory_base, raw.memory_index))
    if not (isinstance(base, ScalarRegister) and isinstance(index, ScalarRegister)):
        return Other("address")
    if not (base.size == index.size == 8 and (base.name or index.name)):
        return Other("address")
    displacement = signed(raw.memory_displacement)
    return MemoryOperand(base.name, index.name, raw.memory_index_scale, "", displacement, size, raw.is_broadcast)


def _operand(raw: iced.Instruction, index: int, linked: tuple[str, int] | None) -> Operand:
    kind = _KINDS[raw.op_kind(index)]
    if kind == "register":
        return _register(raw.op_register(index))
    if kind == "memory":
        return _memory(raw, linked)
    if kind == "near_branch64":
        section, offset = linked or (TEXT, raw.near_branch_target)
        return Target(offset) if section == TEXT else Other(section)
    return raw.immediate(index) if kind.startswith("immediate") else Other(kind)


def decode(binary: Object, part: range) -> dict[int, Instruction]:
    """The instructions in a part of the code, by their offsets.

    Each relocation must be the RIP-relative displacement or the branch target of an instruction. Anywhere else, the
    linker would change bytes that the proof has read.
    """
    decoder = iced.Decoder(64, binary.text[part.start : part.stop], ip=part.start)
    instructions, unused = {}, binary.relocations.keys() & part
    for raw in decoder:
        linked = None
        if raw.is_ip_rel_memory_operand or raw.is_call_near or raw.is_jmp_near or raw.is_jcc_near:
            places = decoder.get_constant_offsets(raw)
            field = raw.ip + (places.displacement_offset if raw.is_ip_rel_memory_operand else places.immediate_offset)
            if field in unused:
                unused.remove(field)
                name, addend = binary.relocations[field]
                linked = name, addend + raw.next_ip - field
        if not linked and raw.op0_kind == iced.OpKind.NEAR_BRANCH64:
            stays = raw.near_branch_target in binary.section_at(raw.ip)
            linked = None if stays else ("wherever the linker puts other code", 0)
        decorated = raw.op_mask or raw.segment_prefix or raw.rounding_control or raw.has_lock_prefix
        narrow = raw.stack_pointer_increment not in (-8, 0, 8) or raw.code == iced.Code.LEAVEW
        instructions[raw.ip] = Instruction(
            raw.ip,
            raw.len,
            _MNEMONICS[raw.mnemonic],
            tuple(_operand(raw, index, linked) for index in range(raw.op_count)),
            _features(tuple(raw.cpuid_features())),
            not (decorated or narrow or raw.has_rep_prefix or raw.has_repne_prefix),
            raw.encoding == iced.EncodingKind.EVEX,
            TRANSFERS.get(_MNEMONICS[raw.mnemonic]),
        )
    require(not unused, "the linker would change code in a way that has no model")
    return instructions


@cache
def _features(features: tuple[int, ...]) -> frozenset[str]:
    return frozenset(_FEATURES[feature].replace("_", "") for feature in features)


def disassemble(binary: Object, instruction: Instruction) -> str:
    return str(iced.Decoder(64, binary.text[instruction.offset : instruction.end], ip=instruction.offset).decode())
