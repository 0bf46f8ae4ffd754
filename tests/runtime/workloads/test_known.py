"""Key sets give the reference's verdicts, whatever is in the set and whatever shares the lanes."""

import random

from ...harness.cases import Batch, Case
from ...harness.edge_cases import COMMITMENTS, KEYS, NONCE, SECRET, edge_cases
from ...harness.reference import RULES, STRICT, ZIP215, sign_with, to_bytes, to_number
from ...harness.specials import LARGE_NON_CANONICAL, OFF_CURVE, SMALL_ENCODINGS
from ...harness.vectors import CRAFTED_FILES, HONEST_FILES, vector_cases
from ...harness.workloads import check_known, keys_of, shifted, valid_cases


def own_keys(target, cases):
    keys = target.sample(keys_of(cases), 8)
    wanted = set(keys)
    cases = [case for case in cases if case.item.public_key in wanted]
    return keys, [Batch(None, rule, target.sample(cases, 24, rule.name)) for rule in RULES]


def known_among_unknown(target):
    """Each key is in the set three times, among keys that are off the curve, small or not canonical."""
    rng = random.Random("mix")
    valid = valid_cases(11)
    keys = [*keys_of(valid)[:5], OFF_CURVE[0], SMALL_ENCODINGS[-1], LARGE_NON_CANONICAL[0]] * 3
    pool = [*valid * 40, *[shifted(case, 1) for case in valid] * 10, *edge_cases()]
    counts = [0, 1, 9, 40] if target.is_sampled else [*range(20), 65, 400]
    batches = [Batch(None, rule, rng.choices(pool, k=n)) for n in counts for rule in target.sample(RULES, 1, n)]
    return rng.sample(keys, len(keys)), batches


def around_a_shared_inversion(target):
    counts = [7, 65] if target.is_sampled else [*range(1, 18), 63, 64, 65, 127, 128, 129]
    return keys_of(valid_cases(11)), [Batch(None, STRICT, valid_cases(count)) for count in counts]


def one_bit_from_a_known_key(target):
    """Each item is signed for the key that it shows, with the secret of the known one, whose tables would accept it."""
    near = [to_bytes(to_number(KEYS[0].encoding) ^ (1 << bit)) for bit in target.sample(range(0, 256, 5), 8)]
    cases = [Case(key.hex(), sign_with(key, SECRET, COMMITMENTS[0].encoding, NONCE, b"")) for key in near]
    assert not any(case.is_valid(ZIP215) for case in cases)
    return [KEYS[0].encoding], [Batch(None, rule, cases) for rule in (STRICT, ZIP215)]


def test_crafted_sets(target):
    empty = [], [Batch(None, ZIP215, edge_cases()[::40])]
    sources = known_among_unknown, around_a_shared_inversion, one_bit_from_a_known_key
    check_known(target, own_keys(target, edge_cases()), empty, *(source(target) for source in sources))


def test_vectors(target):
    honest = vector_cases(*HONEST_FILES)[:: 200 if target.is_sampled else 8]
    check_known(target, own_keys(target, vector_cases(*CRAFTED_FILES) + honest))
