"""Calls each function of the extension. It needs edlanes alone, and prints the same under every Python."""

import contextlib
import gc
import sys

import edlanes

SEEDS, MESSAGES = bytes(range(96)), [b"", bytearray(b"two"), b"three"]


def results():
    keys, signatures = edlanes.public_keys(SEEDS), edlanes.sign_each(SEEDS, MESSAGES)
    signatures[2] = edlanes.sign(SEEDS[:32], b"other")
    verifiers = (edlanes.verify_many, edlanes.verify_combined, edlanes.KeySet(keys).verify_many)
    pieces = edlanes.Verifier(keys[0], edlanes.Signer(SEEDS[:32]).sign(b"one", context=b"own"), context=b"own")
    pieces.update(b"one")
    return (
        edlanes.version(),
        pieces.verify(),
        list(edlanes.verify_digests(keys, bytes(192), signatures)),
        edlanes.backend(),
        signatures,
        edlanes.verify(keys[0], MESSAGES[0], signatures[0]),
        [list(verify(keys, MESSAGES, signatures)) for verify in verifiers],
        edlanes.explain_many(keys, MESSAGES, signatures),
        edlanes.dsm_many(bytes(96), bytes([1]).ljust(32, b"\0") * 3, keys),
        edlanes.x25519_many(SEEDS, edlanes.x25519_public_keys(SEEDS)),
        edlanes.edwards25519.add(keys, keys),
    )


def references_lost():
    """Before Python 3.12, None dies once enough functions have returned it without a reference."""
    gc.collect()
    before = [sys.getrefcount(each) for each in (None, True, False)]
    for _ in range(200):
        for call in (results, lambda: edlanes.KeySet([])):
            with contextlib.suppress(edlanes.LibraryError):
                call()
    gc.collect()
    return any(sys.getrefcount(each) <= count - 100 for each, count in zip((None, True, False), before, strict=True))


if __name__ == "__main__":
    with contextlib.suppress(edlanes.LibraryError):  # as when the test forces an unknown backend
        print(results())
    print("references lost:", references_lost())
