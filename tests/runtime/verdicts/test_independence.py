"""A verdict depends on the rule and the item alone: not on the batch's size, the lane or the neighbours."""

import random
from itertools import cycle, product

from ...harness.cases import Batch, check_batches, honest_cases
from ...harness.driver import METHODS
from ...harness.edge_cases import edge_cases
from ...harness.reference import RULES, STRICT, ZIP215


def named(start):
    return next(case for case in edge_cases() if case.name.startswith(start))


def test_every_batch_size(target):
    rng = random.Random("sizes")
    sizes = [0, 1, 2, 3, 7, 8, 9, 15, 17, 33, 65] if target.is_sampled else [*range(70), 127, 128, 129, 255, 257, 1000]
    methods = [None] if target.is_sampled else METHODS
    batches = [
        Batch(method, rule, rng.choices(edge_cases(), k=size))
        for (method, size), rule in zip(product(methods, sizes), cycle(RULES))
    ]
    # The lanes that fill a partial pack must not turn an all-valid status into an invalid one.
    honest = honest_cases(9)
    batches += [Batch(method, STRICT, honest[:size]) for method in METHODS for size in (1, 9)]
    check_batches(target, batches)


def test_a_batch_of_one_agrees_with_a_full_batch(target):
    singles = [Batch(None, rule, [case]) for rule in RULES for case in edge_cases()]
    check_batches(target, target.sample(singles, 18))


def test_one_odd_item_in_every_lane(target):
    """An odd item among honest ones, and an honest one among odd ones, at each place in two packs."""
    honest = honest_cases(1)[0]
    odd = ["A 02", "R 02", "S + 1ℓ", "A small 0, R small 0", "A small 4, R large + T4, exact", "R with x negated"]
    pairs = [pair for case in map(named, odd) for pair in ((case, honest), (honest, case))]
    batches = [
        Batch(method, rule, [one if lane == place else rest for lane in range(16)])
        for (one, rest), place in product(pairs, range(16))
        for method, rule in zip(METHODS, cycle([STRICT, ZIP215] if place % 2 else [ZIP215, STRICT]))
    ]
    check_batches(target, target.sample(batches, 16))
