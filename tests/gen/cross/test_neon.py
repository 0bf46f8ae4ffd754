"""neon under QEMU: the library, and the bundles for Go and Rust, get the requests that every runtime gets."""

import random
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache

import pytest

from ...harness import variants
from ...harness.arm import CC, arm_build, on_core
from ...harness.cases import check_cases, flip_bit
from ...harness.driver import METHODS, run_driver, verify_many
from ...harness.edge_cases import edge_cases
from ...harness.paths import LIBRARY_INCLUDES, ROOT, run
from ...harness.peers import libsodium_accepts
from ...harness.reference import RULES, STRICT, ZIP215
from ...harness.variants import with_keys
from ...harness.vectors import CRAFTED_FILES, HONEST_FILES, vector_cases
from ...harness.workloads import shifted, valid_cases
from ...runtime.points import calls as points
from ..bundle.support import PROGRAMS, linked, made, new_folder, sources_of
from ..packages import operations
from ..packages.support import CRATES, cargo, go, require_target, whole_package

_DRIVER = ("driver", "internal", "kernels", "points", "request", "schemes", "secrets")
_RUST = "aarch64-unknown-linux-gnu"


def with_library(*sources):
    program = new_folder() / "program"
    run(CC, "-O1", "-static", *LIBRARY_INCLUDES, *sources, arm_build() / "libedlanes.a", "-lm", "-o", program)
    return program


@cache
def driver(language):
    if language == "c":
        return with_library(*(ROOT / f"tests/programs/{name}.c" for name in _DRIVER))
    program, caller = new_folder() / "driver", whole_package(language, "neon").with_name("caller")
    if language == "go":
        go(caller.with_name("lanes"), "vet", GOARCH="arm64")
        go(caller, "build", "-o", program, GOARCH="arm64")
        return program
    linker = {"CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER": CC}
    cargo(caller, "build", "--profile=checked", "--bin=caller", f"--target={require_target(_RUST)}", **linker)
    return shutil.copy(CRATES / _RUST / "checked/caller", program)


@dataclass(frozen=True)
class OnArm:
    language: str
    backend = "neon"
    is_sampled = False

    def __str__(self):
        return self.language

    def run(self, requests):
        return run_driver(driver(self.language), requests, runner=on_core())

    def sample(self, cases, count, salt=""):
        return list(cases)


# QEMU takes more than a millisecond for a signature, so these tests ask less than those on x86 do.
each_language = pytest.mark.parametrize("target", [OnArm("c"), OnArm("go"), OnArm("rust")], ids=str)


@each_language
def test_crafted_signatures(target):
    known = with_keys([case.item for case in edge_cases()[::2]])
    calls = [variants.judging("many", rule, edge_cases()) for rule in RULES]
    calls += [
        variants.judging(entry, rule, edge_cases()) for entry in ("combined", "known") for rule in (STRICT, ZIP215)
    ]
    variants.check(target, [known, *calls])


def test_public_vectors():
    calls = [variants.judging("many", rule, vector_cases(*CRAFTED_FILES)) for rule in RULES]
    variants.check(OnArm("c"), [*calls, variants.judging("many", STRICT, vector_cases(*HONEST_FILES))])


@each_language
@pytest.mark.parametrize("check", operations.CHECKS)
def test_as_on_x86(target, check, monkeypatch):
    monkeypatch.setattr(operations, "COUNTS", [0, 1, 2, 3, 4, 17, 34])
    check(target)


@each_language
def test_points_and_scalars(target):
    calls = [points.ordinary(name, count) for name in points.OPERATIONS for count in (1, 2, 5)]
    points.check(target, [*calls, *(points.hostile(name) for name in points.OPERATIONS)])


@each_language
def test_a_forgery_in_a_long_call_spoils_no_other_item(target):
    cases = valid_cases(801)
    cases[500] = shifted(cases[500], 1)
    variants.check(target, [variants.judging("combined", ZIP215, cases)])


def test_every_method():
    check_cases(OnArm("c"), edge_cases(), methods=METHODS, emulated=0, rules=[ZIP215])


def test_a_differential_run_against_libsodium():
    rng = random.Random("neon")
    spoilt = (flip_bit(case, rng.choice(["public_key", "signature"]), rng.randrange(256)) for case in valid_cases(1500))
    items = [case.item for case in (*spoilt, *valid_cases(1500))]
    rng.shuffle(items)
    (reply,) = OnArm("c").run([verify_many("neon", None, STRICT, items)])
    assert reply.output == bytes(map(libsodium_accepts, items))


def test_no_floating_point_state_changes_a_result_or_is_changed():
    assert run(*on_core(), with_library(ROOT / "tests/programs/floating_point.c")).startswith("neon ")


@pytest.mark.parametrize(
    ("core", "backend"),
    [("neoverse-n1", "neon"), ("cortex-a76", "neon"), ("cortex-a72", "portable64"), ("a64fx", "portable64")],
)
def test_the_core_decides_the_backend(core, backend):
    source = new_folder() / "main.c"
    source.write_text(
        '#include <stdio.h>\n#include "edlanes.h"\nint main(void) { return puts(edlanes_backend()) < 0; }'
    )
    program = with_library(source)
    assert run(*on_core(core), program) == f"{backend}\n"
    assert run(*on_core(core), program, EDLANES_BACKEND="neon") == "neon\n"


@pytest.mark.parametrize(
    ("midr", "backend"), [(0x411FD401, "neon"), (0x410FD4F1, "neon"), (0x611F0230, "neon"), (0x410FD490, "portable64")]
)
def test_go_and_c_read_the_same_cores_alike(midr, backend):
    """V1, V2, M1 and N2. With the first three, a lone item leaves the vectors."""
    core = on_core(f"max,midr={midr:#x}")
    folder = whole_package("go", "neon")
    source, program = folder.with_name("caller") / "which" / "main.go", new_folder() / "which"
    source.parent.mkdir(exist_ok=True)
    source.write_text('package main\nimport "lanes"\nfunc main() { print(lanes.Backend()) }')
    go(source.parent, "build", "-o", program, GOARCH="arm64")
    assert subprocess.run([*core, program], capture_output=True, text=True, check=True).stderr == backend
    requests = [verify_many(None, None, STRICT, [case.item for case in valid_cases(count)]) for count in (1, 2, 3)]
    assert [set(reply.output) for reply in run_driver(driver("c"), requests, runner=core)] == [{1}] * 3


@pytest.mark.parametrize(
    "subject", [["--curve", name] for name in ("ed448", "jq255e", "do255s")] + [["--prime", "2^521-1"]], ids=str
)
def test_the_self_test_of_other_curves(subject, tmp_path):
    folder = made(tmp_path, "--backend", "neon,portable", *subject)
    program = linked(f"{CC} -static", "-O0", PROGRAMS / "self_test.c", *sources_of(folder), folder=folder)
    assert run(*on_core(), program) == "0\n"
