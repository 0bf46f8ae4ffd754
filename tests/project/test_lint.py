"""tools/lint, in a repository of the test's own."""

import shutil
import subprocess

import pytest

from ..harness.paths import ROOT, environment, run

GO_FILES = {
    "formatted": ("package main\n\nfunc main() {}\n", 0),
    "misformatted": ("package main\n\nfunc main(  ) {}\n", 1),
    "not Go": ("package main\n\nfunc main( {}\n", 1),
}


@pytest.mark.parametrize(("text", "status"), GO_FILES.values(), ids=GO_FILES)
def test_gofmt_decides_the_status(tmp_path, text, status):
    run("git", "init", "--quiet", tmp_path)
    (tmp_path / "tools").mkdir()
    script = shutil.copy(ROOT / "tools/lint", tmp_path / "tools")
    (tmp_path / "main.go").write_text(text)
    done = subprocess.run([script, "gofmt"], env=environment(), capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
