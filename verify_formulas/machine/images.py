"""A built file as memory. Objects and archives are linked here; libraries and programs are taken as they are loaded."""

import io
import struct
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import ar
import lief
from lief import COFF, ELF, PE, MachO

from ..errors import ProofError, require
from .formats import Contents, Section, Symbol, architecture_of, read_contents

_ARCHIVE = b"!<arch>\n"
_WIDEST_PATCH = 8


class LoadedRegion(NamedTuple):
    start: int
    data: bytes
    executable: bool
    writable: bool


class Kind(Enum):
    OBJECT = auto()
    ARCHIVE = auto()
    LINKED = auto()  # a shared library or a program


@dataclass
class Image:
    architecture: str
    object_format: str
    kind: Kind
    regions: list[LoadedRegion]  # in order
    symbols: dict[str, set[int]]
    patches: list[int] = field(default_factory=list)  # in order: where a linker or loader writes what is not known here
    undefined: dict[int, str] = field(default_factory=dict)  # the addresses that stand for other files' symbols
    imported: set[str] = field(default_factory=set)  # what some object of an archive takes from another, or lacks
    exported: set[str] = field(default_factory=set)  # what a shared library offers to programs

    def read(self, address: int, size: int, *, code: bool) -> bytes | None:
        """These bytes, if they lie in one read-only region and no linker or loader patches them. Otherwise None."""
        index = bisect_right(self.regions, address, key=lambda region: region.start)
        if not index:
            return None
        start, data, executable, writable = self.regions[index - 1]
        patched = bisect_right(self.patches, address - _WIDEST_PATCH) < bisect_right(self.patches, address + size - 1)
        fits = address + size <= start + len(data) and not writable and not patched and (executable or not code)
        return data[address - start : address - start + size] if fits else None

    def search(self, data: bytes, *, code: bool) -> Iterator[int]:
        for region in self.regions:
            at = region.data.find(data) if region.executable or not code else -1
            while at >= 0:
                yield region.start + at
                at = region.data.find(data, at + 1)


def _linked(object_format: str, members: Sequence[Contents], kind: Kind) -> Image:
    """Links objects into one image.

    Each section starts at an odd multiple of its alignment, so code that needs more alignment than it asks for is
    noticed.
    """
    places: dict[Section, int] = {}
    end = 0
    for section in (section for member in members for section in member.sections):
        alignment = max(section.alignment, 1)
        places[section] = end + -end % (2 * alignment) + alignment
        end = places[section] + len(section.data) + 1
    image = Image(members[0].architecture, object_format, kind, [], defaultdict(set))
    definitions: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in (symbol for member in members for symbol in member.symbols):
        if symbol.section:
            image.symbols[symbol.name].add(places[symbol.section] + symbol.offset)
            if symbol.exported:
                definitions[symbol.name].append(symbol)
        elif symbol.undefined:
            image.imported.add(symbol.name)
    outside: dict[str, int] = {}

    def address(symbol: Symbol) -> int | None:
        found = definitions[symbol.name] if symbol.exported else [symbol]
        if not found:
            return outside.setdefault(symbol.name, end + len(outside))
        certain = len(found) == 1 and not found[0].replaceable
        return places[found[0].section] + found[0].offset if found[0].section and certain else None

    for section, start in places.items():
        data = bytearray(section.data)
        for offset, patch in section.relocations.items():
            if patch and (target := address(patch.symbol)) is not None:
                field_ = slice(offset, offset + patch.kind.size)
                data[field_] = patch.kind.filled(section.data[field_], start + offset, target + patch.addend)
            else:
                image.patches.append(start + offset)
        image.regions.append(LoadedRegion(start, bytes(data), section.executable, section.writable))
    image.undefined = {at: name for name, at in outside.items()}
    return image


