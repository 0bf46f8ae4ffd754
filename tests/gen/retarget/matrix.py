"""Every shipped model and many primes, through the audit and the kernel tests. `make test-retarget` runs this."""

import random
import sys

import pytest
import sympy

from edlanes.gen.cpus.catalog import find_model
from edlanes.gen.cpus.shipped import shipped_names, shipped_text
from edlanes.gen.descriptions import primes

from ...harness.paths import ROOT, run
from ...harness.targets import BACKENDS
from .fields import check_kernels
from .support import EDLANES, assert_audit_passes, needs_avx2

NAMED = [
    2**127 - 1,
    2**130 - 5,
    2**255 - 19,
    2**255 - 3957,
    2**255 - 18651,
    2**414 - 17,
    2**448 - 2**224 - 1,
    2**521 - 1,
]
SIZES = [127, 128, 256, 512, 521, *random.Random(0).sample(range(129, 521), 4)]
WIDEST_EXCESS = [int(sympy.nextprime(2**bits - 2**15)) for bits in SIZES]
# Without a shape: just above a power of two, just below one, and in between.
SHAPELESS = [
    int(sympy.nextprime(start))
    for bits in SIZES
    for start in (
        2 ** (bits - 1),
        2**bits - 2**30,
        2**bits - 2**60,
        random.Random(bits).randrange(2 ** (bits - 1), 2**bits),
    )
]
# Each of these makes the same choices as another model, which is tested in full.
REORDERED = {
    "alder-lake": "skylake",
    "emerald-rapids": "sapphire-rapids",
    "granite-rapids": "sapphire-rapids",
    "icelake-client": "sapphire-rapids",
    "zen5-mobile": "zen4",
}
FOR_ARM = [name for name in shipped_names() if "neon" in find_model(name).choices]
# What no shipped model chooses, and tune may.
UNUSUAL = """[choices.avx2]
radix = "51/2"
inline = false
unroll_squarings = 2
base_window = 8
lookahead = 0
method = "separate"
[choices.ifma]
radix = "43"
share_products = true
unroll_squarings = 5
base_window = 8
"""


@pytest.mark.parametrize(
    "prime",
    [*NAMED, *WIDEST_EXCESS, *primes.NAMED.values(), *SHAPELESS],
    ids=lambda p: f"{p.bit_length()}-{-p % 2**15}",
)
def test_prime(edlanes, tmp_path, prime):
    assert edlanes("generate", "--prime", prime, "--out", tmp_path / "out")[0] == 0
    check_kernels(tmp_path / "out", prime)
    assert_audit_passes(tmp_path / "out")


def check_model(cpu, build):
    backends = find_model(str(cpu)).choices
    run("make", "-C", ROOT, f"CPU={cpu}", f"BUILD={build}", "test-programs")
    spelled = {"ifma": "(ifma and not avxifma)"}
    others = " or ".join(["nasm", *(spelled.get(name, name) for name in BACKENDS if name not in backends)])
    tests = [
        ROOT / "tests/runtime" / name for name in ("kernels", "vectors/test_vectors.py", "verdicts/test_edge_cases.py")
    ]
    run(sys.executable, "-m", "pytest", "-q", "-k", f"not ({others})", *tests, EDLANES_BUILD=str(build))
    for path in build.glob("generated/*.asm"):  # the same instructions again, and half of the audit's time
        path.unlink()
    assert_audit_passes(build / "generated")


@pytest.mark.parametrize("name", [name for name in shipped_names() if name not in (*REORDERED, *FOR_ARM)])
def test_shipped_model(tmp_path, name):
    check_model(name, tmp_path / "build")


@pytest.mark.parametrize("name", REORDERED)
def test_shipped_model_that_only_reorders(edlanes, tmp_path, name):
    assert find_model(name).choices == find_model(REORDERED[name]).choices
    assert edlanes("generate", "--cpu", name, "--prime", "2^255-19", "--out", tmp_path / "out")[0] == 0
    assert_audit_passes(tmp_path / "out")


@pytest.mark.parametrize("name", FOR_ARM)
def test_shipped_model_for_arm(edlanes, tmp_path, name):
    """tests/gen/cross runs its code."""
    assert edlanes("generate", "--cpu", name, "--out", tmp_path / "out")[0] == 0
    assert_audit_passes(tmp_path / "out")


def test_unusual_choices(tmp_path):
    path = tmp_path / "unusual.toml"
    path.write_text(shipped_text("zen5").partition("[choices.")[0] + UNUSUAL)
    check_model(path, tmp_path / "build")


@needs_avx2
def test_tuned_model(tmp_path):
    path = tmp_path / "tuned.toml"
    assert "Wrote" in run(*EDLANES, "tune", "--seconds", "45", "--out", path)
    check_model(path, tmp_path / "build")
