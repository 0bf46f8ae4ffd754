"""The audit vouches for nothing that it has not examined, and a malformed manifest is a failure and no traceback."""

import re
import shutil
from dataclasses import replace

import pytest

from edlanes.verify_formulas import provenance
from edlanes.verify_formulas.errors import InputError, ProofError
from edlanes.verify_formulas.folder import begin_audit
from edlanes.verify_formulas.formulas.curves import P25519
from edlanes.verify_formulas.headers.runtime import check_runtime_headers
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.report import Report
from edlanes.verify_formulas.runtime import check
from edlanes.verify_formulas.runtime.cases import cases
from edlanes.verify_formulas.runtime.sources import Runtime
from edlanes.verify_formulas.runtime.stubs import stubs
from edlanes.verify_formulas.single_file import taken_apart
from edlanes.verify_formulas.statement import not_examined

from ..gen.bundle.support import made
from ..harness.editing import change_json
from ..harness.paths import ROOT

FIELD = ("--prefix", "t", "--prime", "2^130-5")


@pytest.fixture(scope="module")
def single_original(tmp_path_factory):
    options = ("--backend", "avx2,avx512", "--format", "elf,macho", "--single-file")
    return made(tmp_path_factory.mktemp("single"), *FIELD, *options)


@pytest.fixture
def single(single_original, tmp_path):
    return shutil.copytree(single_original, tmp_path / "single")


@pytest.fixture
def field(tmp_path):
    return made(tmp_path, *FIELD, "--backend", "portable")


@pytest.fixture
def manifest():
    return read_manifest(ROOT / "generated")


def faults_in_parts(folder):
    with taken_apart(read_manifest(folder), report := Report()):
        return " ".join(entry.detail for entry in report.failures())


def first_faults(folder):
    begin_audit(read_manifest(folder), report := Report())
    return " ".join(entry.detail for entry in report.failures())


def test_unedited_parts_pass(single):
    assert not faults_in_parts(single)


@pytest.mark.parametrize("name", ["t.S", "t_more.S"])
def test_a_part_in_assembly_that_no_proof_covers_fails(single, name):
    with (single / "t.S").open("a") as stream:
        stream.write(f"/* ---- {name} ---- */\n.text\n.globl t_more\nt_more: ud2\n")
    assert f"says nothing about its part {name}" in faults_in_parts(single)


def test_parts_are_assembled_together_for_each_object_format(single):
    """The parts for Mach-O move behind those for ELF, and the first of them hides the second."""
    mark = "/* ---- t_avx512_macho.S ---- */"
    macho = (single / "t_macho.S").read_text()
    assert mark in macho
    (single / "t_macho.S").unlink()
    elf = (single / "t.S").read_text()
    (single / "t.S").write_text(elf + macho)
    assert not faults_in_parts(single)
    (single / "t.S").write_text(elf + macho.replace(mark, f"#undef __x86_64__\n{mark}"))
    assert "is not as t_avx512_macho.S has it" in faults_in_parts(single)


@pytest.mark.parametrize("stack", [10**6, 1e6, "1000000"])
def test_the_public_limit_on_stack_covers_every_figure_that_a_proof_allows(manifest, stack):
    check_runtime_headers(manifest)
    next(iter(manifest.backends["avx2"]["exports"].values()))["stack"] = stack
    with pytest.raises(ProofError, match="less than a kernel takes"):
        check_runtime_headers(manifest)


def test_the_runtime_is_checked_at_the_audits_own_widths(manifest):
    def plan():
        runtime = Runtime(manifest)
        return cases(runtime), list(stubs(manifest, "ifma", runtime.texts[runtime.table], ["hash_blocks"], ""))

    assert all(plan())
    for described in manifest.backends.values():
        described["lanes"] = 1
    with pytest.raises(ProofError, match="does not give ifma its 8 lanes"):
        plan()


def test_asking_for_a_runtime_that_is_not_there_still_says_what_is_unchecked(manifest, tmp_path, monkeypatch):
    monkeypatch.setattr(check, "find_cbmc", lambda: "true")
    (tmp_path / "bundle.json").touch()
    assert not check.begin_runtime(replace(manifest, folder=tmp_path), report := Report())
    assert "how nonces are made is not checked" in not_examined(report)


def test_the_audits_own_digest_covers_all_its_files():
    folder = ROOT / "verify_formulas"
    wanted = {path.name for path in folder.rglob("*") if path.is_file() and path.parent.name != "__pycache__"}
    assert {path.name for path in provenance._sources()} == wanted


def test_an_unknown_family_is_bad_input(field):
    change_json(field / "manifest.json", lambda it: it["families"].update(ring="other"))
    with pytest.raises(InputError, match="no family called ring"):
        read_manifest(field)


def test_an_infinite_number_in_the_manifest_is_a_failure(field):
    change_json(field / "manifest.json", lambda it: it["backends"]["portable"].update(shift=float("inf")))
    assert "the manifest is malformed" in first_faults(field)


def test_an_export_without_a_description_is_a_failure(manifest):
    exports = manifest.backends["avx2"]["exports"]
    exports[next(iter(exports))] = None
    with pytest.raises(ProofError, match="the manifest is malformed"):
        check_runtime_headers(manifest)


@pytest.mark.parametrize(("prime", "d"), [(P25519, 1), (3 * P25519, 4)], ids=["singular", "composite"])
def test_a_curve_that_has_no_constants_is_a_failure(field, prime, d):
    def with_curve(fields):
        fields["families"]["curve"] = "mine"
        fields["curve"] = {"a": "1", "d": hex(d), "base_x": "0", "base_y": "1", "cofactor": "4"}
        fields.update(prime=hex(prime), order="7")

    change_json(field / "manifest.json", with_curve)
    assert re.search("not complete|not prime", first_faults(field))
