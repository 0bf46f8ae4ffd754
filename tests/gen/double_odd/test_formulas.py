"""The double-odd formulas: the generator's check, the halving of scalars, and the kinds for users."""

import random
from dataclasses import replace

import pytest

from edlanes.gen.errors import FormulaError
from edlanes.gen.formulas.check import check
from edlanes.gen.schemes.catalog import SCHEMES
from edlanes.verify_formulas.formulas.domain import KNOWN
from edlanes.verify_formulas.formulas.user import KINDS, check_text, template

from .model import MODELS

USER_KINDS = [name for name in KINDS if name.startswith("double-odd")]
# Runs of doublings as the specification of jq255 has them, with its costs: the first one, and each later one.
PUBLISHED = [
    ("jq255e", "double-to-jacobian", "1M + 3S", "ee = E1^2; X3 = ee^2; W3 = 2*Z1^2 - ee; J3 = 2*E1*U1"),
    (
        "jq255e",
        "double",
        "1M + 5S",
        "z = W1^2; m = z - 2*X1; mm = m^2; X3 = mm^2; J3 = J1*((W1 + m)^2 - z - mm); W3 = mm - 2*z^2",
    ),
    ("jq255s", "double-to-jacobian", "1M + 3S", "uu = U1^2; X3 = 8*uu^2; W3 = 2*uu - (T1 + Z1)^2; J3 = 2*E1*U1"),
    (
        "jq255s",
        "double",
        "2M + 4S",
        "u = W1*J1; uu = u^2; s = (W1 + J1)^2 - 2*u; J3 = 2*u*(2*X1 - s); X3 = 8*uu^2; W3 = 2*uu - s^2",
    ),
]


@pytest.mark.parametrize("curve", ["jq255e", "jq255s"])
def test_the_generator_refuses_each_formula_with_one_sign_changed(curve):
    group = SCHEMES[curve].group
    lawful = [each for each in group.formulas if check(each, group.laws)]
    costs = {each.name: each.cost() for each in lawful}
    assert [costs[name] for name in ("double", "add", "add_mixed")] == ["2M + 4S", "6M + 2S", "5M + 2S"]
    for formula in lawful:
        for index, step in (pair for pair in enumerate(formula.steps) if pair[1].op == "sub"):
            steps = (*formula.steps[:index], replace(step, op="add"), *formula.steps[index + 1 :])
            with pytest.raises(FormulaError):
                check(replace(formula, steps=steps), group.laws)


def test_the_endomorphism_is_the_published_one_and_its_cell_fits_128_bits():
    curve = SCHEMES["jq255e"].group.curve
    factor, x, y = curve.endomorphism
    assert factor == KNOWN["jq255e"].factor
    assert (x * x + y * y, (x + factor * y) % curve.order) == (curve.order, 0)
    assert abs(x) + abs(y) < 2**128 - 2**126
    assert SCHEMES["jq255s"].group.curve.endomorphism is None


@pytest.mark.parametrize("model", MODELS[:2], ids=str)
def test_the_quartics_law_is_that_of_chords_and_tangents(model):
    curve, scalar = SCHEMES[model.name].group.curve, random.Random(1).getrandbits(254)
    e, u = curve.times(scalar, curve.base)
    assert (-u if e % 2 else u) % model.p == int.from_bytes(model.encode(model.times(scalar, model.base)), "little")


@pytest.mark.parametrize("kind", USER_KINDS)
def test_each_template_is_proved_and_a_changed_sign_is_refuted(kind):
    verdict = check_text(text := template(kind), kind, [])
    assert (verdict["result"], verdict["scope"], verdict["complete"]) == ("proved", "on every curve", True)
    before, _, after = text.rpartition(" - ")
    assert check_text(f"{before} + {after}", kind, [])["result"] == "wrong"


@pytest.mark.parametrize(("curve", "kind", "cost", "text"), PUBLISHED)
def test_the_published_doublings_hold_on_their_own_curve_alone(curve, kind, cost, text):
    verdict = check_text(text, f"double-odd-{kind}", [], curve=curve)
    assert (verdict["result"], verdict["cost"], verdict["complete"]) == ("proved", cost, True)
    assert ("the other point" in verdict["scope"]) == (curve == "jq255s")
    other = "jq255s" if curve == "jq255e" else "jq255e"
    assert check_text(text, f"double-odd-{kind}", [], curve=other)["result"] == "wrong"


def test_a_formula_with_a_needless_factor_is_not_called_complete():
    text = template("double-odd-double-to-jacobian") + "X3 = X3*U1^2; W3 = W3*U1; J3 = J3*U1"
    verdict = check_text(text, "double-odd-double-to-jacobian", [])
    assert (verdict["result"], verdict["complete"], verdict["exceptions"]) == (
        "proved",
        False,
        "undefined exactly where u1 = 0",
    )
