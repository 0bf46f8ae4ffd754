"""Buffers, errors, the stack's size, and what a call leaves behind."""

import json
from itertools import repeat

import pytest

from ...harness.driver import AFTER_HOLE, BEFORE_HOLE, ERROR_NULL, ERROR_UNSUPPORTED, STACK_LIMIT, UNWRITTEN, moved
from ...harness.paths import PROGRAMS, run
from ...harness.targets import NATIVE_BACKENDS, Target
from ..memory import in_place, leftovers_in, with_leftovers
from .calls import OPERATIONS, check, kinds, ordinary, request

ERROR_OVERLAP = -4
FASTEST = Target(NATIVE_BACKENDS[-1])


@pytest.mark.parametrize("backend", NATIVE_BACKENDS)
@pytest.mark.parametrize("place", [1, BEFORE_HOLE, AFTER_HOLE])
def test_any_alignment_and_unmapped_neighbours(backend, place):
    check(Target(backend), [ordinary(each, 3) for each in OPERATIONS], lambda call: moved(call, repeat(place)))


@pytest.mark.parametrize("index", [0, 1])
def test_the_results_may_replace_an_input(index):
    others = ("is_valid", "multiscalar", "vartime", "reduce", "uniform")  # whose outputs are shorter
    chosen = [each for each in OPERATIONS if not each.endswith(others) and index < len(kinds(each))]
    check(FASTEST, [ordinary(each, 70) for each in chosen], lambda call: in_place(call, index))


def test_an_error_writes_no_result_and_leaves_nothing_valid():
    good = request(FASTEST.backend, *ordinary("ristretto255.mul", 2))
    validation = request(FASTEST.backend, *ordinary("ristretto255.is_valid", 1))
    requests = [
        good._replace(backend="unknown"),
        good._replace(arguments=good.arguments[:1]),
        good._replace(output=b""),
        in_place(validation._replace(output=bytes(32)), 0),
    ]
    replies, untouched = FASTEST.run(requests), UNWRITTEN * 64 + bytes(2)
    assert [reply.status for reply in replies] == [ERROR_UNSUPPORTED, ERROR_NULL, ERROR_NULL, ERROR_OVERLAP]
    assert [reply.output for reply in replies[:2]] == [untouched] * 2
    assert replies[-1].output[0] == 0


@pytest.mark.parametrize(("count", "fault", "allocations"), [(127, "none", 0), (128, "1", 2), (5000, "none", 2)])
def test_only_a_long_public_sum_takes_heap_and_it_can_do_without(count, fault, allocations):
    used = json.loads(run(PROGRAMS / "heap", "sum", count, fault))
    assert (used["succeeded"], used["allocations"], used["leaked"]) == (1, allocations, 0)
    assert used["peak"] <= 1 << 20


def test_stack(target):
    calls = [ordinary(each, 1) for each in OPERATIONS if not target.is_sampled or each.startswith("edwards")]
    for reply in target.run([request(target.backend, *call) for call in calls], measure_stack=True):
        assert 1024 < reply.stack <= STACK_LIMIT


def test_nothing_that_depends_on_a_secret_is_left(target):
    secret = [each for each in OPERATIONS if not each.endswith("vartime")]
    calls = [ordinary(each, 9) for each in target.sample(secret, 2)]
    for _, first, *_ in calls:  # one of these is invalid either way, so that the status, which is public, stays
        first[:2] = [bytes([byte]) * len(first[0]) for byte in (0, 255)]
    replies = target.run([with_leftovers(request(target.backend, *call)) for call in calls])
    for call, reply in zip(calls, replies, strict=True):
        as_given, flipped = leftovers_in(reply)
        same = as_given == flipped  # kept out of the assertion, which would print them
        assert same, call[0]
