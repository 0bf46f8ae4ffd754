import pytest

from ..harness.paths import BUILD, ROOT, run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Staged with DESTDIR, so each test of it also shows that an installed tree can be moved."""
    stage = tmp_path_factory.mktemp("stage")
    # `--old-file` keeps make from rebuilding the library under the tests that are running beside this one.
    run("make", "-C", ROOT, "--old-file=all", "install", f"BUILD={BUILD}", "PREFIX=/opt/lanes", f"DESTDIR={stage}")
    return stage / "opt/lanes"
