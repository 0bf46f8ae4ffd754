"""Tells the format from the start of the input, whatever the file is called, and runs its reader."""

import itertools
import re
from collections.abc import Iterator, Sequence

from .batch import Batch
from .fields import Schema
from .json_reader import read_json_document, read_json_lines
from .table_header import DELIMITERS, HEADER_LENGTH, HEADER_LINES, as_header
from .table_reader import read_table

FORMATS = ("jsonl", "json", "csv")

_DOCUMENT = re.compile(
    r"""\[ \s*+ (?: [^{\]\r\n]*, \s*+ )? \{                           # an array with an object in it
      | \[ [ \t]* [\r\n]                                              # an indented array
      | \{ (?: [^\r\n]* [\[{,] )? [ \t]*+ [\r\n] \s*+ "               # an object that goes on with a member,
      | \{ (?> [^\r\n]*? \[ ) (?: [^\r\n]* [\[,] )? [ \t]*+ [\r\n] \s*+ \{    # or with an element
    """,
    re.VERBOSE,
)
_COMMENTS = re.compile(r"\A(?:(?:#|//|/\*|```)[^\r\n]*+[\r\n]\s*+)++")
# JSON whose first line has not ended, or has ended in the middle of a value.
_UNDECIDED = re.compile(r"([\[{][^\r\n]*+((?<![}\]])\s*)?)?")


def _detect(head: bytes, schema: Schema, complete: bool) -> str | None:
    """None if it takes more of the input to tell. A bad first line does not keep JSON Lines from being recognised."""
    text = head.decode(errors="replace").lstrip()
    uncommented = _COMMENTS.sub("", text)  # so that a document gets one error for them, and not one for each line
    if _DOCUMENT.match(uncommented):
        return "json"
    if not complete and _UNDECIDED.fullmatch(uncommented):
        return None
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text, maxsplit=HEADER_LINES)[:HEADER_LINES]]
    for line in lines:
        if line.startswith("{"):
            return "jsonl"
        if as_header(line, schema).present == len(schema.fields):
            return "csv"
    if not complete:
        return None
    tabular = any(line.count(delimiter) for line in lines if not line.startswith("[") for delimiter in DELIMITERS)
    if tabular:
        return "csv"
    return "json" if text.startswith("[") else "jsonl"


def read_records(
    blocks: Iterator[bytes], schema: Schema, limit: int, format_name: str | None, quotes: bool, paths: Sequence[str]
) -> Iterator[Batch]:
    format_name = "json" if paths else format_name
    seen: list[bytes] = []
    while format_name is None:
        block = next(blocks, None)
        seen.append(block or b"")
        head = b"".join(seen)
        # An object that is past the limit is refused at once, without waiting for the end of its line.
        enough = min(limit, HEADER_LENGTH) if head.startswith(b"{") else HEADER_LENGTH
        format_name = _detect(head, schema, complete=block is None or len(head) > enough)
    blocks = itertools.chain(seen, blocks)
    if format_name == "csv":
        return read_table(blocks, schema, limit, quotes)
    if format_name == "jsonl":
        return read_json_lines(blocks, schema, limit)
    return read_json_document(blocks, schema, limit, paths)
