"""Finds an object's exports in a built file, with all that they call and read, whatever the linker put where."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..errors import ProofError, require
from .images import Image
from .objects import TEXT, Object

_DISTINCTIVE_BYTES = 64


class _Located(NamedTuple):
    name: str
    extent: range


class Matcher:
    """Compares a proved object with a built file.

    A section matches at some `shift`, the distance from its offset in the object to its address in the file, if its
    bytes are the same apart from the fields that a linker fills in. Each such field must then lead to code that matches
    too, or to the same constants. So all that an export can reach is what was proved.
    """

    def __init__(self, binary: Object, tables: Mapping[str, bytes], image: Image) -> None:
        self.binary, self.tables, self.image = binary, tables, image
        self.elsewhere: set[str] = set()  # the tables that the file leaves to another one
        self._fields = sorted(binary.relocations)
        self._routines = sorted((at, name) for name, at in binary.labels.items() if "." not in name)
        self._faults: dict[tuple[range, int], str | None] = {}

    def _routine(self, offset: int) -> _Located:
        index = bisect_right(self._routines, offset, key=lambda pair: pair[0])
        start, name = self._routines[index - 1] if index else (0, "the code")
        end = self._routines[index][0] if index < len(self._routines) else len(self.binary.text)
        return _Located(name, range(start, min(end, self.binary.section_at(offset).stop)))

    def _fields_in(self, part: range) -> list[int]:
        return self._fields[bisect_left(self._fields, part.start) : bisect_left(self._fields, part.stop)]

    def _end_of(self, field: int) -> int:
        return field + self.binary.fields[field].size

    def _difference(self, part: range, shift: int) -> int | None:
        """The offset of the first byte that differs, other than those that a linker fills in."""
        found = self.image.read(part.start + shift, len(part), code=True)
        if found is None:
            return part.start
        text, filled = self.binary.text, bytearray(found)
        for at in self._fields_in(part):
            end = self._end_of(at)
            filled[at - part.start : end - part.start] = text[at:end]
        same = filled == text[part.start : part.stop]
        return None if same else next(at for at in part if filled[at - part.start] != text[at])

    def _differs_at(self, offset: int) -> ProofError:
        name, routine = self._routine(offset)
        return ProofError(f"{name} differs from the proved code at its byte {offset - routine.start}")

    def _follow(self, at: int, shift: int) -> None:
        """Checks what the field at this offset leads to in the file."""
        target, addend = self.binary.relocations[at]
        kind, original = self.binary.fields[at], self.binary.text[at : self._end_of(at)]
        reached = kind.target(original, self.image.read(at + shift, kind.size, code=True) or original, at + shift)
        if reached is None:
            raise self._differs_at(at)
        origin = reached - addend
        if target == TEXT:
            section = self.binary.section_at(addend + kind.bias)
            if (section, origin) != (self.binary.section_at(at), shift):
                self._section(section, origin)
        elif target in self.tables and self.image.undefined.get(origin) == target:
            self.elsewhere.add(target)
        else:
            data = self.binary.constants.get(target) or self.tables.get(target, b"")
            aligned = origin % max(self.binary.alignments.get(target, 1), 1) == 0
            same = data and aligned and self.image.read(origin, len(data), code=False) == data
            require(same, f"{self._routine(at).name} reads other bytes than those of {target}")

    def _section(self, section: range, shift: int) -> None:
        if (key := (section, shift)) not in self._faults:
            self._faults[key] = "its calls go round in a circle"
            try:
                if (at := self._difference(section, shift)) is not None:
                    raise self._differs_at(at)
                is_aligned = (section.start + shift) % self.binary.code_alignments.get(section, 1) == 0
                require(is_aligned, f"{self._routine(section.start).name} does not start where a linker would put it")
                for at in self._fields_in(section):
                    self._follow(at, shift)
                self._faults[key] = None
            except ProofError as error:
                self._faults[key] = str(error)
        if fault := self._faults[key]:
            raise ProofError(fault)

    def fault(self, export: str, address: int) -> str | None:
        """Why the code at an address is not the export, or None if it is."""
        start = self.binary.exports[export]
        try:
            self._section(self.binary.section_at(start), address - start)
        except ProofError as error:
            return str(error)
        return None

    def _places(self, routine: range) -> Iterator[int]:
        """Where the file has a routine's own instructions, whatever they call."""
        fields = self._fields_in(routine)
        starts, ends = [routine.start, *map(self._end_of, fields)], [*fields, routine.stop]
        longest = max(map(range, starts, ends), key=len)
        for found in self.image.search(self.binary.text[longest.start : longest.stop], code=True):
            if self._difference(routine, shift := found - longest.start) is None:
                yield routine.start + shift

    def candidates(self, export: str) -> Iterator[int]:
        """Where a file without symbols may have the export."""
        start = self.binary.exports[export]
        return self._places(range(start, self._routine(start).extent.stop))

    def routines_in_image(self) -> Iterator[tuple[str, int]]:
        """The name and address of each routine that is no export, and is too long to be there by chance."""
        for start, name in self._routines:
            routine = self._routine(start).extent
            if name not in self.binary.exports and len(routine) >= _DISTINCTIVE_BYTES:
                yield from ((name, address) for address in self._places(routine))

    def matched(self) -> Iterator[range]:
        """The addresses of the code that has been found right so far, on the way from an export."""
        for (section, shift), fault in self._faults.items():
            if not fault:
                yield range(section.start + shift, section.stop + shift)
