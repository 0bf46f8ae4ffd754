"""JSON that arrives in pieces, as ijson's events.

ijson's parser, yajl, differs from the `json` module, which reads JSON Lines. It turns a lone surrogate into other text,
so that a forged message could pass. It ignores a last string that is never closed, and fails on NaN, on very long
numbers and on bytes that are not UTF-8, even in a field that nobody wants. So it is given text without any of these.
"""

import codecs
import re
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from string import digits
from typing import Any

from .errors import ECHO_LIMIT, RecordError
from .source import oversized_cause

Events = list[tuple[str, Any]]

# A noncharacter, with `?` after it in place of what is not Unicode, and with `=` where the text really holds it.
MARK = "\ufdef"
_NOT_UNICODE, _ITSELF = MARK + "?", MARK + "="
_LONG_PIECE = 1 << 12
_TO_MARK = re.compile(
    r"(?P<pair>\\ud[89ab]..\\ud[c-f]..)|(?P<mark>\ufdef|\\ufdef)|\\ud[89a-f][0-9a-f]{2}|[\udc80-\udcff]+", re.IGNORECASE
)
# Stand-ins that no decoder yields, so that every quotation mark that is left opens or closes a string.
_ESCAPES = {"\\\\": "\ud800", '\\"': "\ud801"}
# A pattern, its replacement, and characters of which it needs one. Looking for those first is much quicker.
_BETWEEN_STRINGS = [
    ("NaN|-?Infinity", " 0.0 ", "NI"),
    ("([0-9]{200})[0-9]+", r"\1", digits),
    ("([eE][+-]?[0-9]{3})[0-9]+", r"\1", digits),
    (r",(?=\s*\])", " ", "]"),  # a comma after the last element
    ("\ufeff", " ", "\ufeff"),  # the byte order mark of a joined file
]
_UNFINISHED_ESCAPE = re.compile(r"(\\ud[89ab]..)?(\\(u.{0,3})?)?\Z", re.IGNORECASE)
_LONGEST_UNFINISHED = len(r"\ud800\udc0")
COMMENT = "a comment or a code fence"
_CAUSES = {"comment": COMMENT, "unallowed token": "expecting value", "invalid char in json": "expecting value"}


def unmarked(text: str) -> str:
    """A string of an event. One that is not Unicode has no use but to be shown, so only a piece of it is kept."""
    if (at := text.find(_NOT_UNICODE)) >= 0:
        text = text[max(0, at - ECHO_LIMIT) : at + ECHO_LIMIT].replace(_NOT_UNICODE, "\udcff")
    return text.replace(_ITSELF, MARK)


def _marked(found: re.Match[str]) -> str:
    return found["pair"] or (_ITSELF if found["mark"] else _NOT_UNICODE)


def _unfinished(text: str, in_string: bool) -> str:
    """The end of the text, if what follows may change how it is rewritten."""
    if in_string:
        found = _UNFINISHED_ESCAPE.search(text[-_LONGEST_UNFINISHED:])
        return found[0] if found else ""
    after_last_mark = max(text.rfind(char) + 1 for char in "[]{}:")
    return text[max(text.rfind(","), after_last_mark) :]  # a comma is held too, since `]` may follow it


def _rewritten(parts: list[str], in_string: bool) -> bytes:
    """`parts` lie between quotation marks, and `in_string` tells of the first."""
    if between := '"'.join(parts[in_string::2]):
        for pattern, replacement, signs in _BETWEEN_STRINGS:
            if any(sign in between for sign in signs):
                between = re.sub(pattern, replacement, between)
        parts[in_string::2] = between.split('"')
    text = '"'.join(parts)
    if "\\" in text or not text.isascii():
        text = _TO_MARK.sub(_marked, text)
        for escape, stand_in in _ESCAPES.items():
            text = text.replace(stand_in, escape)
    return text.encode()


def _pieces(blocks: Iterable[bytes], limit: int) -> Iterator[bytes]:
    """Rewritten text. A long string comes whole, since yajl would scan it anew for each piece."""
    held, in_string = "", False
    string: list[bytes] = []
    string_length = 0
    for text in codecs.iterdecode(blocks, "utf-8", "surrogateescape"):
        string_length += len(text)
        text = held + text
        if "\\" in text:
            for escape, stand_in in _ESCAPES.items():
                text = text.replace(escape, stand_in)
        parts = text.split('"')
        began_in_string = in_string
        if len(parts) % 2 == 0:  # an odd number of quotation marks
            in_string = not in_string
        held = _unfinished(parts[-1], in_string)
        parts[-1] = parts[-1].removesuffix(held)
        data = _rewritten(parts, began_in_string)
        if began_in_string and len(parts) == 1 and b"\n" not in data and b"\r" not in data:
            spoilt = len(data) > _LONG_PIECE and _NOT_UNICODE.encode() in data  # its marks would take too much room
            string.append(_NOT_UNICODE.encode() if spoilt else data)
        else:
            yield b"".join(string)
            string, string_length = [], 0
            yield data
        if max(string_length, len(held)) > limit:
            raise RecordError(oversized_cause(limit))
    if in_string:
        raise RecordError("not JSON: unterminated string; the input may have been cut short")
    yield _rewritten([held], False) + b" "


def _cause(error: Exception) -> str:
    message = error.args[0] if isinstance(error.args[0], str) else error.args[0].decode(errors="replace")
    cause = message.partition("\n")[0].partition(": ")[2].rstrip(".")
    plain = (words for theirs, words in _CAUSES.items() if theirs in cause)
    return next(plain, cause.replace("I expect", "expecting"))


def read_events(blocks: Iterable[bytes], limit: int) -> Generator[Events, None, None]:
    """The events that each block completes, of any number of documents. Raises RecordError where the syntax breaks."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.get_backend("yajl2_c").basic_parse_coro(events, multiple_values=True)
    line, empty = 1, True
    for piece in _pieces(blocks, limit):
        empty = empty and (not piece or piece.isspace())
        lines = piece.splitlines(keepends=True)  # yajl does not say where an error is, so it gets a line at a time
        unsent = iter(lines)
        try:
            deque(map(parser.send, unsent), maxlen=0)
        except ijson.JSONError as error:
            at = len(lines) - len(list(unsent)) - 1
            cause = COMMENT if lines[at].lstrip().startswith((b"#", b"```")) else _cause(error)
            yield events
            raise RecordError(f"not JSON: {cause} at line {line + at}") from None
        if lines:
            line += len(lines) if piece.endswith((b"\n", b"\r")) else len(lines) - 1
        yield events
        events.clear()
    try:
        parser.close()
    except ijson.JSONError:
        if not empty:
            raise RecordError("the input ends before the last ']' or '}'; it may have been cut short") from None