def _loaded(binary: ELF.Binary | PE.Binary | MachO.Binary) -> Image:
    names: list[tuple[str | bytes, int]]
    if isinstance(binary, ELF.Binary):
        object_format = "elf"
        loads = (each for each in binary.segments if each.type == ELF.Segment.TYPE.LOAD)
        regions = [
            LoadedRegion(
                it.virtual_address, bytes(it.content), it.has(ELF.Segment.FLAGS.X), it.has(ELF.Segment.FLAGS.W)
            )
            for it in loads
        ]
        names = [(each.name, each.value) for each in binary.symbols if each.shndx]
        exported = [] if binary.has_interpreter else [each.name for each in binary.dynamic_symbols if each.shndx]
        patches = [each.address for each in (*binary.dynamic_relocations, *binary.pltgot_relocations)]
    elif isinstance(binary, PE.Binary):
        object_format = "coff"
        flags = PE.Section.CHARACTERISTICS.MEM_EXECUTE, PE.Section.CHARACTERISTICS.MEM_WRITE
        regions = [
            LoadedRegion(it.virtual_address, bytes(it.content), *map(it.has_characteristic, flags))
            for it in binary.sections
        ]
        names = [(it.name, regions[it.section_idx - 1].start + it.value) for it in binary.symbols if it.section_idx > 0]
        names += [(each.name, each.address) for each in binary.exported_functions]
        exported = [each.name for each in binary.exported_functions]
        patches = [entry.address for block in binary.relocations for entry in block.entries if entry.size]
    else:
        object_format = "macho"
        regions = [
            LoadedRegion(
                it.virtual_address, bytes(it.content), bool(it.init_protection & 4), bool(it.init_protection & 2)
            )
            for it in binary.segments
        ]
        names = [(str(it.name).removeprefix("_"), it.value) for it in binary.symbols if (it.raw_type & 0xEE) == 0x0E]
        is_library = binary.header.file_type == MachO.Header.FILE_TYPE.DYLIB
        exported = [str(each.name).removeprefix("_") for each in binary.exported_symbols if is_library]
        patches = [each.address for each in binary.relocations]
    regions = sorted(region for region in regions if region.data)
    image = Image(architecture_of(binary), object_format, Kind.LINKED, regions, defaultdict(set), patches)
    image.exported = set(map(str, exported))
    for name, address in names:
        image.symbols[str(name)].add(address)
    return image


def _object_format(binary: object) -> str | None:
    """Of a file that is not yet linked."""
    if isinstance(binary, ELF.Binary) and binary.header.file_type == ELF.Header.FILE_TYPE.REL:
        return "elf"
    if isinstance(binary, MachO.Binary) and binary.header.file_type == MachO.Header.FILE_TYPE.OBJECT:
        return "macho"
    return "coff" if isinstance(binary, COFF.Binary) else None


def _members(data: bytes) -> list[bytes]:
    try:
        archive = ar.Archive(io.BytesIO(data))
        return [data[each.offset : each.offset + each.size] for each in archive]
    except (ar.ArchiveError, ValueError, LookupError) as error:
        raise ProofError(f"the archive is damaged: {error}") from None


def _read(data: bytes) -> Image:
    objects: list[tuple[str, Contents]] = []  # each with its format
    is_archive = data.startswith(_ARCHIVE)
    if is_archive:
        for member in _members(data):
            if object_format := _object_format(lief.parse(member)):
                with suppress(ProofError):
                    objects.append((object_format, read_contents(member)))
    elif object_format := _object_format(binary := lief.parse(data)):
        objects.append((object_format, read_contents(data)))
    elif isinstance(binary, ELF.Binary | PE.Binary | MachO.Binary):
        return _loaded(binary)
    targets = {(object_format, contents.architecture) for object_format, contents in objects}
    require(len(targets) == 1, "it is no x86-64 or AArch64 object, archive, shared library or program")
    ((object_format, _),) = targets
    return _linked(object_format, [contents for _, contents in objects], Kind.ARCHIVE if is_archive else Kind.OBJECT)


def read_image(data: bytes) -> Image:
    """An archive's members that the audit cannot read, such as those for link-time optimisation, are left out."""
    try:
        image = _read(data)
    except (LookupError, ValueError, struct.error):  # LIEF also parses a file that names parts which it lacks
        raise ProofError("it is damaged or cut short") from None
    image.patches.sort()
    return image
