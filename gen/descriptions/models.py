"""What the generator knows of a CPU. The files are in `schedules/`, and `cpus` reads and writes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .backends import BACKENDS, Backend, Choices

FORMAT_VERSION = 1
SCHEDULES_VERSION = 1  # of the table [schedules]
# The kinds of work that a model gives ports and latencies for.
UNITS = (
    "multiply", "multiply52", "multiply64", "add", "logic", "shift", "blend", "shuffle", "cross", "insert",
    "fadd", "fmul", "divide", "load", "store", "move",
)  # fmt: skip
MULTIPLIERS = frozenset({"multiply", "multiply52", "multiply64"})


@dataclass(frozen=True)
class Cost:
    """An instruction takes the first free one of `ports` for `cycles`; with no ports it needs only an issue slot."""

    ports: tuple[str, ...]
    latency: int
    cycles: int = 1
    source: str = field(default="", compare=False)  # a key of the model's sources
    latency_source: str = field(default="", compare=False)  # where that differs


@dataclass(frozen=True)
class Core:
    """How a CPU runs vectors of one size."""

    issue_width: int
    window: int  # how many instructions can wait for their operands
    units: Mapping[str, Cost]
    source: str = field(default="", compare=False)


@dataclass(frozen=True)
class Cpuid:
    """The CPUs that a model describes. `models` holds inclusive ranges."""

    vendor: str
    family: int
    models: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Schedule:
    """The order and the registers that a search found for one block."""

    block: str  # its backend and its routine, for people
    steps: bytes  # see machine.stored


@dataclass(frozen=True)
class Model:
    name: str
    cores: Mapping[int, Core]  # by the vector's bits
    choices: Mapping[str, Choices]  # by backend
    description: str = ""
    llvm: str = ""  # the CPU's name for llvm-mca
    fastest: str = ""  # the backend that dispatch prefers, if that is not the widest
    cpuid: Cpuid | None = None
    sources: Mapping[str, str] = field(default_factory=dict)
    schedules: Mapping[str, Schedule] = field(default_factory=dict)  # by the digest of a block
    file_text: str = field(default="", compare=False, repr=False)  # of a user's file; a pipe can be read only once

    @property
    def backends(self) -> tuple[str, ...]:
        """Those that the CPU runs, the fastest last."""
        names = (name for name, each in BACKENDS.items() if name in self.choices or not each.registers)
        return tuple(sorted(names, key=lambda name: name == self.fastest))

    def core(self, backend: Backend) -> Core:
        return self.cores[8 * backend.vector_bytes]
