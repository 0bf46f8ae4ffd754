"""A formula of any shape, lowered to calls, computes what its steps say, or is refused."""

import random
from dataclasses import replace

import pytest

from edlanes.gen.descriptions.backends import BACKENDS
from edlanes.gen.errors import GeneratorError
from edlanes.gen.formulas.graph import Formula, Operand, TracedStep
from edlanes.gen.ir.interpret import run
from edlanes.gen.ir.memory import Array
from edlanes.gen.lowering.butterflies import Butterfly, with_butterflies
from edlanes.gen.lowering.calls import apply_products
from edlanes.gen.pipeline.target import build_unit
from edlanes.gen.schemes.eddsa import ED25519

from .units import numbers_of, rows

P = 2**255 - 19
INPUTS, OUTPUTS = ("a", "b", "c", "e"), ("w", "x", "y", "z")
OPERATIONS = {"add": int.__add__, "sub": int.__sub__, "mul": int.__mul__, "neg": int.__neg__, "copy": int}
UNIT = build_unit(BACKENDS["portable"], replace(BACKENDS["portable"].choices, share_products=True), ED25519)


def formula_of(name, steps):
    inputs, outputs = (tuple(Operand("element", (each,)) for each in side) for side in (INPUTS, OUTPUTS))
    return Formula(name, "custom", "", inputs, outputs, tuple(steps))


def random_formula(name, rng):
    """A sum and a difference of two products, or nearly that, among other steps."""
    plus, minus, *others = rng.sample(OUTPUTS, 4)
    doubled = TracedStep("l", "add", (rng.choice(INPUTS),) * 2)
    left, right = (TracedStep(side, "mul", tuple(rng.choices(INPUTS, k=2))) for side in "lr")
    pair = [TracedStep(plus, "add", ("l", "r")), TracedStep(minus, "sub", ("l", "r"))]
    steps = [rng.choice([left, doubled]), right, *rng.sample(pair, 2)]
    for target in others:
        at, op = rng.randrange(len(steps) + 1), rng.choice(list(OPERATIONS))
        known = [*INPUTS, *(step.target for step in steps[:at])]
        steps.insert(at, TracedStep(target, op, tuple(rng.choices(known, k=1 if op in ("neg", "copy") else 2))))
    return formula_of(name, steps)


def computed(formula, numbers, *, in_place):
    def define(k):
        cells = k.inout("cells", Array(k.types.element, 8)).parts()
        apply_products(k, formula, cells[:4], cells[:4] if in_place else cells[4:])

    define.__name__ = formula.name
    radix = UNIT.field.radix
    memory = bytearray(rows([limb for number in [*numbers, 0, 0, 0, 0] for limb in radix.digits(number)], 8))
    run(UNIT.routine(define), 1, memory)
    limbs = numbers_of(memory, 8)
    results = [radix.value(limbs[at : at + radix.count]) % P for at in range(0, len(limbs), radix.count)]
    return results[:4] if in_place else results[4:]


@pytest.mark.parametrize("in_place", [False, True])
def test_no_step_is_lost_and_no_input_is_overwritten_early(in_place):
    rng, butterflies = random.Random(1), 0
    for index in range(150):
        formula = random_formula(f"shape_{index}_{in_place}", rng)
        values = {name: rng.randrange(P) for name in INPUTS}
        results = computed(formula, list(values.values()), in_place=in_place)
        for step in formula.steps:
            values[step.target] = OPERATIONS[step.op](*map(values.get, step.args)) % P
        assert results == [values[name] for name in OUTPUTS], list(map(str, formula.steps))
        butterflies += any(isinstance(step, Butterfly) for step in with_butterflies(formula))
    assert 30 < butterflies < 150


def test_a_step_that_no_routine_does_is_refused():
    formula = formula_of("shuffled", [TracedStep(name, "permute", ("a",), numbers=(1, 0, 3, 2)) for name in OUTPUTS])
    with pytest.raises(GeneratorError, match=r"shuffled has the step .* which no field routine does"):
        computed(formula, [1, 2, 3, 4], in_place=False)
