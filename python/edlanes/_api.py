"""Verification, the double-scalar multiplication, and what the library says of itself."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ._columns import KEY_BYTES, SIGNATURE_BYTES, Column, held, packed, part_of, rows, same_length, unpacked
from ._interrupts import MOST_BYTES, aside, over_messages, parts
from ._items import item
from ._library import check, native, raise_unsupported
from ._rules import Rule, rule_number
from ._variants import CHALLENGES, Context, Prehash, Variant, read_variant
from ._verdicts import Verdicts

if TYPE_CHECKING:
    from typing_extensions import Buffer

ELEMENT_BYTES = 32
_FEW_KEYS = 128  # their tables are built in a moment


def verify(
    public_key: "Buffer",
    message: "Buffer",
    signature: "Buffer",
    rule: Rule = "strict",
    context: Context = None,
    prehash: Prehash = False,
) -> bool:
    """Whether the signature is valid under `rule`. A key or signature of the wrong length is not.

    A context makes it Ed25519ctx. `prehash=True` makes it Ed25519ph, with or without a context. So does "digest", but
    the message is then the 64 bytes of its own SHA-512.
    """
    number, variant = rule_number(rule), read_variant(context, prehash)
    key = item(public_key, "public_key", None, KEY_BYTES)
    text = item(message, "message", None, variant.width)
    pair = item(signature, "signature", None, SIGNATURE_BYTES)
    if len(text) > MOST_BYTES:
        status = aside(native.verify, number, key, text, pair, *variant.arguments)
    else:
        status = native.verify(number, key, text, pair, *variant.arguments)
    check(status)
    return status == 0


def _verdicts(
    call: Callable[..., tuple[int, bytes]],
    public_keys: Column,
    messages: Column,
    signatures: Column,
    rule: Rule,
    variant: Variant,
) -> Verdicts:
    number = rule_number(rule)
    name = "digests" if variant is CHALLENGES else "messages"
    # Another thread may change a list while an earlier one is examined, so all three are copied first.
    public_keys, messages, signatures = map(held, (public_keys, messages, signatures))
    keys = rows(public_keys, "public_keys", KEY_BYTES)
    texts = rows(messages, name, variant.width)
    pairs = rows(signatures, "signatures", SIGNATURE_BYTES)
    same_length({"public keys": len(keys), name: len(texts), "signatures": len(pairs)})
    pieces = []
    for status, valid in over_messages(
        texts, lambda part: call(number, keys[part], texts[part], pairs[part], *variant.arguments)
    ):
        check(status)
        pieces.append(valid)
    return Verdicts(b"".join(pieces))


def verify_many(
    public_keys: Column,
    messages: Column,
    signatures: Column,
    rule: Rule = "strict",
    context: Context = None,
    prehash: Prehash = False,
) -> Verdicts:
    """One verdict for each item, which depends on `rule` and that item alone.

    A column is a list of bytes-like objects, or a buffer with one row an item, such as a two-dimensional NumPy array
    of uint8. Keys and signatures may also lie end to end in a flat buffer. A key or signature of the wrong length is
    invalid for its item. Columns of unequal length raise ValueError. `context` and `prehash` are as for `verify`.
    """
    return _verdicts(native.verify_many, public_keys, messages, signatures, rule, read_variant(context, prehash))


def verify_combined(
    public_keys: Column,
    messages: Column,
    signatures: Column,
    rule: Rule = "strict",
    context: Context = None,
    prehash: Prehash = False,
) -> Verdicts:
    """The same verdicts as `verify_many`, sooner where there are many items and nearly always all are valid.

    It checks a random combination of the equations. An invalid signature passes with a probability of at most 2⁻¹²⁸,
    under every rule. Keys that repeat make it faster.
    """
    return _verdicts(native.verify_combined, public_keys, messages, signatures, rule, read_variant(context, prehash))


def verify_digests(public_keys: Column, digests: Column, signatures: Column, rule: Rule = "strict") -> Verdicts:
    """`verify_many`, given the 64 bytes of SHA-512(R + A + message) for each message.

    R is the first half of the signature, and A the key. Compute each digest yourself: whoever may choose a digest can
    forge a signature for it. One of the wrong length is invalid for its item.
    """
    return _verdicts(native.verify_many, public_keys, digests, signatures, rule, CHALLENGES)


def verify_combined_digests(
    public_keys: Column, digests: Column, signatures: Column, rule: Rule = "strict"
) -> Verdicts:
    """The same verdicts as `verify_digests`, by the method of `verify_combined`."""
    return _verdicts(native.verify_combined, public_keys, digests, signatures, rule, CHALLENGES)


class KeySet:
    """Tables for public keys that sign again and again. It never changes, so threads may share it."""

    __slots__ = ("_keys", "_tables")

    def __init__(self, public_keys: Column) -> None:
        """Takes any 32 bytes as a key, repeated ones too. Each distinct key takes under 48 KiB."""
        self._keys = packed(public_keys, "public_keys", KEY_BYTES)
        count = len(self._keys) // KEY_BYTES
        self._tables = aside(native.keyset_new, self._keys) if count > _FEW_KEYS else native.keyset_new(self._keys)
        if self._tables is None:
            backend()  # raises if that is the cause
            raise MemoryError(f"no memory for the tables of {count:,} keys")

    def verify_many(
        self,
        public_keys: Column,
        messages: Column,
        signatures: Column,
        rule: Rule = "strict",
        context: Context = None,
        prehash: Prehash = False,
    ) -> Verdicts:
        """The same verdicts as `edlanes.verify_many`, sooner for the items whose keys are in the set.

        The set is no list of permitted keys: a valid signature by any other key is valid here too.
        """
        return _verdicts(
            partial(native.verify_known, self._tables),
            public_keys,
            messages,
            signatures,
            rule,
            read_variant(context, prehash),
        )

    def verify_digests(
        self, public_keys: Column, digests: Column, signatures: Column, rule: Rule = "strict"
    ) -> Verdicts:
        """The same for `edlanes.verify_digests`."""
        return _verdicts(partial(native.verify_known, self._tables), public_keys, digests, signatures, rule, CHALLENGES)

    def __reduce__(self) -> tuple[type["KeySet"], tuple[bytes]]:
        """Another process builds the tables again, for its own CPU."""
        return KeySet, (self._keys,)


def dsm_many(s: Column, h: Column, points: Column) -> list[bytes | None]:
    """The encoding of s·B - h·point for each item, in variable time. Scalars are 32 bytes, little-endian.

    The result is None where a scalar is not below the group order or the point is off the curve.
    """
    columns = [packed(column, name, ELEMENT_BYTES) for column, name in ((s, "s"), (h, "h"), (points, "points"))]
    counts = [len(column) // ELEMENT_BYTES for column in columns]
    results: list[bytes | None] = []
    for part in parts(same_length(dict(zip(("of s", "of h", "points"), counts, strict=True)))):
        status, out, valid = native.dsm_many(*(part_of(column, part, ELEMENT_BYTES) for column in columns))
        check(status)
        results += [point if ok else None for point, ok in zip(unpacked(out, ELEMENT_BYTES), valid, strict=True)]
    return results


def version() -> str:
    """The release of the C library in use, such as "0.2.0"."""
    return native.version()


def backend() -> str:
    """The backend in use: "portable", "portable64", "neon", "avx2", "avx512", "avxifma" or "ifma"."""
    return native.backend() or raise_unsupported()
