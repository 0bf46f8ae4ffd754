"""Records from JSON Lines, and from JSON that is laid out freely."""

import contextlib
import json
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from .batch import Batch
from .errors import RecordError
from .fields import Schema, json_kind
from .ignored import MIXED_ENCODINGS, holds_misread_record
from .json_document import TOO_DEEP, Document
from .json_events import COMMENT, read_events
from .json_paths import directions, flattened, parents
from .source import BLOCK_LINES, LONG_LINE, line_blocks, oversized_cause
from .uniform import uniform_columns

# An object becomes a tuple of pairs, which keeps repeated names. Unlike an int, a Decimal may be of any length.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=Decimal)
_MORE = "more after the first value"
_GLANCE = 1 << 20  # bytes of an oversized line that are read, to see whether it is an object around the records


def _not_json(error: json.JSONDecodeError, column: int) -> str:
    comment = error.doc.startswith(("#", "//", "/*", "```"), error.pos)
    cause = COMMENT if comment else error.msg.removesuffix(" at").lower()
    return f"not JSON: {cause} at column {column}"


class _Objects:
    """Adds parsed JSON values to a batch. A file's objects mostly share their names, so the layout is remembered."""

    def __init__(self, schema: Schema, limit: int) -> None:
        self._schema, self._limit = schema, limit
        self._layout = lru_cache(maxsize=4)(schema.layout)
        self._parents = parents(schema.paths)

    def add(self, batch: Batch, place: int, value: object) -> None:
        if type(value) is not tuple:
            example = '{"public_key": ..., "message": ..., "signature": ...}'
            batch.refuse(place, f"this is {json_kind(value)}, not a JSON object such as {example}")
            return
        names: Sequence[str] = ()
        try:
            pairs = flattened(value, self._parents) if self._parents else value
            names, values = zip(*pairs) if pairs else ((), ())  # noqa: B905
            batch.add(place, values, self._layout(names))
        except RecordError as error:
            advice = directions(value, names, self._schema) if names else None
            batch.refuse(place, advice or str(error))

    def with_directions(self, cause: str, unfinished: object) -> str:
        """A record that is too long, or that breaks off, may really be an object around the records."""
        if not isinstance(unfinished, tuple):
            return cause
        return directions(unfinished, [name for name, _ in unfinished], self._schema) or cause

    def add_uniform(self, batch: Batch, first_place: int, lines: list[bytes]) -> bool:
        """Adds all the lines by the short cut, or none."""
        if max(map(len, lines)) > min(self._limit, LONG_LINE):
            return False
        if (uniform := uniform_columns([line.decode("utf-8", "surrogateescape") for line in lines])) is None:
            return False
        names, columns = uniform
        try:
            batch.add_columns(first_place, columns, self._layout(names))
        except RecordError:
            return False
        return True

    def add_line(self, batch: Batch, place: int, data: bytes) -> None:
        if len(data) > min(self._limit, LONG_LINE):
            self._add_long_line(batch, place, data)
            return
        line = data.decode("utf-8", "surrogateescape")
        # A byte order mark is left in the middle when files are joined.
        if not (text := line.strip(" \t\r\n\ufeff")):
            return
        try:
            value, end = _DECODER.raw_decode(text)
            if end < len(text):
                raise json.JSONDecodeError(_MORE, text, end)
        except json.JSONDecodeError as error:
            cause = _not_json(error, line.index(text) + error.pos + 1)
            batch.refuse(place, MIXED_ENCODINGS if holds_misread_record(data) else cause)
        except RecursionError:
            batch.refuse(place, TOO_DEEP)
        else:
            self.add(batch, place, value)

    def _add_long_line(self, batch: Batch, place: int, data: bytes) -> None:
        document = Document(self._schema, self._limit, open_arrays=False)
        oversized = len(data) > self._limit  # then its start is read only for what it may tell
        end = min(self._limit, _GLANCE) if oversized else len(data)
        blocks = (data[at : min(at + LONG_LINE, end)] for at in range(0, end, LONG_LINE))
        values: list[object] = []
        cause = None
        try:
            with contextlib.closing(read_events(blocks, self._limit)) as stream:
                for events in stream:
                    values += document.feed(events)
                    if len(values) > 1:
                        raise RecordError(f"not JSON: {_MORE}")
        except RecordError as error:
            cause = str(error).removesuffix(" at line 1")
        if oversized:
            cause = oversized_cause(self._limit)
        if cause:
            batch.refuse(place, self.with_directions(cause, document.unfinished()))
        elif values:
            self.add(batch, place, values[0])


def read_json_lines(blocks: Iterable[bytes], schema: Schema, limit: int) -> Iterator[Batch]:
    objects = _Objects(schema, limit)
    first = 1
    for lines in line_blocks(blocks, limit):
        batch = Batch(schema)
        if not objects.add_uniform(batch, first, lines):
            for number, line in enumerate(lines, first):
                objects.add_line(batch, number, line)
        first += len(lines)
        yield batch


def read_json_document(blocks: Iterable[bytes], schema: Schema, limit: int, paths: Sequence[str]) -> Iterator[Batch]:
    """Reads arrays, or indented objects one after another as jq prints them. Records go by number, not line."""
    objects, document = _Objects(schema, limit), Document(schema, limit, paths)
    batch, number = Batch(schema, unit="record"), 0
    try:
        for events in read_events(blocks, limit):
            for value in document.feed(events):
                number += 1
                objects.add(batch, number, value)
                if number % BLOCK_LINES == 0:
                    yield batch
                    batch = Batch(schema, unit="record")
            yield batch
            batch = Batch(schema, unit="record")
    except RecordError as error:
        cause = str(error) if paths else objects.with_directions(str(error), document.unfinished())
        batch.refuse(number + 1, f"{cause}; nothing after it was read")
        yield batch
    else:
        document.finish()
