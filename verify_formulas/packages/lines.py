"""A source file in Go or Rust as its lines, without comments, indentation or alignment."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..texts.lines import TextError, read, refuse

_COMMENT = re.compile(r"(?:^|(?<=\s))//(?: .*|$)", re.MULTILINE)  # so a directive, such as //go:build, stays


def code_of(path: Path) -> str:
    """Keeps the numbering of lines. No line that is ever accepted has a string in which a comment could start."""
    text = _COMMENT.sub("", read(path))
    refuse(text, r"/\*|[^\0-~·]", "`{}` may only stand in a comment that starts with //")
    return "\n".join(" ".join(line.split()) for line in text.split("\n"))


class Lines:
    """Takes the lines that are not empty, one after another."""

    def __init__(self, path: Path) -> None:
        self._lines = [(number, line) for number, line in enumerate(code_of(path).split("\n"), 1) if line]
        self._at = 0

    @property
    def number(self) -> int:
        """Of the next line."""
        return self._lines[min(self._at, len(self._lines) - 1)][0] if self._lines else 1

    def ahead(self, count: int) -> str:
        return "\n".join(line for _, line in self._lines[self._at : self._at + count])

    def skip(self, count: int) -> None:
        self._at += count

    def unexpected(self, wanted: str) -> TextError:
        return TextError(self.number, f"`{self.ahead(1)[:80] or 'the end'}` stands where {wanted} must")

    def expect(self, text: str) -> None:
        for line in filter(None, (" ".join(each.split()) for each in _COMMENT.sub("", text).split("\n"))):
            if self.ahead(1) != line:
                raise self.unexpected(f"`{line}`")
            self.skip(1)

    def accept(self, pattern: str) -> re.Match[str] | None:
        found = re.fullmatch(pattern, self.ahead(1), re.ASCII) if self.ahead(1) else None
        self.skip(bool(found))
        return found

    def each(self, pattern: str) -> Iterator[re.Match[str]]:
        while found := self.accept(pattern):
            yield found

    def end(self) -> None:
        if self.ahead(1):
            raise self.unexpected("the end of the file")
