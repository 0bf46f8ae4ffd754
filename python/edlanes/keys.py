"""A public key with the interface of the package `cryptography`, for code that is written against that."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from ._api import verify
from ._columns import KEY_BYTES
from ._items import copy_of, item
from ._rules import Rule, rule_number

if TYPE_CHECKING:
    from typing_extensions import Buffer

__all__ = ["Ed25519PublicKey", "InvalidSignature"]


@dataclass(frozen=True)
class Ed25519PublicKey(ed25519.Ed25519PublicKey):
    """Its `verify` raises for a bad signature. The default rule gives the verdicts of `cryptography` on OpenSSL."""

    data: bytes
    rule: Rule = "classic"

    def __post_init__(self) -> None:
        object.__setattr__(self, "data", copy_of(item(self.data, "data", width=KEY_BYTES)))
        rule_number(self.rule)
        if len(self.data) != KEY_BYTES:
            raise ValueError(f"an Ed25519 public key has {KEY_BYTES} bytes, and this has {len(self.data)}")

    @classmethod
    def from_public_bytes(cls, data: bytes, rule: Rule = "classic") -> Self:
        return cls(data, rule)

    def verify(self, signature: "Buffer", data: "Buffer") -> None:
        """Raises InvalidSignature unless the signature is valid."""
        if not verify(self.data, data, signature, self.rule):
            raise InvalidSignature

    def public_bytes_raw(self) -> bytes:
        return self.data

    def public_bytes(self, encoding: Encoding, format: PublicFormat) -> bytes:
        return ed25519.Ed25519PublicKey.from_public_bytes(self.data).public_bytes(encoding, format)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self
