"""Buffers, errors, the stack's size, and what a call leaves behind."""

import hashlib
from itertools import repeat

import pytest

from ...harness.driver import AFTER_HOLE, BEFORE_HOLE, ERROR_UNSUPPORTED, OK, STACK_LIMIT, moved
from ...harness.paths import PROGRAMS, run
from ...harness.reference import L, to_bytes, to_number
from ...harness.targets import IS_X86_64, NATIVE_BACKENDS, Target
from ...harness.variants import CTX, PH, Variant, run_publicly
from ..memory import REGISTER_BYTES, in_place, leftovers_in, with_leftovers
from .calls import OPERATIONS, check, expected, random_inputs, request


def calls(count):
    return [(name, *random_inputs(name, count)) for name in OPERATIONS]


@pytest.mark.parametrize("backend", NATIVE_BACKENDS)
@pytest.mark.parametrize("place", [1, 7, 33, BEFORE_HOLE, AFTER_HOLE])
def test_any_alignment_and_unmapped_neighbours(backend, place):
    check(Target(backend), calls(3), lambda request: moved(request, repeat(place)))


@pytest.mark.parametrize("backend", NATIVE_BACKENDS)
@pytest.mark.parametrize(
    ("name", "index"), [("public_keys", 0), ("x25519_public_keys", 0), ("x25519_many", 0), ("x25519_many", 1)]
)
def test_in_place(backend, name, index):
    check(Target(backend), [(name, *random_inputs(name, 300))], lambda call: in_place(call, index))


def test_public_entries_follow_the_environment():
    requests = [request(None, *call) for call in calls(5)]
    replies = Target("portable").run(requests)
    assert [(reply.status, reply.output) for reply in replies] == [expected(*call) for call in calls(5)]
    refused = Target("portable").run(requests, EDLANES_BACKEND="unknown")
    assert [(reply.status, reply.output) for reply in refused] == [
        (ERROR_UNSUPPORTED, each.output) for each in requests
    ]


def test_null_pointers_and_overlaps_are_refused():
    assert run(PROGRAMS / "secret_errors") == "0 failures\n"


@pytest.mark.skipif(not IS_X86_64, reason="only x86-64 has MXCSR")
def test_mxcsr_has_intels_value_during_a_call_only_where_timing_depends_on_it():
    assert run(PROGRAMS / "mxcsr") == "7f81 7f81 7f81 7f81\n1fbf 1fbf 1fbf 7f81\n"


def test_stack(target):
    for reply in target.run([request(target.backend, *call) for call in calls(2)], measure_stack=True):
        assert reply.status == OK
        assert 1024 < reply.stack <= STACK_LIMIT


def leftovers(target, calls):
    """For each call: the registers and the stack after it, and after the same call with another secret."""
    replies = run_publicly(target, [with_leftovers(request(target.backend, *call)) for call in calls])
    return [leftovers_in(reply) for reply in replies]


def secret_words(seed):
    digest = hashlib.sha512(seed).digest()
    scalar = (to_number(digest[:32]) & (2**254 - 8)) | 2**254
    words = [(seed + digest + to_bytes(scalar % L))[at : at + 8] for at in range(0, 128, 8)]
    return [*words, *(word[::-1] for word in words)]


def test_nothing_that_depends_on_a_secret_is_left(target):
    batches = (
        calls(1)[2::3] if target.is_sampled else [*calls(1), *calls(137), ("signer_init", *random_inputs("sign", 0))]
    )
    if not target.is_sampled:
        batches += [(name, *random_inputs(name, count, 9000)) for name, count in [("sign", 3), ("sign_each", 20)]]
    for (name, secrets, _), (first, second) in zip(batches, leftovers(target, batches), strict=True):
        assert not [word for word in secret_words(secrets[-1]) if word in first], name
        assert not [at for at in range(len(first)) if first[at] != second[at]], name


def test_nor_after_signing_with_a_variant(target):
    batches = []
    for name in target.sample(["sign", "sign_many", "sign_each"], 1):
        for scheme, count in [(PH, 1), (PH, 5)] if target.is_sampled else [(CTX, 1), (CTX, 49), (PH, 1), (PH, 49)]:
            seeds, messages = random_inputs(name, count)
            batches.append((f"{name}_variant", seeds, [*Variant(scheme, b"context").fields, *messages]))
    for (name, _, _), (first, second) in zip(batches, leftovers(target, batches), strict=True):
        assert not [at for at in range(len(first)) if first[at] != second[at]], name


@pytest.mark.parametrize("backend", NATIVE_BACKENDS)
def test_the_scan_sees_what_is_not_wiped(backend):
    (seed,), _ = random_inputs("public_keys", 1)
    ((first, second),) = leftovers(Target(backend), [("unwiped", [seed])])
    assert any(word in first[REGISTER_BYTES:] for word in secret_words(seed))
    assert first[:REGISTER_BYTES] != second[:REGISTER_BYTES] or not IS_X86_64
