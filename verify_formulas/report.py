"""What the audit found. Every prover reports through `Report.check`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from .errors import InputError, ProofError, root_cause


class Status(StrEnum):
    PROVED = "proved"
    CONDITIONAL = "conditional"  # proved, given what the entry's conditions say
    TESTED = "only tested"  # the audit has no proof of this kind of claim
    NOT_REACHED = "not reached"  # the audit did not examine it. No edit to a folder may give a proof this status
    FAILED = "FAILED"


METHODS = {
    "symbolic": "SymPy expands it; a point formula is reduced modulo the curve equation",
    "exhaustive": "every input on tiny curves; evidence, and no proof for the real curve",
    "recomputed": "worked out again from the curve's parameters",
    "block": "intervals, and identities at a random point, on the lifted bytes; all inputs, all lanes",
    "walk": "the code's own jumps, calls and pointers are followed, with each block replaced by its proved claim",
    "bounded": "CBMC, with each kernel replaced by its contract; only for calls of the size in the row",
    "inspection": "read from the files",
    "comparison": "the built file's bytes and references against those of the proved object",
    "none": "the audit has no proof of it",
}
RUNTIME = "the runtime"  # stands for the file in a claim about it
_EVIDENCE = ("exhaustive", "none")  # methods that prove nothing


class Outcome(NamedTuple):
    """What a proof that succeeded may say of itself."""

    detail: str = ""
    conditions: tuple[str, ...] = ()  # what it assumed of this code, each to follow the word "that"
    trusts: tuple[str, ...] = ()  # the lemmas and tools that it takes to be right
    whole: bool = False  # the claim gives all that its subject computes, so the theorem may speak of it


@dataclass(frozen=True)
class Entry:
    file: str
    subject: str
    claim: str
    method: str
    status: Status
    detail: str = ""
    conditions: tuple[str, ...] = ()
    trusts: tuple[str, ...] = ()
    whole: bool = False
    cause: str = ""  # of a failure: the end of its detail, which the claims that fail with it share

    @property
    def holds(self) -> bool:
        return self.status in (Status.PROVED, Status.CONDITIONAL)


@dataclass(frozen=True)
class Share:
    """One routine's code. What is not proved is only tested."""

    file: str
    routine: str
    bytes: int
    proved_bytes: int
    padding_bytes: int  # after its end, and not counted in `bytes`
    proved_ranges: list[tuple[int, int]]  # offsets in the file's code


class Kernel(NamedTuple):
    """A routine that a file must have. The theorem speaks of it only once a whole claim about it holds."""

    file: str
    backend: str
    symbol: str
    name: str  # the end of its symbol, such as "mul"
    is_primitive: bool = False  # it is not exported, and operations call it


@dataclass
class Report:
    claims: list[Entry] = field(default_factory=list)
    routines: list[Share] = field(default_factory=list)
    kernels: list[Kernel] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # the SHA-256 of each
    tools: dict[str, str] = field(default_factory=dict)  # the version of each
    built: bool = False  # it is about a built file, and the folder only serves the proofs

    def check(self, file: str, subject: str, claim: str, method: str, prove: Callable[[], object]) -> bool:
        """Runs one check and records its status. It may return an Outcome, or just the detail as text."""
        try:
            result = prove()
        except (ProofError, InputError) as error:
            self.claims.append(Entry(file, subject, claim, method, Status.FAILED, str(error), cause=root_cause(error)))
            return False
        outcome = result if isinstance(result, Outcome) else Outcome(result if isinstance(result, str) else "")
        status = Status.TESTED if method in _EVIDENCE else Status.CONDITIONAL if outcome.conditions else Status.PROVED
        self.claims.append(Entry(file, subject, claim, method, status, *outcome))
        return True

    def leave_out(self, file: str, subject: str, consequence: str) -> None:
        """Records what the audit cannot examine in any such folder, as in "how nonces are made is not checked"."""
        self.claims.append(Entry(file, subject, "any", "none", Status.NOT_REACHED, consequence))

    def extend(self, other: "Report") -> None:
        self.claims += other.claims
        self.routines += other.routines
        self.kernels += other.kernels
        self.files |= other.files
        self.tools |= other.tools

    def having(self, status: Status) -> list[Entry]:
        return [entry for entry in self.claims if entry.status == status]

    def failures(self) -> list[Entry]:
        return self.having(Status.FAILED)
