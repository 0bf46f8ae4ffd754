"""Bundles with fewer operations build and pass their self-test; and the audit accepts bundles of every kind."""

import json
import subprocess

import pytest

from edlanes.gen.descriptions.backends import METHODS

from ...harness.paths import EDLANES, run
from ..bundle.support import OPERATIONS, SYNTAXES, TAGS, declared, defined, everything, made, self_test_of

CHOICES = [
    *(f"--ops {name}" for name in OPERATIONS),
    *(f"--ops verify,dsm --method {method}" for method in METHODS[1:]),
    "--ops known,combined --method naf",
    "--kernels-only --ops dsm",
    "--prime 2^448-2^224-1",
]


@pytest.mark.parametrize("options", CHOICES)
def test_each_operation_works_alone(options, tmp_path):
    folder = made(tmp_path, "--backend", "avx2", *options.split())
    for compiler in ("gcc -O0", "clang -O0"):
        program = self_test_of(folder, compiler)
        assert run(program) == "0\n"
    if (header := folder / "edlanes.h").exists():
        assert declared(header) == declared(everything() / header.name) & defined(program)


def audited(folder, backend):
    """The files in which the audit proved all the kernels."""
    report = json.loads(run(EDLANES, "audit", "--json", "--backend", backend, folder))
    return {share["file"] for share in report["routines"]}


@pytest.mark.parametrize(
    ("syntax", "backend"), [("gas", "avx2"), ("nasm", "ifma"), *((each, "avxifma") for each in SYNTAXES)]
)
def test_the_audit_accepts_each_syntax_and_format(syntax, backend, tmp_path):
    folder = made(tmp_path, "--prefix", "mine", "--backend", backend, "--syntax", syntax, "--format", ",".join(TAGS))
    assert audited(folder, backend) == {f"mine_{backend}{tag}{SYNTAXES[syntax]}" for tag in TAGS.values()}


@pytest.mark.parametrize("options", [each for each in CHOICES if "verify" not in each and "--method" not in each])
def test_the_audit_accepts_each_operation(options, tmp_path):
    folder = made(tmp_path, "--backend", "ifma", "--format", "coff", *options.split())
    assert audited(folder, "ifma") == {"edlanes_ifma_coff.S"}


def test_the_audit_accepts_a_bundle_with_no_assembly(tmp_path):
    assert audited(made(tmp_path, "--prefix", "mine", "--backend", "portable"), "portable") == {"mine_portable.c"}


@pytest.mark.parametrize("tag", TAGS.values())
def test_the_audit_rejects_a_wrong_instruction_in_any_one_format(tag, tmp_path):
    folder = made(tmp_path, "--kernels-only", "--ops", "field", "--backend", "ifma", "--format", ",".join(TAGS))
    path = folder / f"edlanes_ifma{tag}.S"
    path.write_text(path.read_text().replace("vpmadd52huq", "vpmadd52luq", 1))
    done = subprocess.run([EDLANES, "audit", folder], capture_output=True, text=True)
    assert (done.returncode, path.name in done.stdout) == (1, True)
