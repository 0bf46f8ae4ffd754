"""Ed448 and X448: the inputs, with OpenSSL's results, and who is timed on them."""

from collections.abc import Iterable
from functools import cache, partial
from hashlib import shake_256
from random import Random

from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey
from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey

from . import libraries
from .contenders import Contender, backends
from .inputs import KEYS, SHORT_MESSAGE, Inputs, of_columns, of_records
from .timing import FEW, Case, full_call

DECAF, CRRL = "libdecaf", "crrl"
VERIFY, SIGN, EXCHANGE, FULL_SIZE = "verify", "sign", "x448", "dsm"
_SIZE = 57
_LONE_CALLS = 8  # in a round
_ORDER = 2**446 - 13818066809895115352007386748515426880336692474882178609894547503885
_BARE_CURVE = str(libraries.ROOT / "examples" / "curves" / "edwards448.toml")


def _challenge(key: bytes, signature: bytes, message: bytes) -> bytes:
    digest = shake_256(b"SigEd448\0\0" + signature[:_SIZE] + key + message).digest(2 * _SIZE)
    return (int.from_bytes(digest, "little") % _ORDER).to_bytes(_SIZE, "little")


@cache
def _all_inputs() -> dict[str, Inputs]:
    random = Random("ed448")
    seeds, messages, scalars = ([random.randbytes(size) for _ in range(KEYS)] for size in (_SIZE, SHORT_MESSAGE, 56))
    signers = [*map(Ed448PrivateKey.from_private_bytes, seeds)]
    keys = [each.public_key().public_bytes_raw() for each in signers]
    signatures = [each.sign(message) for each, message in zip(signers, messages, strict=True)]
    records = list(zip(keys, signatures, messages, strict=True))
    owners = [*map(X448PrivateKey.from_private_bytes, scalars)]
    peers = [each.public_key() for each in reversed(owners)]
    shared = (owner.exchange(peer) for owner, peer in zip(owners, peers, strict=True))
    equation = [[each[_SIZE:] for each in signatures], [_challenge(*each) for each in records], keys]
    return {
        VERIFY: of_records(records),
        SIGN: of_columns([[seeds[0]] * KEYS, messages], map(signers[0].sign, messages)),
        EXCHANGE: of_columns([scalars, [each.public_bytes_raw() for each in peers]], shared),
        FULL_SIZE: of_columns(equation, (each[:_SIZE] for each in signatures)),
    }


def _rule(entry: str) -> str:
    return "rfc8032" if entry == VERIFY else ""


def cases() -> Iterable[Case]:
    """`dsm` is the same equation with full-size scalars, by the separate approach. It leaves the hash out."""
    for entry, inputs in _all_inputs().items():
        library = partial(libraries.curve_bundle, _BARE_CURVE if entry == FULL_SIZE else "ed448")
        for name in backends():
            contender = Contender(name, entry, library, f"bench_{entry}", rule=_rule(entry), backend=name)
            yield Case(contender, inputs, full_call(name))
        if entry != FULL_SIZE:  # these take one item at a time, so a short round is as good
            yield Case(Contender(DECAF, entry, libraries.decaf, f"bench_{entry}", batches=False), inputs, FEW)
            yield Case(Contender(CRRL, entry, libraries.rust_native, f"crrl_{entry}", batches=False), inputs, FEW)


def one() -> Iterable[Case]:
    """Both sides sign with a key that they have expanded before."""
    library = partial(libraries.curve_bundle, "ed448")
    for entry, function in (VERIFY, "bench_verify"), (SIGN, "bench_sign_by_signer"):
        inputs, rule = _all_inputs()[entry], _rule(entry)
        for name in backends():
            yield Case(Contender(name, entry, library, function, rule=rule, backend=name), inputs, 1, _LONE_CALLS)
        yield Case(Contender(DECAF, entry, libraries.decaf, f"bench_{entry}", batches=False), inputs, 1, _LONE_CALLS)
