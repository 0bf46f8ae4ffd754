"""Ctrl-C ends a large call soon, and cutting a call into parts changes no result."""

import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import edlanes
from edlanes import _api, _interrupts, _items, _pieces, _secrets

from ..harness import reference
from ..harness.edge_cases import edge_cases
from ..harness.paths import environment
from .calls import CALLS, call
from .support import GOOD, columns

# Each would run for many seconds on the portable backend. `huge` is untouched memory, and so takes none.
LARGE_CALLS = [
    "verify_many([key] * n, [b''] * n, [pair] * n)",
    "verify_combined([key] * n, [b''] * n, [pair] * n, 'zip215')",
    "KeySet([key]).verify_many([key] * n, [b''] * n, [pair] * n)",
    "explain_many([key] * n, [b''] * n, [pair] * n)",
    "dsm_many(key * n, key * n, key * n)",
    "public_keys([key] * n)",
    "sign_many(key, [b''] * n)",
    "sign_each([key] * n, [b''] * n)",
    "x25519_many([key] * n, [key] * n)",
    "x25519_public_keys([key] * n)",
    "KeySet(os.urandom(32 * 40_000))",
    "verify_many([key] * 4000, [bytes(1 << 21)] * 4000, [pair] * 4000)",
    "sign_many(key, [bytes(1 << 21)] * 4000)",
    "verify_many([key] * 3, [huge] * 3, [pair] * 3)",
    "verify(key, huge, pair)",
    "sign(key, huge)",
    "Signer(key).sign(huge)",
    "Verifier(key, pair).update(huge)",
]
# The signal comes after some CPU time, and the answer is in CPU time, so that a busy machine changes nothing.
INTERRUPTED = """
import os, signal, time
from edlanes import *

n, huge = 500_000, bytes(1 << 31)
key = bytes([9]).ljust(32, b"\\0")
pair = key * 2
backend()
signal.signal(signal.SIGPROF, signal.default_int_handler)
start = time.process_time()
signal.setitimer(signal.ITIMER_PROF, 0.4)
try:
    {}
except KeyboardInterrupt:
    print(time.process_time() - start)
"""


@pytest.mark.parametrize("large_call", LARGE_CALLS)
def test_a_signal_ends_a_large_call(large_call):
    command = [sys.executable, "-c", INTERRUPTED.format(large_call)]
    done = subprocess.run(command, env=environment(EDLANES_BACKEND="portable"), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert float(done.stdout) < 2.5


@pytest.fixture
def tiny_parts(monkeypatch):
    def shrink(items):
        monkeypatch.setattr(_interrupts, "MOST_ITEMS", items)
        for module in (_interrupts, _api, _secrets):
            monkeypatch.setattr(module, "MOST_BYTES", 0)
        monkeypatch.setattr(_pieces, "MOST_BYTES", 3)
        monkeypatch.setattr(_api, "_FEW_KEYS", 0)
        monkeypatch.setattr(_items, "_COPY_STEP", 5)

    return shrink


@pytest.mark.parametrize("name", CALLS)
def test_parts_change_no_result(name, tiny_parts):
    whole = call(name)
    tiny_parts(2)
    assert call(name) == whole


@pytest.mark.parametrize("rule", reference.RULES, ids=lambda rule: rule.name)
def test_parts_change_no_verdict(rule, tiny_parts):
    cases = edge_cases()
    given, expected = columns([case.item for case in cases]), [case.is_valid(rule) for case in cases]
    tiny_parts(77)
    for verify in (edlanes.verify_many, edlanes.verify_combined, edlanes.KeySet(given[0]).verify_many):
        assert verify(*given, rule.name) == expected


def test_copies_in_steps(tiny_parts):
    matrix = np.arange(32 * 14).astype(np.uint8).reshape(14, 32)[::2]
    whole = edlanes.sign_each(matrix, [matrix[:, ::3]] * 7)
    tiny_parts(3)
    assert edlanes.sign_each(matrix, [matrix[:, ::3]] * 7) == whole


def test_a_handler_that_raises_nothing_leaves_the_call_to_finish():
    item, heard = reference.sign(bytes(32), bytes(_interrupts.MOST_BYTES + 1)), []
    before = signal.signal(signal.SIGUSR1, lambda *_: heard.append(True))
    sender = threading.Timer(0.005, os.kill, (os.getpid(), signal.SIGUSR1))
    try:
        sender.start()
        verdicts = edlanes.verify_many(*columns([item, GOOD, item._replace(message=item.message + b"\0")]))
    finally:
        sender.join()
        signal.signal(signal.SIGUSR1, before)
    assert (verdicts, heard) == ([True, True, False], [True])


def test_an_error_beside_the_main_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        _interrupts.aside(divmod, 1, 0)
