"""Real signatures, laid out as the runtime hands them to the kernels, and the calls that verify them."""

import hashlib
import random
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeVar

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from ..._rules import RULES, Rule
from ..algorithms.hashes.sha512 import initial_state
from ..descriptions.scheme import SHA512
from ..ir.interpret import Pointer
from ..ir.memory import WORD
from ..ir.program import Export
from ..printers.kernel_table import Column
from .native import Arena, Job, Library

_HASH = SHA512
_RULE: Rule = "classic"  # that of the `cryptography` package
TIMED = 16  # signatures in a timed round
_IN_PAIRS = ("propose_splits_in_pairs", "verdicts_half_in_pairs")  # as the runtime verifies in bulk

Address = TypeVar("Address", int, Pointer)


@dataclass(frozen=True)
class Item:
    key: bytes
    message: bytes
    signature: bytes

    @property
    def hashed(self) -> bytes:
        return self.signature[: len(self.key)] + self.key + self.message

    @property
    def padded(self) -> bytes:
        """The one block that is hashed."""
        start = (self.hashed + bytes([_HASH.marker])).ljust(_HASH.block_bytes - _HASH.length_bytes, b"\0")
        return start + (8 * len(self.hashed)).to_bytes(_HASH.length_bytes)

    @property
    def digest(self) -> bytes:
        return hashlib.sha512(self.hashed).digest()

    @property
    def held(self) -> bytes:
        """As the kernels read it."""
        return self.key + self.signature + self.digest

    def is_valid(self) -> bool:
        try:
            Ed25519PublicKey.from_public_bytes(self.key).verify(self.signature, self.message)
        except InvalidSignature:
            return False
        return True


@cache
def valid_items(count: int) -> tuple[Item, ...]:
    """Distinct keys and 32-byte messages, the same on every run."""
    source = random.Random(count)
    pairs = [(Ed25519PrivateKey.from_private_bytes(source.randbytes(32)), source.randbytes(32)) for _ in range(count)]
    return tuple(Item(key.public_key().public_bytes_raw(), message, key.sign(message)) for key, message in pairs)


@cache
def mixed_items(count: int) -> tuple[Item, ...]:
    """About half have a bit flipped in the key, the message, R, or the lower half of s."""
    source = random.Random(count)

    def spoil(item: Item) -> Item:
        name = source.choice(("key", "message", "signature"))
        data = bytearray(getattr(item, name))
        data[source.randrange(min(len(data), 48))] ^= 1 << source.randrange(8)
        return replace(item, **{name: bytes(data)})

    return tuple(spoil(item) if source.random() < 0.5 else item for item in valid_items(count))


def export_sets_for(methods: Sequence[str]) -> tuple[str, ...]:
    """The sets of exports that verification by these methods needs."""
    return ("hash", *("verify-pairs" if method == "half" else f"verify-{method}" for method in methods))


class Batch:
    """The memory of some packs, and the calls that verify them. Every address in it is an offset from its start."""

    def __init__(self, items: Sequence[Item], backend: Column, method: str) -> None:
        self.items, self.lanes, self.memory = items, backend.lanes, bytearray()
        self._counts = {"packs": len(items) // self.lanes, "pairs": len(items) // self.lanes // 2}
        self._exports = {export.routine.name: export for export in backend.kernels.values()}
        self._steps: list[tuple[Export, Mapping[str, int]]] = []  # each with the offsets of its arguments, by name
        self._pointers: list[int] = []
        self._states = [self._hash(items[start : start + self.lanes]) for start in range(0, len(items), self.lanes)]

        places = {"items": self._put(b"".join(item.held for item in items))}
        for name in _IN_PAIRS if method == "half" else [f"verdicts_{method}"]:
            for each in self._exports[name].routine.parameters:
                if each.type and each.name not in places:
                    places[each.name] = self._put(bytes(self._counts[each.per] * each.type.size))
            self._steps.append((self._exports[name], places))
        self._verdicts = places["verdicts"]

    def _put(self, data: bytes) -> int:
        start = len(self.memory)
        self.memory += data + bytes(-len(data) % 64)
        return start

    def _put_words(self, words: Sequence[int]) -> int:
        return self._put(struct.pack(f"<{len(words)}Q", *words))

    def _hash(self, pack: Sequence[Item]) -> int:
        """Adds the call that hashes a pack, and gives the offset of its state."""
        blocks = self._put_words([self._put(item.padded) for item in pack])
        state = self._put_words([word for word in initial_state().words for _ in pack])
        self._pointers += range(blocks, blocks + WORD * len(pack), WORD)
        self._steps.append((self._exports["sha512_blocks"], {"state": state, "blocks": blocks}))
        return state

    def calls(self, start: Address) -> list[tuple[str, list[Address | int]]]:
        """For a copy of the memory at this address."""

        def arguments(export: Export, at: Mapping[str, int]) -> list[Address | int]:
            return [start + at[it.name] if it.type else self._counts[it.name] for it in export.routine.parameters]

        return [(export.name, arguments(export, at)) for export, at in self._steps]

    def job(self, library: Library) -> Job:
        arena = Arena(len(self.memory))
        arena.bytes[:] = self.memory
        for at in self._pointers:
            struct.pack_into("<Q", arena.bytes, at, arena.address + struct.unpack_from("<Q", self.memory, at)[0])
        return Job(library, self.calls(arena.address), arena)

    def is_computed_by(self, library: Library) -> bool:
        """Whether every digest is hashlib's, and every verdict that of the `cryptography` package."""
        job = self.job(library)
        job.run()
        for index, item in enumerate(self.items):
            pack, lane = divmod(index, self.lanes)
            state = self._words(job.arena, self._states[pack], lane, _HASH.state_words)
            verdicts = self._words(job.arena, self._verdicts + pack * len(RULES) * self.lanes * WORD, lane, len(RULES))
            is_accepted = bool(verdicts[RULES.index(_RULE)] >> 63)
            if struct.pack(f">{len(state)}Q", *state) != item.digest or is_accepted != item.is_valid():
                return False
        return True

    def _words(self, arena: Arena, start: int, lane: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count * self.lanes}Q", arena.bytes, start)[lane :: self.lanes]
