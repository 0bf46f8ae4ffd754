import pickle
import random
import subprocess
import sys
import threading

import numpy as np
import pytest

import edlanes
from edlanes._interrupts import MOST_ITEMS

from ..harness import reference
from ..harness.edge_cases import edge_cases
from ..harness.paths import ROOT, environment
from ..harness.reference import B, L, to_bytes
from ..harness.specials import OFF_CURVE, TORSION
from .forms import EXPECTED, FORMS, SAME_LENGTH, matrix
from .support import COMMAND, EMPTY, FORGED, GOOD, ITEMS, columns, python


@pytest.mark.parametrize("rule", reference.RULES, ids=lambda rule: rule.name)
def test_each_rule_name_gives_that_rules_verdicts(rule):
    cases = edge_cases()
    expected = [case.is_valid(rule) for case in cases]
    given = columns([case.item for case in cases])
    assert list(edlanes.verify_many(*given, rule=rule.name)) == expected
    assert [edlanes.verify(*item, rule=rule.name) for item in zip(*given, strict=True)] == expected


def test_the_default_rule_is_strict():
    cases = edge_cases()
    given, expected = columns([case.item for case in cases]), [case.is_valid(reference.STRICT) for case in cases]
    assert edlanes.verify_many(*given) == expected
    assert list(map(edlanes.verify, *given)) == expected


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_columns_in_any_form(form):
    assert edlanes.verify_many(*map(form, columns(SAME_LENGTH))) == EXPECTED


@pytest.mark.parametrize("form", [b"".join, lambda rows: matrix(rows).ravel(), np.array])
def test_keys_and_signatures_end_to_end(form):
    keys, messages, signatures = columns(SAME_LENGTH)
    assert edlanes.verify_many(form(keys), messages, form(signatures)) == EXPECTED


def test_no_items_and_empty_messages():
    assert edlanes.verify_many([], [], []) == []
    assert edlanes.verify_many(b"", np.zeros((0, 7), np.uint8), np.array([])) == []
    assert edlanes.verify_many([EMPTY.public_key], np.zeros((1, 0), np.uint8), [EMPTY.signature]) == [True]


@pytest.mark.parametrize("rule", edlanes.RULES)
def test_a_wrong_length_is_invalid_for_that_item_alone(rule):
    wrong = [
        GOOD._replace(**{field: change(getattr(GOOD, field))})
        for field in ("public_key", "signature")
        for change in (lambda value: b"", lambda value: value[:-1], lambda value: value + b"\0")
    ]
    assert edlanes.verify_many(*columns([GOOD, *wrong, GOOD]), rule) == [True, *[False] * 6, True]
    assert [edlanes.verify(item.public_key, item.message, item.signature, rule) for item in wrong] == [False] * 6
    assert edlanes.verify_many(matrix([GOOD.public_key + b"\0"]), [GOOD.message], [GOOD.signature], rule) == [False]


@pytest.mark.parametrize("short", range(3))
def test_columns_of_unequal_length(short):
    given = columns(ITEMS)
    given[short].pop()
    with pytest.raises(ValueError, match="differ in length"):
        edlanes.verify_many(*given)


@pytest.mark.parametrize(
    ("position", "column", "error", "words"),
    [
        (0, [GOOD.public_key.hex()], TypeError, r"public_keys\[0\] must be bytes-like"),
        (1, [None], TypeError, r"messages\[0\] must be bytes-like"),
        (1, "a", TypeError, "not str"),
        (1, {b"a"}, TypeError, "not set"),
        (1, None, TypeError, "not NoneType"),
        (1, b"a", TypeError, "one flat buffer"),
        (1, np.array([b"a\0"]), TypeError, "trailing zero bytes"),
        (0, np.zeros((1, 32), np.int64), TypeError, "must hold bytes"),
        (2, bytes(65), ValueError, "not a multiple of 64"),
    ],
)
def test_a_column_that_cannot_be_read_is_named(position, column, error, words):
    given = columns([GOOD])
    given[position] = column
    with pytest.raises(error, match=words):
        edlanes.verify_many(*given)


@pytest.mark.parametrize("function", [edlanes.verify_many, edlanes.explain_many])
def test_unknown_rule(function):
    with pytest.raises(ValueError, match="give one of strict, classic"):
        function([], [], [], "lax")


