"""The sample of cases that continuous integration runs."""

from ..harness.sampling import sampled

NAMES = ["a.py::test_plain", *(f"a.py::test_many[{case}]" for case in range(20)), "b.py::test_many[[0]]"]


def test_every_test_keeps_some_cases():
    kept = sampled(NAMES, 2, "seed")
    assert {NAMES[0], NAMES[-1]} < kept < set(NAMES)
    assert len(kept) == 4


def test_the_seed_decides_and_every_case_gets_its_turn():
    assert sampled(NAMES, 2, "seed") == sampled(NAMES, 2, "seed")
    assert set().union(*(sampled(NAMES, 2, seed) for seed in range(200))) == set(NAMES)
