"""What key sets and combined verification ask of the system, and how they fare without it."""

import json
from types import SimpleNamespace

import pytest

from ...harness.driver import (
    ERROR_NULL,
    ERROR_RULE,
    ERROR_UNSUPPORTED,
    STACK_LIMIT,
    keyset_new,
    run_driver,
    verify_combined,
    verify_known,
    verify_many,
)
from ...harness.paths import PROGRAMS, run
from ...harness.reference import RULES, ZIP215, to_bytes
from ...harness.targets import NATIVE_BACKENDS
from ...harness.workloads import PIPPENGER, SEED, STRAUS, shifted, valid_cases

KIB, MIB = 1 << 10, 1 << 20


@pytest.fixture(params=NATIVE_BACKENDS)
def twice(request):
    """Runs programs/heap.c, whose items have 65 distinct keys."""

    def call(name, count, fault="none"):
        used = json.loads(run(PROGRAMS / "heap", name, count, fault, EDLANES_BACKEND=request.param))
        assert used["leaked"] == 0
        assert isinstance(fault, str) or used["allocations"] >= fault, "that allocation was never asked for"
        return SimpleNamespace(**used)

    return call


@pytest.mark.parametrize("name", ["many", "known"])
def test_the_other_calls_ask_for_nothing(twice, name):
    used = twice(name, 200)
    assert (used.succeeded, used.allocations, used.seed_bytes) == (1, 0, 0)


def test_a_set_takes_under_48_kib_for_each_distinct_key_even_while_it_is_built(twice):
    used = twice("keyset", 300)
    assert used.succeeded and KIB < used.peak / 65 < 48 * KIB


def test_a_set_is_null_when_memory_runs_out(twice):
    for failing in range(1, twice("keyset", 40).allocations // 2 + 1):
        assert not twice("keyset", 40, failing).succeeded
    assert failing > 1


def test_repeated_keys_take_no_memory(twice):
    few, many = twice("keyset", 130), twice("keyset", 100_000)
    assert many.succeeded and many.peak == pytest.approx(few.peak, abs=8 * KIB)


def test_combining_draws_a_seed_on_every_call_and_its_memory_stops_growing(twice):
    one_chunk, two = twice("combined", 2048), twice("combined", 2 * 2048)
    assert (two.succeeded, two.seed_bytes) == (1, 2 * 32)
    assert KIB < one_chunk.peak < 8 * MIB
    assert two.peak == pytest.approx(one_chunk.peak, abs=8 * KIB)


def test_combining_without_a_seed_or_without_memory_verifies_the_ordinary_way(twice):
    unseeded = twice("combined", PIPPENGER, "seed")
    assert (unseeded.succeeded, unseeded.allocations) == (1, 0)
    assert twice("combined", PIPPENGER, fault=1).succeeded


def test_each_path_in_each_syntax_stays_within_the_stack(any_target):
    """A forgery sends both calls on to ordinary verification, which is their deepest path."""
    (case,), backend = valid_cases(1), any_target.backend
    good, bad = case.item, shifted(case, 1).item
    calls = [(verify_known(ZIP215, [good] + [bad] * 64), b"\1" + bytes(64))]
    calls += [(verify_many(backend, None, ZIP215, [good, bad]), b"\1\0")]
    for items, settled in ([good] * STRAUS, STRAUS), ([good] * PIPPENGER, PIPPENGER), ([bad] * STRAUS, 0):
        expected = bytes(item == good for item in items) + to_bytes(settled, 4)
        calls.append((verify_combined(backend, ZIP215, items, SEED), expected))
    requests, outputs = zip((keyset_new(backend, [good.public_key]), b""), *calls, strict=True)
    replies = any_target.run(requests, measure_stack=True)
    assert tuple(reply.output for reply in replies) == outputs
    assert [reply.stack for reply in replies if not KIB < reply.stack <= STACK_LIMIT] == []


def test_errors_leave_nothing_marked_valid():
    items = [case.item for case in valid_cases(PIPPENGER)]
    holed = [*items[:-1], items[-1]._replace(signature=b"")]
    calls = [
        (verify_known(0, items), ERROR_RULE),
        (verify_known(ZIP215, holed), ERROR_NULL),
        (verify_combined(None, len(RULES) + 1, items, SEED), ERROR_RULE),
        (verify_combined(None, ZIP215, holed, SEED), ERROR_NULL),
        (verify_combined("neon9", ZIP215, items, SEED), ERROR_UNSUPPORTED),
    ]
    sets = [keyset_new(backend, [items[0].public_key]) for backend in ("neon9", None)]
    unknown, made, *replies = run_driver(PROGRAMS / "driver_gas", sets + [request for request, _ in calls])
    assert (unknown.status, made.status) == (0, 1)
    assert [(reply.status, any(reply.output)) for reply in replies] == [(status, False) for _, status in calls]
