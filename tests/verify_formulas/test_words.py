"""The abstract words against real ones: run at a real input, each interval, residue and bit must be the true one."""

import random

import pytest

from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.machine.terms import AND, CONCRETE, ONES, OR, Term
from edlanes.verify_formulas.proofs.cancellation import CancellingWords
from edlanes.verify_formulas.proofs.integers import Integer
from edlanes.verify_formulas.proofs.words import Word, bit_of

PRIME = 2**521 - 1


def true_value(integer):
    return (integer.residue + PRIME // 2) % PRIME - PRIME // 2


def truth(boolean):
    """A variable (residue, index) is true where that bit is clear."""
    terms = (all(not (true_value(Integer(0, 0, r, 0)) >> index) & 1 for r, index in term) for term in boolean)
    return sum(terms) % 2


class TrueWords(CancellingWords):
    """Takes the real input as its random point."""

    def quotient(self, a, shift):
        assert a.low <= true_value(a) <= a.high
        return Integer(a.low >> shift, a.high >> shift, (true_value(a) >> shift) % PRIME, 1)

    def from_bits(self, low, high, bits):
        value = -truth(bits(0)) if low < 0 else sum(truth(bits(index)) << index for index in range(high.bit_length()))
        integer = Integer(low, high, value % PRIME, 1)
        integer.bits = bits
        return integer

    def unknown(self):
        raise ProofError


def random_operation(rng):
    operation = rng.choice([*CONCRETE, "add", "sub", "logic", "logic", "shr"])
    if operation == "logic":
        return rng.choice([(operation, AND, 2), (operation, OR, 2), (operation, rng.randrange(256), 3)])
    if operation in ("shl", "shr", "sar", "byte_signs"):
        return operation, rng.choice([1, 29, 51, 63, 64, rng.randrange(70)]), 1
    return operation, rng.choice({"mul": [32, 64], "signed_mul": [32], "mul52": [0, 52]}.get(operation, [0])), 2


@pytest.mark.parametrize("seed", range(8))
def test_abstract_words_hold_the_real_ones(seed):
    rng, checked = random.Random(seed), 0
    for _ in range(150):
        words = TrueWords(PRIME)
        pool = [
            (value, words.literal(value)) for value in (0, 1, ONES, (1 << rng.randrange(64)) - 1, rng.getrandbits(64))
        ]
        for _ in range(4):
            high = rng.getrandbits(rng.choice([29, 32, 52, 64]))
            value = rng.choice([0, high, rng.randint(0, high)])
            pool.append((value, Word(Integer(0, high, value, 1))))
        for _ in range(10):
            operation, number, count = random_operation(rng)
            values, operands = zip(*(rng.choice(pool[-6:] + pool) for _ in range(count)), strict=True)
            try:
                word = words.operate(Term(operation, number=number), list(operands))
                index = rng.choice([63, rng.randrange(64)])
                bit = bit_of(words.pieces(word), index)
            except ProofError:  # the domain gave up, which is safe
                continue
            real = CONCRETE[operation](number, *values)
            loose, exact = words.loose(word), words.value(words.pieces(word))
            assert loose.low <= true_value(loose) <= loose.high
            assert exact.low <= true_value(exact) == true_value(loose) & ONES == real <= exact.high
            assert truth(bit) == (real >> index) & 1
            pool.append((real, word))
            checked += 1
    assert checked > 1000
