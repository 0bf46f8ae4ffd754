"""Combined verification gives the reference's verdicts.

A combination that wrongly fails costs only time, and one invalid item hides what it makes of the others. So these tests
also ask how many items it settled, and plant their forgeries one or two at a time."""

import hashlib
import random
from itertools import cycle, islice

from ...harness.cases import Batch
from ...harness.edge_cases import edge_cases
from ...harness.reference import RULES, STRICT, ZIP215, L, decode, to_bytes, to_number
from ...harness.vectors import CRAFTED_FILES, HONEST_FILES, vector_cases
from ...harness.workloads import PIPPENGER, SEED, STRAUS, Combination, check_combined, shifted, valid_cases

COFACTORED = [rule for rule in RULES if rule.cofactored]
CHUNK, SEARCHED = 2048, 771
BOTH_METHODS = STRAUS, PIPPENGER


def is_on_curve(case):
    return decode(case.item.public_key) and decode(case.item.signature[:32])


def fails_only_the_equation(case):
    return not case.is_valid(ZIP215) and is_on_curve(case) and to_number(case.item.signature[32:]) < L


def planted(count, changes, rule=ZIP215):
    """Valid items, but for those whose positions `changes` maps to a case."""
    return Batch(None, rule, [changes.get(at, case) for at, case in enumerate(valid_cases(count))])


def forged(count, amounts):
    """Copies of one signature at these positions, with these amounts added to S."""
    return planted(count, {at: shifted(valid_cases(1)[0], amount) for at, amount in amounts.items()})


def harmless(target, cases):
    """Torsion, and items that a rule refuses before the equation, do not spoil a combination."""
    cases = [case for case in cases if not fails_only_the_equation(case)]
    random.Random(str(target)).shuffle(cases)
    for count, rules in (STRAUS, COFACTORED), (PIPPENGER, RULES):
        hands = [list(islice(cycle(cases), start, start + count)) for start in range(0, len(cases), count)]
        for batch in target.sample([Batch(None, rule, hand) for rule in rules for hand in hands], 1, count):
            yield Combination("harmless", batch, [count])


def spoiled(target):
    cases = [shifted(valid_cases(1)[0], 1), *target.sample(edge_cases(), STRAUS - 1)]
    return [Combination("spoiled", Batch(None, rule, cases), [0]) for rule in target.sample(COFACTORED, 1)]


def never_combined():
    for rule in RULES:
        yield Combination("every edge case", Batch(None, rule, edge_cases()), [0])
        yield Combination("too few", planted(9, {}, rule), [0])
    yield Combination("no seed", planted(STRAUS, {}), [0], seed=b"")


def every_size():
    """From 64 on, every backend settles all but a short remainder."""
    for count in [*range(72), 257, *range(296, 312)]:
        yield Combination(f"{count} valid", planted(count, {}), range(count - 2 if count >= 64 else 0, count + 1))
    for count in range(120, 140):
        settled = range(count - 2 if count >= 128 else 0, count + 1)
        yield Combination(f"{count} valid, strict", planted(count, {}, STRICT), settled)


def one_forgery(target):
    """Each shares its lane with a point off the curve, which would make the sum meaningless if it were added in."""
    off_curve = cycle(case for case in edge_cases() if not is_on_curve(case))
    forgeries = cycle(filter(fails_only_the_equation, edge_cases()))
    for count in BOTH_METHODS:
        for at in target.sample([*range(9), *range(60, 66), *range(count - 9, count)], 1, count):
            batch = planted(count, {at: next(forgeries), (at + 8) % 64: next(off_curve)})
            yield Combination(f"a forgery at {at} of {count}", batch, [0])


def s_plus_one_and_s_minus_one(target):
    """Distances that are multiples of 8 stay in one lane on every backend."""
    for count in BOTH_METHODS:
        for distance in [8] if target.is_sampled else [1, 2, 3, 4, 8, 16, 32, 64, count - 1]:
            yield Combination(f"a pair {distance} apart in {count}", forged(count, {0: 1, distance: -1}), [0])


