"""The contracts for points in bulk, each against an edit that leaves every block's own claim true."""

from dataclasses import replace

import pytest

from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.formulas.catalog import prove_formula
from edlanes.verify_formulas.formulas.grammar import parse
from edlanes.verify_formulas.proofs import ristretto
from edlanes.verify_formulas.proofs.plans import Operation
from edlanes.verify_formulas.secrecy.contracts import CONSTANT_TIME
from edlanes.verify_formulas.theorem import arithmetic
from edlanes.verify_formulas.theorem.required import contracts

from ..harness.paths import GENERATED
from .exports import FEWER_ROUNDS, MANIFEST, inputs, prove_edited, without

NOT_SO = "is not what the contract says|bytes are not what"


def calling(routine, other):
    return rf"(\tcall \w+)_{routine}\b", rf"\1_{other}"


EDITS = [
    ("secret_term", "secret_term", without("prepare"), "the right multiple in entry 1"),
    ("secret_term", "secret_term", ("vpaddq", "vpsubq"), "the digits of the coefficient"),
    ("secret_add", "secret_add", FEWER_ROUNDS, "the total plus the digit's multiple"),
    ("secret_add", "secret_add", (r"vpsllq \$4,", "vpsllq $3,"), "the next digits are wrong"),
    (
        "secret_add",
        "secret_add",
        (r"(?s)(negative while.*?)vpaddq", r"\1vpsubq"),
        "the total plus the digit's multiple",
    ),
    ("add_part", "add_part", without("add_cached"), "the total plus the part"),
    ("subtract_part", "subtract_part", without("add_cached"), "the total less the part"),
    ("lift_point", "lift_point", without("copy"), "not what the formula says"),
    ("project_total", "project_total", calling("mul", "add"), "not what the formula says"),
    ("fold_lanes", "fold_lanes", FEWER_ROUNDS, "the sum of the lanes' points"),
    ("fold_buckets", "fold_buckets", (r"movq \$8,", "movq $7,"), "does not give Σ 256"),
    ("decode_edwards", "decode_edwards", without("decode_pair"), "nothing that is proved has set"),
    ("encode_edwards", "encode", calling("invert", "sqr"), NOT_SO),
    ("validate_edwards", "in_subgroup", calling("constant_1", "constant_0"), NOT_SO),
    ("montgomery_u", "montgomery_u", calling("add", "sub"), NOT_SO),
    ("decode_ristretto", "ristretto_finish", without("make_even"), NOT_SO),
    ("decode_ristretto", "inverse_root", calling("constant_1", "constant_0"), NOT_SO),
    ("encode_ristretto", "encode_ristretto", without("make_even"), NOT_SO),
    ("map_ristretto", "map_start", calling("from_bytes", "constant_1"), NOT_SO),
]


@pytest.mark.parametrize(
    ("export", "routine", "code", "complaint"), EDITS, ids=[f"{each[0]} {each[1]}" for each in EDITS]
)
def test_a_harmful_edit_is_rejected(tmp_path, export, routine, code, complaint):
    with pytest.raises(ProofError, match=complaint):
        prove_edited(tmp_path, "avx2", export, routine, code)


def test_every_contract_has_an_edit_and_all_but_one_must_take_constant_time():
    assert {each[0] for each in EDITS} == set(arithmetic.CONTRACTS)
    known = contracts(MANIFEST.curve)["curve"]
    operations = (each for name in CONSTANT_TIME["curve"] if isinstance(each := known.get(name), Operation))
    on_secrets = set(CONSTANT_TIME["curve"]).union(*(each.primitives for each in operations))
    assert set(arithmetic.CONTRACTS) - on_secrets == {"fold_buckets"}


def test_a_formula_with_a_wrong_step_is_rejected():
    formulas = [each for each in inputs()[0].values() if each.kind.startswith(("ristretto-", "edwards-select"))]
    assert len(formulas) == 12
    for formula in formulas:
        name = formula.output_names[-1]
        text = (GENERATED / "formulas" / f"{formula.name}.txt").read_text() + f"{name} = -{name}\n"
        with pytest.raises(ProofError, match="wrong"):
            prove_formula(replace(formula, program=parse(text)), MANIFEST.prime)


@pytest.mark.parametrize(
    ("method", "spoil", "complaint"),
    [
        ("_even", lambda _, value: value, "not every element has one encoding|is not encoded so"),
        ("map", lambda _, t: [t, 1 + t * t, 1 - t, 1 - t * t], "is not mapped to an element"),
    ],
)
def test_the_tiny_curves_refute_a_wrong_definition(monkeypatch, method, spoil, complaint):
    monkeypatch.setattr(ristretto.Ristretto, method, spoil)
    with pytest.raises(ProofError, match=complaint):
        ristretto.confirm_ristretto()
