"""Faults in what decides a verdict: the generated curve formulas, decoding, look-ups and the final comparison."""

import re
from dataclasses import replace
from functools import partial
from math import prod

import pytest
from sympy import primerange

from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.formulas.catalog import prove_formula
from edlanes.verify_formulas.formulas.census import TINY_PRIMES
from edlanes.verify_formulas.formulas.domain import KNOWN
from edlanes.verify_formulas.formulas.grammar import parse
from edlanes.verify_formulas.formulas.shipped import read_formula
from edlanes.verify_formulas.proofs.confirmation import confirm_ladder

from ..harness.paths import GENERATED
from .exports import MANIFEST, inputs, prove_edited

FORMULAS, _ = inputs()
CHAINS = [name for name in FORMULAS if re.match("invert|root_power|field_squarings", name)]  # these may only multiply


def extended(name, lines):
    return replace(FORMULAS[name], program=parse((GENERATED / f"formulas/{name}.txt").read_text() + lines))


@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula_with_a_wrong_output_fails(name):
    output = FORMULAS[name].output_names[-1]
    same, wrong = (output, f"{output}*{output}") if name in CHAINS else (f"{output} + 0", f"{output} + 1")
    prove_formula(extended(name, f"{output} = {same}"), MANIFEST.prime)
    with pytest.raises(ProofError):
        prove_formula(extended(name, f"{output} = {wrong}"), MANIFEST.prime)


def test_an_addition_must_be_complete():
    with pytest.raises(ProofError, match="must be complete"):
        prove_formula(extended("add", "E3 = E3*T1\nG3 = G3*T1"), MANIFEST.prime)


def negation(curve, shape, text):
    header = f"# kind: {shape}-negate\n# input: projective P Q R\n# output: projective X Y Z\n"
    constants = {name: each.value for name, each in curve.constants.items()}
    return read_formula(header + text, "negate", constants)


@pytest.mark.parametrize(
    ("name", "shape", "text"),
    [
        ("ed448", "edwards", "X = -{0}*P; Y = {0}*Q; Z = {0}*R"),
        ("jq255e", "quartic", "X = {0}*P; Y = -{0}*Q; Z = {0}*R"),
    ],
)
def test_a_formula_may_not_vanish_modulo_its_own_curves_prime(name, shape, text):
    curve = KNOWN[name]
    prove_formula(negation(curve, shape, text.format(3)), curve.prime, curve)
    with pytest.raises(ProofError, match="= 0, which is no point"):
        prove_formula(negation(curve, shape, text.format(curve.prime)), curve.prime, curve)


def test_a_formula_that_is_right_only_modulo_other_primes_is_rejected():
    curve, error = KNOWN["jq255e"], MANIFEST.prime * prod(primerange(TINY_PRIMES.stop))
    with pytest.raises(ProofError, match="must hold over the integers"):
        prove_formula(negation(curve, "quartic", f"X = P; Y = {error}*R - Q; Z = R"), curve.prime, curve)


def test_an_exponent_chain_is_counted():
    with pytest.raises(ProofError, match="exponent"):
        prove_formula(extended("root_power", "r = r*a"), MANIFEST.prime)


def test_an_exceptional_case_that_is_not_mended_is_found():
    worse = extended("to_edwards", "s = X1 - 2*Z1\nE3 = E3*s\nG3 = G3*s")
    with pytest.raises(ProofError, match="must be a constant multiple"):
        prove_formula(worse, MANIFEST.prime)
    with pytest.raises(ProofError, match="is wrong"):
        confirm_ladder({formula.kind: formula for formula in (*FORMULAS.values(), worse)})


def test_a_ladder_step_may_not_lose_one_point():
    """It stays right as a map between curves, and only u = 1234567 gives (0 : 0)."""
    prove_formula(extended("ladder_step", "X4 = 3*X4\nZ4 = 3*Z4"), MANIFEST.prime)
    with pytest.raises(ProofError, match="X4 Z4 must be a constant multiple"):
        prove_formula(extended("ladder_step", "s = X1 - 1234567\nX4 = X4*s\nZ4 = Z4*s"), MANIFEST.prime)


@pytest.fixture
def prove(tmp_path):
    """Proves one export of ifma, after an edit of a routine's code, of its claims, or of both."""
    return partial(prove_edited, tmp_path, "ifma")


def test_decoding_cannot_be_changed_along_with_its_claim(prove):
    def claims(found, _):
        next(claim for claim in found if claim["what"] == "plus | minus")["what"] = "plus & minus"

    with pytest.raises(ProofError, match="on_curve is not what the contract says"):
        prove("decode", "decode_finish", ("vporq", "vpandq"), claims)


def test_the_final_comparison_cannot_be_left_out(prove):
    def claims(_, backend):
        for statement in backend["routines"]["edlanes_ifma_judge"]["body"]:
            statement["claims"] = [claim for claim in statement.get("claims", ()) if claim["what"] != "zero"]
            if "block" in statement and not statement["claims"]:
                del statement["claims"]

    with pytest.raises(ProofError, match=r"of findings is not proved|does not declare"):
        prove("verify_separate", "judge", claims=claims)


def test_a_table_with_an_entry_too_few_fails(prove):
    with pytest.raises(ProofError, match="an entry that nothing proved has written"):
        prove("verify_half", "build_both_multiples", (r"movq \$8,", "movq $7,"))


def test_digits_that_miss_the_entries_fail(prove):
    with pytest.raises(ProofError, match=r"look-up|out of bounds"):
        prove("dsm_separate", "recode_base_8", ("vpmuludq", "vpaddq"))


def test_bounds_must_hold_round_a_loop(prove):
    def claims(_, backend):
        (claim,) = backend["routines"]["edlanes_ifma_double"]["body"][-1]["claims"]
        claim["out"]["E3"]["element"] = "loose"

    with pytest.raises(ProofError, match="its input E1 may be past the bounds"):
        prove("double_sum", "double", claims=claims)
