"""With --gc-sections, a program keeps only the kernels and tables that it reaches."""

import re

import pytest

from ...harness.paths import BUILD, ROOT, run
from .pruning import ONE_CALL, check_signer, check_verifier
from .support import SIMD, SYNTAXES, assembly_objects, linked, native_c_objects, on_x86_64

pytestmark = on_x86_64


@pytest.mark.parametrize("source", ["library", *SYNTAXES])
@pytest.mark.parametrize(("call", "check"), [("VERIFIES", check_verifier), ("SIGNS", check_signer)])
def test_only_what_is_reached_is_kept(source, call, check):
    if source == "library":
        inputs, folder = [BUILD / "libedlanes.a"], ROOT / "generated"
    else:
        inputs, folder = [*native_c_objects(), *assembly_objects(source)], None
    program = linked(f"gcc -D{call} -Wl,--gc-sections", ONE_CALL, *inputs, folder=folder)
    assert run(program) == ""
    check(re.sub(r".* a .*\n", "", run("nm", program)), SIMD)  # NASM lists the names of frame slots too
