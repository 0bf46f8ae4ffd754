"""PyNaCl's own tests, with the stand-in for libsodium preloaded. PyNaCl is built against the system's libsodium."""

import re
import subprocess
import sys
import tarfile

import pytest

from ..harness.paths import BUILD, environment, run

VERSION = "1.5.0"  # the last that needs no later libsodium than Debian 12's
PRELOAD = {"LD_PRELOAD": str(BUILD / "libedlanes_sodium.so")}
TIMING = """
import timeit, nacl.signing
key = nacl.signing.SigningKey(bytes(32))
public, signed = key.verify_key, key.sign(bytes(32))
print(min(timeit.repeat(lambda: public.verify(signed), number=50, repeat=200)))
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A Python that has it, and its source."""
    folder = tmp_path_factory.mktemp("pynacl")
    run(sys.executable, "-m", "venv", folder / "env")
    python = folder / "env/bin/python"
    pip = python, "-m", "pip", "--quiet", "--no-cache-dir"
    run(*pip, "download", "--no-deps", "--no-binary=pynacl", "--dest", folder, f"pynacl=={VERSION}")
    (archive,) = folder.glob("*.tar.gz")
    run(*pip, "install", f"{archive}[tests]", SODIUM_INSTALL="system")
    with tarfile.open(archive) as opened:
        opened.extractall(folder / "source", filter="data")
    return python, next((folder / "source").iterdir())


def test_its_calls_reach_edlanes(built):
    variables = environment(**PRELOAD, EDLANES_BACKEND="absent")
    assert subprocess.run([built[0], "-c", TIMING], env=variables, capture_output=True, check=False).returncode < 0


def test_its_own_tests_pass(built):
    python, source = built
    output = run("env", "-C", source, python, "-m", "pytest", "-q", "tests", **PRELOAD)
    assert int(re.search(r"(\d+) passed", output)[1]) > 4000


def test_its_speed_is_reported(built, capsys):
    rounds = [[float(run(built[0], "-c", TIMING, **variables)) for variables in ({}, PRELOAD)] for _ in range(5)]
    before, after = map(min, zip(*rounds, strict=True))
    with capsys.disabled():
        print(f"\nPyNaCl verifies {before / after:.1f} times as fast with libedlanes_sodium.so")
    assert min(before, after) > 0