def coefficient(position, digit_bits):
    """Sixteen bytes of SHA-512 of the seed and the position, read as signed digits."""
    digest = hashlib.sha512(SEED + (position // 4 * 4).to_bytes(8, "little")).digest()
    tops = sum(1 << top for top in range(digit_bits - 1, 128, digit_bits))
    return (to_number(digest[position % 4 * 16 :][:16]) ^ tops) - tops


def made_with_the_seed(target):
    """Two forgeries cancel under the seed that they were made for, which shows that all 128 bits count."""
    for count, digit_bits in zip(BOTH_METHODS, (4, 8), strict=True):
        batch = forged(count, {1: coefficient(65, digit_bits), 65: -coefficient(1, digit_bits)})
        believed = batch._replace(cases=[case._replace(published=True) for case in batch.cases])
        yield Combination("the seed is known", believed, [count])
        if not target.is_sampled:
            yield Combination("another seed", batch, [0], seed=SEED[:-1] + b"\0")


def chunks():
    count, half = CHUNK + 16, CHUNK // 2 + 8
    yield Combination("one chunk", planted(CHUNK, {}), [CHUNK])
    yield Combination("unequal chunks", planted(CHUNK + 3, {}), [CHUNK + 3])
    for at in (half - 1, half):
        yield Combination(f"a forgery at {at}, by the boundary", forged(count, {at: 1}), [count])
        yield Combination(f"forgeries at {at} and beside it", forged(count, {at: 1, at ^ 1: 1}), [half])
    yield Combination("a pair in two chunks", forged(count, {0: 1, half: -1}), [count])
    yield Combination("a forgery after the chunks", forged(count + 2, {count + 1: 1}), range(half, count + 3))


def searched(target):
    """One forgery is found, in any place. The combination then still settles every item."""
    off_curve = next(case for case in edge_cases() if not is_on_curve(case))
    forgeries = cycle(filter(fails_only_the_equation, edge_cases()))
    for at in target.sample([*range(9), 255, 256, SEARCHED - 1], 1):
        batch = planted(SEARCHED, {at: next(forgeries), at ^ 1: off_curve, at ^ 8: off_curve})
        yield Combination(f"a forgery at {at}", batch, [SEARCHED])
    if target.is_sampled:
        return
    yield Combination("the last place", forged(CHUNK, {CHUNK - 1: 1}), [CHUNK])
    yield Combination("too few to search", forged(SEARCHED - 8, {5: 1}), [0])
    others = [case for case in edge_cases() if not fails_only_the_equation(case)][:SEARCHED]
    for rule in RULES:
        batch = planted(SEARCHED, {**dict(enumerate(others)), 700: shifted(valid_cases(1)[0], 1)}, rule)
        yield Combination("among edge cases", batch, [SEARCHED])


def misleading():
    """Under a known seed, forgeries can make the second sum point at any item. That item's own sum then disagrees."""
    first, second = coefficient(10, 8), coefficient(30, 8)
    yield Combination("they point between them", forged(SEARCHED, {10: second, 30: first}), [0])
    yield Combination("they point at a third", forged(SEARCHED, {10: second, 20: 1, 30: first}), [0])
    yield Combination("a coefficient starts with zeros", planted(STRAUS, {}), [0], seed=to_bytes(78738))


def test_crafted_batches(target):
    """One run of the driver serves all, since the emulator is slow to start. It skips what only the runtime decides."""
    calls = [*harmless(target, edge_cases()), *spoiled(target), *one_forgery(target)]
    calls += [*s_plus_one_and_s_minus_one(target), *made_with_the_seed(target), *searched(target)]
    if not target.is_sampled:
        calls += [*never_combined(), *every_size(), *chunks(), *misleading()]
    check_combined(target, calls)


def test_vectors(target):
    cases = vector_cases(*CRAFTED_FILES) + vector_cases(*HONEST_FILES)[::8]
    whole = [] if target.is_sampled else [Combination("all", Batch(None, r, cases), range(CHUNK)) for r in RULES]
    check_combined(target, [*harmless(target, cases), *whole])
