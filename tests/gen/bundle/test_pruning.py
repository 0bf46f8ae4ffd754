"""With --gc-sections, a program keeps only the kernels and tables that it reaches."""

import re

import pytest

from ...harness.paths import BUILD, GENERATED, run
from .support import PROGRAMS, SIMD, SYNTAXES, assembly_objects, linked, native_c_objects, on_x86_64

pytestmark = on_x86_64

SECRETS = "start_point|secret_comb|respond|x25519|wipe_registers|odd_multiples"
OTHER_WORK = "build_keys|start_known|straus|bucket|decode_pairs|differences?_(?:separate|naf|jsf)|p25519"


def check_verifier(symbols):
    assert [backend for backend in SIMD if f"edlanes_{backend}_verify_half" not in symbols] == []
    assert re.findall(rf"\w*(?:{SECRETS}|{OTHER_WORK})\w*", symbols) == []


def check_signer(symbols):
    assert [backend for backend in SIMD if f"edlanes_{backend}_secret_comb" not in symbols] == []
    assert re.findall(rf"\w*(?:verify|verdicts|x25519|base_halves|base_comb|{OTHER_WORK})\w*", symbols) == []


@pytest.mark.parametrize("source", ["library", *SYNTAXES])
@pytest.mark.parametrize(("call", "check"), [("VERIFIES", check_verifier), ("SIGNS", check_signer)])
def test_only_what_is_reached_is_kept(source, call, check):
    if source == "library":
        inputs, folder = [BUILD / "libedlanes.a"], GENERATED
    else:
        inputs, folder = [*native_c_objects(), *assembly_objects(source)], None
    program = linked(f"gcc -D{call} -Wl,--gc-sections", PROGRAMS / "one_call.c", *inputs, folder=folder)
    assert run(program) == ""
    check(re.sub(r".* a .*\n", "", run("nm", program)))  # NASM lists the names of frame slots too
