"""The stored form of a run, and look-ups in it. Tables, targets and charts are all computed from this."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

VERSION = 1

Label = str | int
Selector = Mapping[str, Label | tuple[Label, ...]]
"""Picks timings by their fields. A tuple allows any of its values."""


class BenchError(Exception):
    """A failure that is reported to the user without a traceback."""


class Timing(msgspec.Struct, frozen=True, kw_only=True):
    workload: str
    who: str  # a backend of edlanes, or a peer
    entry: str
    method: str  # empty for a peer, and for the default
    rule: str  # empty for a peer, and where no rule applies
    inputs: str
    per_call: int
    threads: int
    best_us: float  # per item; with several threads, the wall time over all their items
    median_us: float

    def matches(self, selector: Selector) -> bool:
        return all(
            getattr(self, field) in (wanted if isinstance(wanted, tuple) else (wanted,))
            for field, wanted in selector.items()
        )


class Results(msgspec.Struct, kw_only=True):
    version: int = VERSION
    cpu: str
    cores: int
    rounds: int
    peer_versions: dict[str, str]
    workloads: list[str]
    absent: list[str]  # the backends and peers that this CPU cannot run
    timings: list[Timing]

    def select(self, workload: str, selector: Selector) -> list[Timing]:
        return [timing for timing in self.timings if timing.workload == workload and timing.matches(selector)]

    def best_us(self, workload: str, **selector: Label | tuple[Label, ...]) -> float | None:
        return min((timing.best_us for timing in self.select(workload, selector)), default=None)


class _Versioned(msgspec.Struct):
    version: int


def load(path: Path) -> Results:
    try:
        text = path.read_bytes()
        version: int = msgspec.json.decode(text, type=_Versioned).version
        if version != VERSION:
            raise BenchError(f"{path} has version {version}, and only {VERSION} is known; run `make bench` again")
        return msgspec.json.decode(text, type=Results)
    except (OSError, msgspec.DecodeError) as error:
        raise BenchError(f"cannot read results from {path}: {error}; `make bench` writes them") from error
