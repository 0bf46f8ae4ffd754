"""Cuts a header into statements, and compares those with the statements that it must have.

A statement is a directive or a whole declaration, with the conditions that it stands under. No macro is expanded and no
condition is evaluated, so two headers with the same statements mean the same in every build. They may differ in white
space, comments, the base of a number, the names of parameters, and the order of their declarations.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from os.path import commonprefix
from typing import NamedTuple

from ..errors import ProofError, require
from .lines import TextError

_TOKEN = re.compile(r'(?<=^#define )\w+\(|"[^"]*"|\d[\w.]*|\w+|\S')  # a macro's bracket must touch its name
_HEXADECIMAL = re.compile(r"0x[0-9a-fA-F]+")
_LINKAGE = ('extern "C" {', "}")
_END_OF_DIRECTIVE = "\n"


class LogicalLine(NamedTuple):
    number: int
    text: str


@dataclass
class Statement:
    conditions: tuple[str, ...]  # the outermost first. That of an #else has the directives before it too
    tokens: list[str] = field(default_factory=list)  # each parameter's name is replaced by its place
    lines: list[LogicalLine] = field(default_factory=list)  # of each token
    parameters: list[str] = field(default_factory=list)

    @property
    def meaning(self) -> tuple[tuple[str, ...], ...]:
        return self.conditions, tuple(self.tokens)

    def number_parameters(self) -> None:
        """Every parameter is a pointer, or else the method. A name that hides another one changes that as well."""
        for star, name, after in zip(self.tokens, self.tokens[1:], self.tokens[2:], strict=False):
            if star == "*" and after in (",", ")") and name[0].islower() and name not in self.parameters:
                self.parameters.append(name)
        places = {name: f"parameter {place}" for place, name in enumerate(self.parameters)}
        self.tokens = [places.get(token, token) for token in self.tokens]


def _tokens(text: str) -> list[str]:
    return [str(int(token, 16)) if _HEXADECIMAL.fullmatch(token) else token for token in _TOKEN.findall(text)]


def logical_lines(text: str) -> Iterator[LogicalLine]:
    """Those that are not empty, with single spaces. The text has no comments."""
    number = 1
    for physical in re.split(r"(?<!\\)\n", text):
        if line := " ".join(physical.replace("\\\n", "").split()):
            yield LogicalLine(number, line)
        number += 1 + physical.count("\n")


class _Cutter:
    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.conditions: list[str] = []
        self.open: Statement | None = None
        self.braces = 0

    def read(self, line: LogicalLine) -> None:
        tokens = _tokens(line.text)
        is_directive = line.text.startswith("#")
        if self.open and is_directive:
            self._add([*tokens, _END_OF_DIRECTIVE], line)
        elif re.match(r"#(if|elif|else|endif)", line.text):
            self._condition(line, " ".join(tokens))
        elif not self.open and (is_directive or line.text in _LINKAGE):
            self._add(tokens, line)
            self._finish()
        else:
            for token in tokens:
                self._declare(token, line)

    def _condition(self, line: LogicalLine, directive: str) -> None:
        if line.text.startswith("#if"):
            if self.statements and not self.conditions:
                raise TextError(line.number, f"`{line.text}` is outside the header's guard")
            self.conditions.append(directive)
        elif not self.conditions:
            raise TextError(line.number, f"`{line.text}` has no #if")
        elif line.text == "#endif":
            self.conditions.pop()
        else:
            self.conditions[-1] += f" {directive}"

    def _add(self, tokens: Sequence[str], line: LogicalLine) -> Statement:
        self.open = self.open or Statement(tuple(self.conditions))
        self.open.tokens += tokens
        self.open.lines += [line] * len(tokens)
        return self.open

    def _declare(self, token: str, line: LogicalLine) -> None:
        statement = self._add([token], line)
        self.braces += {"{": 1, "}": -1}.get(token, 0)
        last = "}" if statement.tokens[0] == "static" else ";"
        if token == last and not self.braces:
            statement.number_parameters()
            self._finish()

    def _finish(self) -> None:
        assert self.open
        self.statements.append(self.open)
        self.open = None


def cut(text: str) -> list[Statement]:
    cutter = _Cutter()
    for line in logical_lines(text):
        cutter.read(line)
    if cutter.open:
        raise TextError(cutter.open.lines[0].number, "the declaration has no end")
    require(not cutter.conditions, "an #if has no #endif")
    return cutter.statements


def _shared_tokens(one: Statement, other: Statement) -> int:
    return len(commonprefix([one.tokens, other.tokens]))


def _shown(line: LogicalLine) -> str:
    return f"`{line.text}`"


def _difference(found: Statement | None, wanted: Statement | None) -> ProofError:
    if found is None:
        assert wanted
        return ProofError(f"it lacks {_shown(wanted.lines[0])}")
    first = found.lines[0]
    if wanted is None:
        return TextError(first.number, f"the audit knows of no {_shown(first)}")
    if found.tokens == wanted.tokens:
        return TextError(first.number, f"{_shown(first)} must stand under `{'`, `'.join(wanted.conditions)}`")
    at = min(_shared_tokens(found, wanted), len(found.tokens) - 1, len(wanted.tokens) - 1)
    return TextError(found.lines[at].number, f"{_shown(found.lines[at])} should be {_shown(wanted.lines[at])}")


def _require_same_set(found: Sequence[Statement], wanted: Sequence[Statement]) -> None:
    missing = {each.meaning: each for each in wanted}
    unknown = []
    for statement in found:
        if (twin := missing.pop(statement.meaning, None)) is None:
            unknown.append(statement)
        elif any(
            name != right and name in twin.parameters
            for name, right in zip(statement.parameters, twin.parameters, strict=True)
        ):
            line = statement.lines[0]
            raise TextError(line.number, f"the parameters in {_shown(line)} should be {', '.join(twin.parameters)}")
    if unknown:
        nearest = max(missing.values(), key=lambda each: _shared_tokens(unknown[0], each), default=None)
        raise _difference(unknown[0], nearest)
    if missing:
        raise _difference(None, next(iter(missing.values())))


class Expected(NamedTuple):
    """A header's text, less its guard. Only the order of `body` is free, so no condition in it tests its macros."""

    opening: str
    body: str
    closing: str


def compare(text: str, guard: str, expected: Expected) -> None:
    """Raises ProofError, with the line, unless the text has just the expected statements."""

    def guarded(part: str) -> list[Statement]:
        return cut(f"#ifndef {guard}\n{part}\n#endif")

    found = cut(text)
    opening, closing = guarded(f"#define {guard}\n{expected.opening}"), guarded(expected.closing)
    start = len(opening)
    end = max(start, len(found) - len(closing))
    for statement, wanted in (*zip_longest(found[:start], opening), *zip_longest(found[end:], closing)):
        if statement is None or statement.meaning != wanted.meaning:
            raise _difference(statement, wanted)
    _require_same_set(found[start:end], guarded(expected.body))
