"""What a signature scheme is: a group, a hash, the operations that it offers, and the findings behind a verdict."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from .group import Group


@dataclass(frozen=True)
class Hash:
    """A message is padded with the marker, zeros, and its length in bits, to whole blocks.

    A sponge has no length. It sets the last bit in its place, and its digest is little-endian.
    With no marker, there are only the zeros: the state's last two words count the bytes, and flag the last block.
    """

    name: str  # `algorithms.exports` has a kernel for each
    title: str
    block_bytes: int
    state_words: int
    marker: int
    length_bytes: int

    @property
    def is_sponge(self) -> bool:
        return bool(self.marker and not self.length_bytes)


SHA512 = Hash("sha512", "SHA-512", block_bytes=128, state_words=8, marker=0x80, length_bytes=16)
SHAKE256 = Hash("shake256", "SHAKE256", block_bytes=136, state_words=25, marker=0x1F, length_bytes=0)
BLAKE2S = Hash("blake2s", "BLAKE2s", block_bytes=64, state_words=10, marker=0, length_bytes=0)


@dataclass(frozen=True)
class Operation:
    """What `--ops` can pick. In the name of a set of kernels, {method} is the method of verification, and {dsm} the
    multiplication that goes with it."""

    summary: str
    sets: tuple[str, ...]
    sources: tuple[str, ...] = ()  # every file of runtime/ that it needs, besides those of the operations in `needs`
    needs: tuple[str, ...] = ()


class Macro(NamedTuple):
    """A fact about a scheme, as the runtime is told it."""

    name: str
    value: str
    comment: str = ""


Columns = dict[str, Sequence[bytes]]  # arrays, each as its rows


class SelfTest(NamedTuple):
    """What a scheme's part of the self-test is filled in with."""

    answers: Columns
    values: dict[str, object]


@dataclass(frozen=True)
class Scheme(ABC):
    """A group, and what is done in it. `gen/schemes/` has the kinds, and nothing else asks which one it has."""

    group: Group
    hash: Hash | None
    sets: tuple[str, ...]  # of kernels

    templates: ClassVar[str]  # the name of its parts of the public header and of the self-test
    errors: ClassVar[tuple[str, ...]]  # the statuses that its functions can give
    point_findings: ClassVar[tuple[str, ...]] = ("on_curve", "canonical", "small_order")  # about each of A and R
    equation_findings: ClassVar[tuple[str, ...]] = ("neutral", "small")  # about s·B - h·A - R

    @property
    @abstractmethod
    def operations(self) -> Mapping[str, Operation]:
        """By the name that `--ops` takes."""

    @property
    def default_operations(self) -> list[str]:
        return [name for name, operation in self.operations.items() if operation.sources]

    @property
    def findings(self) -> tuple[str, ...]:
        """A kernel writes each as a word a lane, all ones or zero."""
        return (*(f"{point}_{name}" for point in "ar" for name in self.point_findings), *self.equation_findings)

    @property
    def signature_bytes(self) -> int:
        return 2 * self.group.encoding.size

    @property
    def digest_bytes(self) -> int:
        return self.signature_bytes

    @property
    def growth(self) -> int:
        """How many times 32 bytes a row has. The runtime's frames grow in step with that."""
        return self.group.row_bytes // 32

    @property
    def stack_limit(self) -> int:
        """The most bytes that a call may take."""
        return 96 * 1024 * self.growth

    def macros(self) -> list[Macro]:
        return []

    def constants(self) -> dict[str, tuple[int, str]]:
        """Those for the runtime that only this kind has, each with its meaning."""
        return {}

    def self_test(self) -> SelfTest:
        return SelfTest({}, {})
