"""How a field's text becomes bytes. The encoding is always the one asked for; others are only ever suggested."""

import binascii
import re
from collections.abc import Callable
from functools import partial

from .errors import quoted

# Decoding base58 takes quadratic time, so its length is checked first.
BASE58_LIMIT = 8192
SHORT_LIMIT = 350  # for all but messages; the longest context takes 349 characters
_SPLIT_LIMIT = 1 << 16

_NOT_HEX = re.compile(r"[^\s0-9a-fA-F]")
_NOT_BASE58 = re.compile(r"[^\s1-9A-HJ-NP-Za-km-z]")
_NOT_BASE64 = re.compile(r"[^\s0-9a-zA-Z+/=]|=(?!=?\s*\Z)")
_NOT_BASE64URL = re.compile(r"[^\s0-9a-zA-Z_=-]|=(?!=?\s*\Z)")
_HEX_PREFIX = re.compile(r"\s*0[xX]")
# A table for str.translate, which deletes all that str.split takes for white space.
_SPACES = dict.fromkeys(
    [
        *range(9, 14),
        *range(0x1C, 0x21),
        0x85,
        0xA0,
        0x1680,
        *range(0x2000, 0x200B),
        0x2028,
        0x2029,
        0x202F,
        0x205F,
        0x3000,
    ]
)


def _digits(text: str, foreign: re.Pattern[str], start: int = 0) -> str:
    """The text without its white space, which carries no data in these encodings."""
    if found := foreign.search(text, start):
        raise ValueError(f"it holds {quoted(found[0])}")
    # Splitting is quicker, but short words take twenty times their room.
    return "".join(text[start:].split()) if len(text) < _SPLIT_LIMIT else text[start:].translate(_SPACES)


def _hex(text: str) -> bytes:
    try:
        return binascii.a2b_hex(text)
    except ValueError:
        prefix = _HEX_PREFIX.match(text)
    digits = _digits(text, _NOT_HEX, prefix.end() if prefix else 0)
    if len(digits) % 2:
        raise ValueError("it has an odd number of digits")
    return binascii.a2b_hex(digits)


def _base64(text: str, foreign: re.Pattern[str] = _NOT_BASE64) -> bytes:
    digits = _digits(text, foreign).rstrip("=").replace("-", "+").replace("_", "/")
    if len(digits) % 4 == 1:
        raise ValueError("it has a character too many or too few")
    return binascii.a2b_base64(digits + "==")


def _base64url(text: str) -> bytes:
    return _base64(text, _NOT_BASE64URL)


def _base58_digits(text: str, limit: int = BASE58_LIMIT) -> str:
    digits = _digits(text, _NOT_BASE58)
    if len(digits) > limit:
        raise ValueError(f"it is past the limit of {limit:,} characters for base58")
    return digits


def _base58(text: str, limit: int = BASE58_LIMIT) -> bytes:
    import base58

    return base58.b58decode(_base58_digits(text, limit))


def _text(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise ValueError("it is not valid Unicode, so save the file as UTF-8") from None


# Each raises ValueError with the cause.
DECODERS: dict[str, Callable[[str], bytes]] = {
    "hex": _hex,
    "base64": _base64,
    "base64url": _base64url,
    "base58": _base58,
    "text": _text,
}
# For what has a few bytes at most: a key, a signature, a digest or a context.
SHORT_DECODERS = DECODERS | {"base58": partial(_base58, limit=SHORT_LIMIT)}
BINARY_ENCODINGS = tuple(name for name in DECODERS if name != "text")


def decoded_or_none(text: str, encoding: str) -> bytes | None:
    """For what has a few bytes at most."""
    try:
        return SHORT_DECODERS[encoding](text)
    except ValueError:
        return None


def fitting_encodings(text: str, size: int | None) -> list[str]:
    """The encodings under which `text` is `size` bytes. A size of None is a message's, which may also be text."""
    if size is not None:
        return [name for name in BINARY_ENCODINGS if len(decoded_or_none(text, name) or b"") == size]

    def fits(encoding: str) -> bool:
        try:
            (_base58_digits if encoding == "base58" else DECODERS[encoding])(text)
        except ValueError:
            return False
        return True

    # Any few words are base64 once their spaces are dropped.
    return list(filter(fits, ["text"] if " " in text else DECODERS))
