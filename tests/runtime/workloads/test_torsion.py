"""Combined verification under the cofactorless rules is exact, also where the parts of small order cancel.

Every signature here meets the cofactored equation, so the combination must hold, and the subgroup test alone decides.
"""

from functools import cache
from itertools import count, cycle, islice, product

from ...harness.cases import Batch, Case
from ...harness.edge_cases import COMMITMENTS, KEYS, SECRET
from ...harness.reference import RULES, ZIP215, B, L, accepting_rules, sign_with, to_number
from ...harness.specials import TORSION
from ...harness.workloads import EXACT_STRAUS, PIPPENGER, Combination, check_combined, shifted, valid_cases

COFACTORLESS = [rule for rule in RULES if not rule.cofactored]


def signed(in_a, commitment, nonce, in_r, h, name, salt=0):
    """A signature whose hash, reduced mod ℓ, is `h` mod 8. Its equation is off by T(h·in_a + in_r)."""
    items = (sign_with(KEYS[in_a].encoding, SECRET, commitment, nonce, b"%d %d" % (salt, n)) for n in count())
    item = next(each for each in items if to_number(each.digest()) % L % 8 == h)
    return Case(f"{name}: T{in_a} in A, T{in_r} in R, h = {h} mod 8", item, published=(h * in_a + in_r) % 8 == 0)


@cache
def mixed(in_a, in_r, h, salt=0):
    return signed(in_a, COMMITMENTS[in_r].encoding, COMMITMENTS[in_r].scalar, in_r, h, "mixed", salt)


def every_torsion():
    return [mixed(*each) for each in product(range(8), repeat=3)]


@cache
def small_sums():
    """A and R are large, but R + c·A is small for c = h or h - 8. There the pairing's function has its zeros."""
    cases = []
    for c, in_r in product([*range(-7, 0), *range(1, 8)], range(8)):
        nonce = -c * SECRET % L
        cases.append(signed(c % 2, (nonce * B + TORSION[in_r]).encode(), nonce, in_r, c % 8, f"R = {-c}·A"))
    return cases


def cancelling_sets():
    """Invalid signatures whose errors add up to the neutral point."""
    for t in range(1, 8):
        order = next(n for n in (2, 4, 8) if n * t % 8 == 0)
        yield [mixed(0, t, 3), mixed(0, -t % 8, 6)]  # in R
        yield [mixed(t, 0, 1), mixed(t, 0, 7)]  # in one key, whose coefficients are added
        yield [mixed(t, 0, 3), mixed(-t % 8, 0, 3)]  # in two keys
        yield [mixed(t, 0, 1), mixed(0, -t % 8, 2)]  # in one's A, and the other's R
        yield [mixed(0, t, 0)] * order  # copies
        yield [mixed(t, 0, 5, salt) for salt in range(order)]
    yield [mixed(0, t, t) for t in (1, 2, 5)]
    yield [mixed(0, t, t) for t in (1, 2, 3, 4, 4, 5, 6, 7)]
    yield [mixed(0, 4, 0, salt) for salt in range(64)]
    yield [mixed(4, 0, 1, salt) for salt in range(EXACT_STRAUS - 1)]


def among_valid(size, cases, first, step):
    places = dict(zip(count(first, step), cases))
    assert max(places) < size
    return [places.get(at, case) for at, case in enumerate(valid_cases(size))]


def test_the_reference_agrees_with_how_the_cases_were_made():
    for case in [*every_torsion()[::7], *small_sums()[::3]]:
        rules = accepting_rules(case.item)
        assert ZIP215 in rules and [rule in rules for rule in COFACTORLESS] == [case.published] * 3
    assert sum(case.published for case in small_sums()) == 14
    assert not any(case.published for each in cancelling_sets() for case in each)


def hands(target):
    """Every torsion and every small sum, by each method. Only the last has a whole number of pairs of packs."""
    cases = every_torsion() + small_sums()
    for size in (EXACT_STRAUS, PIPPENGER, 640):
        for start in range(0, len(cases), size):
            if size == EXACT_STRAUS or not target.is_sampled:
                yield list(islice(cycle(cases), start, start + size))


def planted(target):
    """One set a batch, side by side or all in one lane."""
    layouts = cycle([(EXACT_STRAUS, 1), (EXACT_STRAUS, 8), (PIPPENGER, 8), (EXACT_STRAUS, 1), (PIPPENGER, 1)])
    for cases, (size, step) in zip(target.sample(list(cancelling_sets()), 1), layouts, strict=False):
        apart = step if len(cases) <= 8 else 1
        yield among_valid(size, cases, size - 1 - (len(cases) - 1) * apart, apart)


def test_torsion_decides_each_verdict(target):
    batches = zip([*target.sample(list(hands(target)), 2), *planted(target)], cycle(COFACTORLESS))
    calls = [Combination("torsion", Batch(None, rule, cases), [len(cases)]) for cases, rule in batches]
    forged = [*every_torsion()[: EXACT_STRAUS - 1], shifted(valid_cases(1)[0], 1)]
    spoiled = [Combination("with a forgery", Batch(None, rule, forged), [0]) for rule in COFACTORLESS]
    check_combined(target, calls if target.is_sampled else calls + spoiled)
