"""Keys, signing and X25519. The C library wipes its own memory, but Python does not wipe its objects."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from ._columns import KEY_BYTES, SIGNATURE_BYTES, Column, first_misfit, items, packed, part_of, same_length, unpacked
from ._interrupts import MOST_BYTES, aside, over_messages, parts
from ._items import copy_of, item
from ._library import check, native
from ._seeds import KeyMaker, read_scalars, read_seed, read_seeds
from ._variants import Context, Prehash, Variant, read_variant

if TYPE_CHECKING:
    from typing_extensions import Buffer

_DIGESTS = 'with prehash="digest" it must be the 64 bytes of a SHA-512. For the library to hash it, give prehash=True'


def _results(width: int, outcomes: Iterable[tuple[int, bytes]]) -> list[bytes]:
    results: list[bytes] = []
    for status, out in outcomes:
        check(status)
        results += unpacked(out, width)
    return results


def _keys(make: KeyMaker, secrets: bytes) -> list[bytes]:
    return _results(KEY_BYTES, (make(part_of(secrets, part)) for part in parts(len(secrets) // KEY_BYTES)))


def public_keys(seeds: Column) -> list[bytes]:
    """The Ed25519 public key of each 32-byte seed."""
    return _keys(native.public_keys, read_seeds(seeds))


def _message(message: "Buffer", variant: Variant) -> bytes:
    text = copy_of(item(message, "message", None, variant.width))
    if variant.width not in (None, len(text)):
        raise ValueError(f"the message is {len(text)} bytes long; {_DIGESTS}")
    return text


def _messages(messages: Column, variant: Variant) -> tuple[bytes, ...]:
    texts = tuple(items(messages, "messages", variant.width))
    if variant.width and (index := first_misfit(texts, variant.width)) is not None:
        raise ValueError(f"messages[{index}] is {len(texts[index])} bytes long; {_DIGESTS}")
    return texts


def _signature(sign_it: Callable[[], tuple[int, bytes]], message: bytes) -> bytes:
    status, signature = aside(sign_it) if len(message) > MOST_BYTES else sign_it()
    check(status)
    return signature


def sign(seed: "Buffer", message: "Buffer", context: Context = None, prehash: Prehash = False) -> bytes:
    """The signature of one message, as RFC 8032 defines it.

    A context makes it Ed25519ctx. `prehash=True` makes it Ed25519ph, with or without a context. So does "digest", but
    the message is then the 64 bytes of its own SHA-512.
    """
    variant = read_variant(context, prehash)
    text = _message(message, variant)
    return _signature(partial(native.sign, read_seed(seed), (text,), *variant.arguments), text)


def sign_many(seed: "Buffer", messages: Column, context: Context = None, prehash: Prehash = False) -> list[bytes]:
    """The signature of each message under one 32-byte seed. Mutable messages are copied first."""
    variant = read_variant(context, prehash)
    secret, texts = read_seed(seed), _messages(messages, variant)
    return _results(
        SIGNATURE_BYTES, over_messages(texts, lambda part: native.sign(secret, texts[part], *variant.arguments))
    )


def sign_each(seeds: Column, messages: Column, context: Context = None, prehash: Prehash = False) -> list[bytes]:
    """The signature of each message under its own seed. Mutable messages are copied first."""
    variant = read_variant(context, prehash)
    secrets, texts = read_seeds(seeds), _messages(messages, variant)
    same_length({"seeds": len(secrets) // KEY_BYTES, "messages": len(texts)})
    outcomes = over_messages(texts, lambda part: native.sign(part_of(secrets, part), texts[part], *variant.arguments))
    return _results(SIGNATURE_BYTES, outcomes)


class Signer:
    """A key that is expanded once, for signing one message at a time. Threads may share it. It cannot be pickled."""

    __slots__ = ("_expanded",)

    def __init__(self, seed: "Buffer") -> None:
        status, self._expanded = native.signer_new(read_seed(seed))
        check(status)

    def sign(self, message: "Buffer", context: Context = None, prehash: Prehash = False) -> bytes:
        """The same signature as `edlanes.sign` gives."""
        variant = read_variant(context, prehash)
        text = _message(message, variant)
        return _signature(partial(native.signer_sign, self._expanded, text, *variant.arguments), text)


def x25519_many(scalars: Column, points: Column) -> list[bytes | None]:
    """X25519 of each scalar and point, as RFC 7748 defines it.

    The result is None where the point has small order, since the shared secret would then be all zeros.
    """
    from hmac import compare_digest  # it loads OpenSSL, which would slow every start of the command

    secrets, others = read_scalars(scalars), packed(points, "points", KEY_BYTES)
    count = same_length({"scalars": len(secrets) // KEY_BYTES, "points": len(others) // KEY_BYTES})
    outcomes = (native.x25519_many(part_of(secrets, part), part_of(others, part)) for part in parts(count))
    zeros = bytes(KEY_BYTES)
    return [None if compare_digest(each, zeros) else each for each in _results(KEY_BYTES, outcomes)]


def x25519_public_keys(scalars: Column) -> list[bytes]:
    """The X25519 public key of each 32-byte scalar."""
    return _keys(native.x25519_public_keys, read_scalars(scalars))
