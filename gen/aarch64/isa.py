"""The NEON instructions that we emit.

A vector holds two words, `2d`. The multiplier takes its factors narrowed to two halves of one word, `2s`.
"""

from typing import NamedTuple

from ..machine.instructions import LOAD, MOVE, STORE, ZERO, Opcode


class Form(NamedTuple):
    mnemonic: str
    arrangements: str  # of the result and of each source, but for one that the result replaces
    word: int  # the encoding, with zeros for the operands. Only Go needs it
    step: int = 0  # what each unit of the immediate adds to that


_LEFT, _RIGHT = 1 << 16, -(1 << 16)
_WORDS, _BYTES, _LONG = "2d 2d 2d", "16b 16b 16b", "2d 2s 2s"


def _opcode(name: str, unit: str, *, commutes: bool = False, tied: bool = False, sums: bool = False) -> Opcode:
    return Opcode(name, unit, commutes=commutes, sums=sums, tied=tied, memory="none")


FORMS = {
    MOVE: Form("mov", "16b 16b", 0x4EA01C00),  # an orr of a register with itself
    ZERO: Form("movi", "2d", 0x6F00E400),
    _opcode("umull", "multiply", commutes=True): Form("umull", _LONG, 0x2EA0C000),
    _opcode("umlal", "multiply", commutes=True, tied=True): Form("umlal", _LONG, 0x2EA08000),
    _opcode("umlsl", "multiply", commutes=True, tied=True): Form("umlsl", _LONG, 0x2EA0A000),
    _opcode("add", "add", commutes=True, sums=True): Form("add", _WORDS, 0x4EE08400),
    _opcode("add_narrow", "add", commutes=True): Form("add", "2s 2s 2s", 0x0EA08400),
    _opcode("sub", "add"): Form("sub", _WORDS, 0x6EE08400),
    _opcode("cmlt", "add"): Form("cmlt", "2d 2d", 0x4EE0A800),
    _opcode("and", "logic", commutes=True): Form("and", _BYTES, 0x4E201C00),
    _opcode("orr", "logic", commutes=True): Form("orr", _BYTES, 0x4EA01C00),
    _opcode("eor", "logic", commutes=True): Form("eor", _BYTES, 0x6E201C00),
    _opcode("bic", "logic"): Form("bic", _BYTES, 0x4E601C00),
    _opcode("bsl", "blend", tied=True): Form("bsl", _BYTES, 0x6E601C00),
    _opcode("bit", "blend", tied=True): Form("bit", _BYTES, 0x6EA01C00),
    _opcode("bif", "blend", tied=True): Form("bif", _BYTES, 0x6EE01C00),
    _opcode("shl", "shift"): Form("shl", "2d 2d", 0x4F405400, _LEFT),
    _opcode("ushr", "shift"): Form("ushr", "2d 2d", 0x6F800400, _RIGHT),
    _opcode("usra", "shift", tied=True): Form("usra", "2d 2d", 0x6F801400, _RIGHT),
    _opcode("sri", "shift", tied=True): Form("sri", "2d 2d", 0x6F804400, _RIGHT),
    _opcode("shrn", "shift"): Form("shrn", "2s 2d", 0x0F408400, _RIGHT),
    _opcode("xtn", "shuffle"): Form("xtn", "2s 2d", 0x0EA12800),
    _opcode("rev64", "shuffle"): Form("rev64", "16b 16b", 0x4E200800),
    _opcode("zip1", "shuffle"): Form("zip1", _WORDS, 0x4EC03800),
    _opcode("zip2", "shuffle"): Form("zip2", _WORDS, 0x4EC07800),
    _opcode("dup", "shuffle"): Form("dup", "2d d[0]", 0x4E080400),
    _opcode("insert_second", "shuffle", tied=True): Form("ins", "d[1] d[1]", 0x6E184400),
    _opcode("fadd", "fadd", commutes=True): Form("fadd", _WORDS, 0x4E60D400),
    _opcode("fsub", "fadd"): Form("fsub", _WORDS, 0x4EE0D400),
    _opcode("fmul", "fmul", commutes=True): Form("fmul", _WORDS, 0x6E60DC00),
    _opcode("fmla", "fmul", commutes=True, tied=True): Form("fmla", _WORDS, 0x4E60CC00),
    _opcode("fmls", "fmul", commutes=True, tied=True): Form("fmls", _WORDS, 0x4EE0CC00),
    _opcode("fdiv", "divide"): Form("fdiv", _WORDS, 0x6E60FC00),
}
PREFETCH = _opcode("prfm", "load")
OPCODES = {each.name: each for each in (LOAD, STORE, PREFETCH, *FORMS)}
