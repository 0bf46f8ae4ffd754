"""One bundle, unchanged, on AArch64 and big-endian s390x under QEMU, and on each CPU that Bochs emulates."""

from functools import cache

import pytest

from ...harness.emulator import emulated
from ...harness.paths import ROOT, run
from ...harness.vectors import CRAFTED_FILES, HONEST_FILES, vector_cases
from ..bundle.support import (
    PROGRAMS,
    assembly_objects,
    c_objects,
    check_verdicts,
    everything,
    linked,
    made,
    native_c_objects,
    sources_of,
)

each_architecture = pytest.mark.parametrize("architecture", ["aarch64", "s390x"])


def compiler(architecture):
    return f"{architecture}-linux-gnu-gcc -static -Wl,--fatal-warnings"


@cache
def inputs(architecture):
    return [*c_objects(f"{architecture}-linux-gnu-gcc", "-O2"), *everything().glob("*.S")]


@each_architecture
def test_the_vectors(architecture):
    program = linked(compiler(architecture), PROGRAMS / "verdicts.c", *inputs(architecture))
    cases = vector_cases(*CRAFTED_FILES, *HONEST_FILES)
    assert check_verdicts([f"qemu-{architecture}", program], cases) == "portable64"


@each_architecture
def test_the_self_test_of_every_operation(architecture):
    program = linked(compiler(architecture), PROGRAMS / "self_test.c", *inputs(architecture))
    assert run(f"qemu-{architecture}", program) == "0\n"


@each_architecture
def test_no_floating_point_state_changes_a_result_or_is_changed(architecture):
    program = linked(compiler(architecture), ROOT / "tests/programs/floating_point.c", *inputs(architecture), "-lm")
    assert run(f"qemu-{architecture}", program) == "portable64 5\n"


@pytest.mark.parametrize("backend", ["portable", "portable64"])
@pytest.mark.parametrize("method", ["half", "separate", "naf", "jsf"])
def test_each_method_on_big_endian(method, backend, tmp_path):
    folder = made(tmp_path, "--backend", backend, "--method", method)
    program = linked(compiler("s390x"), PROGRAMS / "verdicts.c", *sources_of(folder), folder=folder)
    assert check_verdicts(["qemu-s390x", program], vector_cases("speccheck", "zip215", "rfc8032")) == backend


@pytest.mark.parametrize(
    ("cpu", "backend"), [("avx", "portable64"), ("avx2", "avx2"), ("avx512", "avx512"), ("ifma", "ifma")]
)
def test_dispatch_and_the_self_test_on_each_emulated_cpu(cpu, backend):
    def program(name):
        return linked("gcc -static", PROGRAMS / name, *native_c_objects(), *assembly_objects("gas"))

    assert check_verdicts([program("verdicts.c")], vector_cases("speccheck", "rfc8032"), cpu=cpu) == backend
    assert run(*emulated(cpu), program("self_test.c")) == "0\n"
