"""The audit names a release's folder as older, and the command that it prints makes the folder pass."""

from .upgrade import subject, upgrade_and_audit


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
    assert "The key exchange gives the result of Montgomery's ladder." in report["results"]


def test_each_prefix_of_a_folder_gets_its_command(last_release, tmp_path):
    for prefix, prime in (("one", "2^127-1"), ("two", "2^130-5")):
        last_release.edlanes(
            "generate", "--out", tmp_path, "--prefix", prefix, "--prime", prime, "--backend", "portable"
        )
    commands, report = upgrade_and_audit(tmp_path)
    assert len(commands) == 2
    assert "2^127-1" in report["curve"] and "2^130-5" in report["curve"]
