"""The arithmetic that the theorem's scalars are proved in, against plain evaluation."""

import random

import pytest

from edlanes.verify_formulas.machine.terms import AND, AND_NOT, CHOOSE, CONCRETE, ONES, OR, XOR
from edlanes.verify_formulas.scalars.cases import MaskCase
from edlanes.verify_formulas.scalars.nodes import Node, Nodes
from edlanes.verify_formulas.scalars.polynomials import Atoms, upper_bound

SHIFTS = (1, 4, 8, 28, 56, 60, 63)
OPERATIONS = [
    *(("add", 2, (0,)), ("sub", 2, (0,)), ("mul", 2, (32, 64)), ("greater", 2, (0,)), ("equal", 2, (0,))),
    *(("shl", 1, SHIFTS), ("shr", 1, SHIFTS), ("sar", 1, SHIFTS)),
    *(("logic", 2, (AND, AND, OR, XOR, AND_NOT)), ("logic", 3, (CHOOSE,))),
]


class WholeCase(MaskCase):
    def undecided(self, mask):
        pass


@pytest.mark.parametrize("seed", range(100))
def test_every_word_is_within_what_is_known_of_it(seed):
    rng, nodes, case = random.Random(seed), Nodes(), WholeCase({})
    words = [(nodes.constant(value), [value] * 8) for value in (0, 1, 15, 255, 2**28 - 1, 1 << 63, ONES)]
    for most in (1, 15, 255, 2**28, ONES):
        words.append(
            (Node("given", (), most, own=False), [rng.choice([0, most, rng.randint(0, most)]) for _ in range(8)])
        )
    for _ in range(40):
        operation, count, numbers = rng.choice(OPERATIONS)
        number, (operands, columns) = rng.choice(numbers), zip(*rng.choices(words, k=count), strict=True)
        node = nodes.make(operation, operands, number)
        values = [CONCRETE[operation](number, *each) for each in zip(*columns, strict=True)]
        node.stored = rng.random() < 0.3
        integer, function = case.exact(node), case.function(node)
        assert integer.low <= min(values) <= max(values) <= upper_bound([(1, integer)]) <= integer.high
        assert not function or set(values) <= set(function.results.values)
        words.append((node, values))


def test_a_bound_sees_through_a_chain_of_carries():
    atoms = Atoms()
    low = atoms.fresh(0, 300)
    high = atoms.fresh(0, 255) + atoms.field(low, 8, 8)
    digits = atoms.field(low, 0, 8), atoms.field(high, 0, 8), atoms.field(high, 8, 8)
    assert upper_bound([(256**index, each) for index, each in enumerate(digits)]) == 300 + 255 * 256
