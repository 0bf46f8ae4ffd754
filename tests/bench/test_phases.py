"""The stored report on the phases."""

import pytest

from bench.harness import phases
from bench.harness.results import BenchError


@pytest.mark.parametrize("text", ["[", "[]", "{}", '{"version": 2, "backends": {}}'])
def test_a_report_loads_only_in_its_own_version(tmp_path, text):
    (tmp_path / "phases.json").write_text(text)
    with pytest.raises(BenchError, match="no report of version 1"):
        phases.load(tmp_path / "phases.json")
