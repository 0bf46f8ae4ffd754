"""Decodes an object's code with Capstone.

An instruction's `mnemonic` here has the kinds of its operands too, as in "umlal 2d 2s 2s" or "ldr q []". So a model is
for just one form. An operand of any other kind keeps its own text there, and then no model fits.
"""

import re
from dataclasses import replace
from functools import cache

from capstone import CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, Cs  # type: ignore[import-untyped]

from ...errors import require
from ..fields import BRANCH, PAGE_PAIR
from ..instructions import Instruction, MemoryOperand, Operand, Other, ScalarRegister, Target, Transfer, VectorRegister
from ..objects import TEXT, Object
from ..terms import WORD

SIZE = 4
_TRANSFERS = {
    "bl #": Transfer.CALL,
    "ret": Transfer.RETURN,
    "b #": Transfer.JUMP,
    "b.eq #": Transfer.IF_ZERO,
    "b.ne #": Transfer.IF_NOT_ZERO,
}
_SYNONYMS = {"ldur": "ldr", "stur": "str", "prfum": "prfm", "movz": "mov"}
_NUMBER = r"#(-?(?:0x[0-9a-f]+|\d+))"
_GENERAL = r"sp|x(?!18)\d+"
_PATCHED = "the linker would change code in a way that has no model"
_PLACE = 1 << 32  # where each word is decoded, so that a branch backwards has a plain target
_CAPSTONE = Cs(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN)


def _number(text: str) -> int:
    return int(text, 16 if "x" in text else 10)


def _operand(text: str) -> tuple[str, Operand]:
    """Its kind and its value."""
    if found := re.fullmatch(r"v(\d+)\.(2d|2s|16b|d\[[01]\])", text):
        return found[2], VectorRegister(int(found[1]), WORD if found[2] == "2s" else 2 * WORD)
    if found := re.fullmatch(r"([qd])(\d+)", text):
        return found[1], VectorRegister(int(found[2]), WORD if found[1] == "d" else 2 * WORD)
    if re.fullmatch(rf"{_GENERAL}|xzr", text):
        return "x", ScalarRegister(text, WORD)
    if re.fullmatch(r"w(?!18)\d+", text):
        return "w", ScalarRegister(f"x{text[1:]}", WORD // 2)
    if found := re.fullmatch(rf"{_NUMBER}(, lsl #12)?", text):
        return "#", _number(found[1]) << (12 if found[2] else 0)
    if found := re.fullmatch(rf"\[({_GENERAL})(?:, {_NUMBER})?\]", text):
        return "[]", MemoryOperand(found[1], "", 1, "", _number(found[2] or "0"), 0, broadcast=False)
    return text, Other(text)


def _text(word: bytes, place: int = _PLACE) -> tuple[str, str]:
    decoded = [(name, operands) for _, _, name, operands in _CAPSTONE.disasm_lite(word, place)]
    return decoded[0] if decoded else (".inst", word[::-1].hex())


@cache
def decode_word(word: bytes) -> Instruction:
    name, text = _text(word)
    pairs = [_operand(each) for each in re.findall(r"\[.*?\]!?|#\w+, lsl #\d+|[^ ,]+", text)]
    mnemonic = " ".join([_SYNONYMS.get(name, name), *(kind for kind, _ in pairs)])
    operands = tuple(operand for _, operand in pairs)
    return Instruction(0, SIZE, mnemonic, operands, frozenset({"asimd"}), True, transfer=_TRANSFERS.get(mnemonic))


def _with_target(binary: Object, instruction: Instruction) -> Instruction:
    at, (written,) = instruction.offset, instruction.operands
    assert isinstance(written, int)
    if binary.fields.get(at) is BRANCH:
        section, offset = binary.relocations[at]
    else:
        offset = at + written - _PLACE
        section = TEXT if offset in binary.section_at(at) else "wherever the linker puts other code"
    return replace(instruction, operands=(Target(offset) if section == TEXT else Other(section),))


def _address(binary: Object, at: int) -> Instruction:
    """An adrp and the add after it, as one instruction. So no jump can land between them."""
    page, rest = (decode_word(binary.text[each : each + SIZE]) for each in (at, at + SIZE))
    is_pair = (page.mnemonic, rest.mnemonic) == ("adrp x #", "add x x #")
    require(is_pair and PAGE_PAIR.fits(binary.text[at : at + 2 * SIZE]), _PATCHED)
    place = MemoryOperand("", "", 1, *binary.relocations[at], 0, broadcast=False)
    return replace(page, offset=at, size=2 * SIZE, mnemonic="address x []", operands=(page.operands[0], place))


def decode(binary: Object, part: range) -> dict[int, Instruction]:
    """The instructions in a part of the code, by their offsets.

    Each relocation must be that of a jump, of a call, or of a pair that makes an address. Anywhere else, the linker
    would change bytes that the proof has read.
    """
    is_aligned = not (part.start | part.stop | binary.code_alignments.get(part, SIZE)) % SIZE
    require(is_aligned, "its code does not lie in whole words")
    instructions, at = {}, part.start
    while at < part.stop:
        each = replace(decode_word(binary.text[at : at + SIZE]), offset=at)
        if binary.fields.get(at) is PAGE_PAIR:
            each = _address(binary, at)
        elif each.transfer and each.operands:
            each = _with_target(binary, each)
        instructions[at], at = each, each.end
    for at in binary.fields.keys() & part:
        mnemonics = ("bl #", "b #") if binary.fields[at] is BRANCH else ("address x []",)
        is_modelled = at in instructions and instructions[at].mnemonic in mnemonics
        require(is_modelled, _PATCHED)
    return instructions


def disassemble(binary: Object, instruction: Instruction) -> str:
    return " ".join(_text(binary.text[instruction.offset : instruction.offset + SIZE], instruction.offset)).strip()
