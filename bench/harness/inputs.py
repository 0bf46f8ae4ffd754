"""Seeded inputs with their expected results. libsodium does the curve arithmetic, so nothing here rests on edlanes."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from ctypes import Array, Structure, c_char, c_char_p, c_size_t, create_string_buffer, sizeof
from dataclasses import dataclass
from functools import cache
from random import Random

from . import libraries
from .results import BenchError

ORDER = 2**252 + 27742317777372353535851937790883648493
KEYS = 4096
SHORT_MESSAGE = 32
_FORGERY_PERIOD = 3

Record = tuple[bytes, bytes, bytes]  # a key, a signature and a message


class Item(Structure):
    _fields_ = (("public_key", c_char_p), ("signature", c_char_p), ("message", c_char_p), ("message_len", c_size_t))


@dataclass(frozen=True)
class Inputs:
    """Parallel arrays of `count` inputs each, as a `bench_call` takes them."""

    name: str
    count: int
    columns: tuple[Array[Item] | Array[c_char], ...]
    expected: bytes
    forged: "Inputs | None" = None  # the same with some items made invalid, to show that a verifier really checks

    @property
    def strides(self) -> list[int]:
        return [sizeof(column) // self.count for column in self.columns]

    @property
    def out_stride(self) -> int:
        return len(self.expected) // self.count


@dataclass(frozen=True)
class _Signed:
    public_key: bytes
    signature: bytes
    message: bytes
    digest: bytes


def _encode(scalar: int, size: int = 32) -> bytes:
    return scalar.to_bytes(size, "little")


def from_sodium(function: str, size: int, *arguments: object) -> bytes:
    """The `size` bytes that a function of libsodium's writes to its first argument."""
    out = create_string_buffer(size)
    if getattr(libraries.c_peers(), function)(out, *arguments) != 0:
        raise BenchError(f"libsodium's {function} failed while the inputs were being made")
    return out.raw


def _base_multiple(scalar: int) -> bytes:
    return from_sodium("crypto_scalarmult_ed25519_base_noclamp", 32, _encode(scalar % ORDER))


@cache
def _key_pairs(purpose: str) -> list[tuple[int, bytes]]:
    random = Random(purpose)
    secrets = [random.randrange(1, ORDER) for _ in range(KEYS)]
    return [(secret, _base_multiple(secret)) for secret in secrets]


def _sign(index: int, message: bytes, injected_hash: int | None = None, signers: int = KEYS) -> _Signed:
    """Nonces repeat from one set of inputs to the next, which is fine for keys that protect nothing."""
    secret, public_key = _key_pairs("keys")[index % signers]
    nonce, commitment = _key_pairs("nonces")[index]
    digest = hashlib.sha512(commitment + public_key + message).digest()
    if injected_hash is not None:
        digest = _encode(injected_hash, 64)
    response = (nonce + int.from_bytes(digest, "little") * secret) % ORDER
    return _Signed(public_key, commitment + _encode(response), message, digest)


def column(elements: Sequence[bytes]) -> Array[c_char]:
    joined = b"".join(elements)
    return create_string_buffer(joined, len(joined))


def _items(records: Sequence[Record], verdicts: Sequence[bool]) -> Array[Item]:
    """Each that is to be invalid has the lowest bit of S flipped. S ends the signature, and is as long as the key."""
    items = (Item * len(records))()
    for index, ((key, signature, message), valid) in enumerate(zip(records, verdicts, strict=True)):
        written = bytearray(signature)
        if not valid:
            written[-len(key)] ^= 1
        items[index] = Item(key, bytes(written), message, len(message))
    return items


def _valid_and_forged(name: str, records: Sequence[Record], period: int, *more_columns: Array[c_char]) -> Inputs:
    """In the forged copy, the first signature of each period is invalid."""

    def build(verdicts: list[bool], forged: Inputs | None = None) -> Inputs:
        return Inputs(name, len(records), (_items(records, verdicts), *more_columns), bytes(verdicts), forged)

    return build([True] * len(records), forged=build([index % period != 0 for index in range(len(records))]))


