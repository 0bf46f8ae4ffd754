"""A release's folder of another curve is upgraded as one of Ed25519 is."""

import shutil
from contextlib import chdir

import pytest

from ..upgrade import subject, upgrade_and_audit

TINY_CURVE = "tests/gen/curves/files/deep.toml"


@pytest.mark.parametrize(("curve", "ops"), [("jq255s", "verify"), ("ed448", "field"), (TINY_CURVE, "field")])
def test_a_bundle_of_another_curve(last_release, tmp_path, curve, ops):
    given = last_release.source / curve if curve == TINY_CURVE else curve
    last_release.edlanes(
        "bundle", "--out", tmp_path, "--curve", given, "--ops", ops, "--backend", "portable", "--small"
    )
    before = subject(tmp_path)
    assert upgrade_and_audit(tmp_path)[1]["results"]
    assert subject(tmp_path) == before


def test_a_generated_folder_of_a_curve_from_a_file(last_release, tmp_path):
    """The folder has no copy of the file, so the command names it after the curve."""
    path, folder = shutil.copy(last_release.source / TINY_CURVE, tmp_path), tmp_path / "out"
    last_release.edlanes("generate", "--out", folder, "--curve", path, "--backend", "portable")
    with chdir(tmp_path):
        commands, report = upgrade_and_audit(folder)
    assert commands[0].endswith("--curve deep.toml")
    assert report["curve"].startswith("deep, from a file")
