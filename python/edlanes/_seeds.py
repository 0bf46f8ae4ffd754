"""Reads seeds and X25519 scalars, and refuses the 64-byte forms of a secret that would pass for two of them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from ._columns import KEY_BYTES, Column, first_misfit, is_flat, item_at, packed, part_of, rows, unpacked
from ._interrupts import parts
from ._items import copy_of, item
from ._library import check, native

KeyMaker: TypeAlias = Callable[[bytes], tuple[int, bytes]]

_PAIR = 2 * KEY_BYTES
_HEX = "64 hex digits; decode them with bytes.fromhex"
_SECRET_KEY = "a 64-byte secret key, whose second half is its public key; give only its first 32 bytes"


class _Mistake(NamedTuple):
    offset: int
    what: str


def _mistake(pairs: bytes, makers: Sequence[KeyMaker]) -> _Mistake | None:
    """One of these strings of 64 bytes that is a single secret, and not two."""
    from hmac import compare_digest  # it loads OpenSSL, which would slow every start of the command

    if (index := native.hex_pairs(pairs).find(1)) >= 0:
        return _Mistake(index * _PAIR, _HEX)
    halves = unpacked(pairs, KEY_BYTES)
    firsts, seconds = b"".join(halves[::2]), halves[1::2]
    for make in makers:
        status, keys = make(firsts)
        check(status)
        for index, (key, second) in enumerate(zip(unpacked(keys, KEY_BYTES), seconds, strict=True)):
            if compare_digest(key, second):
                return _Mistake(index * _PAIR, _SECRET_KEY)
    return None


def _wrong_length(secret: bytes, name: str, makers: Sequence[KeyMaker], advice: str = "") -> ValueError:
    mistake = _mistake(secret, makers) if len(secret) == _PAIR else None
    cause = f". It is {mistake.what}" if mistake else advice
    return ValueError(f"{name} is {len(secret)} bytes long; it must be {KEY_BYTES}{cause}")


def _secrets(column: Column, name: str, makers: Sequence[KeyMaker]) -> bytes:
    source = rows(column, name, KEY_BYTES)
    if (index := first_misfit(source, KEY_BYTES)) is not None:
        raise _wrong_length(copy_of(item_at(source, index)), f"{name}[{index}]", makers)
    secrets = packed(source, name, KEY_BYTES)
    if len(secrets) >= _PAIR and is_flat(column, name):
        for part in parts(len(secrets) // _PAIR):
            if mistake := _mistake(part_of(secrets, part, _PAIR), makers):
                raise ValueError(f"{name} holds, from byte {part.start * _PAIR + mistake.offset}, {mistake.what}")
    return secrets


def read_seed(seed: object) -> bytes:
    secret = copy_of(item(seed, "seed", width=KEY_BYTES))
    if len(secret) != KEY_BYTES:
        raise _wrong_length(secret, "the seed", [native.public_keys], ". For a seed a message, use sign_each")
    return secret


def read_seeds(seeds: Column) -> bytes:
    """A private copy, end to end."""
    return _secrets(seeds, "seeds", [native.public_keys])


def read_scalars(scalars: Column) -> bytes:
    """The same. A secret key of either curve's is refused."""
    return _secrets(scalars, "scalars", [native.public_keys, native.x25519_public_keys])
