"""A call of each function that takes bytes."""

import pickle

import edlanes
from edlanes.keys import Ed25519PublicKey

from ..harness.reference import B, Item, sign, to_bytes
from .support import columns

SEEDS = [bytes([n]) * 32 for n in range(1, 4)]
KEYS, MESSAGES, SIGNATURES = columns([sign(seed, seed[:8]) for seed in SEEDS])
MESSAGES[0] = b"a forged"
SCALARS, POINTS = [to_bytes(n) for n in (1, 2, 3)], [(n * B).encode() for n in (4, 5, 6)]
MANY = {"public_keys": KEYS, "messages": MESSAGES, "signatures": SIGNATURES}
ONE = {"public_key": KEYS[1], "message": MESSAGES[1], "signature": SIGNATURES[1]}
DIGESTS = [Item(*row).digest() for row in zip(KEYS, SIGNATURES, MESSAGES, strict=True)]
HASHED = {"public_keys": KEYS, "digests": DIGESTS, "signatures": SIGNATURES}


def in_one_piece(public_key, signature, piece):
    verifier = edlanes.Verifier(public_key, signature)
    verifier.update(piece)
    return verifier.verify()


# Each function that takes bytes, with arguments on which a change of any item changes the result. Those for points and
# scalars read their columns in a few shared ways, so a few stand for all.
CALLS = {
    "verify": (edlanes.verify, ONE),
    "explain": (lambda **given: str(edlanes.explain(**given)), ONE),
    "verify_many": (edlanes.verify_many, MANY),
    "verify_combined": (lambda **given: edlanes.verify_combined(**given, rule="zip215"), MANY),
    "KeySet.verify_many": (lambda **given: edlanes.KeySet(KEYS).verify_many(**given), MANY),
    "explain_many": (lambda **given: list(map(str, edlanes.explain_many(**given))), MANY),
    "KeySet": (lambda **given: pickle.dumps(edlanes.KeySet(**given)), {"public_keys": KEYS}),
    "verify_digests": (edlanes.verify_digests, HASHED),
    "verify_combined_digests": (edlanes.verify_combined_digests, HASHED),
    "Verifier": (in_one_piece, {"public_key": KEYS[1], "signature": SIGNATURES[1], "piece": MESSAGES[1]}),
    "Signer": (lambda seed, message: edlanes.Signer(seed).sign(message), {"seed": SEEDS[0], "message": MESSAGES[0]}),
    "Ed25519PublicKey": (Ed25519PublicKey.from_public_bytes, {"data": KEYS[1]}),
    "edwards25519.mul": (edlanes.edwards25519.mul, {"scalars": SCALARS, "points": POINTS}),
    "edwards25519.multiscalar": (edlanes.edwards25519.multiscalar, {"scalars": SCALARS, "points": POINTS}),
    "scalars.add": (edlanes.scalars.add, {"a": SCALARS, "b": SCALARS}),
    "dsm_many": (edlanes.dsm_many, {"s": SCALARS, "h": SCALARS, "points": POINTS}),
    "public_keys": (edlanes.public_keys, {"seeds": SEEDS}),
    "sign": (edlanes.sign, {"seed": SEEDS[0], "message": MESSAGES[0]}),
    "sign_many": (edlanes.sign_many, {"seed": SEEDS[0], "messages": MESSAGES}),
    "sign_each": (edlanes.sign_each, {"seeds": SEEDS, "messages": MESSAGES}),
    "x25519_many": (edlanes.x25519_many, {"scalars": SEEDS, "points": POINTS}),
    "x25519_public_keys": (edlanes.x25519_public_keys, {"scalars": SEEDS}),
}


def call(name, argument=None, change=None):
    function, given = CALLS[name]
    return function(**given | ({argument: change(given[argument])} if argument else {}))
