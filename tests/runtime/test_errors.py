"""Misuse gives a negative status and leaves nothing marked valid."""

import pytest

from ..harness import dsm_cases
from ..harness.cases import honest_cases
from ..harness.driver import (
    ERROR_NULL,
    ERROR_RULE,
    ERROR_UNSUPPORTED,
    INVALID,
    OK,
    dsm_many,
    public,
    run_driver,
    verify_many,
)
from ..harness.paths import PROGRAMS, run
from ..harness.reference import RULES, STRICT, sign

ITEMS = [case.item for case in honest_cases(3)]


def call(request):
    """Runs a request with its output full of ones, as if an earlier call had found everything valid."""
    (reply,) = run_driver(PROGRAMS / "driver_gas", [request._replace(output=b"\1" * len(request.output))])
    return reply.status, reply.output


def verify(rule, item):
    return call(verify_many(None, None, rule, [item] if item else [])._replace(command="public_verify"))[0]


@pytest.mark.parametrize("rule", [0, len(RULES) + 1, -1, 256 + 1, 2**31 - 1])
def test_unknown_rule(rule):
    assert call(public(verify_many(None, None, rule, ITEMS))) == (ERROR_RULE, bytes(3))
    assert verify(rule, ITEMS[0]) == ERROR_RULE


@pytest.mark.parametrize("field", ["public_key", "signature"])
@pytest.mark.parametrize("place", [0, 1, 299])
def test_null_in_one_item_voids_the_whole_call(field, place):
    items = [ITEMS[0]._replace(**{field: b""}) if n == place else ITEMS[0] for n in range(300)]
    assert call(public(verify_many(None, None, STRICT, items))) == (ERROR_NULL, bytes(300))
    assert verify(STRICT, items[place]) == ERROR_NULL


def test_null_arguments():
    assert run(PROGRAMS / "null_pointers") == ""


@pytest.mark.parametrize(("backend", "method"), [("neon9", None), ("", None), ("Portable", None), (None, "fast")])
def test_unknown_backend_or_method(backend, method):
    assert call(verify_many(backend, method, STRICT, ITEMS)) == (ERROR_UNSUPPORTED, bytes(3))
    status, output = call(dsm_many(backend, method, dsm_cases.ordinary()[:3]))
    assert (status, output[-3:]) == (ERROR_UNSUPPORTED, bytes(3))


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_an_absent_message_and_an_empty_batch_are_no_errors(rule):
    item = sign(bytes(32), b"")
    assert verify(rule, item) == OK
    assert verify(rule, item._replace(message=b"\0")) == INVALID
    assert call(public(verify_many(None, None, rule, [item]))) == (OK, b"\1")
    assert call(public(verify_many(None, None, rule, []))) == (OK, b"")
