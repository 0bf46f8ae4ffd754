"""Which backend runs: on this CPU, on each emulated one, and when the environment forces one."""

import pytest

from ..harness import dsm_cases
from ..harness.cases import flip_bit, honest_cases
from ..harness.driver import (
    ERROR_UNSUPPORTED,
    INVALID,
    METHODS,
    OK,
    Crash,
    Request,
    dsm_many,
    public,
    query,
    run_driver,
    verify_many,
)
from ..harness.layout import layout_of
from ..harness.paths import BUILD, LIBRARY_INCLUDES, PROGRAMS, run
from ..harness.reference import STRICT, dsm
from ..harness.targets import BACKENDS, IS_X86_64, NATIVE_BACKENDS

DRIVER = PROGRAMS / "driver_gas"
HONEST = honest_cases(1)[0]
ITEMS = [HONEST.item, flip_bit(HONEST, "message", 0).item]
TRIPLE = dsm_cases.ordinary()[0]
PUBLIC_CALLS = [
    query("backend", size=32),
    public(verify_many(None, None, STRICT, ITEMS)),
    public(dsm_many(None, None, [TRIPLE])),
]

on_x86_64 = pytest.mark.skipif(not IS_X86_64, reason="the emulator runs only x86-64 programs")


def assert_runs(backend, replies):
    name, verdicts, point = replies
    assert name.output.rstrip(b"\0").decode() == backend
    assert (verdicts.status, verdicts.output) == (INVALID, b"\1\0")
    assert (point.status, point.output) == (OK, dsm(*TRIPLE) + b"\1")


def assert_refuses(replies):
    name, verdicts, point = replies
    assert name.status == -1  # NULL
    assert (verdicts.status, verdicts.output) == (ERROR_UNSUPPORTED, b"\0\0")
    assert (point.status, point.output[-1]) == (ERROR_UNSUPPORTED, 0)


def assert_chooses_the_last_of(backends, **options):
    """The library supports these backends and refuses the others without running them."""
    others = [verify_many(backend, None, STRICT, ITEMS) for backend in BACKENDS if backend not in backends]
    replies = run_driver(DRIVER, [*PUBLIC_CALLS, *(query("supported", b) for b in BACKENDS), *others], **options)
    assert_runs(backends[-1], replies[:3])
    statuses = [reply.status for reply in replies[3:]]
    assert statuses == [backend in backends for backend in BACKENDS] + [ERROR_UNSUPPORTED] * len(others)


@pytest.mark.skipif(not IS_X86_64, reason="on Arm the choice follows the core, which tests/gen/cross checks")
def test_the_choice_matches_the_flags_of_this_cpu():
    assert_chooses_the_last_of(NATIVE_BACKENDS)


@on_x86_64
@pytest.mark.parametrize(("cpu", "lacked"), [("avx", "avx2"), ("avx2", "avx512"), ("avx512", "ifma"), ("ifma", None)])
def test_the_choice_on_each_emulated_cpu(cpu, lacked):
    slower = BACKENDS[: BACKENDS.index(lacked) if lacked else None]
    assert_chooses_the_last_of([backend for backend in slower if backend != "avxifma"], cpu=cpu)


@on_x86_64
def test_the_emulator_faults_on_an_instruction_that_its_cpu_lacks():
    element = bytes(layout_of("ifma").element_size)
    with pytest.raises(Crash, match="139"):
        run_driver(DRIVER, [Request("sqr", "ifma", None, element, [element])], cpu="avx512")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("backend", NATIVE_BACKENDS)
def test_the_environment_forces_a_backend_and_method(backend, method):
    assert_runs(backend, run_driver(DRIVER, PUBLIC_CALLS, EDLANES_BACKEND=backend, EDLANES_METHOD=method))


def test_the_method_that_the_environment_names_is_the_one_chosen(tmp_path):
    """Every method gives the same verdicts, so only the choice itself can show it."""
    source, program = tmp_path / "main.c", tmp_path / "main"
    prints = (f'if (edlanes_default_choice().method == EDLANES_{each.upper()}) puts("{each}");' for each in METHODS)
    source.write_text(f'#include <stdio.h>\n#include "edlanes_dispatch.h"\nint main(void) {{ {" ".join(prints)} }}\n')
    run("cc", *LIBRARY_INCLUDES, source, BUILD / "libedlanes.a", "-o", program)
    assert [run(program, EDLANES_METHOD=method).strip() for method in METHODS] == list(METHODS)


@pytest.mark.parametrize("variable", ["EDLANES_BACKEND", "EDLANES_METHOD"])
@pytest.mark.parametrize("value", ["fastest", "avx", "avx2 ", "AVX2", "hal", "halff", "x" * 5000], ids=lambda v: v[:9])
def test_an_unknown_value_is_refused(variable, value):
    assert_refuses(run_driver(DRIVER, PUBLIC_CALLS, **{variable: value}))


@on_x86_64
def test_a_backend_that_the_cpu_lacks_is_refused():
    assert_refuses(run_driver(DRIVER, PUBLIC_CALLS, cpu="avx512", EDLANES_BACKEND="ifma"))


def test_an_empty_value_counts_as_unset():
    assert_runs(NATIVE_BACKENDS[-1], run_driver(DRIVER, PUBLIC_CALLS, EDLANES_BACKEND="", EDLANES_METHOD=""))


def test_the_internal_entries_ignore_the_environment():
    (reply,) = run_driver(DRIVER, [verify_many(None, None, STRICT, ITEMS)], EDLANES_BACKEND="x", EDLANES_METHOD="x")
    assert (reply.status, reply.output) == (INVALID, b"\1\0")


def test_the_environment_is_read_once():
    requests = [*PUBLIC_CALLS, query("spoil_environment"), *PUBLIC_CALLS]
    assert_runs("portable", run_driver(DRIVER, requests, EDLANES_BACKEND="portable")[4:])
