"""A module or a crate from the release, which held C, upgrades in place and keeps its names."""

import re

import pytest

from ...project.promises.release import COMMITS, Release, today
from .support import cargo, go

OPTIONS = ["--prefix=lanes", "--ops=verify,known,combined,dsm,sign,x25519,digests,verify-variants,sign-variants"]
OPTIONS += ["--small", "--backend=avx2"]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return Release(COMMITS[-1], tmp_path_factory.mktemp("release"))


def upgrade(folder):
    today("bundle", "--out", folder)
    assert not [path.name for path in folder.iterdir() if path.suffix in (".c", ".h", ".S") or path.name == "build.rs"]
    today("bundle", "--out", folder, "--check")


def go_names(folder):
    """Each function and method with its arguments, and each type, constant and variable."""
    text = go(folder, "doc", "-all", CGO_ENABLED="1")
    functions = re.findall(r"(?m)^func (?:\(\w+ \*?(\w+)\) )?(\w+\(.*?\))", text)
    return {*functions, *re.findall(r"(?m)^(?:type |var |const |\t)([A-Z]\w+)", text)}


def test_go(release, tmp_path):
    release.edlanes("bundle", "--out", tmp_path, "--lang=go", "--format=macho", *OPTIONS)
    before = go_names(tmp_path)
    assert len(before) > 30
    upgrade(tmp_path)
    assert before <= go_names(tmp_path)
    assert go(tmp_path, "test", ".").startswith("ok")


def test_rust(release, tmp_path):
    """The release's own tests now stand outside the crate, but for one that reads private fields."""
    release.edlanes("bundle", "--out", tmp_path, "--lang=rust", "--format=coff", *OPTIONS)
    parts = (tmp_path / "tests.rs").read_text().split("#[test]")
    tests = "#[test]".join(each for each in parts if "(*key).seed" not in each)
    upgrade(tmp_path)
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/before.rs").write_text(re.sub(r"\b(?:crate|super)::", "lanes::", tests))
    assert "verdicts_follow_the_rule ... ok" in cargo(tmp_path, "test", "--test=before")
