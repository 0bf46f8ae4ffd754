"""Differential tests against libsodium, whose verdicts are `strict`, and OpenSSL, whose verdicts are `classic`."""

import platform
import random

import pytest

from ...harness.cases import Batch, check_batches, flip_bit, honest_cases
from ...harness.paths import PROGRAMS, run
from ...harness.peers import libsodium_accepts, openssl_accepts
from ...harness.reference import CLASSIC, STRICT
from ...harness.targets import NATIVE_BACKENDS


@pytest.fixture(scope="module")
def cases():
    """Honest signatures, and one of them with each bit of its key and signature flipped."""
    rng = random.Random("peers")
    honest = honest_cases(256, "peers")
    places = [("public_key", bit) for bit in range(256)] + [("signature", bit) for bit in range(512)]
    return honest + [flip_bit(rng.choice(honest), field, bit) for field, bit in places]


def test_flipped_bits(target, cases):
    batches = [
        Batch(None, rule, [case._replace(published=accepts(case.item)) for case in target.sample(cases, 64, rule.name)])
        for accepts, rule in [(libsodium_accepts, STRICT), (openssl_accepts, CLASSIC)]
    ]
    assert all({case.published for case in batch.cases} == {False, True} for batch in batches)
    check_batches(target, batches)


def test_a_short_run_of_the_long_differential():
    report = run(PROGRAMS / "differential", 2000)
    assert report.startswith("2000 signatures")
    compared = report.partition("no disagreement on ")[2].split()
    assert compared == NATIVE_BACKENDS + ["neon"] * (platform.machine() == "aarch64")
