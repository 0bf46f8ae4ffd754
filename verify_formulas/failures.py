"""Finds the faults behind a report's failed claims, so that each is told once.

One wrong instruction fails its block, every kernel that runs that block, and the same again in each syntax and object
format. All those claims carry the same cause.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from .backends import without_backend
from .report import Entry

_POSITION = re.compile(r"\b(?:0x[0-9a-f]+|line \d+)\b")  # it differs between two files with the same code


@dataclass
class Fault:
    claims: list[Entry]  # the first shows the fault itself, and the others fail with it

    @property
    def first(self) -> Entry:
        return self.claims[0]


def _cause(entry: Entry) -> str:
    return _POSITION.sub("", without_backend(entry.cause or entry.detail))


def _follows(entry: Entry, fault: Fault) -> bool:
    first = fault.first
    if entry.method == first.method == "block" and without_backend(entry.subject) != without_backend(first.subject):
        return False  # each block is proved by itself, so these are two faults, however alike they read
    if _cause(first).endswith(_cause(entry)) or _cause(entry).endswith(_cause(first)):
        return True
    # A kernel that could not be walked to its end fails its other claims too, in other words.
    return entry.method == "walk" and any(
        (each.method, each.file, each.subject) == ("walk", entry.file, entry.subject) for each in fault.claims
    )


def find_faults(failures: Iterable[Entry]) -> list[Fault]:
    """`failures` are in the order of their checks, in which a claim comes after those that it rests on."""
    faults: list[Fault] = []
    for entry in failures:
        if fault := next((each for each in faults if _follows(entry, each)), None):
            fault.claims.append(entry)
        else:
            faults.append(Fault([entry]))
    return faults
