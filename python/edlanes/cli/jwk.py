"""Public keys as JSON Web Keys (RFC 7517 and RFC 8037).

An object is a tuple of pairs, which keeps repeated names. An array is a list, or a dict by index.
"""

import math
import time
from decimal import Decimal

from .._columns import KEY_BYTES
from .encodings import decoded_or_none
from .errors import SEVERAL_KEYS, UnusableError

# All that is read of one. The last three are from OpenID Federation.
JWK_MEMBERS = ("kty", "crv", "x", "d", "keys", "use", "key_ops", "alg", "revoked", "exp", "nbf")
_SIGNING_OPERATIONS = (["verify"], ["sign", "verify"], ["verify", "sign"])  # RFC 7517 allows no repeats


def _elements(array: object) -> list[object]:
    if isinstance(array, dict):
        return list(array.values())
    return array if isinstance(array, list) else []


def from_jwk(pairs: tuple[tuple[str, object], ...]) -> bytes:
    """The key of a JWK, or of a set of one."""
    wanted = [pair for pair in pairs if pair[0] in JWK_MEMBERS]
    members = dict(wanted)
    if len(members) < len(wanted):
        raise UnusableError("is a JWK with a member that is there more than once")
    if "d" in members:
        raise UnusableError("is a private key; give the JWK without its 'd'")
    _check_in_force(members)
    if "kty" not in members:
        match _elements(members.get("keys")):
            case [tuple() as only] if not any(name == "keys" for name, _ in only):
                return from_jwk(only)
            case [_, _, *_]:
                raise UnusableError(SEVERAL_KEYS)
        raise UnusableError("is an object, but no JWK, since it has no 'kty'")
    if (members["kty"], members.get("crv")) != ("OKP", "Ed25519"):
        raise UnusableError("is a JWK of another algorithm; Ed25519's has the 'kty' OKP and the 'crv' Ed25519")
    _check_purpose(members)
    x = members.get("x")
    key = decoded_or_none(x, "base64url") if isinstance(x, str) else None
    if key is None or len(key) != KEY_BYTES:
        raise UnusableError("is a JWK whose 'x' is not 32 bytes in base64url")
    return key


def _check_purpose(members: dict[str, object]) -> None:
    marked = "is a JWK marked for encryption or another purpose"
    if members.get("use") not in (None, "sig"):
        raise UnusableError(f"{marked}: its 'use' is not sig")
    if members.get("key_ops") is not None and _elements(members["key_ops"]) not in _SIGNING_OPERATIONS:
        raise UnusableError(f"{marked}: its 'key_ops' must list verify, and nothing else but sign, each once")
    if members.get("alg") not in (None, "EdDSA", "Ed25519"):
        raise UnusableError(f"{marked}: its 'alg' is neither EdDSA nor Ed25519")


def _check_in_force(members: dict[str, object]) -> None:
    if members.get("revoked") not in (None, False):
        raise UnusableError("is a JWK marked as revoked")
    if members.get("exp") is not None and _seconds(members, "exp") <= time.time():
        raise UnusableError("is a JWK that has expired, by its 'exp'")
    if members.get("nbf") is not None and _seconds(members, "nbf") > time.time():
        raise UnusableError("is a JWK that is not valid yet, by its 'nbf'")


def _seconds(members: dict[str, object], name: str) -> float | Decimal:
    value = members[name]
    is_nan = isinstance(value, float) and math.isnan(value)  # which is neither past nor future
    if is_nan or isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        raise UnusableError(f"is a JWK whose '{name}' is not a time in seconds since 1970")
    return value
