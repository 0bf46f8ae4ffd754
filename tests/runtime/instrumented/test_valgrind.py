"""The C runtime and the backends in C, as gcc and clang compile them, under Valgrind's undefined-value method."""

import subprocess
from functools import cache

import pytest

from ...harness.paths import BUILD, LIBRARY_FOLDERS, LIBRARY_INCLUDES, ROOT, environment, run
from ...harness.targets import C_BACKENDS, EVERYTHING, NATIVE_BACKENDS

LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os"] if EVERYTHING else ["-O3"]
BACKENDS = [each for each in (*C_BACKENDS, "avx2") if each in NATIVE_BACKENDS]  # Valgrind has no AVX-512
REPORTED = 99


@cache
def program(compiler, level):
    path = BUILD / "tests" / f"undefined_secrets_{compiler}{level}"
    sources = [ROOT / "tests/programs/undefined_secrets.c", *ROOT.glob("generated/*.[cS]")]
    sources += (each for folder in LIBRARY_FOLDERS for each in folder.glob("*.c"))
    run(compiler, "-std=c11", level, "-fPIC", *LIBRARY_INCLUDES, *sources, "-o", path)
    return path


def under_valgrind(backend, *command):
    command = ["valgrind", "-q", f"--error-exitcode={REPORTED}", *command]
    return subprocess.run(
        command, env=environment(EDLANES_BACKEND=backend), capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_no_branch_or_address_depends_on_a_secret(compiler, level, backend):
    done = under_valgrind(backend, program(compiler, level))
    assert (done.returncode, done.stderr, done.stdout) == (0, "", f"{backend}\n")


@pytest.mark.parametrize(
    ("backend", "leak", "words"),
    [(BACKENDS[0], "branch", "Conditional jump"), (BACKENDS[-1], "address", "Use of uninitialised value")],
)
def test_a_planted_leak_is_reported(backend, leak, words):
    """It leaks S, so the marks must have come through the hashes and the kernels."""
    done = under_valgrind(backend, program("gcc", LEVELS[-1]), leak)
    assert done.returncode == REPORTED
    assert words in done.stderr
