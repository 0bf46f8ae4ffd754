"""Inputs that change during a call, and the third hash that long messages take for that."""

import random

import pytest

from ...harness.paths import PROGRAMS, run
from ...harness.reference import B, Item, L, accepting_rules, to_bytes, to_number
from ...harness.targets import NATIVE_BACKENDS
from .calls import check

BACKENDS = sorted({NATIVE_BACKENDS[1], NATIVE_BACKENDS[-1]})
MESSAGE, SECRET, NONCE = b"m", 1234567, 7654321


def challenge(key, commitment):
    return to_number(Item(key, commitment + bytes(32), MESSAGE).digest()) % L


def another_commitment():
    """It passes if the first R is hashed, and the second is in the equation. That needs no private key."""
    key, first = (SECRET * B).encode(), B.encode()
    second = ((NONCE - challenge(key, first) * SECRET) % L * B).encode()
    return [key + each + to_bytes(NONCE) for each in (first, second)]


def another_key():
    """It passes if the victim's key is hashed, and the forger's own is in the equation."""
    victim, own, commitment = (3 * B).encode(), (SECRET * B).encode(), (NONCE * B).encode()
    signature = commitment + to_bytes((NONCE + challenge(victim, commitment) * SECRET) % L)
    return [victim + signature, own + signature]


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_message_that_changes_gets_a_right_signature_or_none(backend):
    assert run(PROGRAMS / "changing", "sign", EDLANES_BACKEND=backend) == "0 failures\n"


@pytest.mark.parametrize("forge", [another_commitment, another_key])
def test_a_forgery_cannot_pass_by_changing(forge):
    versions = forge()
    assert not any(accepting_rules(Item(each[:32], each[32:], MESSAGE)) for each in versions)
    assert run(PROGRAMS / "changing", "verify", *(each.hex() for each in versions)) == "0 failures\n"


def test_long_messages_end_anywhere_in_a_block(target):
    """The first message of each call is too long to copy, and is the last to finish."""
    generator = random.Random(23)
    lengths = target.sample(range(400), 12)
    messages = [generator.randbytes(each) for each in lengths]
    seeds = [generator.randbytes(32) for _ in range(41)]
    calls = [("sign", seeds[:1], [bytes(1024) + each for each in messages[:130]])]
    for at in range(0, len(messages), 40):
        batch = [bytes(9000), *messages[at : at + 40]]
        calls += [("sign_many", seeds[:1], batch), ("sign_each", seeds[: len(batch)], batch[::-1])]
    check(target, calls)
