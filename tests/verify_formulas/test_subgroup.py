"""The audit holds the subgroup test to its definition, and a folder's formulas to the test."""

import pytest

from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.formulas.catalog import prove_formula
from edlanes.verify_formulas.formulas.curves import P25519
from edlanes.verify_formulas.formulas.domain import ED25519
from edlanes.verify_formulas.formulas.shipped import read_formula
from edlanes.verify_formulas.proofs import subgroup
from edlanes.verify_formulas.theorem.curve import ORDER

from ..harness.paths import GENERATED


def test_a_pairing_with_the_wrong_point_of_order_four_is_rejected(monkeypatch):
    """With -c the formula is still a Tate pairing, but one that tells the two points above P apart."""
    right = subgroup.has_odd_order
    monkeypatch.setattr(
        subgroup, "has_odd_order", lambda facts, known, *rest: right(facts, {**known, "c": -known["c"]}, *rest)
    )
    with pytest.raises(ProofError, match=f"subgroup test is wrong .* mod {P25519}"):
        subgroup.confirm_subgroup(ORDER)


@pytest.mark.parametrize("name", ["subgroup_radicand", "subgroup_pairing"])
def test_a_formula_with_a_sign_turned_is_rejected(tmp_path, name):
    head, _, tail = (GENERATED / "formulas" / f"{name}.txt").read_text().rpartition("+")
    path = tmp_path / "turned.txt"
    path.write_text(f"{head}-{tail}")
    formula = read_formula(path, name, {key: each.value for key, each in ED25519.constants.items()})
    with pytest.raises(ProofError, match="r is wrong"):
        prove_formula(formula, P25519)
