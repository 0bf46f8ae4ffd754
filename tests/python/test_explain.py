import json

import pytest

import edlanes
from edlanes import Reason

from ..harness import reference
from ..harness.edge_cases import edge_cases
from ..harness.paths import ROOT
from ..harness.reference import NEUTRAL, B, Item, L, accepting_rules, decode, to_number
from .support import GOOD, columns, json_lines, record


def point_reasons(name, encoding, needs_canonical, rejects_small):
    point = decode(encoding)
    if point is None:
        return {Reason[f"{name}_OFF_CURVE"]}
    checks = {"NON_CANONICAL": needs_canonical and point.encode() != encoding}
    checks["SMALL_ORDER"] = rejects_small and point.is_small
    return {Reason[f"{name}_{check}"] for check, failed in checks.items() if failed}


def expected_reasons(item, rule):
    commitment, s = item.signature[:32], to_number(item.signature[32:])
    reasons = point_reasons("KEY", item.public_key, rule.needs_canonical_a, rule.rejects_small_a)
    reasons |= point_reasons("R", commitment, rule.needs_canonical_r, rule.rejects_small_r)
    a, r = decode(item.public_key), decode(commitment)
    if s >= L:
        return reasons | {Reason.S_OUT_OF_RANGE}
    if a and r:
        residue = s * B - to_number(item.digest()) % L * a - r
        if not residue.is_small:
            return reasons | {Reason.EQUATION}
        if residue != NEUTRAL and not rule.cofactored and r.encode() == commitment:
            return reasons | {Reason.EQUATION_NEEDS_COFACTOR}
    return reasons


@pytest.mark.parametrize("rule", reference.RULES, ids=lambda rule: rule.name)
def test_reasons_and_accepting_rules_match_the_reference(rule):
    cases = edge_cases()
    for case, got in zip(cases, edlanes.explain_many(*columns([case.item for case in cases]), rule.name), strict=True):
        assert set(got.reasons) == expected_reasons(case.item, rule), case.name
        assert set(got.accepted_by) == {accepting.name for accepting in accepting_rules(case.item)}, case.name
        assert bool(got.reasons) != case.is_valid(rule), case.name


def test_wrong_lengths_are_reasons():
    explanation = edlanes.explain(b"short", b"", GOOD.signature + b"long")
    assert (explanation.reasons, explanation.accepted_by) == ((Reason.KEY_LENGTH, Reason.SIGNATURE_LENGTH), ())
    with pytest.raises(TypeError, match="not a verdict"):
        bool(explanation)


def test_the_samples_get_the_references_verdicts(command):
    path = ROOT / "examples" / "signatures.jsonl"
    samples = [json.loads(line) for line in path.read_text().splitlines()]
    items = [Item(*(bytes.fromhex(sample[field]) for field in Item._fields)) for sample in samples]
    for rule in reference.RULES:
        outcome = command("verify", "--rule", rule.name, path)
        assert outcome.verdicts == ["valid" if rule in accepting_rules(item) else "invalid" for item in items]


def test_json_output_keeps_each_explanation_with_its_record(verify):
    out_of_range = GOOD._replace(signature=GOOD.signature[:32] + b"\xff" * 32)
    records = [[], record(GOOD, name="a"), [], record(out_of_range, name=7), record(GOOD, message="")]
    outcome = verify(json_lines(records), "--json", "--explain", "--rule", "zip215")
    common = {"version": 1, "rule": "zip215"}
    results = [json.loads(line) for line in outcome.lines]
    assert [result["verdict"] for result in results] == ["malformed", "valid", "malformed", "invalid", "invalid"]
    assert "not a JSON object" in results[2]["error"]
    assert results[1] == common | {"verdict": "valid", "line": 2, "name": "a"}
    rejected = common | {"verdict": "invalid", "accepted_by": []}
    assert results[3] == rejected | {"line": 4, "name": "7", "reasons": ["s-out-of-range"]}
    assert results[4] == rejected | {"line": 5, "reasons": ["equation"]}
