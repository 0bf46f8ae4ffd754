"""bench/python_speed.py, on a short file."""

import importlib

import pytest

from ..harness.paths import ROOT


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench")
    return importlib.import_module("python_speed")


def test_the_peak_is_the_commands_and_not_its_callers(script, tmp_path):
    ballast = b"\1" * 100_000_000
    script.write_records(tmp_path / "records", script.signed_messages(3, 32), 3)
    assert 5_000_000 < script.long_run(tmp_path / "records", lambda: True).peak_bytes < len(ballast)


def test_a_run_that_fails_gives_no_figure(script):
    with pytest.raises(SystemExit, match="gave status 1"):
        script.long_run(ROOT / "examples" / "signatures.jsonl", lambda: True)
