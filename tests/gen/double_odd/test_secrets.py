"""Private keys: the compiled runtime under Valgrind, and a halving that goes wrong."""

import subprocess
from pathlib import Path

import pytest

from ...harness.editing import substitute
from ...harness.paths import ROOT, run
from ...harness.targets import TARGETS
from ..bundle.support import sources_of
from ..curves.calls import Operation, bundle_of, replies, request
from ..curves.edits import copy_of
from .model import MODELS, encoded, number

REPORTED, FAULT = 99, -6


@pytest.mark.parametrize(
    ("curve", "compiler", "options"),
    [
        ("jq255e", "gcc -O3", ("--backend", "portable,avx2")),
        ("jq255s", "clang -O2", ("--backend", "portable")),
        ("do255e", "clang -O3", ("--backend", "portable", "--small")),
        ("do255s", "gcc -Os", ("--backend", "portable", "--small")),
    ],
)
def test_no_branch_or_address_depends_on_a_private_key(curve, compiler, options, tmp_path):
    folder, program = bundle_of(curve, *options), tmp_path / "program"
    main = Path(__file__).with_name("undefined_keys.c")
    run(*compiler.split(), "-I", folder, main, *sources_of(folder), "-o", program)
    clean, planted = (
        subprocess.run(
            ["valgrind", "-q", f"--error-exitcode={REPORTED}", program, *words], capture_output=True, text=True
        )
        for words in ([], ["leak"])
    )
    assert (clean.returncode, clean.stderr, planted.returncode) == (0, "", REPORTED)


@pytest.mark.parametrize("model", [MODELS[0], MODELS[3]], ids=str)
def test_inputs_that_change_reuse_no_nonce_and_pass_no_forgery(model, tmp_path):
    """The forgery passes if the first signature is used up to the last comparison, and the second in that."""
    folder, program = bundle_of(model.name, "--backend", "portable,avx2"), tmp_path / "program"
    run("cc", "-O1", "-I", folder, ROOT / "tests/programs/changing.c", *sources_of(folder), "-o", program)
    key, response = model.public_key(encoded(5)), encoded(77)
    first = model.sign(encoded(6), b"m")[:-32]
    h = number(first if model.is_jq else model.challenge(first, key, b"m"))
    commitment = model.encode(model.times(77 - 5 * h, model.base))
    second = model.challenge(commitment, key, b"m") if model.is_jq else commitment
    assert run(program, "sign") == "0 failures\n"
    assert run(program, "verify", *((key + each + response).hex() for each in (first, second))) == "0 failures\n"


def test_halves_that_are_too_long_give_a_fault_and_zeros(tmp_path):
    path = copy_of(bundle_of("do255e", "--backend", "portable", "--small"), tmp_path) / "edlanes_portable.c"
    substitute(path, r"(/\* weight \*/\s+store\(.*), 0x", r"\1, 1 ^ 0x")
    private, key = encoded(3**150), MODELS[2].public_key(encoded(5))
    assert replies(path.parent, TARGETS[0], [request(Operation.EXCHANGE, private, key)]) == [(FAULT, bytes(32))]
