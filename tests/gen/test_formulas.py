"""SymPy's check passes the shipped formulas, and nothing near them."""

from dataclasses import replace

import pytest

from edlanes.gen.commands import generate
from edlanes.gen.errors import FormulaError
from edlanes.gen.formulas import check as checker
from edlanes.gen.formulas import edwards, montgomery, quads, subgroup
from edlanes.gen.formulas.curve import MAP_ROOT, MONTGOMERY_A
from edlanes.gen.formulas.decoding import root_power
from edlanes.gen.formulas.edwards import Cached, Completed, Prepared
from edlanes.gen.formulas.field import exponent_of, inversion
from edlanes.gen.formulas.graph import ZERO, Term, formula
from edlanes.gen.formulas.lanes import quad_formula
from edlanes.gen.formulas.montgomery import MontgomeryAffine, MontgomeryProjective, MontgomeryXZ
from edlanes.gen.schemes import eddsa

from ..harness import reference

ED25519 = eddsa.ED25519.group.curve
DERIVED = [
    edwards.add,
    edwards.add_mixed,
    edwards.double,
    montgomery.ladder_step,
    montgomery.recover_y,
    montgomery.to_montgomery,
    montgomery.to_edwards,
    quads.quad_double.scalar,
    quads.quad_add.scalar,
    subgroup.radicand,
]


def check(formula):
    return checker.check(formula, eddsa.ED25519.group.laws)


def with_a_sign_turned(right):
    for index, step in enumerate(right.steps):
        if step.op in {"add", "sub"} and "0" not in step.args:
            turned = replace(step, op="add" if step.op == "sub" else "sub")
            yield replace(right, steps=(*right.steps[:index], turned, *right.steps[index + 1 :]))


@pytest.mark.parametrize("right", DERIVED, ids=lambda each: each.name)
def test_a_formula_passes_and_fails_with_any_sign_turned(right):
    assert check(right)
    mutants = list(with_a_sign_turned(right))
    assert mutants
    for mutant in mutants:
        with pytest.raises(FormulaError, match=right.name):
            check(mutant)


def test_the_pairing_passes_and_fails_with_its_last_sign_turned():
    assert check(subgroup.pairing)
    with pytest.raises(FormulaError, match="subgroup_pairing"):
        check([*with_a_sign_turned(subgroup.pairing)][-1])


def test_the_subgroup_test_refuses_another_cofactor():
    with pytest.raises(FormulaError, match="needs cofactor 8"):
        subgroup.check_curve(replace(ED25519, cofactor=4))


def test_the_papers_misprinted_recovery_fails():
    @formula("montgomery-recover", numbers="0123")
    def misprint(p: MontgomeryAffine, q: MontgomeryXZ, r: MontgomeryXZ) -> MontgomeryProjective:
        xz, az, scale = p.x * q.z, (q.z + q.z) * MONTGOMERY_A, (p.y + p.y) * q.z * r.z
        y = r.z * ((q.x + xz + az) * (q.x + xz)) - az * q.z - (q.x - xz).square() * r.x
        return MontgomeryProjective(scale * q.x, y, scale * q.z)

    with pytest.raises(FormulaError, match="Y3 differs"):
        check(misprint)


def test_the_papers_misprinted_map_fails():
    @formula("montgomery-to-edwards")
    def misprint(p: MontgomeryProjective) -> Completed:
        return Completed(e=p.x * MAP_ROOT, f=p.x + p.z, g=p.z, h=p.x - p.z)

    with pytest.raises(FormulaError, match="E3 differs"):
        check(misprint)


def test_a_formula_of_zeros_fails():
    @formula("edwards-double")
    def nothing(p: Completed) -> Completed:
        return Completed(ZERO, ZERO, ZERO, ZERO)

    with pytest.raises(FormulaError, match="always zero"):
        check(nothing)


def test_a_quad_formula_with_the_wrong_lanes_fails():
    sides = [(system, [(quad, lane) for lane in range(4)]) for system, quad in ((Prepared, "p"), (Cached, "q"))]

    @quad_formula("edwards-add", sides, (Completed, [("r", lane) for lane in (0, 2, 3, 1)]))
    def crossed(p: Term, q: Term) -> Term:
        products = q * p
        others = products.permute(3, 2, 1, 0)
        return products + others.blend(-others, 0, 2)

    with pytest.raises(FormulaError):
        check(crossed.scalar)


def test_a_wrong_formula_stops_generation(monkeypatch, tmp_path, capsys):
    monkeypatch.setitem(vars(eddsa.ED25519.group.points), "add", next(with_a_sign_turned(edwards.add)))
    assert generate.main(["--out", str(tmp_path / "out"), "--backend", "portable"]) == 1
    assert "formula add" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("prime", [2**127 - 1, 2**255 - 19, 2**448 - 2**224 - 1, 2**521 - 1])
def test_inversion_chains_have_the_right_exponent(prime):
    assert exponent_of(inversion(prime)) == prime - 2


def test_the_costs_are_the_known_ones():
    costs = [each.cost() for each in (edwards.double, montgomery.ladder_step, root_power(ED25519.prime))]
    assert costs == ["3M + 4S", "5M + 4S + 1D", "11M + 251S"]


def test_constants_and_tables_follow_from_the_parameters():
    assert (ED25519.constants["d"], ED25519.constants["A"], ED25519.constants["a24"]) == (reference.D, 486662, 121666)
    assert ED25519.base == (reference.B.x, reference.B.y)
    point = (3 << 40) * reference.B
    niels = [point.y + point.x, point.y - point.x, 2 * reference.D * point.x * point.y]
    assert ED25519.niels_multiples([40], 3)[-3:] == [value % reference.P for value in niels]
