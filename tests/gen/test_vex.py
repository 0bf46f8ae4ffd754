"""The bytes that Go gets for AVX-IFMA, against a decoder."""

from itertools import product

import iced_x86 as iced
import pytest

from edlanes.gen.assembly.items import Address
from edlanes.gen.x86 import vex

VECTORS = [f"ymm{number}" for number in (0, 4, 5, 7, 8, 12, 15)]
BASES = ["rax", "rsp", "rbp", "rdi", "r8", "r12", "r13", "r15"]
ADDRESSES = [
    Address(base, offset, index=index)
    for base, index, offset in product(BASES, [None, "rax", "rbp", "r9", "r12"], [0, -128, -129, 127, 128, 70000])
]


def register(name):
    return getattr(iced.Register, (name or "none").upper())


@pytest.mark.parametrize("mnemonic", vex.OPCODES)
def test_a_decoder_reads_the_same_instruction(mnemonic):
    code = getattr(iced.Code, f"VEX_{mnemonic.split()[1].upper()}_YMM_YMM_YMMM256")
    for result, first, second in product(VECTORS, VECTORS, [*VECTORS, *ADDRESSES]):
        read = iced.Decoder(64, data := vex.encode(mnemonic, result, first, second)).decode()
        assert (read.code, read.len) == (code, len(data))
        assert (read.op0_register, read.op1_register) == (register(result), register(first))
        if isinstance(second, str):
            assert read.op2_register == register(second)
        else:
            assert (read.memory_base, read.memory_index) == (register(second.base), register(second.index))
            assert (read.memory_index_scale, read.memory_displacement) == (1, second.offset % 2**64)
