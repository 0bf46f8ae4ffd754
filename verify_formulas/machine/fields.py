"""The kinds of field in code that a linker fills in. Each leads to a symbol's address plus an addend."""

import struct
from abc import ABC, abstractmethod


def _signed(value: int, bits: int) -> int:
    """Its low bits, in two's complement."""
    top = 1 << (bits - 1)
    return ((value + top) & (2 * top - 1)) - top


class Field(ABC):
    size: int
    bias = 0  # how far the place that the code means lies past the one that the field leads to

    @abstractmethod
    def filled(self, original: bytes, address: int, target: int) -> bytes: ...

    @abstractmethod
    def target(self, original: bytes, found: bytes, address: int) -> int | None:
        """Where the bytes that were found lead. None unless they are the original, with just this filled in."""


class _Distance(Field):
    """On x86-64, from the field's own address."""

    size = bias = 4

    def filled(self, original: bytes, address: int, target: int) -> bytes:
        return struct.pack("<i", _signed(target - address, 32))

    def target(self, original: bytes, found: bytes, address: int) -> int | None:
        return address + int.from_bytes(found, "little", signed=True)


class _Branch(Field):
    """On AArch64, the lowest 26 bits of a jump or a call count instructions."""

    size, _BITS = 4, 26

    def filled(self, original: bytes, address: int, target: int) -> bytes:
        (word,), span = struct.unpack("<I", original), 1 << self._BITS
        return struct.pack("<I", word - word % span + (target - address) // 4 % span)

    def target(self, original: bytes, found: bytes, address: int) -> int | None:
        target = address + 4 * _signed(int.from_bytes(found, "little"), self._BITS)
        return target if self.filled(original, address, target) == found else None


class _PagePair(Field):
    """On AArch64, an adrp of the page and an add of the rest. Where that reaches, a linker may write nop and adr."""

    size, _PAGE = 8, 4096
    _ADRP, _ADD, _NOP, _ADR = 0x9000_0000, 0x9100_0000, 0xD503_201F, 0x1000_0000

    def _relative(self, opcode: int, register: int, count: int) -> int:
        return opcode | ((count & 3) << 29) | (((count >> 2) & 0x7FFFF) << 5) | register

    def _count(self, word: int) -> int:
        return _signed((((word >> 5) & 0x7FFFF) << 2) | ((word >> 29) & 3), 21)

    def fits(self, original: bytes) -> bool:
        """Whether they are those two on one register, with nothing filled in."""
        return original == self.filled(original, 0, 0)

    def filled(self, original: bytes, address: int, target: int) -> bytes:
        register, pages = original[0] & 31, target // self._PAGE - address // self._PAGE
        add = self._ADD | ((target % self._PAGE) << 10) | (register << 5) | register
        return struct.pack("<2I", self._relative(self._ADRP, register, pages), add)

    def target(self, original: bytes, found: bytes, address: int) -> int | None:
        first, second = struct.unpack("<2I", found)
        if (first, second) == (self._NOP, self._relative(self._ADR, original[0] & 31, self._count(second))):
            return address + 4 + self._count(second)
        target = (address // self._PAGE + self._count(first)) * self._PAGE + (second >> 10) % self._PAGE
        return target if self.filled(original, address, target) == found else None


DISTANCE, BRANCH, PAGE_PAIR = _Distance(), _Branch(), _PagePair()
