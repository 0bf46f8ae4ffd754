"""Sums with products of signed differences: their bounds are the true ones, and a harmful edit is rejected."""

import random
from itertools import product

import pytest

from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.machine.terms import CONCRETE, Term, signed
from edlanes.verify_formulas.proofs.cancellation import CancellingWords
from edlanes.verify_formulas.proofs.words import Word

from .exports import prove_edited

PRIME = 2**255 - 19


def abstract(words):
    return lambda name, *operands: words.operate(Term(name, number=32), list(operands))


def concrete(name, *operands):
    return CONCRETE[name](32, *operands)


def cross_products(do, a, b, c, d):
    """a·d + c·b, in Karatsuba's way."""
    plain = do("add", do("mul", a, b), do("mul", c, d))
    return do("add", plain, do("signed_mul", do("sub", a, c), do("sub", d, b)))


def bounds_of(words, word):
    words.pieces(word)
    return word.integer.low, word.integer.high


def test_a_column_gets_the_bounds_of_the_schoolbooks():
    words = CancellingWords(PRIME)
    column = cross_products(abstract(words), *(Word(words.fresh(0, high)) for high in (3, 5, 7, 11)))
    assert bounds_of(words, column) == (0, 3 * 11 + 7 * 5)
    assert words.hazards == []


def test_a_difference_that_may_pass_the_multipliers_sign_is_not_followed():
    words = CancellingWords(PRIME)
    cross_products(abstract(words), *(Word(words.fresh(0, high)) for high in (2**31, 5, 7, 11)))
    assert words.hazards == ["a signed factor may exceed 32 bits"]


def random_sum(seed, do, limbs):
    """Sums and differences of products, some of which cancel."""
    rng = random.Random(seed)
    total = cross_products(do, *rng.choices(limbs, k=4))
    for _ in range(rng.randrange(4)):
        differences = [do("sub", *rng.choices(limbs, k=2)) for _ in range(2)]
        terms = do("signed_mul", *differences), do("mul", *rng.choices(limbs, k=2)), total
        total = do(rng.choice(["add", "sub"]), total, rng.choice(terms))
    return total


@pytest.mark.parametrize("seed", range(100))
def test_the_bounds_hold_for_every_input(seed):
    words, highs = CancellingWords(PRIME), (1, 2, 3)
    limbs = [*(Word(words.fresh(0, high)) for high in highs), words.literal(5)]
    low, high = bounds_of(words, random_sum(seed, abstract(words), limbs))
    values = [signed(random_sum(seed, concrete, [*each, 5])) for each in product(*(range(it + 1) for it in highs))]
    assert low <= min(values) and max(values) <= high


@pytest.mark.parametrize(
    "code",
    [("vpmuldq", "vpmuludq"), ("vpsubq", "vpaddq"), (r"vpsubq (%zmm\d+),(%zmm\d+),", r"vpsubq \2,\1,")],
    ids=["an unsigned product", "a sum for a difference", "the opposite difference"],
)
def test_a_harmful_edit_is_rejected(tmp_path, code):
    with pytest.raises(ProofError, match="not what the formula says"):
        prove_edited(tmp_path, "avx512", "mul", "mul", code)
