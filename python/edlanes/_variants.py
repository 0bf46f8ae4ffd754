"""Reads the arguments `context` and `prehash`, which choose among RFC 8032's three schemes."""

from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from ._items import copy_of, item

if TYPE_CHECKING:
    from typing_extensions import Buffer

DIGEST_BYTES = 64
LONGEST_CONTEXT = 255

Context: TypeAlias = "Buffer | None"
Prehash: TypeAlias = bool | Literal["digest"]

_CTX, _PH, _PH_DIGEST = 1, 2, 3  # as in edlanes.h
_CHALLENGES = -1  # as in native/verify.c


class Variant(NamedTuple):
    arguments: tuple[tuple[int, bytes], ...]  # for the extension: one pair of a scheme and a context, or none
    width: int | None = None  # of every message, where that is fixed


PLAIN = Variant(())
CHALLENGES = Variant(((_CHALLENGES, b""),), DIGEST_BYTES)  # each message is SHA-512(R || A || message)


def read_variant(context: Context, prehash: Prehash) -> Variant:
    if context is None and prehash is False:
        return PLAIN
    if prehash not in (False, True, "digest"):
        raise ValueError(f'prehash must be False, True or "digest", not {prehash!r:.40}')
    text = b"" if context is None else item(context, "context")
    if len(text) > LONGEST_CONTEXT:
        raise ValueError(f"the context is {len(text):,} bytes long; it may have at most {LONGEST_CONTEXT}")
    if prehash == "digest":
        return Variant(((_PH_DIGEST, copy_of(text)),), DIGEST_BYTES)
    if prehash:
        return Variant(((_PH, copy_of(text)),))
    return PLAIN if context is None else Variant(((_CTX, copy_of(text)),))
