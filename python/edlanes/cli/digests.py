"""A message's SHA-512, alone or as the tools that compute it print it."""

import re

from .._variants import DIGEST_BYTES
from .encodings import SHORT_DECODERS
from .errors import UnusableError

_HEX = rf"(?P<digits>[0-9a-f]{{{2 * DIGEST_BYTES}}})"
# Each with the encoding of its digits. sha512sum starts with a backslash where it has escaped the file's name.
_PRINTED = {
    rf"\\?{_HEX}[ \t]++[^\r\n]++": "hex",  # sha512sum, shasum -a 512, openssl dgst -r
    rf"\\?SHA2?-?512 ?\([^\r\n]*\) ?= ?{_HEX}": "hex",  # sha512sum --tag, BSD's sha512, openssl dgst
    rf"sha512:{_HEX}": "hex",  # OCI
    r"sha512-(?P<digits>[0-9a-z+/]{86}==)": "base64",  # Subresource Integrity, npm
}
_ANY_CHECKSUM = re.compile(r"\\?[0-9a-f]{32,}+[ \t]++\S|\\?[\w/-]++ ?\(.*\) ?=|sha\d++[:-]", re.IGNORECASE)
WANTED = f"--prehashed takes the {DIGEST_BYTES} bytes of a SHA-512, and --prehash the message itself"


def decode_digest(text: str, encoding: str) -> bytes:
    """Raises UnusableError, or the encoding's own error, unless the result has the right length."""
    try:
        digest = SHORT_DECODERS[encoding](text)
    except ValueError:
        if printed := _from_checksum(text.strip()):
            return printed
        raise
    if len(digest) == DIGEST_BYTES:
        return digest
    if printed := _from_checksum(text.strip()):  # a file's name may look like more digits
        return printed
    raise UnusableError(f"is {len(digest):,} bytes as {encoding}; {WANTED}")


def _from_checksum(text: str) -> bytes | None:
    for pattern, encoding in _PRINTED.items():
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            return SHORT_DECODERS[encoding](found["digits"])
    if not _ANY_CHECKSUM.match(text):
        return None
    if "\n" in text or "\r" in text:
        raise UnusableError("has several lines of checksums; give the one for the signed file")
    raise UnusableError(f"is a checksum, but not a whole SHA-512; {WANTED}")
