"""Public keys in the forms that say what they are: DER, PEM, OpenSSH, JWK, did:key and multibase.

No error shows any part of a key, since it might be a private one.
"""

import base64
import json
import re
from collections.abc import Callable

from .._columns import KEY_BYTES
from . import ssh
from .encodings import BINARY_ENCODINGS, SHORT_DECODERS, decoded_or_none
from .errors import SEVERAL_KEYS, UnusableError
from .jwk import from_jwk

KEY_TEXT_LIMIT = 1 << 16
PRIVATE_MARK = re.compile(r"PRIVATE KEY|PuTTY-User-Key-File")
SIGNIFY_MARK = "untrusted comment:"

_PRIVATE = "is a private key; give its public key, from `openssl pkey -pubout` or `ssh-keygen -y`"
_OTHER_ALGORITHM = "is a key of another algorithm, not Ed25519"
# Two slashes may also start a line of base64.
_COMMENT_LINE = re.compile(r"(?<![^\r\n])[ \t\ufeff]*+(?:#|;|//(?![\w+/=]++\s*?(?![^\r\n])))[^\r\n]*+")
_SIGNIFY_KEY = re.compile(r"RW[Q-T][0-9A-Za-z+/]{53}")  # "Ed", 8 bytes that name the key, and the key, in base64
_DER_SEQUENCE = b"\x30"

# A multibase string starts with a letter for its base, and a key in it with a multicodec number for its type.
_MULTIBASE: dict[str, Callable[[str], bytes]] = {
    "z": SHORT_DECODERS["base58"],
    "u": SHORT_DECODERS["base64url"],
    "m": SHORT_DECODERS["base64"],
    "f": SHORT_DECODERS["hex"],
    "b": lambda text: base64.b32decode(text + "=" * (-len(text) % 8), casefold=True),
}
_ED25519_PUBLIC, _ED25519_PRIVATE = b"\xed\x01", b"\x80\x26"
_OTHER_CODECS = {b"\xec\x01": "X25519", b"\xe7\x01": "secp256k1", b"\x80\x24": "P-256", b"\x81\x24": "P-384"}


def decode_key(value: object, encoding: str) -> bytes:
    """The key in a record's field. If it is in no known form, the result or the error is that of the encoding."""
    if isinstance(value, tuple):
        return from_jwk(value)
    if not isinstance(value, str):
        raise TypeError("not a string")
    if len(value) > KEY_TEXT_LIMIT:
        raise UnusableError(f"is past the limit of {KEY_TEXT_LIMIT:,} characters for a key")
    text = _COMMENT_LINE.sub("", value).strip()
    if value.strip() and not text:
        raise UnusableError("is commented out: it has only comment lines")
    data = decoded_or_none(text, encoding)
    if data is not None and len(data) == KEY_BYTES:
        return data
    return from_der(data or b"") or _from_text(text) or SHORT_DECODERS[encoding](text)


def _from_text(text: str) -> bytes | None:
    if PRIVATE_MARK.search(text):
        raise UnusableError(_PRIVATE)
    if text.startswith(SIGNIFY_MARK) or _SIGNIFY_KEY.fullmatch(text):
        raise UnusableError("is a signify or minisign key; check its signatures with `signify -V` or `minisign -V`")
    if text.startswith("{"):
        try:
            members = json.loads(text, object_pairs_hook=tuple)
        except (ValueError, RecursionError):
            raise UnusableError("starts as a JWK does, but is not JSON") from None
        return from_jwk(members)
    if text.startswith("did:"):
        return _from_did(text)
    return _from_armour(text) or _from_multibase(text)


def _from_did(text: str) -> bytes:
    if not text.startswith("did:key:"):
        raise UnusableError("is a DID that does not hold its key; only did:key does")
    identifier, _, fragment = text.removeprefix("did:key:").partition("#")
    if fragment not in ("", identifier):
        raise UnusableError("is a did:key whose part after '#' names another key")
    if (key := _from_multibase(identifier)) is None:
        raise UnusableError("is a did:key, but not a whole one for Ed25519, which is z6Mk and 44 more characters")
    return key


def _from_multibase(text: str) -> bytes | None:
    try:
        data = _MULTIBASE[text[:1]](text[1:])
    except (KeyError, ValueError):
        return None
    codec, key = data[:2], data[2:]
    if codec == _ED25519_PUBLIC and len(key) == KEY_BYTES:
        return key
    if codec == _ED25519_PRIVATE and len(key) in (KEY_BYTES, 2 * KEY_BYTES):
        raise UnusableError("is a private key; give its public key, which starts with z6Mk")
    if codec in _OTHER_CODECS and len(key) >= KEY_BYTES:
        raise UnusableError(f"is a key for {_OTHER_CODECS[codec]}, not Ed25519")
    return None


def _from_armour(text: str) -> bytes | None:
    if "BEGIN CERTIFICATE" in text:
        raise UnusableError("is a certificate; give its key, from `openssl x509 -pubkey -noout`")
    lines = ssh.key_lines(text)
    pem_blocks = text.count("-----BEGIN")
    if len({line.key for line in lines}) == 1:  # one line may list it, and another withdraw it
        for line in lines:
            line.check_in_force()
    if len(lines) + pem_blocks > 1:
        raise UnusableError(SEVERAL_KEYS)
    if lines:
        return _load("ssh", lines[0].key.encode(errors="replace"))
    return _load("pem", text.encode(errors="replace")) if pem_blocks else None


def from_der(data: bytes) -> bytes | None:
    if not data.startswith(_DER_SEQUENCE):
        return None
    if (key := _load("der", data)) is None and _is_private_der(data):
        raise UnusableError(_PRIVATE)
    return key


def _load(form: str, data: bytes) -> bytes | None:
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        key = getattr(serialization, f"load_{form}_public_key")(data)
    except UnsupportedAlgorithm:
        raise UnusableError(_OTHER_ALGORITHM) from None
    except ValueError:
        return None
    if not isinstance(key, Ed25519PublicKey):
        algorithm = type(key).__name__.removesuffix("PublicKey").replace("EllipticCurve", "EC (ECDSA)")
        raise UnusableError(f"is a key for {algorithm}, not Ed25519")
    return key.public_bytes_raw()


def _is_private_der(data: bytes) -> bool:
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.serialization import load_der_private_key

    try:
        load_der_private_key(data, password=None, unsafe_skip_rsa_key_validation=True)
    except ValueError:
        return False
    except (TypeError, UnsupportedAlgorithm):  # encrypted, or of an unusual kind
        pass
    return True


def der_encodings(text: str) -> list[str]:
    """The encodings under which the text is an Ed25519 key in DER."""

    def fits(encoding: str) -> bool:
        try:
            return from_der(decoded_or_none(text, encoding) or b"") is not None
        except UnusableError:
            return False

    return list(filter(fits, BINARY_ENCODINGS)) if len(text) <= KEY_TEXT_LIMIT else []
