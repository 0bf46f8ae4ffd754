"""Every entry of the constant tables, recomputed from the affine law."""

import struct
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from ..errors import ProofError, require
from ..hashes import blake2s, sha512, shake256
from .curves import Point
from .domain import ED25519, Domain
from .fields import as_residue

_ENTRIES = 16  # of a table of odd multiples


class _OddTables(NamedTuple):
    """The layout of some tables of odd multiples."""

    lanes: int  # so many tables are interleaved word by word, one for each lane
    spacing: int | None  # the doublings from one table to the next. None stands for a third of a scalar's bits


_ODD = {
    "odd_multiples": _OddTables(lanes=1, spacing=5),
    "half_of_odd_multiples": _OddTables(lanes=1, spacing=10),
    "few_odd_multiples": _OddTables(lanes=1, spacing=None),
    "dealt_multiples_4": _OddTables(lanes=4, spacing=5),
    "dealt_multiples_8": _OddTables(lanes=8, spacing=5),
}
_INITIAL_STATES: dict[str | None, Callable[[], Sequence[int]]] = {
    "blake2s": blake2s.initial_state,
    "sha512": sha512.initial_state,
    "shake256": shake256.initial_state,
}
_WORDS: dict[str, Callable[[], Sequence[int]]] = {
    "sha512_rounds": sha512.round_constants,
    "shake256_rounds": shake256.round_constants,
}


def entry_size(domain: Domain) -> int:
    """The bytes of a table's entry: a point in Niels coordinates, with each coordinate in a row."""
    return domain.SYSTEMS["niels"].size * domain.row_size


def _numbers(data: bytes, size: int) -> list[int]:
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


def _check_words(data: bytes, right: Sequence[int]) -> str:
    require(_numbers(data, 8) == list(right), "a word is wrong")
    return f"{len(right)} words"


def _written(point: Point, domain: Domain) -> bytes:
    """The bytes of the entry for a point."""
    coordinates = domain.SYSTEMS["niels"].coordinates(point, domain.constants)
    return b"".join(as_residue(value).value.to_bytes(domain.row_size, "little") for value in coordinates)


def _check_multiples(data: bytes, domain: Domain, found: dict[bytes, int]) -> str:
    """The table must be runs of equal length, each 0, P, 2P, …, where P is B, then 2^s·B, then 2^2s·B, and so on.

    The length and s are read off the table, and then every entry is recomputed. `found` gains the k of each entry k·B.
    """
    curve, base, size = domain.law, domain.base, entry_size(domain)
    require(len(data) % size == 0, "it is not a whole number of entries")
    entries = [data[at : at + size] for at in range(0, len(data), size)]
    length = next((index for index in range(1, len(entries)) if entries[index] == entries[0]), len(entries))
    require(length > 1 and len(entries) % length == 0, "it is not made of equal runs of multiples")
    doublings = [base]
    while length < len(entries) and _written(doublings[-1], domain) != entries[length + 1]:
        require(len(doublings) < 8 * domain.size, f"entry {length + 1} is wrong")
        doublings.append(curve.add(doublings[-1], doublings[-1]))
    spacing = len(doublings) - 1
    for start in range(0, len(entries), length):
        point = curve.neutral
        for index in range(start, start + length):
            require(entries[index] == _written(point, domain), f"entry {index} is wrong")
            found[entries[index]] = (index - start) << (spacing * (start // length))
            point = curve.add(point, base)
        for _ in range(spacing):
            base = curve.add(base, base)
    return f"j·2^({spacing}t)·B for j < {length} and t < {len(entries) // length}"


def _check_odd_multiples(data: bytes, domain: Domain, found: dict[bytes, int], layout: _OddTables) -> str:
    """Table t must be P, 3P, …, 31P for P = 2^(spacing·t)·B.

    It holds the first word of every entry, then the second word of every entry, and so on.
    """
    curve, base, size = domain.law, domain.base, entry_size(domain)
    third = 5 * ceil((domain.order.bit_length() + 2) / 15)  # in whole digits of 5 bits
    lanes, spacing = layout.lanes, layout.spacing or third
    tables, rest = divmod(len(data), size * _ENTRIES)
    require(tables and rest == 0 and tables % lanes == 0, "it has the wrong length")
    interleaved = struct.iter_unpack(f"<{size // 8 * _ENTRIES * lanes}Q", data)
    for table, words in enumerate(each[lane::lanes] for each in interleaved for lane in range(lanes)):
        point, step = base, curve.add(base, base)
        for entry in range(_ENTRIES):
            right = _written(point, domain)
            stored = struct.pack(f"<{size // 8}Q", *words[entry::_ENTRIES])
            require(stored == right, f"entry {entry} of table {table} is wrong")
            found[right] = (2 * entry + 1) << (spacing * table)
            point = curve.add(point, step)
        for _ in range(spacing):
            base = curve.add(base, base)
    return f"(2j+1)·2^({spacing}t)·B for j < {_ENTRIES} and t < {tables}"


def holds_points(name: str) -> bool:
    """Whether the table with this name, without the prefix, holds multiples of B."""
    return name.startswith("base_") or name in _ODD


def _check_points(name: str, data: bytes, domain: Domain, found: dict[bytes, int]) -> str:
    if name in _ODD:
        return _check_odd_multiples(data, domain, found, _ODD[name])
    return _check_multiples(data, domain, found)


@lru_cache(maxsize=8)
def multiples(name: str, data: bytes, domain: Domain) -> Mapping[bytes, int]:
    """Checks a table of points, and gives the k of each entry k·B, by the entry's bytes."""
    found: dict[bytes, int] = {}
    _check_points(name, data, domain, found)
    return found


def check_table(name: str, data: bytes, domain: Domain = ED25519) -> str:
    if name == "hash_initial" and domain.hash in _INITIAL_STATES:
        return _check_words(data, _INITIAL_STATES[domain.hash]())
    if name in _WORDS:
        return _check_words(data, _WORDS[name]())
    if holds_points(name):
        return _check_points(name, data, domain, {})
    raise ProofError("the audit does not know what this table should hold")
