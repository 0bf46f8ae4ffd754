"""Finds a table's header, and accounts for every line above it."""

import csv
import sys
from collections.abc import Iterator
from typing import NamedTuple

from .batch import Batch
from .errors import InputError, RecordError, quoted
from .fields import Schema
from .ignored import SIGNATURE_DIGITS, check_ignored
from .source import as_text

DELIMITERS = ",\t;|"
# The header is looked for in this many lines, none of them longer than this.
HEADER_LINES = 100
HEADER_LENGTH = 1 << 16


class Header(NamedTuple):
    present: int  # how many of the three fields it names
    names: list[str]
    delimiter: str
    spaced: bool = False  # a space follows the delimiter, as in `a, b, c`


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def as_header(line: str, schema: Schema) -> Header:
    """The line's most promising reading as a header. A space is tried too, so that an error can name it."""
    readings = [Header(0, [], DELIMITERS[0])]
    for delimiter in DELIMITERS if len(line) < HEADER_LENGTH else "":
        names = _cells(line, delimiter)
        gaps = sum(map(bool, names)) - 1
        spaced = line.count(f"{delimiter} ") >= max(gaps, 1)
        readings.append(Header(schema.count_present(names), names, delimiter, spaced))
    best = max(readings, key=_promise)
    words = line.split() if len(line) < HEADER_LENGTH and len(best.names) == 1 else []
    return Header(len(schema.fields), words, " ") if schema.count_present(words) == len(schema.fields) else best


def _promise(header: Header) -> tuple[int, bool, int]:
    return header.present, header.delimiter != " ", len(header.names)


def find_header(lines: Iterator[str], schema: Schema, batch: Batch) -> Header | None:
    """Reads up to the header, and refuses in `batch` any line so far that may be a record. None if all are blank."""
    seen: dict[int, str] = {}
    best, best_number, number = None, 0, 0
    while number < HEADER_LINES or best is None:
        number += 1
        try:
            line = next(lines, None)
        except RecordError as error:
            raise InputError(f"line {number}: {error}") from None
        if line is None:
            break
        if len(line) >= HEADER_LENGTH:
            raise InputError(
                f"line {number} is past the limit of {HEADER_LENGTH:,} bytes for a header; drop the columns that are "
                "not needed, or put a header on top"
            )
        if not (line := as_text(line)).strip("\ufeff \t\r\n"):
            continue
        seen[number] = line
        header = as_header(line, schema)
        if not header.present and any(len(name) >= SIGNATURE_DIGITS for name in header.names):
            header = Header(0, [], header.delimiter)  # its values are not to be shown as names
        if best is None or _promise(header) > _promise(best):
            best, best_number = header, number
        if header.present == len(schema.fields) and header.delimiter != " ":
            break
    if best is not None:
        _check_header(best, best_number, schema)
        _account_for(seen, best, schema, batch)
    return best


def _check_header(header: Header, number: int, schema: Schema) -> None:
    if header.delimiter == " ":
        raise InputError(f"the header on line {number} is separated by spaces; use commas, tabs, semicolons or bars")
    # A binary file is not echoed, since it might be a private key.
    is_text = "".join(header.names).encode(errors="ignore").decode().isprintable()
    plausible = is_text and len(header.names) >= len(schema.fields)
    if not header.present and not plausible:
        names = ",".join(field.name for field in schema.fields)
        raise InputError(f"the input is neither JSON nor a table with a header; put a line such as `{names}` on top")
    try:
        schema.layout(header.names)
    except RecordError as error:
        raise InputError(f"the header on line {number}: {error}") from None


def _account_for(seen: dict[int, str], header: Header, schema: Schema, batch: Batch) -> None:
    """`seen` has the lines that are not blank, by number, and the header is the last."""
    *above, header_number = seen
    for number in above:
        try:
            check_ignored(seen[number].encode(errors="surrogateescape"), "above the header")
            _skip_title(seen[number], number, header, schema)
        except RecordError as error:
            batch.refuse(number, str(error))
    # No column keeps these lines apart, so those that passed are one text with the header.
    rest = "".join(line for number, line in seen.items() if number not in batch.places)
    try:
        check_ignored(rest.encode(errors="surrogateescape"), "in or above the header", "; a line end may be missing")
    except RecordError as error:
        batch.refuse(header_number, str(error))


def _skip_title(line: str, number: int, header: Header, schema: Schema) -> None:
    """Raises RecordError for what is left of a row."""
    layout = schema.layout(header.names)
    key, _, signature = schema.fields
    cells = _cells(line, header.delimiter) + [""] * len(header.names)
    if key.fits(cells[layout.key]) or signature.fits(cells[layout.signature]):
        raise RecordError("this looks like part of a record, but is above the header")
    if any(cells):
        print(f"edlanes: skipped line {number}, above the header: {quoted(line.strip())}", file=sys.stderr)
