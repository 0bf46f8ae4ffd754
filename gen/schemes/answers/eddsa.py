"""The answers for EdDSA and its key exchange. They come from OpenSSL and Python's integers."""

from typing import Any

from cryptography.hazmat.primitives.asymmetric import ed448, ed25519, x448, x25519

from ...._rules import RULES
from ...descriptions.scheme import Columns
from .crafted import crafted_signatures
from .kernels import MESSAGE_LENGTHS, arbitrary
from .model import Signing
from .parameters import Instance

PREHASH_BYTES = 64
_SIGNERS: dict[str, Any] = {"ed25519": ed25519.Ed25519PrivateKey, "ed448": ed448.Ed448PrivateKey}
_EXCHANGES: dict[str, tuple[Any, Any, int]] = {
    "x25519": (x25519.X25519PrivateKey, x25519.X25519PublicKey, 32),
    "x448": (x448.X448PrivateKey, x448.X448PublicKey, 56),
}


def signature_answers(scheme: Instance) -> Columns:
    """Each message is a start of `text`."""
    (text,), size = arbitrary("text", max(MESSAGE_LENGTHS), 1), scheme.group.encoding.size
    seeds, messages = arbitrary("seed", size), [text[:length] for length in MESSAGE_LENGTHS]
    signers = [_SIGNERS[scheme.group.curve.name].from_private_bytes(seed) for seed in seeds]
    keys = [signer.public_key().public_bytes_raw() for signer in signers]
    signatures = [signer.sign(message) for signer, message in zip(signers, messages, strict=True)]
    rows = zip(signatures, keys, messages, strict=True)
    digests = [Signing(scheme).bound_digest(signature[:size] + key + message) for signature, key, message in rows]
    return {"TEXT": [text], "SEEDS": seeds, "KEYS": keys, "SIGNATURES": signatures, "DIGESTS": digests}


def variant_answers(scheme: Instance) -> Columns:
    """The same keys and messages under a context, and prehashed. OpenSSL's Python binding has neither variant.

    With this context, R lies in two blocks.
    """
    plain, (context,) = signature_answers(scheme), arbitrary("context", 210, 1)
    messages = [plain["TEXT"][0][:length] for length in MESSAGE_LENGTHS]
    prehashes = [Signing(scheme).digest(message)[:PREHASH_BYTES] for message in messages]
    return {
        "CONTEXT": [context],
        "PREHASHES": prehashes,
        "CTX_SIGNATURES": [*map(Signing(scheme, context).sign, plain["SEEDS"], plain["KEYS"], messages)],
        "PH_SIGNATURES": [
            *map(Signing(scheme, context, prehashed=True).sign, plain["SEEDS"], plain["KEYS"], prehashes)
        ],
    }


def crafted_answers(scheme: Instance) -> Columns:
    crafted = crafted_signatures(scheme)
    return {"CRAFTED_KEYS": [it.key for it in crafted], "CRAFTED_SIGNATURES": [it.signature for it in crafted]}


def rule_answers(scheme: Instance) -> dict[str, object]:
    """The crafted signatures, each of which knows the rules that accept it, and the number of rules."""
    return {"crafted": crafted_signatures(scheme), "rule_count": len(RULES)}


def exchange_answers(scheme: Instance) -> Columns:
    private, public, size = _EXCHANGES[scheme.exchange]
    scalars, points = arbitrary("scalar", size), arbitrary("point", size)
    owners = [private.from_private_bytes(scalar) for scalar in scalars]
    peers = map(public.from_public_bytes, points)
    return {
        "SCALARS": scalars,
        "POINTS": points,
        "OWN_POINTS": [owner.public_key().public_bytes_raw() for owner in owners],
        "SHARED": [owner.exchange(peer) for owner, peer in zip(owners, peers, strict=True)],
    }
