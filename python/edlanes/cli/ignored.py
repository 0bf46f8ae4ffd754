"""The one rule for a table's text that gets no verdict: it must be text, and must not hold a key and a signature.

A lost line end, a stray quote or a joined file can move a record into a title, the header, or an ignored column.
However it got there, it still shows as two long words of digits. A hash, a second signature or a link is only one.
"""

import re

from .errors import RecordError

# A signature takes 86 characters in base64, and a key 43. Bytes that were read in the wrong order lose a few.
SIGNATURE_DIGITS = 80
KEY_DIGITS = 32
SHORTEST_RECORD = SIGNATURE_DIGITS + KEY_DIGITS
MIXED_ENCODINGS = "the text changes its encoding, as where files were joined; save each as UTF-8 before joining them"

_UNBROKEN = rb"[\w+/-]{%d,}+" % KEY_DIGITS
_SPACED_HEX = rb"[\w+/-]*?(?:[0-9a-fA-F]{2}[ :]){%d,}+" % (KEY_DIGITS // 2)
_DIGITS = re.compile(rb"(?<![\w+/-])(?:%s|%s)" % (_UNBROKEN, _SPACED_HEX))
_WORD_END = re.compile(rb"[\s,;|]")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a\x1c-\x1f]")
_ASCII = bytes(range(0x80))


def _holds_record(data: bytes) -> bool:
    # Quotes may be stray ones, and zero bytes are what UTF-16 adds to ASCII.
    data = data.translate(None, b'"\0')
    has_signature = has_two_words = False
    previous_end = None
    for run in _DIGITS.finditer(data):
        if len(run[0].translate(None, b" :")) >= SIGNATURE_DIGITS:
            has_signature = True
        if previous_end is not None and _WORD_END.search(data, previous_end, run.start()):
            has_two_words = True
        previous_end = run.end()
    return has_signature and has_two_words


def holds_misread_record(data: bytes) -> bool:
    """Whether the characters outside ASCII spell a record. UTF-16 that is out of step by a byte looks like Chinese."""
    foreign = data.translate(None, _ASCII)
    if len(foreign) < SHORTEST_RECORD:
        return False
    spelt = foreign.decode(errors="ignore").encode("utf-32-le")
    return _holds_record(spelt.translate(None, b"\r\n"))  # base64 may be wrapped


def check_ignored(data: bytes, place: str, remedy: str = "") -> None:
    """Raises RecordError if the text, in UTF-8, may be a record."""
    if holds_misread_record(data):
        raise RecordError(MIXED_ENCODINGS)
    if _CONTROL.search(data) and len(data.decode(errors="ignore").encode()) < len(data):
        raise RecordError(f"this is not all text in the file's encoding: there is binary data {place}")
    if _holds_record(data):
        raise RecordError(f"this looks like a record, but is {place}{remedy}")
