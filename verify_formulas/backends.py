"""What the audit takes each backend to be. Nothing here is read from the folder, and no fact follows from another."""

import re
from typing import NamedTuple


class Backend(NamedTuple):
    architecture: str
    lanes: int
    vector_bytes: int  # the widest register that its code may name
    registers: int
    evex: bool  # whether its code may have AVX-512's encoding


ASSEMBLED = {
    "neon": Backend("AArch64", lanes=2, vector_bytes=16, registers=32, evex=False),
    "avx2": Backend("x86-64", lanes=4, vector_bytes=32, registers=16, evex=False),
    "avxifma": Backend("x86-64", lanes=4, vector_bytes=32, registers=16, evex=False),
    "avx512": Backend("x86-64", lanes=8, vector_bytes=64, registers=32, evex=True),
    "ifma": Backend("x86-64", lanes=8, vector_bytes=64, registers=32, evex=True),
}
PRINTED = ("portable", "portable64")  # as C, with one lane
NAMES = (*ASSEMBLED, *PRINTED)
ASSEMBLY_SUFFIXES = (".S", ".s", ".asm")


def lanes_of(backend: str) -> int:
    return ASSEMBLED[backend].lanes if backend in ASSEMBLED else 1


def fills_quad(backend: str) -> bool:
    """Whether it has the four lanes over which a kernel may spread one item."""
    return lanes_of(backend) >= 4


def without_backend(text: str) -> str:
    """Takes the backend out of each symbol, so that a routine has one name on all backends."""
    return re.sub(rf"(\b|_)(?:{'|'.join(NAMES)})_", r"\1", text)
