"""AArch64, with NEON."""

import re
import struct

from ..architecture import Architecture, Convention, Hardening, Platform
from ..formats import ARM_64
from .decoding import decode, disassemble
from .semantics import MODELS, execute, fault_of, may_lower_the_stack, only_lowers_the_stack

# No instruction that names x18, the platform's own register, has a model.
AAPCS64 = Convention(
    arguments=tuple(f"x{number}" for number in range(8)),
    saved=tuple(f"x{number}" for number in range(19, 30)),
    result="x0",
    saved_vectors=tuple(range(8, 16)),
    saved_words=1,
    vector_name="d",
    link="x30",
    stack_alignment=16,
)
# From the System V ABI for AArch64: a note of the type NT_GNU_PROPERTY_TYPE_0, with AARCH64_FEATURE_1_AND.
_BTI_PAC_AND_GCS = struct.pack("<3I4s4I", 4, 16, 5, b"GNU", 0xC0000000, 4, 7, 0)
_HAS_NEON = "defined(__aarch64__) && defined(__AARCH64EL__) && defined(__ARM_NEON) && !defined(__ILP32__)"

AARCH64 = Architecture(
    name=ARM_64,
    machines=("aarch64", "arm64"),
    macro="__aarch64__",
    platforms={
        "elf": Platform(AAPCS64, "aarch64-linux-gnu", f"{_HAS_NEON} && defined(__ELF__)"),
        "macho": Platform(AAPCS64, "arm64-apple-macos", f"{_HAS_NEON} && defined(__APPLE__) && !defined(__arm64e__)"),
    },
    cross_compilers={"elf": "aarch64-linux-gnu-gcc"},
    stray_characters=r"[^\w\s.,:%@\[\]+*-]|%[:%]",  # a semicolon starts a comment for Apple, and a statement elsewhere
    hardening=Hardening("BTI, PAC and GCS", re.escape(_BTI_PAC_AND_GCS), bytes.fromhex("5f2403d5"), "bti c"),
    routines=AAPCS64,
    decode=decode,
    disassemble=disassemble,
    modelled=MODELS,
    padding=("nop", "udf #"),
    execute=execute,
    may_lower_the_stack=may_lower_the_stack,
    only_lowers_the_stack=only_lowers_the_stack,
    timing_fault=fault_of,
)
