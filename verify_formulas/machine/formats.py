"""Reads an ELF, COFF or Mach-O object file, with LIEF, into the sections that a linker may place one by one."""

import struct
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import lief
from lief import COFF, ELF, PE, MachO

from ..errors import ProofError, require
from .fields import BRANCH, DISTANCE, PAGE_PAIR, Field

X86_64, ARM_64 = "x86-64", "AArch64"
_FOREIGN = f"the object is not for {X86_64} or {ARM_64}"
ALIAS = "alias|"  # starts the audit's own name for a local label; no source may have such a name
_MAPPING_SYMBOLS = ("$x", "$d")  # on AArch64, they only mark where code or data starts
_COFF_RECORD = 18
_N_EXT, _N_TYPE, _N_PEXT = 0x01, 0x0E, 0x10  # the parts of a Mach-O symbol's type
# The top byte of a Mach-O relocation for arm64: its type, and that it names a symbol and patches 4 bytes.
_ARM64_FIELDS: dict[int, Field] = {0x2D: BRANCH, 0x3D: PAGE_PAIR}
_PAGEOFF12 = 0x4C
lief.logging.disable()


class Symbol(NamedTuple):
    name: str
    section: "Section | None"  # None if another file defines it
    offset: int
    size: int = 0  # only ELF gives one
    exported: bool = False
    replaceable: bool = False  # the linker or the loader may put something else in its place
    undefined: bool = False  # without a section, it is otherwise a plain number or a common block
    hidden: bool = False  # from other shared libraries


class Relocation(NamedTuple):
    """The linker makes a field lead to the symbol, plus the addend."""

    symbol: Symbol
    addend: int
    kind: Field


@dataclass(eq=False)
class Section:
    name: str
    data: bytes
    alignment: int
    executable: bool
    writable: bool  # or else a linker may merge, copy or replace it
    is_note: bool = False
    relocations: dict[int, Relocation | None] = field(default_factory=dict)  # by offset; None is of any other kind

    def relocate(self, offset: int, symbol: Symbol | None, addend: int, kind: Field | None = DISTANCE) -> None:
        """Two relocations of one field have no model, and neither has one without a symbol or a kind."""
        is_first = offset not in self.relocations
        self.relocations[offset] = Relocation(symbol, addend, kind) if symbol and kind and is_first else None

    def join_pairs(self, second_halves: Mapping[int, Relocation]) -> None:
        """A page's relocation stands for the pair, if the next instruction has the rest of the same address."""
        pages = {at + BRANCH.size: it for at, it in self.relocations.items() if it and it.kind is PAGE_PAIR}
        for at in pages.keys() | second_halves.keys():
            if pages.get(at) != second_halves.get(at) or at in self.relocations:
                self.relocations[at] = None

    def addend_at(self, offset: int) -> int:
        return int.from_bytes(self.data[offset : offset + DISTANCE.size], "little", signed=True)


class Contents(NamedTuple):
    sections: list[Section]
    symbols: list[Symbol]
    unloaded: Sequence[Section] = ()  # those of ELF that are only for the linker and other tools
    architecture: str = X86_64


def architecture_of(binary: ELF.Binary | COFF.Binary | PE.Binary | MachO.Binary) -> str:
    known: dict[object, str]
    found: object
    if isinstance(binary, ELF.Binary):
        is_plain = (binary.header.identity_data, binary.type) == (ELF.Header.ELF_DATA.LSB, ELF.Header.CLASS.ELF64)
        known, found = {ELF.ARCH.X86_64: X86_64, ELF.ARCH.AARCH64: ARM_64}, is_plain and binary.header.machine_type
    elif isinstance(binary, MachO.Binary):
        known = {MachO.Header.CPU_TYPE.X86_64: X86_64, MachO.Header.CPU_TYPE.ARM64: ARM_64}
        found = binary.header.cpu_type
    else:
        known, found = {PE.Header.MACHINE_TYPES.AMD64: X86_64}, binary.header.machine
    require(found in known, _FOREIGN)
    return known[found]


