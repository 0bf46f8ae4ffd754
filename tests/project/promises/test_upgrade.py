"""The audit names a release's folder as older, and the command that it prints makes the folder pass."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir

import pytest

from .release import today

TINY_CURVE = "tests/gen/curves/files/deep.toml"


def upgrade_and_audit(folder):
    """Gives the commands that were printed, and the report after they were run."""
    done = subprocess.run([sys.executable, "-P", "-m", "edlanes", "audit", folder], capture_output=True, text=True)
    first_line = done.stdout.partition("\n")[0]
    assert done.returncode == 1, done.stderr
    assert first_line.startswith("FAILED manifest.json: an older release wrote this folder")
    commands = re.findall(r"upgrade it with `edlanes (.*?)`", first_line)
    for command in commands:
        today(*shlex.split(command))
    return commands, json.loads(today("audit", "--json", folder))


def subject(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    models = {name: backend["cpu"] for name, backend in manifest["backends"].items()}
    return [manifest[key] for key in ("prefix", "families", "prime", "order")], models


def test_a_generated_folder_keeps_its_options(release, tmp_path):
    folder = tmp_path / "it's a folder"
    release.edlanes("generate", "--out", folder, "--prefix", "old", "--prime", "2^127-1", "--cpu", "zen2")
    before = subject(folder)
    assert upgrade_and_audit(folder)[1]["results"] == ["The field routines are exact."]
    assert subject(folder) == before


def test_a_bundle_keeps_its_options(release, tmp_path):
    release.edlanes("bundle", "--out", tmp_path, "--prefix", "old", "--backend", "portable", "--ops", "x25519")
    commands, report = upgrade_and_audit(tmp_path)
    assert commands == [f"bundle --out {tmp_path}"]
    assert "--prefix old --backend portable --ops x25519" in report["options"]
    assert report["results"] == ["The key exchange gives the result of Montgomery's ladder."]


def test_each_prefix_of_a_folder_gets_its_command(last_release, tmp_path):
    for prefix, prime in (("one", "2^127-1"), ("two", "2^130-5")):
        last_release.edlanes(
            "generate", "--out", tmp_path, "--prefix", prefix, "--prime", prime, "--backend", "portable"
        )
    commands, report = upgrade_and_audit(tmp_path)
    assert len(commands) == 2
    assert "2^127-1" in report["curve"] and "2^130-5" in report["curve"]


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
