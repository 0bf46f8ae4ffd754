"""What `--lang go` and `--lang rust` write, and refuse."""

import pytest

from ..bundle.support import bundle
from .support import package


@pytest.mark.parametrize("language", ["go", "rust"])
def test_the_default_bundle_has_at_most_30_files(language):
    assert len([*package(language).iterdir()]) <= 30


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--lang rust --prefix crate", "cannot name a package"),
        ("--lang go --prefix sync", "cannot name a package"),
        ("--lang go --syntax nasm", "its own assembler"),
        ("--lang go --no-fallback", "no room for an error"),
        ("--lang rust --kernels-only", "give --lang c"),
        ("--lang go --ops field", "no functions for --ops field"),
        ("--lang rust --module example.org/lanes", "needs --lang go"),
        ("--lang go --module https://example.org/lanes", "no path of a module"),
    ],
)
def test_what_a_package_cannot_hold_is_refused(options, cause, tmp_path, capsys):
    assert bundle(tmp_path / "out", *options.split()) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
