"""Requests for the operations on secrets, and libsodium's answers to them."""

import ctypes
import random

from ...harness.driver import INVALID, OK, UNWRITTEN, Request
from ...harness.reference import L, to_bytes
from .. import sodium

OPERATIONS = ["public_keys", "sign_many", "sign_each", "x25519_many", "x25519_public_keys", "sign"]


def request(backend, operation, secrets, others=()):
    """`others` holds the messages or the points. With no backend, the call goes through the public entry."""
    signs = operation.startswith("sign")
    output = UNWRITTEN * (64 * len(others) if signs else 32 * len(secrets))
    return Request(
        "secret", backend, operation, output, [b"".join(secrets), *(others if signs else [b"".join(others)])]
    )


def random_inputs(operation, count, longest=40):
    rng = random.Random(f"{operation} {count}")
    secrets = [rng.randbytes(32) for _ in range(1 if operation in ("sign_many", "sign") else count)]
    if operation.startswith("sign"):
        return secrets, [rng.randbytes(rng.randrange(longest)) for _ in range(count)]
    return secrets, [rng.randbytes(32) for _ in range(count * (operation == "x25519_many"))]


def comb_scalars():
    """Modulo l, most of these repeat one digit of the comb, so that each table entry is read with each sign."""
    repeated = [sum((2 * digit) << (5 * index) for index in range(1, 50)) for digit in range(32)]
    values = [residue + 5 * L for residue in (*repeated, 0, 8, L - 8)]
    return [to_bytes(value + -value % 8) for value in values]  # rounded up, so that clamping changes nothing


def _key_pair(seed):
    public, secret = ctypes.create_string_buffer(32), ctypes.create_string_buffer(64)
    assert sodium.library().crypto_sign_seed_keypair(public, secret, seed) == 0
    return public.raw, secret.raw


def _sign(seed, message):
    out = ctypes.create_string_buffer(64)
    _, secret = _key_pair(seed)
    assert sodium.library().crypto_sign_detached(out, None, message, ctypes.c_ulonglong(len(message)), secret) == 0
    return out.raw


def _x25519(scalar, point):
    """libsodium refuses just those points that give zeros."""
    return sodium.result_of("crypto_scalarmult", scalar, point) or bytes(32)


def expected(operation, secrets, others=()):
    """The status and the output, by libsodium."""
    match operation:
        case "public_keys":
            results = [_key_pair(seed)[0] for seed in secrets]
        case "sign_many" | "sign":
            results = [_sign(secrets[0], message) for message in others]
        case "sign_each":
            results = list(map(_sign, secrets, others))
        case "x25519_many":
            results = list(map(_x25519, secrets, others))
        case "x25519_public_keys":
            results = [_x25519(scalar, (9).to_bytes(32, "little")) for scalar in secrets]
    return INVALID if bytes(32) in results else OK, b"".join(results)


def check(target, calls, change=lambda request: request):
    """Each call is an operation with its inputs."""
    replies = target.run([change(request(target.backend, *call)) for call in calls])
    for call, reply in zip(calls, replies, strict=True):
        assert (reply.status, reply.output) == expected(*call), (call[0], len(call[1]), len(call[-1]))
