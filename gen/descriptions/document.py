"""Typed access to a TOML file, with errors that name the field and the line."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from ..errors import GeneratorError

KeyPath = tuple[str, ...]
_LARGEST_FILE = 1 << 20
_LONGEST_LINE = 2000  # a longer key or number would take long to read, or be too long to print
_QUOTED = r"""\"(?:\\.|[^"\\])*+"|'[^']*+'"""
_KEY = re.compile(rf"\s*+(?P<header>\[++)?(?P<key>(?:{_QUOTED}|[\w\s.-])++)(?(header)\]|=)")


def names_file(request: str) -> bool:
    """Whether an option's value stands for a file or a pipe, and is no misspelt name."""
    path = Path(request)
    return path.suffix == ".toml" or len(path.parts) > 1 or path.is_file() or path.is_fifo()


def read_document(path: Path, what: str) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise GeneratorError(f"cannot read the {what} {path}: {error.strerror}") from None
    if len(data) > _LARGEST_FILE:  # before decoding, since the cut may fall inside a character
        raise GeneratorError(f"{path} is over {_LARGEST_FILE >> 20} MiB; give a {what} in TOML")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise GeneratorError(f"{path} is not UTF-8 text; give a {what} in TOML") from None


def _path_of(key: str) -> KeyPath:
    """Empty for what only looks like a key, as a line inside a long string may."""
    path: list[str] = []
    with suppress(ValueError):
        value = tomllib.loads(f"{key} = 0")
        while value:
            name, value = value.popitem()
            path.append(name)
    return tuple(path)


def _key_lines(text: str) -> Iterator[tuple[KeyPath, int]]:
    """The full path of the table or key that each line opens. tomllib keeps no positions."""
    table: KeyPath = ()
    for number, line in enumerate(text.split("\n"), start=1):
        if (match := _KEY.match(line)) and (path := _path_of(match["key"])):
            table = path if match["header"] else table
            yield (table if match["header"] else table + path), number


@dataclass(frozen=True)
class Table:
    values: dict[str, Any]
    path: KeyPath
    origin: str
    text: str

    @staticmethod
    def parse(text: str, origin: str) -> Table:
        for number, line in enumerate(text.split("\n"), start=1):
            if len(line) > _LONGEST_LINE:
                raise GeneratorError(f"{origin}, line {number} is past the limit of {_LONGEST_LINE} characters")
        try:
            return Table(tomllib.loads(text), (), origin, text)
        except (ValueError, RecursionError) as error:
            raise GeneratorError(f"{origin} is not TOML: {error}") from None

    def fail(self, key: str, problem: str) -> NoReturn:
        """Points at the key's line or, if it has none, at that of the nearest table round it."""
        path, lines = (*self.path, key), list(_key_lines(self.text))
        prefixes = [path[:length] for length in range(len(path), 0, -1)]
        near = (line for prefix in prefixes for each, line in sorted(lines) if each[: len(prefix)] == prefix)
        raise GeneratorError(f"{self.origin}, line {next(near, 1)}: {'.'.join(path)} {problem}")

    def require_version(self, version: int) -> None:
        if self.get("version", int, str(version)) != version:
            self.fail("version", f"is {self.values['version']}, and this release reads version {version}")

    def allow(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                self.fail(key, f"is unknown; give one of {', '.join(keys)}")

    def get(self, key: str, kind: type, wanted: str, default: object = None) -> Any:
        """With no default, the key must be there."""
        if key not in self.values:
            return self.fail(key, f"is missing; give {wanted}") if default is None else default
        if type(self.values[key]) is not kind:
            self.refuse(key, wanted)
        return self.values[key]

    def refuse(self, key: str, wanted: str) -> NoReturn:
        self.fail(key, f"is {self.values[key]!r:.60}; give {wanted}")

    def table(self, key: str, *, optional: bool = False) -> Table:
        values = self.get(key, dict, "a table", {} if optional else None)
        return Table(values, (*self.path, key), self.origin, self.text)

    def integer(self, key: str, least: int, most: int, default: int | None = None) -> int:
        wanted = f"a whole number from {least} to {most}"
        value: int = self.get(key, int, wanted, default)
        return value if least <= value <= most else self.refuse(key, wanted)

    def string(self, key: str, default: str | None = "") -> str:
        return str(self.get(key, str, "text in quotes", default))

    def one_of(self, key: str, values: Collection[Any], default: object = None) -> Any:
        wanted = f"one of {', '.join(map(str, values))}"
        if key not in self.values:
            return self.get(key, str, wanted, default)
        value = self.values[key]
        return (
            value if any(type(each) is type(value) and each == value for each in values) else self.refuse(key, wanted)
        )
