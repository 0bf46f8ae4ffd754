"""What a built file should hold, judged from the file alone.

A build may leave a whole backend out, and a linker may drop whatever a program does not reach. So a kernel or a table
is required only where something else in the file shows that no such build could lack it. Each rule names that evidence.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from .backends import NAMES
from .errors import ProofError, require
from .headers.described import is_internal
from .headers.table import twin_for_packs
from .machine.images import Image, Kind
from .machine.matching import Matcher
from .manifest import Manifest
from .texts.lines import read, without_c_comments
from .theorem import hashing

_PIECES = 8  # into which a table is cut, to find a damaged copy


class Held(NamedTuple):
    """What a file has of one assembled backend."""

    backend: str
    matcher: Matcher
    addresses: Mapping[str, Collection[int]]  # of each export's proved bytes; none if the file lacks them


def _companion(kernel: str, dispatched: Collection[str]) -> str | None:
    """A kernel without which the runtime has no use for this one."""
    if kernel == "propose_splits" and "verdicts_decoded" not in dispatched:
        return "verdicts_half"
    if kernel.endswith("_in_pairs"):
        return kernel.removesuffix("_in_pairs")
    return twin_for_packs(kernel)


class Holdings:
    def __init__(self, manifest: Manifest, image: Image, backends: Sequence[Held], tables: Mapping[str, bytes]) -> None:
        self.manifest, self.image, self.backends, self.tables = manifest, image, backends, tables

    def _start(self, backend: str) -> str:
        return self.manifest.symbol_start("curve", backend)

    def _dispatched(self, held: Held) -> set[str]:
        """The kernels for the runtime that are surely this backend's. Two backends may have the same bytes for one."""
        others = {at for each in self.backends if each is not held for it in each.addresses.values() for at in it}
        return {
            symbol.removeprefix(self._start(held.backend))
            for symbol, addresses in held.addresses.items()
            if is_internal(self.manifest, held.backend, symbol) and not others.issuperset(addresses)
        }

    def _all_dispatched(self) -> set[str]:
        return set().union(*map(self._dispatched, self.backends))

    def _required_kernels(self, held: Held) -> Iterator[tuple[str, str]]:
        """Each with the reason."""
        symbols = held.addresses.keys()
        if self.image.kind != Kind.LINKED:
            if any(self.image.symbols.get(symbol) for symbol in symbols):
                yield from ((symbol, "an object has all of its backend's kernels") for symbol in symbols)
            return
        public = [symbol for symbol in symbols if not is_internal(self.manifest, held.backend, symbol)]
        if not self.image.exported.isdisjoint(public):
            yield from ((symbol, "it exports the backend's other public kernels") for symbol in public)
        dispatched = self._dispatched(held)
        for kernel in sorted(dispatched):
            if (other := _companion(kernel, dispatched)) and (symbol := self._start(held.backend) + other) in symbols:
                yield symbol, f"whatever calls {kernel} calls that too"
        if dispatched:
            wanted = (self._start(held.backend) + kernel for kernel in sorted(self._all_dispatched()))
            yield from ((symbol, "the dispatcher has it for another backend") for symbol in wanted if symbol in symbols)

    def _check_archive(self) -> None:
        """An archive whose code calls kernels is the library itself, and nothing else supplies what that needs."""
        kernel = self.manifest.symbol_pattern(NAMES)
        if any(map(kernel.fullmatch, self.image.imported)):
            for name in sorted(name for name in self.image.imported if not self.image.symbols.get(name)):
                require(not kernel.fullmatch(name) and name not in self.tables, f"it lacks {name}, which its code uses")

    def _check_routines(self) -> None:
        """A linker keeps either every routine, or those that a kept kernel reaches."""
        reached = [part for held in self.backends for part in held.matcher.matched()]
        for held in self.backends:
            for name, address in held.matcher.routines_in_image():
                if not any(address in part for part in reached):
                    raise ProofError(f"it has {name}, but the kernel that calls this is missing or changed")

    def check_kernels(self) -> None:
        for held in self.backends:
            for symbol, reason in self._required_kernels(held):
                require(held.addresses[symbol], f"it lacks the proved {symbol}, though {reason}")
        if self.image.kind == Kind.ARCHIVE:
            self._check_archive()
        if self.image.kind == Kind.LINKED:
            self._check_routines()

    def _read_by_portable(self, kernels: Collection[str]) -> set[str]:
        """Every name that these kernels of the backend in C mention, with those that their routines mention."""
        path = self.manifest.printed_source("portable")
        definitions = re.findall(r"(?ms)^(?:static )?\w+ (\w+)\((.*?)^\}", without_c_comments(read(path)))
        bodies = dict(definitions)
        waiting = {self._start("portable") + kernel for kernel in kernels}
        names: set[str] = set()
        while waiting:
            names.add(name := waiting.pop())
            waiting |= set(re.findall(rf"\b{self.manifest.prefix}_\w+", bodies.get(name, ""))) - names
        return names

    def _required_tables(self) -> set[str]:
        """Those that only C reads. Where the dispatcher has a kernel, it has the portable one as well.

        A table that an assembled kernel reads is compared with that kernel, where its code points.
        """
        kernels = self._all_dispatched() if self.image.kind == Kind.LINKED else set()
        if not kernels:
            return set()
        initial = {f"{self.manifest.prefix}_hash_initial"} if hashing.KERNEL in kernels else set()
        return initial | self._read_by_portable(kernels)

    def _is_damaged(self, table: bytes, intact: Sequence[range]) -> bool:
        """Whether the file has most of a table's pieces in their places, other than within another table."""
        size = len(table) // _PIECES
        pieces = {at: table[at : at + size] for at in range(0, size * _PIECES, size)}
        pieces = {at: piece for at, piece in pieces.items() if any(piece)}
        origins = [found - at for at, piece in pieces.items() for found in self.image.search(piece, code=False)]
        copies = (origin for origin in origins if origins.count(origin) > _PIECES // 2)
        return any(not any(origin in other for other in intact) for origin in copies)

    def check_tables(self) -> str:
        """Without a name, a table is found by its bytes. One of zeros alone cannot be."""
        places: dict[str, list[range]] = {}
        for name, table in self.tables.items():
            named = self.image.symbols.get(name, ())
            for at in named:
                require(self.image.read(at, len(table), code=False) == table, f"{name} is not the folder's table")
            if named or any(table):
                found = named or [at for at in self.image.search(table, code=False) if self._is_fixed(at, table)]
                places[name] = [range(at, at + len(table)) for at in found]
        intact, required = [part for each in places.values() for part in each], self._required_tables()
        for name in (name for name, found in places.items() if not found):
            require(not self._is_damaged(self.tables[name], intact), f"{name} is not the folder's table")
            require(name not in required, f"it lacks the table {name}, which the C beside its kernels reads")
        return f"it has {sum(map(bool, places.values()))} of the {len(self.tables)} tables"

    def _is_fixed(self, address: int, table: bytes) -> bool:
        return self.image.read(address, len(table), code=False) == table