def _elf(binary: ELF.Binary) -> Contents:
    flags, kinds = ELF.Section.FLAGS, ELF.Relocation.TYPE
    fields: dict[object, Field] = {
        kinds.X86_64_PC32: DISTANCE,
        kinds.X86_64_PLT32: DISTANCE,
        kinds.AARCH64_CALL26: BRANCH,
        kinds.AARCH64_JUMP26: BRANCH,
        kinds.AARCH64_ADR_PREL_PG_HI21: PAGE_PAIR,
    }
    listed = list(binary.sections)

    def section(raw: ELF.Section) -> Section:
        return Section(
            str(raw.name),
            bytes(raw.content) if raw.has(flags.ALLOC) else b"",
            raw.alignment,
            raw.has(flags.EXECINSTR),
            any(map(raw.has, (flags.WRITE, flags.MERGE, flags.TLS, flags.GROUP))),
            is_note=raw.type == ELF.Section.TYPE.NOTE,
        )

    sections = {index: section(each) for index, each in enumerate(listed) if each.has(flags.ALLOC)}
    unloaded = [section(each) for each in listed if not each.has(flags.ALLOC)]

    def symbol(raw: ELF.Symbol) -> Symbol:
        exported = raw.binding != ELF.Symbol.BINDING.LOCAL
        replaceable = raw.binding == ELF.Symbol.BINDING.WEAK or raw.type == ELF.Symbol.TYPE.GNU_IFUNC
        undefined = exported and raw.shndx == 0
        hidden = raw.visibility in (ELF.Symbol.VISIBILITY.HIDDEN, ELF.Symbol.VISIBILITY.INTERNAL)
        place = sections.get(raw.shndx)
        return Symbol(str(raw.name), place, raw.value, raw.size, exported, replaceable, undefined, hidden)

    by_place = {listed[index].offset: each for index, each in sections.items() if each.data}
    second_halves: dict[Section, dict[int, Relocation]] = defaultdict(dict)
    for patch in binary.object_relocations:
        if patch.section is not None and patch.section.has(flags.ALLOC):
            patched = by_place[patch.section.offset]
            target = symbol(patch.symbol) if patch.is_rela and patch.symbol is not None else None
            if target and patch.type == kinds.AARCH64_ADD_ABS_LO12_NC and patch.address not in second_halves[patched]:
                second_halves[patched][patch.address] = Relocation(target, patch.addend, PAGE_PAIR)
            else:
                patched.relocate(patch.address, target, patch.addend, fields.get(patch.type))
    for each in sections.values():
        each.join_pairs(second_halves[each])
    symbols = map(symbol, binary.symtab_symbols)
    named = [each for each in symbols if each.exported or not each.name.startswith(_MAPPING_SYMBOLS)]
    return Contents(list(sections.values()), named, unloaded)


def _coff_names(header: COFF.Header, data: bytes) -> Iterator[tuple[int, str]]:
    """Each symbol's index and name. LIEF loses a name that is stored as the tail of another."""
    require(header.kind == COFF.Header.KIND.REGULAR, "it is a big COFF object, which the audit does not read")
    index, strings = 0, header.pointerto_symbol_table + _COFF_RECORD * header.nb_symbols
    while index < header.nb_symbols:
        at = header.pointerto_symbol_table + _COFF_RECORD * index
        record = data[at : at + _COFF_RECORD]
        start = strings + int.from_bytes(record[4:8], "little")
        name = record[:8].rstrip(b"\0") if record[0] else data[start : data.index(0, start)]
        yield index, name.decode(errors="replace")
        index += 1 + record[-1]  # the last byte counts the auxiliary records that follow


def _may_be_replaced(section: COFF.Section) -> bool:
    """Of several COMDAT sections with one symbol, a linker keeps any one, unless they forbid duplicates."""
    if not section.has_characteristic(PE.Section.CHARACTERISTICS.LNK_COMDAT):
        return False
    info = section.comdat_info
    return info is None or info.kind != COFF.AuxiliarySectionDefinition.COMDAT_SELECTION.NODUPLICATES


def _coff(binary: COFF.Binary, data: bytes) -> Contents:
    flags, first = PE.Section.CHARACTERISTICS, COFF.Relocation.TYPE.AMD64_REL32.value
    sections = [
        Section(
            str(each.coff_string.string if each.coff_string else each.name),
            bytes(each.content),
            (1 << ((each.characteristics >> 20) & 15)) >> 1,  # the field holds 1 + log2 of the alignment, or 0
            each.has_characteristic(flags.MEM_EXECUTE),
            each.has_characteristic(flags.MEM_WRITE) or _may_be_replaced(each),
        )
        for each in binary.sections
    ]

    def symbol(name: str, raw: COFF.Symbol) -> Symbol:
        section = sections[raw.section_idx - 1] if raw.section_idx > 0 else None
        exported = raw.storage_class == COFF.Symbol.STORAGE_CLASS.EXTERNAL
        undefined = exported and raw.section_idx == 0 and raw.value == 0
        return Symbol(name, section, raw.value, 0, exported, raw.is_weak_external, undefined)

    pairs = zip(_coff_names(binary.header, data), binary.symbols, strict=True)
    symbols = {index: symbol(name, raw) for (index, name), raw in pairs}
    for section, each in zip(sections, binary.sections, strict=True):
        for patch in each.relocations:
            tail = patch.type.value - first  # REL32_n counts from n bytes past the field
            target = symbols.get(patch.symbol_idx) if 0 <= tail <= 5 else None
            section.relocate(patch.address, target, section.addend_at(patch.address) - DISTANCE.size - tail)
    return Contents(sections, list(symbols.values()))


