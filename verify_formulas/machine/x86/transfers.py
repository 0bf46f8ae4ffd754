"""The instructions of x86-64 that transfer control."""

from ..instructions import Transfer

TRANSFERS = {
    "call": Transfer.CALL,
    "ret": Transfer.RETURN,
    "jmp": Transfer.JUMP,
    "je": Transfer.IF_ZERO,
    "jne": Transfer.IF_NOT_ZERO,
    **dict.fromkeys(("ja", "jae", "jb", "jbe", "jg", "jge", "jl", "jle", "js", "jns"), Transfer.IF_OTHER),
}
