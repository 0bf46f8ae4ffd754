"""Dotted paths into a parsed JSON value: following those that were given, and suggesting those that were not.

An object is a tuple of pairs, which keeps repeated names. An array is a list, or a dict by index if it is not whole.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .errors import RecordError, quoted
from .fields import Field, Schema, simplified

Path = tuple[str | int, ...]

# How far to look for a field that is missing.
_SEARCH_DEPTH = 16
_SEARCH_VALUES = 5000


def _members(value: object) -> Iterable[tuple[Any, object]]:
    if isinstance(value, dict):
        return value.items()
    if isinstance(value, list):
        return enumerate(value)
    return value if isinstance(value, tuple) else ()


def dotted(path: Iterable[str | int]) -> str:
    return ".".join(str(name)[:1000] for name in path)


def parents(paths: Iterable[str]) -> frozenset[str]:
    """The simplified names of what the paths lead through: `a` and `a.b` for `a.b.c`."""
    return frozenset(simplified(path[:at]) for path in paths for at, char in enumerate(path) if char == "." and at)


def flattened(value: object, through: frozenset[str], prefix: str = "") -> list[tuple[str, object]]:
    """The members, and under dotted names the members of those that a path leads through."""
    pairs, entered = [], set()
    for name, member in _members(value):
        path = f"{prefix}{name}"
        pairs.append((path, member))
        if (simple := simplified(path)) in through:
            if simple in entered:
                raise RecordError(f"{quoted(path)} is there more than once; keep one")
            entered.add(simple)
            pairs += flattened(member, through, f"{path}.")
    return pairs


def _walk(value: object, path: Path = ()) -> Iterator[tuple[Path, object]]:
    if len(path) >= _SEARCH_DEPTH:
        return
    for name, member in _members(value):
        yield (*path, name), member
        yield from _walk(member, (*path, name))


def _find(value: object, field: Field) -> Path | None:
    wanted = simplified(field.name.rpartition(".")[2])
    paths = (path for path, _ in itertools.islice(_walk(value), _SEARCH_VALUES))
    return next((path for path in paths if len(path) > 1 and simplified(str(path[-1])) == wanted), None)


def records_advice(value: object, schema: Schema) -> str | None:
    """The option that reads the first array that holds a signature, or else the first that holds objects."""
    paths = [path for path, member in itertools.islice(_walk(value), _SEARCH_VALUES) if isinstance(member, tuple)]
    for path in [_find(value, schema.fields[-1]) or (), *paths]:
        if indices := [at for at, name in enumerate(path) if isinstance(name, int) and at]:
            return f"--records {quoted(dotted(path[: indices[-1]]))}"
    return None


def directions(value: object, names: Sequence[str], schema: Schema) -> str | None:
    """What to say of an object whose missing fields are deeper down."""
    missing = [field for field in schema.fields if not field.positions(names)]
    if not missing:
        return None
    found = {field: path for field in missing if (path := _find(value, field))}
    all_in_arrays = all(any(isinstance(name, int) for name in path) for path in found.values())
    # An envelope often has a message or a signature of its own.
    is_envelope = len(missing) == len(schema.fields) or all(_find(value, field) for field in schema.fields)
    if all_in_arrays and is_envelope and (advice := records_advice(value, schema)):
        return f"the records are in an array inside this object; give {advice}"
    if not found:
        return None
    options = " ".join(f"--{field.role.option}-field {quoted(dotted(path))}" for field, path in found.items())
    return f"no {' or '.join(field.name for field in missing)} at the top of the object; give {options}"
