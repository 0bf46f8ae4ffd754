"""The C example, with a fresh bundle that is made as its first comment says."""

import re
import shutil

from ..gen.bundle.support import made
from ..harness.paths import ROOT, run
from ..harness.targets import NATIVE_BACKENDS

EXPECTED = f"backend: {NATIVE_BACKENDS[-1]}\npay 10 to Alice: valid\npay 99 to Alice: invalid\n"


def test_c(tmp_path):
    """Backends that cannot run here are left out, to save time."""
    folder, build = tmp_path / "example", tmp_path / "build"
    shutil.copytree(ROOT / "examples/c", folder, ignore=shutil.ignore_patterns("vendor", "build"))
    out, *options = re.search(r"edlanes bundle --out (.*)", (folder / "CMakeLists.txt").read_text())[1].split()
    made(folder / out, *options, "--backend", ",".join(NATIVE_BACKENDS))
    run("cmake", "-S", folder, "-B", build)
    run("cmake", "--build", build)
    run("ctest", "--test-dir", build, "--no-tests=error")
    assert run(build / "verify") == EXPECTED
