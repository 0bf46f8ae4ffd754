"""The library stays inside its buffers and its stack, takes any alignment, and uses the heap only where it says."""

import random
import re
from itertools import cycle, repeat

import pytest

from ..harness import dsm_cases
from ..harness.cases import Batch, honest_cases
from ..harness.driver import (
    AFTER_HOLE,
    BEFORE_HOLE,
    METHODS,
    OK,
    STACK_LIMIT,
    Crash,
    Placed,
    Request,
    dsm_many,
    moved,
    verify_many,
)
from ..harness.injection import injected
from ..harness.paths import BUILD, PROGRAMS, run
from ..harness.reference import STRICT, ZIP215, L, dsm, sign
from ..harness.targets import NATIVE_BACKENDS
from .memory import in_place


def test_every_alignment(target):
    """65 items of three buffers each, so that each kind of buffer meets each offset."""
    items = [case.item for case in honest_cases(65)]
    triples = dsm_cases.ordinary()[:5]
    requests = [moved(verify_many(target.backend, None, STRICT, items), cycle(range(64)))]
    requests += [moved(dsm_many(target.backend, None, triples), repeat(n)) for n in target.sample(range(1, 64), 3)]
    verdicts, *points = target.run(requests)
    assert verdicts.output == b"\1" * 65
    assert {reply.output for reply in points} == {b"".join(dsm(*triple) for triple in triples) + b"\1" * 5}


def test_buffers_beside_unmapped_pages(target):
    rng = random.Random("holes")
    lengths = [*range(1, 200), 1000]
    items = [sign(rng.randbytes(32), rng.randbytes(length)) for length in target.sample(lengths, 24)]
    calls = [verify_many(target.backend, None, STRICT, items[n : n + 3]) for n in range(0, len(items), 3)]
    calls += [dsm_many(target.backend, method, dsm_cases.ordinary()[:3]) for method in ("separate", "naf", "jsf")]
    requests = [moved(call, repeat(place)) for call in calls for place in (BEFORE_HOLE, AFTER_HOLE)]
    assert {reply.status for reply in target.run(requests)} == {OK}


@pytest.mark.parametrize("index", range(3), ids=["s", "h", "points"])
def test_the_results_of_dsm_may_replace_any_input(target, index):
    triples = dsm_cases.ordinary()[:9]
    (reply,) = target.run([in_place(dsm_many(target.backend, None, triples), index)])
    assert (reply.status, reply.output) == (OK, b"".join(dsm(*triple) for triple in triples) + b"\1" * 9)


def test_reading_past_such_a_buffer_faults(target):
    with pytest.raises(Crash):
        target.run([Request("overrun", None, None, b"", [Placed(b"edge", BEFORE_HOLE)])])


def test_stack(target):
    cases = honest_cases(17)
    over_long = [injected("h = ℓ − 1", L - 1)] * 9
    batches = [Batch(method, rule, cases) for method in METHODS for rule in (STRICT, ZIP215)]
    requests = [batch.request(target.backend) for batch in [*batches, Batch("half", STRICT, over_long)]]
    requests += [dsm_many(target.backend, method, dsm_cases.ordinary()[:9]) for method in ("separate", "naf", "jsf")]
    for request, reply in zip(requests, target.run(requests, measure_stack=True), strict=True):
        assert reply.status == OK
        assert 1024 < reply.stack <= STACK_LIMIT, (request.command, request.method)


def test_nothing_aborts_prints_or_starts_a_thread_and_only_key_sets_and_long_sums_allocate():
    harmless = {"getenv", "memchr", "memcmp", "bcmp", "memcpy", "memmove", "memset", "strcmp"}
    harmless |= {"__stack_chk_fail", "__stack_chk_guard", "__memcpy_chk", "__memset_chk", "_GLOBAL_OFFSET_TABLE_"}
    allowed = {
        "edlanes_keyset": {"malloc", "calloc", "realloc", "free", "qsort", "bsearch"},
        "edlanes_combined": {"malloc", "free"},
        "edlanes_multiscalar": {"malloc", "free"},
        "edlanes_random": {"syscall"},
    }
    imports = re.findall(r"\.a:(\w+).* U (?!edlanes_)(\w+)", run("nm", "--print-file-name", BUILD / "libedlanes.a"))
    assert ("edlanes_random", "syscall") in imports
    assert [(file, name) for file, name in imports if name not in harmless | allowed.get(file, set())] == []


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("backend", NATIVE_BACKENDS)
def test_small_threads_at_once_and_then_a_fork(backend, method):
    assert run(PROGRAMS / "threads", EDLANES_BACKEND=backend, EDLANES_METHOD=method) == f"{backend}\n"
