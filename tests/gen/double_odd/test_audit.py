"""The audit of the double-odd groups holds, and fails after each harmful edit."""

import json
import re

import pytest

from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.folder import audit_folder
from edlanes.verify_formulas.manifest import read_manifests
from edlanes.verify_formulas.statement import results, theorem

from ...harness.targets import EVERYTHING
from ..curves.calls import bundle_of
from ..curves.edits import FORMULAS, TABLES, copy_of, prove_edited, quick_failures

BACKENDS = {
    "jq255e": ("ifma", "avxifma", "portable64"),
    "jq255s": ("avx2", "portable"),
    "do255e": ("ifma", "portable"),
    "do255s": ("avx2", "avx512"),
}


def check_theorem(report, curve, backends):
    assert not report.failures()
    said, hash_ = " ".join(results(report)), "BLAKE2s" if curve.startswith("jq") else "SHAKE256"
    assert all(each in theorem(report) for each in backends)
    assert all(each in said for each in (hash_, "encoding of s·B - h·A", "key exchange", "bytes of the signature"))
    assert "The kernel " not in said
    assert [each for each in results(report) if "(On " in each and hash_ not in each] == []
    timed = {entry.subject for entry in report.claims if entry.claim == "constant time" and entry.holds}
    kernels = ["hash_blocks", "check_scalars", "base_multiples", "sign_pack", "shared_points"]
    kernels += ["halve_keys"] * curve.endswith("e")
    assert timed >= {f"edlanes_{curve}_{backend}_{name}" for backend in backends for name in kernels}


@pytest.mark.parametrize("curve", BACKENDS if EVERYTHING else ["jq255s", "do255e"])
def test_the_theorem_and_constant_time_hold(curve):
    """The sample has each curve once, and each set of protocols once."""
    check_theorem(audit_folder(read_manifests(bundle_of(curve)), BACKENDS[curve]), curve, BACKENDS[curve])


def test_they_hold_for_a_microcontrollers_bundle():
    folder = bundle_of("do255e", "--small", "--backend", "portable")
    check_theorem(audit_folder(read_manifests(folder)), "do255e", ["portable"])


@pytest.mark.parametrize(
    ("curve", "kernel", "routine", "pattern", "replacement", "complaint"),
    [
        ("jq255e", "hash_blocks", "blake2s_blocks", r"vpsrlq \$12", "vpsrlq $13", "not what BLAKE2s gives"),
        ("jq255e", "hash_blocks", "blake2s_blocks", r"root_6", "root_7", "not what BLAKE2s gives"),
        ("jq255e", "start_commitment", "decode_key", r"vpcmpgtq", "vpcmpeqq", "mask r is wrong"),
        ("jq255e", "start_commitment", "decode_key", r"avx2_encoded_number", "avx2_add", "not the decoding"),
        ("jq255e", "start_commitment", "commitment_sum", r"\$11,", "$10,", "does not give s·B - h·A"),
        ("jq255e", "finish_point", "encoded_number", r"avx2_sub", "avx2_add", "bytes are not"),
        ("jq255e", "halve_keys", "halve_scalar", r"minus_mu_word1", "minus_mu_word2", "does not give s modulo l"),
        ("jq255e", "start_ecdh", "start_ecdh", r"\$33,", "$32,", "does not give s·A"),
        ("jq255s", "start_ecdh", "double", r"vpsubq", "vpaddq", "not what the formula says"),
        (
            "do255e",
            "start_commitment",
            "commitment_sum",
            r"(?s)(.*)_lane_image",
            r"\1_lane_entry",
            "does not give s·B",
        ),
        ("do255e", "finish_point", "encoded_number", r"avx2_sub", "avx2_add", "not what the formula says"),
        ("do255s", "start_commitment", "start_commitment", r"decode_key", "decode_unsigned_key", "not the decoding"),
        ("do255s", "start_ecdh", "start_ecdh", r"avx2_copy", "avx2_sqr", "numerator is not"),
    ],
)
def test_a_harmful_edit_of_the_code_is_rejected(tmp_path, curve, kernel, routine, pattern, replacement, complaint):
    with pytest.raises(ProofError, match=complaint):
        prove_edited(tmp_path, bundle_of(curve), kernel, routine, pattern, replacement)


@pytest.mark.parametrize(
    ("curve", "name", "old", "new", "job", "complaint"),
    [
        ("jq255e", "edlanes_backends.h", "#define EDLANES_HASH_COUNTS 1", "", None, "HASH_COUNTS 1`"),
        ("jq255e", "edlanes_backends.h", "OUTPUT_BYTES = 32", "OUTPUT_BYTES = 16", None, "OUTPUT_BYTES = 32,`"),
        ("do255e", "edlanes_backends.h", 'NAME "do255e"', 'NAME "do255s"', None, 'NAME "do255e"`'),
        ("jq255e", "edlanes_tables.c", "0x6b08e647", "0x6b08e667", TABLES, "hash_initial: a word is wrong"),
        ("jq255e", "manifest.json", '"curve": "jq255e"', '"curve": "jq255s"', None, "the prime is not"),
        ("jq255e", "manifest.json", '"curve": "jq255e"', '"curve": "do255e"', FORMULAS, "decode_ratio: n is wrong"),
        ("jq255e", "manifest.json", '"T3 = -T1"', '"T3 = T1"', FORMULAS, "endomorphism: T3 is wrong"),
        ("jq255e", "manifest.json", "kind: quartic-negate", "kind: edwards-negate", FORMULAS, "has no law on jq255e"),
    ],
)
def test_a_harmful_edit_of_another_file_is_rejected(tmp_path, curve, name, old, new, job, complaint):
    path = copy_of(bundle_of(curve), tmp_path) / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    assert complaint in quick_failures(path.parent, job)


@pytest.mark.parametrize("name", ["double", "add", "add_mixed", "prepare"])
def test_one_curves_formula_does_not_pass_for_the_others(tmp_path, name):
    path = copy_of(bundle_of("jq255s"), tmp_path) / "manifest.json"
    manifest, other = (json.loads(each.read_text()) for each in (path, bundle_of("jq255e") / "manifest.json"))
    manifest["formulas"] = {name: other["formulas"][name]}
    path.write_text(json.dumps(manifest))
    assert re.search(rf"\b{name}: .* wrong", quick_failures(path.parent, FORMULAS))
