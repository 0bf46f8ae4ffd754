"""Combined verification adds up the coefficients of equal keys. A wrong sum would make a valid combination fail."""

import random
import sys
from functools import cache
from itertools import accumulate, cycle, islice, repeat

import pytest

from ...harness.cases import Batch, Case
from ...harness.edge_cases import COMMITMENTS, NONCE, SMALL
from ...harness.paths import PROGRAMS, run
from ...harness.reference import STRICT, ZIP215, B, L, sign_with
from ...harness.specials import OFF_CURVE
from ...harness.workloads import EXACT_STRAUS, PIPPENGER, STRAUS, Combination, check_combined, shifted

HASH_FACTOR, PROBES = 0x9E3779B97F4A7C15, 8


@cache
def keys():
    """Each with its secret. The second is the first negated, so they differ in one bit."""
    multiples = list(accumulate(repeat(B, PIPPENGER)))
    return [((-B).encode(), L - 1), *((point.encode(), index + 1) for index, point in enumerate(multiples))]


def signed_by(signers):
    items = (sign_with(*signer, COMMITMENTS[0].encoding, NONCE, b"%d" % at) for at, signer in enumerate(signers))
    return [Case(f"item {at}", item, published=True) for at, item in enumerate(items)]


def shuffled(size, distinct):
    return signed_by(random.Random(size).sample(list(islice(cycle(keys()[:distinct]), size)), size))


def sharing(target):
    """Around a whole pack of keys, around none repeated, and on both sides of the change of method."""
    shapes = [(STRAUS, each) for each in (1, 2, 3, 4, 5, 7, 8, 9, 17, STRAUS - 1, STRAUS)]
    shapes += [(EXACT_STRAUS, each) for each in (16, 113, 114, EXACT_STRAUS - 1, EXACT_STRAUS)]
    large = [(315, 2), (315, 3), (PIPPENGER, 1), (PIPPENGER, 16), (PIPPENGER, PIPPENGER), (2048, 1)]
    for size, distinct in [*target.sample(shapes, 1), (EXACT_STRAUS, 120), *([] if target.is_sampled else large)]:
        rule = STRICT if size >= EXACT_STRAUS and distinct % 2 else ZIP215
        yield Combination(f"{distinct} keys in {size}", Batch(None, rule, shuffled(size, distinct)), [size])


def odd_keys():
    """Encodings of one point are different keys, and a key that is refused takes no other along."""
    signers = [*((each.encoding, 0) for each in SMALL), *((each, 0) for each in OFF_CURVE), *keys()[:3]]
    cases = [case._replace(published=None) for case in signed_by(signers)]
    for rule in (ZIP215, STRICT):
        yield Combination("odd keys", Batch(None, rule, list(islice(cycle(cases), EXACT_STRAUS))), [EXACT_STRAUS])


def forgeries():
    """Each item must get its own key back, from whichever lane decoded it."""
    for size, distinct in (STRAUS, 9), (EXACT_STRAUS, 120):
        cases = [shifted(case, 1) if at % 5 == 0 else case for at, case in enumerate(shuffled(size, distinct))]
        yield Combination("forgeries", Batch(None, ZIP215, cases), [0])
    (negated, _), (key, secret) = keys()[:2]
    *cases, wrong = signed_by([*[(key, secret)] * (STRAUS - 1), (negated, secret)])
    yield Combination("keys a bit apart", Batch(None, ZIP215, [*cases, wrong._replace(published=False)]), [0])


def test_equal_keys_change_no_verdict(target):
    check_combined(target, [*sharing(target), *([] if target.is_sampled else [*odd_keys(), *forgeries()])])


def colliding(count):
    """Different keys with one hash: the last word undoes whatever the first did."""
    for first in range(count):
        words = first, 0, 0, first * HASH_FACTOR**3 % 2**64
        yield b"".join(word.to_bytes(8, sys.byteorder) for word in words)


def numbers_of(encodings):
    return [int(line) for line in run(PROGRAMS / "key_numbers", *(each.hex() for each in encodings)).split()]


@pytest.mark.parametrize("distinct", [1, 16, PIPPENGER])
def test_each_distinct_key_gets_one_number(distinct):
    assert numbers_of([key for key, _ in keys()[:distinct]] * 3) == [*range(distinct)] * 3


def test_keys_that_collide_are_searched_no_further_than_a_few_slots():
    assert numbers_of([*colliding(50)] * 2) == [*range(50), *range(PROBES), *range(50, 100 - PROBES)]
