"""Lays an object's sections out as a linker would, assuming nothing about where a linker puts each of them."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import ProofError, require
from .fields import Field
from .formats import X86_64, Contents, Section, read_contents

TEXT = ".text"
# Code, constants, unwinding and notes. Any other section, such as .init_array, could act without being called.
_PASSIVE = re.compile(
    r"\.(text|rodata|rdata|eh_frame|pdata|xdata|note)([.$].*)?|__(text|const|eh_frame|compact_unwind)\w*"
)
_TRAP = b"\xcc"  # It has no model anywhere, so a proof fails where control runs off a section's end


@dataclass
class Object:
    text: bytes = b""  # every section of code, with traps between them
    constants: dict[str, bytes] = field(default_factory=dict)  # read-only sections that the linker leaves alone
    alignments: dict[str, int] = field(default_factory=dict)
    labels: dict[str, int] = field(default_factory=dict)  # in the code
    exports: dict[str, int] = field(default_factory=dict)
    # The linker makes the field at each offset lead to TEXT, a section or an outside symbol, plus an addend.
    relocations: dict[int, tuple[str, int]] = field(default_factory=dict)
    fields: dict[int, Field] = field(default_factory=dict)  # the kind of each
    sections: list[range] = field(default_factory=list)  # where each one is in the code
    code_alignments: dict[range, int] = field(default_factory=dict)  # of each of those
    architecture: str = X86_64

    def section_at(self, offset: int) -> range:
        """The last section of code that starts at or before the offset."""
        index = bisect_right(self.sections, offset, key=lambda each: each.start)
        return self.sections[index - 1] if index else range(len(self.text))


class _Placement(NamedTuple):
    name: str  # TEXT, or the name of a section of data
    start: int


def link(contents: Contents) -> Object:
    """Puts all the code into one text, and resolves the symbols and relocations in it.

    A real linker may put the sections anywhere. So at least one trap lies between two sections here, and a reference to
    code must stay inside its section. No proof can then depend on which section follows which.
    """
    binary, text = Object(architecture=contents.architecture), bytearray()
    places: dict[Section, _Placement] = {}
    for section in contents.sections:
        require(not section.data or _PASSIVE.fullmatch(section.name), f"it may not have a section {section.name}")
        if section.executable and section.data:
            require(not section.writable, f"the code in {section.name} could be changed after it is assembled")
            alignment = max(section.alignment, 1)
            if text:
                text += _TRAP * (alignment - len(text) % alignment)
            places[section] = _Placement(TEXT, len(text))
            binary.sections.append(range(len(text), len(text) + len(section.data)))
            binary.code_alignments[binary.sections[-1]] = alignment
            text += section.data
        else:
            name = f"section {section.name}"
            if name in binary.alignments:
                name += f" ({len(binary.alignments)})"
            require(name not in binary.alignments, f"two sections are called {section.name}")
            places[section] = _Placement(name, 0)
            binary.alignments[name] = section.alignment
            if not section.writable and not section.relocations:
                binary.constants[name] = section.data
    binary.text = bytes(text)
    for symbol in contents.symbols:
        require(not symbol.replaceable, f"a linker may replace {symbol.name}")
        if symbol.section and places[symbol.section].name == TEXT:
            binary.labels[symbol.name] = places[symbol.section].start + symbol.offset
            if symbol.exported:
                binary.exports[symbol.name] = binary.labels[symbol.name]
        else:
            require(not (symbol.section and symbol.exported), f"it exports {symbol.name}, which is not code")
    for section, (name, start) in places.items():
        for offset, patch in section.relocations.items() if name == TEXT else ():
            if patch is None:
                raise ProofError(f"the code in {section.name} has a relocation that has no model")
            symbol, addend, kind = patch
            target, base = places[symbol.section] if symbol.section else (symbol.name, 0)
            if symbol.section and target == TEXT:
                inside = 0 <= symbol.offset + addend + kind.bias < len(symbol.section.data)
                require(inside, f"the code in {section.name} refers to a place outside {symbol.section.name}")
            require(symbol.section or (symbol.exported and target != TEXT), f"{target} is no address")
            binary.relocations[start + offset] = target, base + symbol.offset + addend
            binary.fields[start + offset] = kind
    return binary


def read_constants(data: bytes) -> dict[str, bytes]:
    """The bytes of each global symbol of an ELF object, which must all be read-only data."""
    found = {}
    for symbol in read_contents(data).symbols:
        if symbol.exported:
            section = symbol.section
            if not section or section.writable or section.executable or section.relocations or symbol.replaceable:
                raise ProofError(f"{symbol.name} is not a constant")
            found[symbol.name] = section.data[symbol.offset : symbol.offset + symbol.size]
    return found
