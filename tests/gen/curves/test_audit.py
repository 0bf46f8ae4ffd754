"""The audit of Ed448 and of a user's curve holds, and fails after each harmful edit."""

import json
import re

import pytest

from edlanes.verify_formulas.backends import NAMES
from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.folder import audit_folder
from edlanes.verify_formulas.manifest import read_manifests
from edlanes.verify_formulas.statement import results, theorem

from ...harness.targets import EVERYTHING
from .calls import FILES, bundle_of
from .edits import FORMULAS, TABLES, copy_of, prove_edited, quick_failures

DEEP, SPILLING = FILES / "deep.toml", FILES / "spilling.toml"


def bundle_for(curve):
    return bundle_of(curve) if curve == "ed448" else bundle_of(curve, "--backend", "portable,avx2")


def test_the_theorem_and_constant_time_hold_for_ed448():
    """The sample has one backend of each multiplier."""
    backends = NAMES if EVERYTHING else ("avx2", "ifma", "portable64")
    report = audit_folder(read_manifests(bundle_for("ed448")), backends)
    assert not report.failures()
    assert set(backends) <= set(re.findall(r"\w+", re.search("on (.*), the kernels give", theorem(report))[1]))
    said = " ".join(results(report))
    assert "Verification (half) takes" in said
    assert all("Hashing" in each for each in results(report) if "(On " in each), "only it may add `portable`"
    clauses = ("SHAKE256's absorption", "the encoding of s·B", "the bytes of the signature", "Montgomery's ladder")
    assert all(clause in said for clause in clauses)
    timed = {entry.subject for entry in report.claims if entry.claim == "constant time" and entry.holds}
    kernels = ("hash_blocks", "base_multiples", "sign_pack", "ladder_multiples", "ladder_keys")
    assert timed >= {f"edlanes_ed448_{backend}_{name}" for backend in backends for name in kernels}


@pytest.mark.parametrize(
    ("curve", "kernel", "routine", "pattern", "replacement", "complaint"),
    [
        ("ed448", "hash_blocks", "shake256_blocks", r"vpandn", "vpand", "not what SHAKE256 gives"),
        ("ed448", "hash_blocks", "shake256_blocks", r"vpsllq \$44", "vpsllq $45", "not what SHAKE256 gives"),
        ("ed448", "hash_blocks", "shake256_blocks", r"\$24,", "$23,", "not what SHAKE256 gives"),
        ("ed448", "hash_blocks", "shake256_blocks", r"\b120\(", "128(", "out of bounds"),
        ("ed448", "reduce_digests", "scalar_reduce", r"vpsubq", "vpaddq", "modulo l|past its bound"),
        ("ed448", "respond", "scalar_reduce", r"two_quarters", "l_limb3", "modulo l|past its bound"),
        ("ed448", "start_ladder_key", "start_ladder_key", r"avx2_sqr", "avx2_copy", "numerator is not"),
        ("ed448", "start_ladder", "mul", r"vpsubq", "vpaddq", "not what the formula says"),
        ("ed448", "verify_half", "decode_finish", r"vpsllq \$62,", "vpsllq $61,", "mask r is wrong"),
        (DEEP, "start_difference_separate", "decode_finish", r"constant_g3", "constant_g2", "not the decoding"),
        (
            DEEP,
            "start_difference_separate",
            "multiply_point",
            r"constant_b\b",
            "constant_c",
            "not what the formula says",
        ),
        (SPILLING, "finish_point", "encode_with_inverse", r"vpsllq \$7,", "vpsllq $6,", "top bits are wrong"),
    ],
)
def test_a_harmful_edit_of_the_code_is_rejected(tmp_path, curve, kernel, routine, pattern, replacement, complaint):
    with pytest.raises(ProofError, match=complaint):
        prove_edited(tmp_path, bundle_for(curve), kernel, routine, pattern, replacement)


@pytest.mark.parametrize(
    ("key", "change", "complaint"),
    [
        ("a", lambda a: a * 5, "not complete"),
        ("d", lambda d: d * d, "not complete"),
        ("base_x", lambda x: x + 1, "not on the curve"),
        ("base_y", lambda y: y + 1, "not on the curve"),
        ("base_y", lambda y: -y, "B does not have the order"),
        ("cofactor", lambda cofactor: cofactor + 4, "cofactor does not fit"),
        ("order", lambda order: 3 * order, "not an odd prime"),
        ("order", lambda _: 2**127 - 1, "B does not have the order"),
    ],
)
def test_the_audit_checks_the_parameters_itself(tmp_path, key, change, complaint):
    path = copy_of(bundle_for(DEEP), tmp_path) / "manifest.json"
    manifest = json.loads(path.read_text())
    holder = manifest if key == "order" else manifest["curve"]
    holder[key] = hex(change(int(holder[key], 16)) % int(manifest["prime"], 16))
    path.write_text(json.dumps(manifest))
    assert re.search(f"parameters: .*({complaint})", quick_failures(path.parent))


def test_the_tables_of_minus_b_do_not_pass_for_those_of_b(tmp_path):
    path = copy_of(bundle_for(DEEP), tmp_path) / "manifest.json"
    manifest = json.loads(path.read_text())
    negated = hex(int(manifest["prime"], 16) - int(manifest["curve"]["base_x"], 16))
    manifest["curve"]["base_x"] = manifest["constants"]["Bx"] = negated
    path.write_text(json.dumps(manifest))
    assert "base_comb" in quick_failures(path.parent, TABLES)


def test_no_other_curve_passes_for_ed448(tmp_path):
    path = copy_of(bundle_for(DEEP), tmp_path) / "manifest.json"
    path.write_text(path.read_text().replace('"curve": "deep"', '"curve": "ed448"'))
    assert "it is not the curve that is named" in quick_failures(path.parent)


@pytest.mark.parametrize(
    ("name", "old", "new", "job", "complaint"),
    [
        ("edlanes_backends.h", "HASH_MARKER = 31", "HASH_MARKER = 6", None, "HASH_MARKER = 31,`"),
        ("edlanes_backends.h", "ROW_BYTES = 64", "ROW_BYTES = 57", None, "ROW_BYTES = 64,`"),
        ("edlanes_backends.h", "CLAMP_LOW_BITS = 2", "CLAMP_LOW_BITS = 3", None, "CLAMP_LOW_BITS = 2,`"),
        ("edlanes_backends.h", "#define EDLANES_ALWAYS_HAS_DOMAIN 1", "", None, "ALWAYS_HAS_DOMAIN 1`"),
        ("edlanes_backends.h", "#define EDLANES_HASH_IS_SPONGE 1", "", None, "HASH_IS_SPONGE 1`"),
        ("edlanes_backends.h", "52, 52, 56}", "52, 52, 57}", None, "52, 52, 56}`"),
        ("edlanes_tables.c", ",0x8082,", ",0x8083,", TABLES, "shake256_rounds: a word is wrong"),
        ("manifest.json", '"H3 = t1-t0"', '"H3 = t1+t0"', FORMULAS, "double_projective: "),
    ],
)
def test_a_harmful_edit_of_ed448s_other_files_is_rejected(tmp_path, name, old, new, job, complaint):
    path = copy_of(bundle_for("ed448"), tmp_path) / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    assert complaint in quick_failures(path.parent, job)