@pytest.mark.parametrize("items", [[], [GOOD], [FORGED], ITEMS])
def test_verdicts_have_no_truth_value(items):
    verdicts = edlanes.verify_many(*columns(items))
    for misuse in (bool, lambda v: not v[:1], lambda v: v != False):  # noqa: E712
        with pytest.raises(TypeError, match=r"use \.all\(\)"):
            misuse(verdicts)


def test_verdicts_as_a_sequence():
    verdicts = edlanes.verify_many(*columns(ITEMS))
    assert (len(verdicts), verdicts[0], verdicts[-2], sum(verdicts)) == (3, True, False, 2)
    assert (verdicts.all(), verdicts[::2].all(), verdicts.invalid()) == (False, True, [1])
    assert np.arange(3)[np.asarray(verdicts)].tolist() == [0, 2]
    assert pickle.loads(pickle.dumps(verdicts)) == verdicts


def test_verdicts_keep_their_places_across_calls_of_the_library():
    count = 2 * MOST_ITEMS + 6
    forged = [0, MOST_ITEMS - 1, MOST_ITEMS, count - 1]
    items = [FORGED if index in forged else GOOD for index in range(count)]
    assert edlanes.verify_many(*columns(items)).invalid() == forged


def test_nothing_stays_referenced_or_locked():
    key, message = bytes(bytearray(GOOD.public_key)), bytearray(GOOD.message)
    before = sys.getrefcount(key), sys.getrefcount(message)
    edlanes.verify_many([key], [message], [GOOD.signature])
    edlanes.verify(key, message, GOOD.signature)
    with pytest.raises(TypeError):
        edlanes.verify_many([key, key], [message, None], [GOOD.signature] * 2)
    assert (sys.getrefcount(key), sys.getrefcount(message)) == before
    message.clear()


def test_another_thread_runs_meanwhile_and_cannot_resize_the_input():
    message, results = bytearray(GOOD.message), []
    given = [[GOOD.public_key] * 8000, [message] * 8000, [GOOD.signature] * 8000]
    worker = threading.Thread(target=lambda: results.append(edlanes.verify_many(*given)))
    worker.start()
    with pytest.raises(BufferError):  # only seen while the call is under way, so the GIL was free
        while worker.is_alive():
            message.append(0)
            message.pop()
    for column in given:
        column.clear()
    worker.join()
    assert len(results[0]) == 8000


def test_dsm_many():
    rng = random.Random("dsm")
    cases = [(rng.randrange(L), rng.randrange(L), (n * B + TORSION[n]).encode()) for n in range(8)]
    cases += [(L, 1, B.encode()), (1, L, B.encode()), (1, 1, OFF_CURVE[0])]
    s, h, points = zip(*cases, strict=True)
    results = edlanes.dsm_many(b"".join(map(to_bytes, s)), matrix(map(to_bytes, h)), points)
    assert results == [reference.dsm(*case) for case in cases]
    assert edlanes.dsm_many([], [], []) == []
    with pytest.raises(ValueError, match="differ in length"):
        edlanes.dsm_many([bytes(32)], [], [bytes(32)])
    with pytest.raises(ValueError, match=r"h\[0\] is 31 bytes"):
        edlanes.dsm_many([bytes(32)], [bytes(31)], [bytes(32)])


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_editable_install_runs_the_library_that_make_built():
    maps = python("import edlanes; edlanes.backend(); print(open('/proc/self/maps').read())")
    assert (str((ROOT / "build" / "libedlanes.so").resolve()) in maps) == edlanes.__file__.startswith(
        str(ROOT / "python")
    )


def test_a_forced_backend_is_used():
    assert python("import edlanes; print(edlanes.backend())", EDLANES_BACKEND="portable") == "portable\n"


@pytest.mark.parametrize("call", ["backend()", "verify(b'', b'', b'')", "verify_many([b''], [b''], [b''])"])
def test_an_unknown_backend_is_an_error_and_not_a_verdict(call):
    assert "LibraryError: EDLANES_BACKEND='mmx' is unknown" in python(
        f"import edlanes; edlanes.{call}", EDLANES_BACKEND="mmx"
    )


def test_the_command_reports_an_unknown_backend():
    done = subprocess.run(
        [COMMAND, "verify", "-"], input=b"", env=environment(EDLANES_BACKEND="mmx"), capture_output=True
    )
    assert (done.returncode, done.stdout) == (2, b"")
    assert done.stderr.startswith(b"edlanes: EDLANES_BACKEND='mmx' is unknown")
