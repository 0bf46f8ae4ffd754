"""A release, taken from the repository's history, so that it can run beside today's tree."""

import shutil
import site
import subprocess
import sys

import pytest

from ...harness.paths import ROOT, run

COMMITS = ("ebd957b", "c550326")  # the oldest first
VERSION = "0.1.0"  # of both


class Release:
    """`source` is its checkout, and `site` is laid out as its wheel is, but for the extension."""

    def __init__(self, commit, folder):
        self.source, self.site = folder / "source", folder / "site"
        archive = folder / "release.tar"
        if subprocess.run(["git", "-C", ROOT, "cat-file", "-e", f"{commit}^{{tree}}"], capture_output=True).returncode:
            pytest.skip(f"the release, commit {commit}, is not in this checkout's history; use a full clone")
        run("git", "-C", ROOT, "archive", "--output", archive, commit)
        self.source.mkdir()
        run("tar", "-xf", archive, "-C", self.source)
        self._install()

    def _install(self):
        package, metadata = self.site / "edlanes", self.site / f"edlanes-{VERSION}.dist-info"
        shutil.copytree(self.source / "python" / "edlanes", package)
        for name in ("gen", "runtime", "verify_formulas"):
            shutil.copytree(self.source / name, package / name)
        (metadata / "licenses").mkdir(parents=True)
        (metadata / "METADATA").write_text(f"Metadata-Version: 2.4\nName: edlanes\nVersion: {VERSION}\n")
        for path in self.source.glob("LICENSE*"):
            shutil.copy(path, metadata / "licenses")

    def python(self, *arguments):
        """Without `site`, the editable install's import hook cannot put today's modules in the release's place."""
        path = ":".join([str(self.site), *site.getsitepackages()])
        return run(sys.executable, "-S", "-P", *arguments, PYTHONPATH=path)

    def edlanes(self, *arguments):
        return self.python("-m", "edlanes", *arguments)


def today(*arguments):
    """The standard output of today's command, which must succeed."""
    return run(sys.executable, "-P", "-m", "edlanes", *arguments)
