"""A file's lines without their comments. Whatever two tools could cut up differently is refused."""

import re
from pathlib import Path

from ..errors import ProofError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_SPLICE = re.compile(r"\\[ \t]*$", re.MULTILINE)
_STRING_OR_COMMENT = re.compile(r'"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
# A backend with new instructions is left out by old compilers.
NEW_COMPILER = r"(?: && \(__GNUC__ >= \d+ \|\| \(defined\(__clang__\) && __clang_major__ >= \d+\)\))?"
RESERVED = r"\b(?:__\w*|_[A-Z]\w*|linux|unix|sun|i386|WIN32|WIN64|WINNT)\b"  # the names that a compiler may define


class TextError(ProofError):
    def __init__(self, line: int, fault: str) -> None:
        super().__init__(f"line {line}: {fault}")
        self.line, self.fault = line, fault


def refuse(text: str, pattern: re.Pattern[str] | str, fault: str) -> None:
    """`fault` may have {} for what was found."""
    if found := re.search(pattern, text):
        raise TextError(text.count("\n", 0, found.start()) + 1, fault.format(found[0].strip()))


def read(path: Path, *, continued: bool = False) -> str:
    try:
        text = path.read_bytes().decode("utf-8-sig", "replace").replace("\r\n", "\n")
    except OSError as error:
        raise ProofError(f"it cannot be read: {error.strerror}") from None
    refuse(text, _CONTROL, "a control character, which some tools take for the end of a line")
    refuse(text, r"\?\?[=/'()!<>-]", "the trigraph {}, which only some compilers replace")
    refuse(text, r"\\[ \t]+\n" if continued else _SPLICE, "a backslash joins this line to the next")
    return text


def without_c_comments(text: str) -> str:
    """Keeps the numbering of lines. A comment must end its line, so that it never joins or splits anything."""
    text += "\n"

    def blank(found: re.Match[str]) -> str:
        if found[0].startswith('"'):
            return found[0]
        start, end = found.span()
        after = text[end : text.find("\n", end)].strip()
        before = text[text.rfind("\n", 0, start) + 1 : start].strip() if "\n" in found[0] else ""
        if before or (after and not after.startswith(("/*", "//"))) or _SPLICE.search(found[0]):
            raise TextError(text.count("\n", 0, start) + 1, "a comment must end its line, or have its lines to itself")
        return " " + "\n" * found[0].count("\n")

    return _STRING_OR_COMMENT.sub(blank, text)
