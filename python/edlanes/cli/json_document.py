"""Picks the records out of a stream of JSON events, and keeps no more of each than is needed to judge it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from .errors import InputError, RecordError, quoted
from .fields import Schema, simplified
from .json_events import MARK, Events, unmarked
from .json_paths import dotted, records_advice
from .jwk import JWK_MEMBERS
from .source import oversized_cause

TOO_DEEP = "the JSON is nested too deeply"
_MAX_DEPTH = 1000
# A parsed value takes up to fifty times the room of its text. So a record keeps this many values, which serve to word
# an error, and after them only those under a name that is looked for.
_SPARE_VALUES = 2000
_MAX_VALUES = 20_000
_JWK_ELEMENTS = 4  # enough to judge a JWK's `keys` or `key_ops`


class _Open:
    """An object or an array whose end is still to come."""

    __slots__ = ("holds_records", "kept_before", "members", "name")

    def __init__(self, is_array: bool, kept_before: int, holds_records: bool) -> None:
        self.members: list[tuple[Any, object]] = []
        self.name: Any = 0 if is_array else ""  # of the member that is being read, or in an array its index
        self.kept_before = kept_before  # how many values were being kept when it opened
        self.holds_records = holds_records

    def value(self, *more: tuple[Any, object]) -> object:
        """An object is a tuple of pairs, and an array a dict by index."""
        members = (*self.members, *more)
        return dict(members) if isinstance(self.name, int) else members


class Document:
    """Records are the elements of the arrays at `paths`. With no paths they are the outermost values, or, if
    `open_arrays`, the elements of those that are arrays."""

    def __init__(self, schema: Schema, limit: int, paths: Sequence[str] = (), open_arrays: bool = True) -> None:
        self._schema, self._limit, self._open_arrays = schema, limit, open_arrays
        self._paths = {simplified(path): path for path in paths}
        self._path_depth = max((path.count(".") + 1 for path in paths), default=0)
        self._wanted = {simplified(run) for path in (*schema.paths, *JWK_MEMBERS) for run in _runs(path)}
        self._stack = [_Open(is_array=False, kept_before=0, holds_records=not paths)]
        self._among_records = not paths
        self._kept = 0  # values in the containers that are open
        self._size = 0  # of the record so far: its events, and the characters of its strings
        self._found: set[str] = set()  # the paths met in this document
        self._ever_found: set[str] = set()
        self._complaint: str | None = None

    def feed(self, events: Events) -> Iterator[object]:
        """The records that these events complete. It runs for every event, so it keeps its state in locals."""
        stack, limit = self._stack, self._limit
        top, kept, size = stack[-1], self._kept, self._size
        for event, value in events:
            size += 1
            kept_before = kept
            if event == "string" or event == "map_key":
                size += len(value)
                if MARK in value:
                    value = unmarked(value)
                if event == "map_key":
                    top.name = value
                    continue
            elif event == "start_map" or event == "start_array":
                top = self._open(event == "start_array", kept)
                if top.holds_records:
                    size = 0
                continue
            elif event == "end_map" or event == "end_array":
                closed = stack.pop()
                top, value, kept_before = stack[-1], closed.value(), closed.kept_before
                if closed.holds_records:
                    self._among_records = top.holds_records
                    if top.holds_records:
                        continue
            elif event == "number":
                value = Decimal(value) if isinstance(value, int) else float(value)

            # A value is complete, and `top` is what holds it.
            if not self._among_records:
                value = self._pass_over(value)
            elif size > limit:
                raise RecordError(oversized_cause(limit))
            name = top.name
            if isinstance(name, int):
                top.name += 1
            if top.holds_records:
                kept, size = kept_before, 0
                yield value
            elif top is not stack[0] and (kept_before < _SPARE_VALUES or self._is_wanted(name)):
                top.members.append((name, value))
                kept += 1
                if kept > _MAX_VALUES:
                    raise RecordError("a name that is looked for is there thousands of times")
            else:
                kept = kept_before
        self._kept, self._size = kept, size

    def _is_wanted(self, name: str | int) -> bool:
        """Whether the value that has just been read, under this name or index, is one that is looked for."""
        if simplified(str(name)) in self._wanted:
            return True
        return isinstance(name, int) and name < _JWK_ELEMENTS and self._stack[-2].name in JWK_MEMBERS

    def _open(self, is_array: bool, kept: int) -> _Open:
        depth = len(self._stack) - 1
        if depth > _MAX_DEPTH:
            raise RecordError(TOO_DEEP)
        if self._among_records:
            holds_records = is_array and not depth and self._open_arrays
        else:
            holds_records = self._among_records = is_array and self._chosen() is not None
        self._stack.append(_Open(is_array, kept, holds_records))
        return self._stack[-1]

    def _path(self) -> list[str | int]:
        return [container.name for container in self._stack[1:]]

    def _chosen(self) -> str | None:
        """The path, as it was given, if the value that is being read is at one."""
        depth = len(self._stack) - 1
        return self._paths.get(simplified(dotted(self._path()))) if 0 < depth <= self._path_depth else None

    def _pass_over(self, value: object) -> object:
        """Looks at a whole value that is not in a record, and returns what is worth keeping of it."""
        if (path := self._chosen()) is not None:
            if path in self._found:
                self._complain(f"{quoted(path)} is there more than once; keep one")
            elif not isinstance(value, dict):
                self._complain(self._no_array(path, self.unfinished(value)))
            self._found.add(path)
        if len(self._stack) == 1:
            if not self._found:  # this explains any records that were passed over, so it comes first
                self._complaint = self._no_array(next(iter(self._paths.values())), value)
            self._ever_found |= self._found
            self._found.clear()
        if isinstance(value, tuple) and self._complaint is None and self._schema.is_record([name for name, _ in value]):
            *parent, last = self._path() or [""]
            remedy = f"; add --records {quoted(dotted(parent))}" if parent and isinstance(last, int) else ""
            place = quoted(dotted([*parent, last])) if last != "" else "the top of a document"
            self._complain(f"the record at {place} is outside --records, and was not checked{remedy}")
        return value if isinstance(value, tuple | dict) else None

    def _no_array(self, path: str, document: object) -> str:
        cause = f"a document has no array at {quoted(path)}"
        if advice := records_advice(document, self._schema):
            return f"{cause}; try {advice}"
        return f"{cause}; leave out --records" if isinstance(document, dict) else cause

    def _complain(self, cause: str) -> None:
        self._complaint = self._complaint or cause

    def unfinished(self, value: object = None) -> object:
        """As much of the outermost value as has been read, with `value` as its latest part."""
        for container in reversed(self._stack[1:]):
            value = container.value((container.name, value))
        return value

    def finish(self) -> None:
        """Raises InputError unless the arrays at the paths were there, once each, and held every record."""
        for path in self._paths.values():
            if path not in self._ever_found:
                self._complain(self._no_array(path, None))
        if self._complaint is not None:
            raise InputError(self._complaint)


def _runs(path: str) -> Iterator[str]:
    """The names that a dotted path may be made of, since a name may itself hold dots."""
    names = path.split(".")
    return (".".join(names[start:end]) for end in range(len(names) + 1) for start in range(end))