def _verification(name: str, signed: Sequence[_Signed], period: int = _FORGERY_PERIOD) -> Inputs:
    """Columns: items, digests."""
    records = [(each.public_key, each.signature, each.message) for each in signed]
    return _valid_and_forged(name, records, period, column([each.digest for each in signed]))


def _message(random: Random, length: int) -> bytes:
    return b"\0" + random.randbytes(length - 1)  # the zero byte is commonware's empty namespace


def _signed_messages(name: str, lengths: Sequence[int]) -> Inputs:
    random = Random(name)
    return _verification(name, [_sign(index, _message(random, length)) for index, length in enumerate(lengths)])


@cache
def messages(length: int = SHORT_MESSAGE) -> Inputs:
    return _signed_messages(f"{length:,} bytes", [length] * KEYS)


@cache
def few_signers(signers: int) -> Inputs:
    """Signatures by the first of the public keys, in a random order."""
    random = Random(signers)
    records = [_sign(index, _message(random, SHORT_MESSAGE), signers=signers) for index in range(KEYS)]
    return _verification(f"{signers} keys", random.sample(records, KEYS))


@cache
def partly_invalid(period: int) -> Inputs:
    name = f"1 in {period:,} invalid"
    random = Random(name)
    records = [_sign(index, _message(random, SHORT_MESSAGE)) for index in range(KEYS)]
    forged = _verification(name, records, period).forged
    assert forged
    return forged


@cache
def public_keys() -> Inputs:
    return Inputs("distinct keys", KEYS, (column([key for _, key in _key_pairs("keys")]),), b"\1" * KEYS)


def ordinary_hash(random: Random) -> int:
    return random.randrange(ORDER)


def _hash_without_short_split(random: Random, bits: int) -> int:
    """An h for which v ≡ u·h (mod 8ℓ) has a short solution, of about `bits` + 3 bits, whose u is even.

    The solutions form a lattice of determinant 8ℓ, so each one with an odd u has at least 251 − `bits` bits.
    """
    while True:
        u, v = random.getrandbits(bits) | 1, -(random.getrandbits(bits) | 1)
        h = v * pow(u, -1, ORDER) % ORDER
        if (u * h - v) % 2 == 1:  # so that only multiples of 8·(u, v) are solutions
            return h


def longest_split_hash(random: Random) -> int:
    """Euclid's algorithm ends almost at once, with a split of nearly full length."""
    return _hash_without_short_split(random, 8)


def late_failing_hash(random: Random) -> int:
    """Euclid's algorithm runs for most of its usual steps before the split turns out too long."""
    return _hash_without_short_split(random, 100)


@cache
def injected(name: str, draw_hash: Callable[[Random], int]) -> Inputs:
    """Signatures that are valid when the drawn hashes stand in for SHA-512."""
    random = Random(name)
    return _verification(name, [_sign(i, _message(random, SHORT_MESSAGE), draw_hash(random)) for i in range(KEYS)])


@cache
def double_scalar_products() -> Inputs:
    """Columns: s, h, A. Each s is chosen as r + h·a, so that s·B − h·A is the known point r·B."""
    keys, nonces = _key_pairs("keys"), _key_pairs("nonces")
    random = Random("products")
    hashes = [ordinary_hash(random) for _ in keys]
    s = [(nonce + h * secret) % ORDER for (secret, _), (nonce, _), h in zip(keys, nonces, hashes, strict=True)]
    columns = (list(map(_encode, s)), list(map(_encode, hashes)), [point for _, point in keys])
    return Inputs("scalars", KEYS, tuple(map(column, columns)), b"".join(point for _, point in nonces))


def of_columns(columns: Sequence[Sequence[bytes]], expected: Iterable[bytes]) -> Inputs:
    return Inputs("random", KEYS, tuple(map(column, columns)), b"".join(expected))


def of_records(records: Sequence[Record]) -> Inputs:
    return _valid_and_forged("random", records, _FORGERY_PERIOD)
