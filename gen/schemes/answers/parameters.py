"""What RFC 8032 leaves to each instance of EdDSA."""

from dataclasses import dataclass

from ...descriptions.group import Group
from ...descriptions.scheme import Hash


@dataclass(frozen=True)
class Domain:
    """What keeps apart the signatures under different contexts."""

    name: str  # in RFC 8032
    label: bytes
    always: bool  # even a signature with no context has it


@dataclass(frozen=True)
class Instance:
    group: Group
    hash: Hash
    domain: Domain
    exchange: str  # the name of RFC 7748's function that goes with it

    @property
    def clamp_low_bits(self) -> int:
        """A secret scalar loses these."""
        return self.group.cofactor_bits

    @property
    def clamp_top_bit(self) -> int:
        """A secret scalar gains this one, and has none above it."""
        return self.group.curve.prime.bit_length() - 1
