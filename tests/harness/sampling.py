"""Cuts a long run short: each test keeps only a seeded sample of its cases."""

import random
from collections import defaultdict


def sampled(names, most, seed):
    """At most so many of the names that differ only in their brackets, as pytest writes a test's cases."""
    cases = defaultdict(list)
    for name in names:
        cases[name.partition("[")[0]].append(name)
    kept = set()
    for test, own in cases.items():
        kept.update(random.Random(f"{seed} {test}").sample(own, min(most, len(own))))
    return kept
