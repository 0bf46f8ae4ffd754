"""Key sets and combined verification."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import edlanes
from edlanes._interrupts import MOST_ITEMS

from ..harness import reference
from ..harness.edge_cases import edge_cases
from ..harness.workloads import keys_of
from .forms import EXPECTED, FORMS, SAME_LENGTH
from .support import FORGED, GOOD, ITEMS, columns, python


@pytest.fixture(scope="module", params=["known", "combined"])
def verify(request):
    keys = [GOOD.public_key, *keys_of(edge_cases())[::2]]
    return edlanes.KeySet(keys).verify_many if request.param == "known" else edlanes.verify_combined


def test_every_rule_and_strict_by_default(verify):
    given = columns([case.item for case in edge_cases()])
    for rule in reference.RULES:
        assert verify(*given, rule=rule.name) == [case.is_valid(rule) for case in edge_cases()]
    assert verify(*given) == edlanes.verify_many(*given, rule="strict")


def test_verdicts_keep_their_places_and_have_no_truth_value(verify):
    items = [GOOD] * (2 * MOST_ITEMS + 116)
    items[3], items[2 * MOST_ITEMS] = GOOD._replace(signature=b"short"), FORGED
    verdicts = verify(*columns(items), rule="zip215")
    assert verdicts.invalid() == [3, 2 * MOST_ITEMS]
    with pytest.raises(TypeError, match=r"use \.all\(\)"):
        bool(verdicts)


def test_no_items_and_bad_arguments(verify):
    assert verify([], [], []) == []
    with pytest.raises(ValueError, match="differ in length"):
        verify([GOOD.public_key], [], [])
    with pytest.raises(ValueError, match="give one of strict"):
        verify([], [], [], "lax")


@pytest.mark.parametrize("form", [*FORMS.values(), b"".join, lambda keys: []], ids=[*FORMS, "flat", "empty"])
def test_a_set_from_keys_in_any_form(form):
    given = columns(SAME_LENGTH)
    assert edlanes.KeySet(form(given[0])).verify_many(*given) == EXPECTED


def test_a_key_of_the_wrong_length_is_named():
    with pytest.raises(ValueError, match=r"public_keys\[1\] is 31 bytes"):
        edlanes.KeySet([GOOD.public_key, bytes(31)])


def test_a_set_outlives_its_input_and_serves_threads_and_pickles():
    key = bytearray(GOOD.public_key)
    keys = edlanes.KeySet([key])
    key.clear()
    with ThreadPoolExecutor(4) as pool:
        sets = [keys] * 7 + [pickle.loads(pickle.dumps(keys))]
        results = pool.map(lambda each: each.verify_many(*columns(ITEMS * 100)), sets)
    assert list(results) == [[True, False, True] * 100] * 8


def test_sets_are_freed_and_a_lack_of_memory_is_an_exception():
    code = """
import edlanes, os, resource
edlanes.backend()
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**24, used + 2**24))
for _ in range(10):
    edlanes.KeySet(os.urandom(32 * 100))
edlanes.KeySet(os.urandom(32 * 1000))
"""
    assert "MemoryError: no memory for the tables of 1,000 keys" in python(code)


@pytest.mark.parametrize("call", ["KeySet([])", "verify_combined([b''], [b''], [b''])"])
def test_an_unknown_backend_is_an_error(call):
    assert "LibraryError: EDLANES_BACKEND='mmx'" in python(f"import edlanes; edlanes.{call}", EDLANES_BACKEND="mmx")
