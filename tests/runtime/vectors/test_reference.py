"""The reference judges everything else, so it is checked first: against published verdicts, and against peers."""

import pytest

from ...harness import reference
from ...harness.paths import VECTOR_FOLDERS
from ...harness.peers import libsodium_accepts, openssl_accepts
from ...harness.reference import CLASSIC, RFC8032, RULES, STRICT, ZIP215, accepting_rules
from ...harness.vectors import CRAFTED_FILES, HONEST_FILES, records, to_case, vector_cases


def test_every_file_is_read():
    assert records("speccheck-results")
    read = {f"ed25519-{name}.jsonl" for name in [*HONEST_FILES, *CRAFTED_FILES, "speccheck-results"]}
    assert {path.name for folder in VECTOR_FOLDERS for path in folder.glob("ed25519-*.jsonl")} == read


@pytest.mark.parametrize("name", HONEST_FILES)
def test_honest_vectors(name):
    for record in records(name)[:: 16 if name == "sign-input" else 1]:
        case = to_case(record)
        assert accepting_rules(case.item) == (set(RULES) if case.published else set()), case.name
        if case.published and "seed" in record:
            assert reference.sign(bytes.fromhex(record["seed"]), case.item.message) == case.item


@pytest.mark.parametrize(
    ("name", "rule", "accepted"), [("zip215", ZIP215, 196), ("cctv", ZIP215, 826), ("cctv", CLASSIC, 208)]
)
def test_published_counts(name, rule, accepted):
    assert sum(case.is_valid(rule) for case in vector_cases(name)) == accepted


@pytest.mark.parametrize(
    ("library", "rule"),
    [("LibSodium", STRICT), ("Dalek strict", STRICT), ("OpenSSL-3.0", CLASSIC), ("Go", CLASSIC), ("Zebra", ZIP215)],
)
def test_published_speccheck_results(library, rule):
    (published,) = [record["accepts"] for record in records("speccheck-results") if record["name"] == library]
    assert [case.is_valid(rule) for case in vector_cases("speccheck")] == published


@pytest.mark.parametrize("name", ["wycheproof", "acvp"])
def test_published_verdicts(name):
    """Both follow RFC 8032, and test nothing that tells its two equations apart."""
    for record in records(name):
        is_valid = len(record["signature"]) == 2 * 64 and {RFC8032, CLASSIC} <= accepting_rules(to_case(record).item)
        assert is_valid == (record["expected"] == "valid"), record["name"]


def test_cctv_flags_give_the_same_verdicts():
    """Its author's flags say what is odd in a record, and so decide every rule without any arithmetic."""
    for record in records("cctv"):
        flags = set(record.get("flags") or [])
        if "reencoded_k" in flags:  # the other flags then describe a different hash
            continue
        for rule in RULES:
            forbidden = {
                "non_canonical_A": rule.needs_canonical_a,
                "non_canonical_R": rule.needs_canonical_r,
                "low_order_A": rule.rejects_small_a,
                "low_order_R": rule.rejects_small_r,
                "low_order_residue": not rule.cofactored,
            }
            assert to_case(record).is_valid(rule) != any(map(forbidden.get, flags)), (record["name"], rule.name)


@pytest.mark.parametrize(("accepts", "rule"), [(libsodium_accepts, STRICT), (openssl_accepts, CLASSIC)])
def test_peers_agree_on_crafted_vectors(accepts, rule):
    assert [case.name for case in vector_cases(*CRAFTED_FILES) if accepts(case.item) != case.is_valid(rule)] == []
