"""Keys, signing and X25519: the inputs, with libsodium's results, and who is timed on them."""

from collections.abc import Iterable
from ctypes import c_ulonglong, create_string_buffer
from functools import cache
from itertools import product
from random import Random

from . import libraries, machine
from .contenders import CRYPTO_MB, DALEK_NATIVE, GRAVIOLA, SODIUM, Contender, backends, ours, vector_backends
from .inputs import KEYS, SHORT_MESSAGE, Inputs, from_sodium, of_columns
from .timing import Case, short_rounds

SIZES = (*range(1, 13), 16, 17, 32, 33, 64, 256)

OPERATIONS = ("public_keys", "sign_many", "sign_each", "x25519_many", "x25519_public_keys")


def _draw(purpose: str, size: int = 32) -> list[bytes]:
    random = Random(purpose)
    return [random.randbytes(size) for _ in range(KEYS)]


@cache
def _all_inputs() -> dict[str, Inputs]:
    """The columns for signing are seeds, messages, and for the peers each seed with its public key."""
    seeds, messages = _draw("seeds"), _draw("messages", SHORT_MESSAGE)
    keys = [from_sodium("crypto_sign_seed_keypair", 32, create_string_buffer(64), seed) for seed in seeds]
    points = [from_sodium("crypto_scalarmult_base", 32, seed) for seed in seeds]
    others = points[::-1]

    def signing(pairs: list[bytes]) -> Inputs:
        arguments = [(None, text, c_ulonglong(len(text)), pair) for text, pair in zip(messages, pairs, strict=True)]
        signatures = [from_sodium("crypto_sign_detached", 64, *each) for each in arguments]
        return of_columns([[pair[:32] for pair in pairs], messages, pairs], signatures)

    shared = [from_sodium("crypto_scalarmult", 32, *pair) for pair in zip(seeds, others, strict=True)]
    return {
        "public_keys": of_columns([seeds], keys),
        "sign_many": signing([seeds[0] + keys[0]] * KEYS),
        "sign_each": signing([seed + key for seed, key in zip(seeds, keys, strict=True)]),
        "x25519_many": of_columns([seeds, others], shared),
        "x25519_public_keys": of_columns([seeds], points),
    }


def inputs_for(entry: str) -> Inputs:
    return _all_inputs()["sign_many" if entry == "sign" else entry]


def _single_peers(entry: str) -> list[Contender]:
    peers = [Contender(SODIUM, entry, libraries.c_peers, f"bench_sodium_{entry}", batches=False)]
    if machine.cpu_flags() >= machine.ADX_FLAGS:
        peers.append(Contender(GRAVIOLA, entry, libraries.rust_native, f"graviola_{entry}", batches=False))
    if entry == "x25519_many":
        peers.append(Contender(DALEK_NATIVE, entry, libraries.rust_native, f"dalek_{entry}", batches=False))
    return peers


def one() -> Iterable[Case]:
    """For `sign`, each contender has the key expanded as far as it can."""
    for entry in ("public_keys", "sign", "x25519_many"):
        contenders = [ours(backend, entry) for backend in backends()] + _single_peers(entry)
        yield from (short_rounds(contender, inputs_for(entry), 1) for contender in contenders)


def sizes() -> Iterable[Case]:
    for entry, count in product(("sign_many", "x25519_many"), SIZES):
        yield from (short_rounds(ours(backend, entry), inputs_for(entry), count) for backend in vector_backends())
    for entry in ("sign", "x25519_many"):
        contenders = [ours(backend, entry) for backend in vector_backends() if entry == "sign"] + _single_peers(entry)
        yield from (short_rounds(contender, inputs_for(entry), 1) for contender in contenders)


def cases() -> Iterable[Case]:
    peers = [(SODIUM, "sodium", libraries.c_peers)]
    if machine.cpu_flags() >= machine.IFMA_FLAGS:
        peers.append((CRYPTO_MB, "crypto_mb", libraries.crypto_mb))
    for entry in OPERATIONS:
        theirs = "sign" if entry.startswith("sign") else entry
        contenders = [ours(backend, entry) for backend in backends()]
        contenders += [Contender(who, entry, library, f"bench_{name}_{theirs}") for who, name, library in peers]
        yield from (Case(contender, _all_inputs()[entry]) for contender in contenders)
