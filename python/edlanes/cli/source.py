"""Reads a file or a pipe in bounded pieces, as UTF-8 whichever Unicode encoding it was saved in."""

import codecs
import itertools
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import cast

from .errors import InputError, quoted

BLOCK_BYTES = 1 << 18
# A line is given up on, and the rest of the input with it, when it goes on for this long past the limit.
ENDLESS_BYTES = 1 << 28
# A longer line is read with more care for memory.
LONG_LINE = 1 << 16
# The most lines that go on together. Short ones would otherwise make verdicts far larger than the block.
BLOCK_LINES = 4096

_HEAD_BYTES = 32
_OTHER_FORMATS = {
    rb"BZh[1-9](1AY&SY|\x17rE8P)": "compressed with bzip2; use `bzip2 -dc FILE | edlanes verify -`",
    b"\x04\x22\x4d\x18": "compressed with lz4; use `lz4 -dc FILE | edlanes verify -`",
    b"7z\xbc\xaf": "a 7z archive; unpack it",
    b"untrusted comment:": "a signify or minisign file; check it with `signify -V` or `minisign -V`",
    b"\0\0\0\0|\0+\\Z": "not text, as it starts with zero bytes; give JSON Lines, a JSON array, CSV or TSV",
    b"\x1f\x8b": "compressed with gzip; use `gzip -dc FILE | edlanes verify -`",
    rb"\x28\xb5\x2f\xfd": "compressed with zstd; use `zstd -dc FILE | edlanes verify -`",
    b"\xfd7zX": "compressed with xz; use `xz -dc FILE | edlanes verify -`",
    b"PK\x03\x04": "a zip archive or a spreadsheet; unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook; save it as CSV",
    b"PAR1": "Parquet; read it in Python and call edlanes.verify_many",
}


def _mark(error: UnicodeError) -> tuple[str, int]:
    """Bytes that do not decode become a lone surrogate, which spoils only the field that holds it.

    Each then follows as the high byte of a character, where `holds_misread_record` can still see it.
    """
    error = cast(UnicodeDecodeError, error)
    kept = (chr(byte << 8) for byte in error.object[error.start : error.end] if 0 < byte < 0x80)
    return "\udcff" + "".join(kept), error.end


codecs.register_error("edlanes.mark", _mark)


def open_input(path: str) -> BufferedReader:
    if path == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed")
        # A parent may have left it non-blocking, and a pause in the input would then look like its end.
        if os.name == "posix":
            os.set_blocking(sys.stdin.fileno(), True)
        return cast(BufferedReader, sys.stdin.buffer)
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise InputError(f"cannot read {quoted(path)}: {error.strerror}") from None


def as_text(cell: str) -> str:
    """Decodes as UTF-8 what was read as Latin-1, with a character for each byte."""
    return cell if cell.isascii() else cell.encode("latin-1").decode("utf-8", "surrogateescape")


class Source:
    def __init__(self, file: BufferedReader) -> None:
        self._file = file
        self.bytes_read = 0

    def _raw_blocks(self) -> Iterator[bytes]:
        # read1 returns what a pipe holds, so a slow producer gets its verdicts without waiting for a full block.
        while block := self._file.read1(BLOCK_BYTES):
            self.bytes_read += len(block)
            yield block

    def blocks(self) -> Iterator[bytes]:
        raw = self._raw_blocks()
        head = b""
        while len(head) < _HEAD_BYTES and (block := next(raw, b"")):
            head += block
        for magic, description in _OTHER_FORMATS.items():
            if re.match(magic, head):
                raise InputError(f"the input is {description}")
        encoding = json.detect_encoding(head)
        raw = itertools.chain([head], raw)
        if encoding == "utf-8":
            return raw
        return (text.encode(errors="surrogateescape") for text in codecs.iterdecode(raw, encoding, "edlanes.mark"))


def oversized_cause(limit: int) -> str:
    return f"the record is past the limit of {limit:,} bytes; raise it with --max-record-size"


def line_blocks(blocks: Iterable[bytes], limit: int) -> Iterator[list[bytes]]:
    """The lines that each block completes, with their ends (LF, CRLF or CR).

    Holds at most `limit` and a block: a line that is longer than `limit` may come without its end.
    """
    unfinished = bytearray()
    dropped = 0  # bytes so far of a line that has been given up on
    for block in _whole_line_ends(blocks):
        lines = block.splitlines(keepends=True)
        tail = b"" if block.endswith((b"\n", b"\r")) else lines.pop()
        if lines:
            if dropped:
                del lines[0]
            else:
                lines[0] = b"".join([unfinished, lines[0]])
            unfinished.clear()
            dropped = 0
        if dropped:
            dropped += len(tail)
        else:
            unfinished += tail
        if len(unfinished) > limit:
            lines.append(bytes(unfinished))
            dropped = len(unfinished)
            unfinished.clear()
        if dropped > limit + ENDLESS_BYTES:
            raise InputError(f"stopped at a line that has not ended after {dropped:,} bytes")
        while lines:
            some, lines = lines[:BLOCK_LINES], lines[BLOCK_LINES:]
            yield some
    if unfinished:
        lines = [bytes(unfinished)]
        unfinished.clear()
        yield lines


def _whole_line_ends(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Non-empty blocks that never part a CR from its LF."""
    held = b""
    for block in blocks:
        joined = held + block
        held = b"\r" if joined.endswith(b"\r") else b""
        if joined := joined.removesuffix(held):
            yield joined
    if held:
        yield held