class _CutSection:
    """A Mach-O section. With `.subsections_via_symbols` the linker cuts it at each symbol that is no local label."""

    def __init__(self, raw: MachO.Section, cuts: set[int]) -> None:
        self.address, data, flags = raw.virtual_address, bytes(raw.content), MachO.Section.FLAGS
        self.starts = sorted({0} | {cut - self.address for cut in cuts if 0 <= cut - self.address < len(data)})
        executable = raw.has(flags.PURE_INSTRUCTIONS) or raw.has(flags.SOME_INSTRUCTIONS)
        writable = raw.segment_name != "__TEXT" or raw.type != MachO.Section.TYPE.REGULAR
        self.pieces = [
            Section(str(raw.name), data[start:end], _lowest_bit(start | (1 << raw.alignment)), executable, writable)
            for start, end in pairwise([*self.starts, len(data)])
        ]

    def find(self, address: int) -> tuple[Section, int]:
        index = max(bisect_right(self.starts, address - self.address) - 1, 0)
        return self.pieces[index], address - self.address - self.starts[index]


def _lowest_bit(number: int) -> int:
    return number & -number


def _macho(binary: MachO.Binary, data: bytes) -> Contents:
    kinds, weak = MachO.X86_64_RELOCATION, 0xC0  # N_WEAK_REF and N_WEAK_DEF
    relative = (kinds.SIGNED, kinds.BRANCH, kinds.SIGNED_1, kinds.SIGNED_2, kinds.SIGNED_4)
    is_cut = binary.header.has(MachO.Header.FLAGS.SUBSECTIONS_VIA_SYMBOLS)
    placed = (each for each in binary.symbols if is_cut and each.numberof_sections)
    cuts = {each.value for each in placed if not str(each.name).startswith(("L", ALIAS))}
    listed = list(binary.sections)
    atoms = [_CutSection(each, cuts) for each in listed]

    def symbol(raw: MachO.Symbol) -> Symbol:
        number, name = raw.numberof_sections, str(raw.name).removeprefix("_").removeprefix(ALIAS)
        section, offset = atoms[number - 1].find(raw.value) if number else (None, raw.value)
        exported, hidden = bool(raw.raw_type & _N_EXT), bool(raw.raw_type & _N_PEXT)
        undefined = exported and not raw.raw_type & _N_TYPE and raw.value == 0
        return Symbol(name, section, offset, 0, exported, bool(raw.description & weak), undefined, hidden)

    symbols = [symbol(each) for each in binary.symbols]
    second_halves: dict[Section, dict[int, Relocation]] = defaultdict(dict)
    for raw, each in zip(listed, atoms, strict=True):
        for index, patch in enumerate(raw.relocations):
            # LIEF takes symbol 0 for no symbol at all, so the place and the target come from the record itself.
            place, info = struct.unpack_from("<2I", data, raw.relocation_offset + 8 * index)
            number, is_symbol = info & 0xFF_FFFF, (info >> 27) & 1
            address = each.address + place
            section, offset = each.find(address)
            if binary.header.cpu_type == MachO.Header.CPU_TYPE.ARM64:  # an addend would be a record of its own
                target = symbols[number] if is_symbol else None
                if target and (info >> 24) == _PAGEOFF12 and offset not in second_halves[section]:
                    second_halves[section][offset] = Relocation(target, 0, PAGE_PAIR)
                else:
                    section.relocate(offset, target, 0, _ARM64_FIELDS.get(info >> 24))
                continue
            target, addend = None, section.addend_at(offset)
            if patch.type in relative and patch.pc_relative and patch.size == 8 * DISTANCE.size:
                if is_symbol:
                    target = symbols[number]
                else:  # the field holds the distance within this file
                    target, addend = Symbol("", *atoms[number - 1].find(address + DISTANCE.size + addend)), 0
            section.relocate(offset, target, addend - DISTANCE.size)
    pieces = [piece for each in atoms for piece in each.pieces]
    for piece in pieces:
        piece.join_pairs(second_halves[piece])
    return Contents(pieces, symbols)


def read_contents(data: bytes) -> Contents:
    binary = lief.parse(data)
    if not isinstance(binary, ELF.Binary | COFF.Binary | MachO.Binary):
        raise ProofError("it is no ELF, COFF or Mach-O object")
    architecture = architecture_of(binary)
    if isinstance(binary, ELF.Binary):
        contents = _elf(binary)
    else:
        contents = _coff(binary, data) if isinstance(binary, COFF.Binary) else _macho(binary, data)
    return contents._replace(architecture=architecture)
