"""Real signatures, laid out as the runtime hands them to the kernels, and the calls that verify them."""

import hashlib
import random
import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from ..algorithms.hashes.sha512 import initial_state
from ..descriptions.scheme import SHA512
from ..ir.memory import WORD
from ..printers.kernel_table import Column
from ..schemes.eddsa import ED25519
from .native import Arena, Call, Job, Library

_HASH, _FINDINGS = SHA512, ED25519.findings
TIMED = 16  # signatures in a timed round


@dataclass(frozen=True)
class Item:
    key: bytes
    message: bytes
    signature: bytes

    @property
    def halves(self) -> tuple[bytes, bytes]:
        """R and s."""
        return self.signature[: len(self.key)], self.signature[len(self.key) :]

    @property
    def hashed(self) -> bytes:
        return self.halves[0] + self.key + self.message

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
    return ("hash", *(f"verify-{method}" for method in methods))


class Batch:
    """The memory of some packs. Every address in it, and in `calls`, is an offset from its start."""

    def __init__(self, items: Sequence[Item], backend: Column, method: str) -> None:
        self.items, self.lanes, self.memory = items, backend.lanes, bytearray()
        routines = ["sha512_blocks", "reduce_digests", *["split"] * (method == "half"), f"verify_{method}"]
        exports = {export.routine.name: export for export in backend.kernels.values()}
        self._steps = {exports[name].name: exports[name].routine.parameters for name in routines}
        self.calls: list[Call] = []
        self._pointers: list[int] = []
        self._results: list[tuple[int, int]] = []
        for start in range(0, len(items), self.lanes):
            self._add_pack(items[start : start + self.lanes])

    def _put(self, data: bytes) -> int:
        start = len(self.memory)
        self.memory += data + bytes(-len(data) % 64)
        return start

    def _put_words(self, words: Sequence[int]) -> int:
        return self._put(struct.pack(f"<{len(words)}Q", *words))

    def _add_pack(self, items: Sequence[Item]) -> None:
        """Each kernel's own parameters give the order of its arguments, and the size of what it only writes."""
        lanes = self.lanes
        padded = (
            (item.hashed + bytes([_HASH.marker])).ljust(_HASH.block_bytes - _HASH.length_bytes, b"\0")
            + (8 * len(item.hashed)).to_bytes(_HASH.length_bytes)
            for item in items
        )
        blocks = self._put_words([self._put(block) for block in padded])
        state = self._put_words([word for word in initial_state().words for _ in range(lanes)])
        digests = self._put(b"".join(hashlib.sha512(item.hashed).digest() for item in items))
        rows = [(item.key, *item.halves, bytes(len(item.key))) for item in items]
        *given, h = (b"".join(column) for column in zip(*rows, strict=True))
        pack = self._put(b"".join([*given, h]))
        places = {"state": state, "blocks": blocks, "digests": digests, "pack": pack}
        places["h"] = places["out"] = pack + sum(map(len, given))
        for name, parameters in self._steps.items():
            for each in parameters:
                if each.type and each.name not in places:
                    places[each.name] = self._put(bytes(each.type.size))
            self.calls.append((name, [places[each.name] for each in parameters]))
        self._pointers += range(blocks, blocks + WORD * lanes, WORD)
        self._results.append((state, places["findings"]))

    def job(self, library: Library) -> Job:
        arena = Arena(len(self.memory))
        arena.bytes[:] = self.memory
        for at in self._pointers:
            struct.pack_into("<Q", arena.bytes, at, arena.address + struct.unpack_from("<Q", self.memory, at)[0])
        return Job(library, [(name, [arena.address + at for at in args]) for name, args in self.calls], arena)

    def is_computed_by(self, library: Library) -> bool:
        """Whether every digest is hashlib's, and every verdict that of the `cryptography` package."""
        job = self.job(library)
        job.run()
        for index, item in enumerate(self.items):
            (state, findings), lane = self._results[index // self.lanes], index % self.lanes
            digest = struct.pack(f">{_HASH.state_words}Q", *self._words(job.arena, state, lane, _HASH.state_words))
            found = dict(zip(_FINDINGS, self._words(job.arena, findings, lane, len(_FINDINGS)), strict=True))
            verdict = all(found[name] for name in ("a_on_curve", "r_on_curve", "neutral"))
            if digest != hashlib.sha512(item.hashed).digest() or verdict != item.is_valid():
                return False
        return True

    def _words(self, arena: Arena, start: int, lane: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count * self.lanes}Q", arena.bytes, start)[lane :: self.lanes]
