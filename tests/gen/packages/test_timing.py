"""The fallbacks, as their compilers translate them, take no branch and no address from a secret.

The one exception is `summary`, which turns the verdicts that a call returns into its error.
"""

import re
import subprocess

from ..bundle.support import on_x86_64
from .support import CRATES, cargo, go, whole_package

pytestmark = on_x86_64


def tainted_functions(program):
    """Those in which Memcheck saw a branch or an address that depends on a secret."""
    command = ["valgrind", "--quiet", "--error-limit=no", "--read-inline-info=no", program]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return set(re.findall(r"uninitialised value.*\n.* at 0x\w+: (.*) \(", done.stderr))


def test_in_go(tmp_path):
    go(whole_package("go").with_name("caller"), "build", "-tags=purego", "-o", tmp_path / "program", "./tainted")
    found = {name for name in tainted_functions(tmp_path / "program") if name.startswith(("lanes.", "main."))}
    assert found - {"lanes.summary"} == {"main.plantedLeak"}


def test_in_rust():
    cargo(whole_package("rust", "portable64").with_name("caller"), "build", "--release", "--bin=tainted")
    assert tainted_functions(CRATES / "release/tainted") - {"lanes::error::Error::summary"} == {"tainted::planted_leak"}
