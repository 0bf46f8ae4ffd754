"""Records from CSV and TSV."""

import csv
import itertools
from collections import deque
from collections.abc import Iterable, Iterator

from .batch import Batch
from .errors import RecordError
from .fields import Schema
from .ignored import MIXED_ENCODINGS, SIGNATURE_DIGITS, holds_misread_record
from .source import LONG_LINE, as_text, line_blocks, oversized_cause
from .table_cells import QUOTES_ADVICE, Cells
from .table_header import HEADER_LENGTH, Header, find_header

# No header has more, and each cell takes up to thirty times the room of its text.
MAX_CELLS = HEADER_LENGTH


class _Lines:
    """Lines for csv.reader, one at a time, with limits on those of one row together.

    Each byte stands as one character, because a single emoji would make a string take four bytes for each.
    """

    def __init__(self, blocks: Iterable[bytes], limit: int) -> None:
        self._blocks = line_blocks(blocks, limit)
        self._limit = limit
        self._ready: deque[bytes] = deque()
        self.cells: Cells | None = None
        self.number = self.blocks_read = 0
        self.start_row()

    def start_row(self) -> None:
        self.row = bytearray()  # as it is written
        self._counted = 0  # its length when its cells were last counted

    @property
    def drained(self) -> bool:
        return not self._ready

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if not self._ready:
            block = next(self._blocks)
            self._ready.extend(block)
            block.clear()
            self.blocks_read += 1
        line = self._ready.popleft()
        self.number += 1
        if self.cells is None:
            self.start_row()
        if len(self.row) + len(line) > self._limit:
            raise RecordError(oversized_cause(self._limit))
        self.row += line
        # A long row's cells are counted each time that it has grown by an eighth, which takes linear time in all.
        if self.cells is not None and len(self.row) > self._counted * 9 // 8 + MAX_CELLS:
            self._counted = len(self.row)
            if next(itertools.islice(self.cells.raw(self.row.decode("latin-1")), MAX_CELLS + 1, None), None):
                raise RecordError(f"the row is past the limit of {MAX_CELLS:,} cells")
        return line.decode("latin-1")


def _check_width(row: list[str], names: list[str], needed: int) -> None:
    """Spreadsheets add and drop empty cells at the end. Any other difference may have shifted the fields."""
    if len(row) < needed or any(as_text(cell).strip() for cell in row[len(names) :]):
        hint = "; a cell that holds the delimiter needs quotes" if len(row) > len(names) else ""
        raise RecordError(f"the row has {len(row)} cells, and the header {len(names)}{hint}")


def _rows(lines: _Lines, header: Header, quotes: bool) -> Iterator[list[str]]:
    return csv.reader(
        lines,
        delimiter=header.delimiter,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        skipinitialspace=header.spaced,
        strict=True,
    )


def read_table(blocks: Iterable[bytes], schema: Schema, limit: int, quotes: bool) -> Iterator[Batch]:
    csv.field_size_limit(min(max(limit, HEADER_LENGTH), 2**31 - 1))
    lines, batch = _Lines(blocks, limit), Batch(schema)
    header = find_header(lines, schema, batch)
    if header is None:
        return
    names, layout = header.names, schema.layout(header.names)
    needed = max(layout.key, layout.message, layout.signature) + 1
    cells = lines.cells = Cells(header, schema, quotes)
    rows = _rows(lines, header, quotes)
    first_block = lines.blocks_read
    while True:
        if lines.drained or lines.blocks_read > first_block + 1:
            yield batch
            batch, first_block = Batch(schema), lines.blocks_read
        number = lines.number + 1
        lines.start_row()
        try:
            row = next(rows, None)
            if row is None:
                break
            if len(lines.row) > LONG_LINE:  # a reader never gives back its buffer, of four bytes a character
                rows = _rows(lines, header, quotes)
            if _is_filler(row, names, layout.signature):
                continue
            if lines.number > number:
                cells.check_line_breaks(row, lines.row)
            if not lines.row.isascii() and holds_misread_record(bytes(lines.row)):
                raise RecordError(MIXED_ENCODINGS)
            if cells.ignored:
                cells.check_ignored(row)
            if len(row) != len(names):
                _check_width(row, names, needed)
                row += [""] * (len(names) - len(row))
            cells.settle_spaces(row, lines.row)
            if not lines.row.isascii():
                lines.start_row()
                row = list(map(as_text, row))
            batch.add(number, row, layout)
        except (csv.Error, RecordError) as error:
            batch.refuse(number, _cause(error, number, lines.number))
        row = None  # so that a large row is freed before the next is read
    yield batch


def _is_filler(row: list[str], names: list[str], signature_at: int) -> bool:
    """An empty row, or the header again, as where two files were joined."""
    if len(row) > signature_at and len(row[signature_at]) >= SIGNATURE_DIGITS:
        return False
    if any(len(cell) > HEADER_LENGTH for cell in row):
        return False
    cells = [as_text(cell).lstrip("\ufeff").strip(' \t"') for cell in row]
    return not any(cells) or cells == names


def _cause(error: Exception, first: int, last: int) -> str:
    cause = str(error)
    if isinstance(error, csv.Error):
        cause = f"a quote is misplaced or never closed, or a space follows a closing one ({QUOTES_ADVICE})"
    return cause if first == last else f"{cause}; the row takes in lines {first} to {last}"
