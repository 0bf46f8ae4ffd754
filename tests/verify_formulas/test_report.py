"""The report, as a client reads it."""

import json
import shutil

import pytest

from edlanes.verify_formulas.command import main
from edlanes.verify_formulas.display import Heading, as_text
from edlanes.verify_formulas.report import RUNTIME, Kernel, Outcome, Report

from ..gen.bundle.support import made
from ..harness.editing import audit, change_json, substitute

FILES = ("t_avx2.S", "t_avx2_macho.S", "t_avx2_coff.S")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    options = ("--prefix", "t", "--prime", "2^130-5", "--backend", "portable,avx2", "--format", "elf,macho,coff")
    return made(tmp_path_factory.mktemp("field"), *options)


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "field")


def test_it_names_its_subject_and_says_what_follows(tmp_path, capsys):
    made(tmp_path, "--backend", "portable", "--small", "--ops", "sign")
    status, text = audit(capsys, tmp_path)
    heading, theorem, results, left_out, *_ = text.split("\n\n")
    curve, options, command = heading.splitlines()
    assert status == 0
    assert curve.startswith("Curve: ed25519, modulo p = 2^255-19")
    assert options.startswith("Options: edlanes bundle --prefix edlanes --backend portable --ops sign")
    assert command == f"Command: edlanes audit {tmp_path}"
    assert "memory safe" in theorem and "hashing and signing take constant time" in theorem
    assert max(len(sentence.split()) for sentence in theorem.split(". ")) < 25
    assert "- The digest of a key or a nonce gives its residue s and the encoding of s·B." in results.splitlines()
    assert "- how nonces are made is not checked" in left_out.splitlines()


def test_json_keeps_its_fields(original, capsys):
    report = json.loads(audit(capsys, original, "--json", "--backend", "portable").text)
    kept = {"version", "passed", "theorem", "rests_on", "counts", "methods", "only_tested", "claims", "routines"}
    assert kept | {"sha256", "versions", "curve", "options", "command", "results", "not_examined", "faults"} == set(
        report
    )
    assert (report["version"], report["curve"], report["faults"]) == (1, "none; the field modulo p = 2^130-5", [])
    assert {"bundle.json", "manifest.json", "t_portable.c", "t_self_test.c"} < set(report["sha256"])


def test_each_bound_is_given_in_full_and_no_claim_without_its_proof():
    report, bounds = Report(), ", ".join(f"{count} items" for count in range(40))
    report.kernels.append(Kernel("t.S", "avx2", "t_c_avx2_verdicts_half", "verdicts_half"))
    report.check("t.S", "t_c_avx2_verdicts_half", "its findings", "walk", lambda: Outcome(whole=True))
    report.check(RUNTIME, "t_verify", "it keeps to its memory", "bounded", lambda: Outcome(bounds, ("it is small",)))
    text = as_text(report, Heading("", "", ""), "t")
    assert f"- t_verify: it keeps to its memory. Bounds: {bounds}\n" in text
    assert "constant time" not in text.partition("\n")[0]
    assert "verification are not shown to take constant time" in text


def in_every_format(pattern, replacement):
    def edit(folder):
        for name in FILES:
            substitute(folder / name, pattern, replacement)

    return edit


def in_formula(change):
    def edit(manifest):
        manifest["formulas"]["field_mul"] = list(map(change, manifest["formulas"]["field_mul"]))

    return lambda folder: change_json(folder / "manifest.json", edit)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (in_every_format("vpmuludq", "vpaddq"), "t_avx2_mul: field_mul: r is not what the formula says"),
        (in_every_format("vpaddq", "vpaddd"), "has no model"),
        (
            lambda folder: substitute(folder / "t_kernels.h", "\n#include", "\n#define X 1\n#include"),
            "`#define X 1` should be",
        ),
        (in_formula(lambda line: line.replace("a*b", "a*a")), "it must follow r = a*b"),
        (in_formula(lambda line: line.replace("a*b", "a*")), "formulas: field_mul: it can be read"),
        (lambda folder: (folder / "bundle.json").unlink(), "bundle.json is missing"),
    ],
)
def test_a_failure_comes_first_once_and_with_its_cause(folder, capsys, edit, cause):
    edit(folder)
    found = audit(capsys, folder, "--backend", "avx2")
    assert found.status == 1
    assert found.faults == found.text.splitlines()[:1]
    assert cause in found.faults[0]
    assert (found.text.count(cause), found.text.count("FAILED")) == (1, 1)


def test_two_faults_are_both_told(folder, capsys):
    for routine in ("mul", "sqr"):
        substitute(folder / "t_avx2.S", rf"(?s)(\nt_avx2_{routine}:.*?)vpmuludq", r"\1vpaddq")
    faults = audit(capsys, folder, "--backend", "avx2").faults
    assert [line.split(": ")[1] for line in faults] == ["t_avx2_mul", "t_avx2_sqr"]


def test_no_control_character_reaches_the_terminal(folder, capsys):
    nasty = "\x1b[2J\nFAILED\u202e"

    def shown(*arguments):
        try:
            main([str(each) for each in arguments])
        except SystemExit as stop:
            assert stop.code == 2
        text = "".join(capsys.readouterr())
        assert all(line.isprintable() and not line.startswith("FAILED\\") for line in text.split("\n"))
        return text

    (folder / f"{nasty}.txt").write_text(f"X3 = {nasty}")
    assert r"\x1b[2J\nFAILED\u202e.txt" in shown(folder, "--backend", "portable")
    (folder / f"t_{nasty}.c").write_text("")
    assert r"FAILED t_\x1b[2J" in shown(folder, "--backend", "portable")
    assert r"\x1b" in shown(folder / nasty)
    assert r"\x1b" in shown(folder, nasty)
    assert r"\x1b" in shown("--formula", folder / f"{nasty}.txt", "--as", "edwards-add")
