"""The runtimes in C, Go and Rust get the same requests, and must give the answers of the reference."""

import random

import pytest

from ...harness import variants
from ...harness.cases import flip_bit
from ...harness.edge_cases import edge_cases
from ...harness.reference import RULES, STRICT, ZIP215, sign
from ...harness.targets import EVERYTHING, IS_X86_64, NATIVE_BACKENDS, Target
from ...harness.variants import judging, with_keys
from ...harness.vectors import CRAFTED_FILES, HONEST_FILES, vector_cases
from ...harness.workloads import shifted, valid_cases
from ...runtime.points import calls as points
from ...runtime.secrets import calls as secrets
from .operations import CHECKS, entries
from .support import FASTEST, PackageTarget

_BACKENDS = {FASTEST, "portable64", *["portable"] * IS_X86_64}
_BACKENDS |= {each for each in NATIVE_BACKENDS if each == "avx2" or EVERYTHING}
TARGETS = [Target(FASTEST), *(PackageTarget(each, backend) for each in ("go", "rust") for backend in sorted(_BACKENDS))]


@pytest.fixture(params=TARGETS, ids=str)
def target(request):
    return request.param


def check_every_way(target, cases, rules=RULES):
    known = with_keys([case.item for case in cases[::2]])
    ways = [*entries(target), "digests", "combined_digests", "known_digests"]
    calls = [judging(entry, rule, cases) for entry in ways for rule in rules]
    calls += [judging("one", rule, [case]) for rule in rules for case in cases]
    variants.check(target, [known, *calls])


def test_crafted_signatures(target):
    check_every_way(target, edge_cases())


def test_public_vectors(target):
    check_every_way(target, vector_cases(*CRAFTED_FILES))
    check_every_way(target, vector_cases(*HONEST_FILES)[::7], [STRICT])


@pytest.mark.parametrize("rule", [STRICT, ZIP215], ids=["strict", "zip215"])
def test_forgeries_in_a_long_call_spoil_no_other_item(target, rule):
    """The second two forgeries cancel in a sum without coefficients."""
    rng, calls = random.Random("forgeries"), []
    for count, shifts in [(1100, []), (1100, [1]), (1024, [1, -1]), (700, [1, 2, 3]), (2100, range(1, 40))]:
        cases = valid_cases(count)
        for place, shift in zip(rng.sample(range(count), len(shifts)), shifts, strict=True):
            cases[place] = shifted(cases[place], shift)
        calls.append(judging("combined", rule, cases))
    for crafted in rng.sample(edge_cases(), 12):
        cases = valid_cases(330)
        cases[rng.randrange(330)] = crafted
        calls.append(judging("combined", rule, cases))
    variants.check(target, calls)


def test_long_messages_beside_short_ones(target):
    lengths = [0, 47, 48, 63, 64, 175, 176, 1023, 1024, 1025, 70_000, 1]
    cases = [valid_cases(1)[0]._replace(item=sign(bytes(32), bytes([7]) * length)) for length in lengths]
    check_every_way(target, [*cases, flip_bit(cases[-2], "message", 500_000)], [STRICT])
    messages = [case.item.message for case in cases]
    secrets.check(target, [("sign_many", [bytes(32)], messages), ("sign", [bytes(32)], messages)])


@pytest.mark.parametrize("check", CHECKS)
def test_each_operation(target, check):
    check(target)


def test_points_and_scalars(target):
    calls = [points.hostile(name) for name in points.OPERATIONS]
    calls += [points.ordinary(name, count) for name in points.OPERATIONS for count in (0, 1, 2, 7, 8, 9, 65, 130)]
    calls += [points.ordinary(f"{group}.multiscalar_vartime", 1500) for group in points.GROUPS]
    points.check(target, calls)
