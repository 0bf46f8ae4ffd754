"""One signature whose key, signature and message are each in a file. No error shows any of their contents."""

import json
import re
from collections.abc import Iterator
from functools import partial

from .._columns import KEY_BYTES, SIGNATURE_BYTES
from .._variants import DIGEST_BYTES
from .digests import WANTED
from .encodings import decoded_or_none
from .errors import InputError, UnusableError, quoted
from .fields import DIGEST, KEY, SIGNATURE, Field
from .keys import PRIVATE_MARK, SIGNIFY_MARK, decode_key, from_der
from .source import open_input

SMALL_FILE_LIMIT = 1 << 16
_PIECE_BYTES = 1 << 18

_CONTROL = re.compile(rb"[\0-\x08]")
_ASCII_TEXT = re.compile(rb"[ -~\t\r\n]*")
_ARMOURED_SIGNATURES = {"BEGIN SSH SIGNATURE": "ssh-keygen -Y verify", "BEGIN PGP": "gpg --verify"}


def _as_text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace").strip()


def _parse_key(data: bytes, field: Field) -> bytes:
    if len(data) == KEY_BYTES:
        return data
    if _CONTROL.search(data) and (key := from_der(data)):  # hex may start as DER does, and loading DER is slow
        return key
    text = _as_text(data)
    try:
        data = decode_key(text, field.encoding)
    except UnusableError:
        raise
    except ValueError:
        pass
    if len(data) == KEY_BYTES:
        return data
    if len(data) == 2 * KEY_BYTES:
        raise UnusableError("holds 64 bytes, as a private key or a signature does; a public key has 32")
    forms = f"32 raw bytes, {field.encoding}, PEM, DER, OpenSSH, JWK, did:key or multibase"
    raise UnusableError(f"is not a public key as {forms}{field.suggestion(text)}")


def _parse_signature(data: bytes, field: Field) -> bytes:
    text = _as_text(data)
    decoded = decoded_or_none(text, field.encoding)
    if decoded is not None and len(decoded) == SIGNATURE_BYTES:
        return decoded
    # No raw signature is all ASCII in practice, but a key in hex is 64 characters too.
    if len(data) == SIGNATURE_BYTES and decoded is None:
        return data
    if PRIVATE_MARK.search(text):
        raise UnusableError("is a private key, not a signature")
    if text.startswith(SIGNIFY_MARK):
        raise UnusableError("is a signify or minisign signature; check it with `signify -V` or `minisign -V`")
    for mark, tool in _ARMOURED_SIGNATURES.items():
        if mark in text:
            raise UnusableError(f"is in a format that signs more than the message; check it with `{tool}`")
    size = f"{len(data)} bytes" if decoded is None else f"{len(decoded)} bytes as {field.encoding}"
    raise UnusableError(f"holds {size}; a signature is 64 bytes, raw or in {field.encoding}{field.suggestion(text)}")


def _parse_digest(data: bytes, field: Field) -> bytes:
    # No raw digest is all ASCII text in practice, but a SHA-256 in hex is 64 characters too.
    if len(data) == DIGEST_BYTES and not _ASCII_TEXT.fullmatch(data):
        return data
    text = _as_text(data)
    try:
        return field.decode(text)
    except UnusableError as error:
        cause = str(error)
    except ValueError:
        cause = f"holds {len(data):,} bytes that are no digest, raw or in {field.encoding}; {WANTED}"
    raise UnusableError(f"{cause}{field.suggestion(text)}")


_PARSERS = {KEY: _parse_key, SIGNATURE: _parse_signature, DIGEST: _parse_digest}


def read_field(path: str, field: Field) -> bytes:
    """The public key, the signature or the digest in a file, as the field's role says."""
    with open_input(path) as file:
        data = file.read(SMALL_FILE_LIMIT + 1)
    try:
        if not data:
            raise UnusableError("is empty")
        if len(data) > SMALL_FILE_LIMIT:
            advice = f"; {WANTED}" if field.role is DIGEST else ""
            raise UnusableError(f"is past the limit of {SMALL_FILE_LIMIT:,} bytes{advice}")
        return _PARSERS[field.role](data, field)
    except UnusableError as error:
        raise InputError(f"the {field.role.option} file {quoted(path)} {error}") from None


def message_pieces(path: str, field: Field) -> Iterator[bytes]:
    """The file's bytes exactly, a piece at a time. A file in an encoding is read whole."""
    if field.role is DIGEST:
        yield read_field(path, field)
        return
    with open_input(path) as file:
        if field.encoding == "text":
            yield from iter(partial(file.read, _PIECE_BYTES), b"")
            return
        text = _as_text(file.read())
        if problem := field.problem(text):
            raise InputError(f"{quoted(path)}: {problem}")
        yield field.decode(text)
