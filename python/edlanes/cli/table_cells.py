"""What the cells of a row show that `csv` does not: spaces around a delimiter, and other rows inside it."""

import itertools
import re
from collections.abc import Iterator

from .errors import RecordError
from .fields import Schema
from .ignored import SHORTEST_RECORD, check_ignored
from .table_header import Header

QUOTES_ADVICE = "if quotes are plain text in this file, try --no-quotes"
_REMEDY = "; look for a lost line end or a stray quote, or drop the columns that are not needed"
_LINE = re.compile(rb"[^\r\n]+")


class Cells:
    def __init__(self, header: Header, schema: Schema, quotes: bool) -> None:
        self._header = header
        key, message, signature = schema.fields
        self._sized_fields = key, signature
        self._is_text = message.encoding == "text"
        self._layout = schema.layout(header.names)
        self.ignored = [at for at in range(len(header.names)) if at not in self._layout[:3]]
        # The first column often has no name, and numbers the rows.
        self._unnamed = [at for at in self.ignored if at and not header.names[at]]
        self._named_width = max((at + 1 for at, name in enumerate(header.names) if name), default=0)
        delimiter = re.escape(header.delimiter)
        quoted = rf'(?:{" *+" if header.spaced else ""}"(?:[^"]++|"")*+"?)?' if quotes else ""
        self._cell = re.compile(rf"({quoted}[^{delimiter}\r\n]*+)(?:{delimiter}|[\r\n]*\Z)")
        self._field_like = re.compile(rf"[^{delimiter}\r\n]{{32,}}")

    def raw(self, text: str) -> Iterator[re.Match[str]]:
        """Each cell as it is written, in group 1."""
        return self._cell.finditer(text)

    def check_ignored(self, row: list[str]) -> None:
        """In a row that matches the header, each column vouches for its own cell. Otherwise they are one text."""
        texts = [row[at] for at in self.ignored if at < len(row)]
        if sum(map(len, texts)) < SHORTEST_RECORD:
            return
        if len(row) < self._named_width or any(row[at].strip() for at in self._unnamed if at < len(row)):
            texts = [self._header.delimiter.join(texts)]
        for text in texts:
            if len(text) >= SHORTEST_RECORD:
                check_ignored(text.encode("latin-1"), "in cells that are not verified", _REMEDY)

    def check_line_breaks(self, row: list[str], written: bytearray) -> None:
        """Two stray quotes make one cell of the end of a row, the start of another, and all that is between.

        This names the cause, and finds what `check_ignored` does not: rows in a message, and parts of rows.
        """
        delimiter, gaps = self._header.delimiter, len(self._header.names) - 1
        for at, cell in enumerate(row):
            if delimiter not in cell or not ("\n" in cell or "\r" in cell):
                continue
            has_key, has_signature = (any(map(field.fits, self._pieces(cell))) for field in self._sized_fields)
            if at == self._layout.message:
                swallowed = has_key and has_signature
            else:
                swallowed = (
                    has_signature
                    or (has_key and cell.count(delimiter) >= gaps)
                    or all(line[0].count(ord(delimiter)) == gaps for line in _LINE.finditer(written))
                )
            if swallowed:
                raise RecordError(f"a quoted cell holds what looks like another row ({QUOTES_ADVICE})")

    def _pieces(self, cell: str) -> Iterator[str]:
        return (found[0].strip('" ') for found in self._field_like.finditer(cell))

    def settle_spaces(self, row: list[str], written: bytearray) -> None:
        """A message in text is never trimmed, but for the one space after each delimiter of an `a, b, c` table."""
        if not self._is_text:
            return
        key_at, message_at, signature_at, _ = self._layout
        raw = row
        if self._header.spaced:  # then csv has dropped the spaces before each cell
            cells = itertools.islice(self.raw(written.decode("latin-1")), max(key_at, message_at, signature_at) + 1)
            raw = [found[1] for found in cells]
        # Spaces beside the key or the signature can only be padding, so they show how this row is written.
        pads_before = raw[max(key_at, signature_at)].startswith(" ")
        pads_after = raw[min(key_at, signature_at)].endswith(" ")
        message = raw[message_at]
        if self._header.spaced:
            if message.lstrip(" ") != row[message_at]:  # it is in quotes, which say where it starts and ends
                return
            if pads_before and message_at > 0:
                message = message.removeprefix(" ")
            row[message_at] = message
        if (pads_before and message.startswith(" ")) or (pads_after and message.endswith(" ")):
            raise RecordError("a space beside the delimiter may or may not be part of the message; remove such spaces")
