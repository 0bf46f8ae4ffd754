"""Formulas as libraries write them: with tests for zero, under related inputs, and in ref10's coordinates."""

import pytest

from edlanes.verify_formulas.errors import InputError
from edlanes.verify_formulas.formulas.user import check_text, template
from edlanes.verify_formulas.formulas.verdict_text import describe

KIND = "shortw/jacobian-0/addition"
# Brier and Joye's slope serves for P1 = P2 too. Where it is 0/0, as y1 = -y2, the chord takes over.
UNIFIED = """assume Z2=1
u2 = X2*Z1^2; s2 = Y2*Z1^3
t = X1 + u2; m = Y1 + s2; r = t^2 - X1*u2
opposite = is_zero(m)
rise = select(opposite, Y1 - s2, r)
run = select(opposite, X1 - u2, m)
x = rise^2 - t*run^2
y = (rise*(t*run^2 - 2*x) - m*run^3)/2
neutral = is_zero(Z1)
X3 = select(neutral, X2, x); Y3 = select(neutral, Y2, y); Z3 = select(neutral, 1, Z1*run)
"""
CHORD_OR_TANGENT = """
u1 = X1*Z2^2; u2 = X2*Z1^2; s1 = Y1*Z2^3; s2 = Y2*Z1^3
same = and(is_zero(u2 - u1), is_zero(s2 - s1))
rise = select(same, 3*u1^2 + a*(Z1*Z2)^4, s2 - s1)
run = select(same, 2*s1, u2 - u1)
x = rise^2 - (u1 + u2)*run^2; y = rise*(u1*run^2 - x) - s1*run^3; z = run*Z1*Z2
first = is_zero(Z1); second = is_zero(Z2)
X3 = select(first, X2, select(second, X1, x))
Y3 = select(first, Y2, select(second, Y1, y))
Z3 = select(first, Z2, select(second, Z1, z))
"""
BRANCH = """
u2 = X2*Z1^2; rise = 2*Y1; run = X1 - u2; t = X1 + u2
X3 = rise^2 - t*run^2; Y3 = rise*(t*run^2 - 2*X3)/2; Z3 = Z1*run
"""


@pytest.mark.parametrize("curve", [None, "secp256k1"])
def test_a_unified_addition_is_proved_in_each_case_and_is_complete(curve):
    verdict = check_text(UNIFIED, KIND, [], curve=curve)
    assert (verdict["result"], verdict["complete"]) == ("proved", True)
    assert verdict["exceptions"] == "complete on every curve of odd order"
    assert "proved where x1 ≠ x2, and the test on line 4 holds" in describe(verdict)
    assert {"P1 = P2", "P1 = -P2", "P1 is neutral"} <= set(verdict["proved_cases"])


def test_chord_or_tangent_is_complete_on_every_curve():
    verdict = check_text(CHORD_OR_TANGENT, "shortw/jacobian/addition", [])
    assert (verdict["result"], verdict["exceptions"]) == ("proved", "complete")


@pytest.mark.parametrize(
    ("text", "kind", "old", "new", "where"),
    [
        (UNIFIED, KIND, "is_zero(m)", "0", "x1 ≠ x2"),
        (UNIFIED, KIND, "is_zero(Z1)", "0", "P1 is neutral"),
        (CHORD_OR_TANGENT, "shortw/jacobian/addition", "and(is_zero(u2 - u1), is_zero(s2 - s1))", "0", "P1 = P2"),
    ],
)
def test_a_lost_case_is_named(text, kind, old, new, where):
    verdict = check_text(text.replace(old, new), kind, [])
    assert (verdict["result"], verdict["complete"]) == ("proved", False)
    assert f"no point where {where}" in describe(verdict)


@pytest.mark.parametrize(
    ("old", "new"),
    [("Y1 - s2, r", "Y1, r"), ("X1 - u2, m", "u2 - X1, m"), ("neutral, Y2", "neutral, -Y2"), ("t^2 - X1", "t^2 + X1")],
)
def test_a_fault_in_one_branch_is_refuted(old, new):
    text = UNIFIED.replace(old, new)
    assert check_text(text, KIND, [])["result"] == "wrong"
    assert check_text(text, KIND, [], curve="secp256k1")["result"] != "proved"


def test_a_test_that_takes_too_much_is_refuted():
    text = CHORD_OR_TANGENT.replace("and(is_zero(u2 - u1), is_zero(s2 - s1))", "is_zero(u2 - u1)")
    assert check_text(text, "shortw/jacobian/addition", [])["result"] == "wrong"


@pytest.mark.parametrize("assumptions", [["Z2=1", "Y1=-Y2*Z1^3"], ["Y1=-Y2*Z1^3", "Z2=1"]])
def test_one_branch_is_proved_under_its_relation_alone(assumptions):
    assert check_text(BRANCH, KIND, assumptions)["result"] == "proved"
    assert check_text(BRANCH, KIND, ["Z2=1"])["result"] == "wrong"
    assert check_text(BRANCH.replace("2*Y1", "3*Y1"), KIND, assumptions)["result"] == "wrong"


def test_an_edwards_formula_may_test_too():
    text = template("edwards-add") + "X3 = select(is_zero(X2), X1*Y2*Z1, X3)\n"
    assert check_text(text, "edwards-add", [])["result"] == "wrong"
    same = "flat = is_zero(X2)\n" + "".join(
        f"{name}3 = select(flat, {name}1*{factor}, {name}3)\n"
        for name, factor in zip("XYZT", ("Y2", "Y2", "Z2", "Z2"), strict=True)
    )
    verdict = check_text(template("edwards-add") + same, "edwards-add", [])
    assert (verdict["result"], verdict["complete"]) == ("proved", True)


@pytest.mark.parametrize(
    ("text", "kind", "assumptions", "message"),
    [
        (BRANCH, KIND, ["Z2=1", "Y1=0", "X1=0"], "no inputs meet"),
        (BRANCH + "X3 = X3*is_zero(X1)/Z1", KIND, [], "divide by numbers alone"),
        (BRANCH + "X3 = X3" + "*is_zero(X1)" * 7, KIND, [], "limit of 6 tests"),
        (BRANCH, KIND, ["is_zero(Z1)=1"], "cannot stand in an equation"),
        ("X3 = X1*is_zero(Z1); Y3 = -Y1; Z3 = Z1", "shortw/jacobian/negation", [], "addition or a doubling"),
    ],
)
def test_what_cannot_be_proved_by_cases_is_refused(text, kind, assumptions, message):
    with pytest.raises(InputError, match=message):
        check_text(text, kind, assumptions)


@pytest.mark.parametrize("name", ["cached", "precomputed"])
def test_a_sum_in_ref10s_coordinates_is_no_difference(name):
    add, subtract = f"edwards-add-{name}", f"edwards-subtract-{name}"
    assert [check_text(template(kind), kind, [])["complete"] for kind in (add, subtract)] == [True, True]
    assert check_text(template(add), subtract, [])["result"] == "wrong"
    with pytest.raises(InputError, match="without setting the output T3"):
        check_text(template(add).replace("T3 =", "T4 ="), add, [])
