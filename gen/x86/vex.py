"""The bytes of AVX-IFMA's two instructions, for Go's assembler, which has only their EVEX forms.

Both are VEX.256.66.0F38.W1, with the operands in ModRM.reg, VEX.vvvv and ModRM.r/m.
"""

from ..assembly.items import Address

OPCODES = {"{vex} vpmadd52luq": 0xB4, "{vex} vpmadd52huq": 0xB5}
_GENERAL = ("rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", *(f"r{number}" for number in range(8, 16)))
_NUMBERS = {name: number for number, name in enumerate(_GENERAL)} | {f"ymm{number}": number for number in range(16)}
_MAP_0F38, _W1_256_66 = 0b00010, 0b1_0000_1_01
_SHORT_OFFSET, _LONG_OFFSET, _REGISTER = 1, 2, 3  # values of ModRM.mod
_SIB = 4  # as ModRM.r/m, a SIB byte follows; as its index, there is none


def _fields(high: int, middle: int, low: int) -> int:
    return (high << 6) | ((middle % 8) << 3) | (low % 8)


def encode(mnemonic: str, result: str, first: str, second: str | Address) -> bytes:
    register, index = _NUMBERS[result], _SIB
    if isinstance(second, str):
        base = _NUMBERS[second]
        operands = bytes([_fields(_REGISTER, register, base)])
    else:
        base, index = _NUMBERS[second.base], _NUMBERS[second.index] if second.index else _SIB
        mode, size = (_SHORT_OFFSET, 1) if -128 <= second.offset < 128 else (_LONG_OFFSET, 4)
        has_sib = second.index or base % 8 == _SIB
        fields = (
            [_fields(mode, register, _SIB), _fields(0, index, base)] if has_sib else [_fields(mode, register, base)]
        )
        operands = bytes(fields) + second.offset.to_bytes(size, "little", signed=True)
    # The prefix holds each register's fourth bit inverted, and the whole of the first factor's number too.
    extensions = ((register < 8) << 7) | ((index < 8) << 6) | ((base < 8) << 5)
    first_factor = (15 - _NUMBERS[first]) << 3
    return bytes([0xC4, extensions | _MAP_0F38, first_factor | _W1_256_66, OPCODES[mnemonic]]) + operands
