"""Status 0 means that all was proved: no edit to a folder switches a proof off."""

import json
import re
import shutil

import pytest

from edlanes.verify_formulas.folder import conclude
from edlanes.verify_formulas.manifest import read_manifest, read_manifests
from edlanes.verify_formulas.report import Report
from edlanes.verify_formulas.statement import not_examined
from edlanes.verify_formulas.theorem.sets import required_kernels

from ..gen.bundle.support import made
from ..harness.editing import audit, change_json, record_anew, substitute
from ..harness.paths import GENERATED, ROOT


@pytest.fixture(scope="module")
def field_original(tmp_path_factory):
    return made(tmp_path_factory.mktemp("field"), "--prefix", "t", "--prime", "2^130-5", "--backend", "avx2")


@pytest.fixture(scope="module")
def curve_original(tmp_path_factory):
    return made(tmp_path_factory.mktemp("curve"), "--prefix", "t", "--backend", "avx2", "--small", "--ops", "verify")


@pytest.fixture
def field(field_original, tmp_path):
    return shutil.copytree(field_original, tmp_path / "field")


@pytest.fixture
def curve(curve_original, tmp_path):
    return shutil.copytree(curve_original, tmp_path / "curve")


def in_manifest(change):
    return lambda folder: change_json(folder / "manifest.json", change)


def in_routines(change):
    def edit(manifest):
        for routine in manifest["backends"]["portable"]["routines"].values():
            change(routine)

    return in_manifest(edit)


def as_custom(manifest):
    lines = manifest["formulas"]["field_mul"]
    lines[:] = [line.replace("kind: field-mul", "kind: custom") for line in lines]


def without_backend(folder):
    """Its file stays, and bundle.json vouches for it as if it were part of the runtime."""
    change_json(folder / "manifest.json", lambda manifest: manifest["backends"].pop("portable64"))
    change_json(folder / "bundle.json", lambda record: record["options"]["backend"].remove("portable64"))
    substitute(folder / "t_kernels.h", r".*t_p1305_portable64_\w+\(.*\n", "", count=0)


def without_kernel(folder):
    """From the code, the header and the manifest alike."""
    symbol = "t_p1305_portable_sub"
    change_json(folder / "manifest.json", lambda manifest: manifest["backends"]["portable"]["exports"].pop(symbol))
    substitute(folder / "t_kernels.h", rf".*{symbol}\(.*\n", "")
    substitute(folder / "t_portable.c", rf"(?s)\nvoid {symbol}\(.*?\n}}\n", "\n")


def as_own_kernel(folder):
    """It takes the name of its formula, as a user's own kernel does."""
    for name in ("manifest.json", "t_kernels.h", "t_portable.c"):
        substitute(folder / name, "t_p1305_portable_sub", "t_p1305_portable_field_sub", count=0)


SWITCHES = {
    "no bodies": (in_routines(lambda routine: routine.pop("body")), "malformed"),
    "empty bodies": (in_routines(lambda routine: routine["body"].clear()), "is not proved"),
    "no routines": (in_manifest(lambda it: it["backends"]["portable"]["routines"].clear()), "malformed"),
    "no exports": (in_manifest(lambda it: it["backends"]["portable"]["exports"].clear()), "knows of no"),
    "no backends": (in_manifest(lambda it: it["backends"].clear()), "has no backend"),
    "an unknown backend": (in_manifest(lambda it: it["backends"].update(sse2={})), "does not know"),
    "other lanes": (in_manifest(lambda it: it["backends"]["portable"].update(lanes=2)), "does not give portable its"),
    "no formulas": (in_manifest(lambda it: it["formulas"].clear()), "no formulas"),
    "a formula without its law": (in_manifest(as_custom), "may not rest on a custom formula"),
    "no sets": (in_manifest(lambda it: it["options"]["sets"].clear()), "holds no contract"),
    "an unknown set": (in_manifest(lambda it: it["options"]["sets"].append("old")), "does not know"),
    "no fallback": (in_manifest(lambda it: it["options"].update(fallback=False)), "holds no contract"),
    "another family": (in_manifest(lambda it: it["families"].update(field="p1306")), "holds no contract|not what"),
    "the older version": (in_manifest(lambda it: it.update(version=1)), "older release"),
    "a backend less": (without_backend, "says nothing about the backend portable64"),
    "a kernel less": (without_kernel, "t_p1305_portable_sub: .* missing"),
    "a kernel renamed": (as_own_kernel, "t_p1305_portable_sub: .* missing"),
}


@pytest.mark.parametrize(("switch", "complaint"), SWITCHES.values(), ids=SWITCHES)
def test_no_edit_switches_a_proof_off(field, capsys, switch, complaint):
    switch(field)
    record_anew(field)
    found = audit(capsys, field)
    assert found.status == 1
    assert re.search(complaint, "\n".join(found.faults)), found.faults


def test_an_edit_that_is_proved_needs_no_new_record(field, capsys):
    substitute(field / "t_avx2.S", r"vpmuludq (%ymm\d+),(%ymm\d+),", r"vpmuludq \2,\1,")
    assert audit(capsys, field, "--backend", "avx2").status == 0
    assert "t_avx2.S: it differs" in audit(capsys, field, "--backend", "portable").faults[0]


def test_a_backend_takes_the_hash_in_c_with_it(curve, capsys):
    substitute(curve / "t_portable.c", r"pointer_at\(blocks\) \+ 120\)", "pointer_at(blocks) + 112)")
    record_anew(curve)
    found = audit(capsys, curve, "--backend", "avx2")
    assert found.status == 1
    assert ["t_portable.c: t_ed25519_portable_hash_blocks" in line for line in found.faults] == [True]


def test_the_runtime_borrows_nothing_else_from_the_backend_in_c():
    texts = [path.read_text() for path in (ROOT / "runtime").rglob("*.c")]
    borrowers = "".join(text for text in texts if re.search(r"edlanes_portable_(kernels|beside)\(", text))
    assert set(re.findall(r"edlanes_call_(\w+)", borrowers)) == {"hash_blocks"}


def test_the_audit_and_the_generator_agree_on_the_kernels_of_each_set():
    manifest = read_manifest(GENERATED)
    for backend, described in manifest.backends.items():
        assert set(required_kernels(manifest, backend)) == set(described["exports"])


def stock(folder):
    report = Report()
    conclude(report, read_manifests(folder))
    return report


def write(name, text=""):
    return lambda folder: (folder / name).write_text(text)


def remove(name):
    return lambda folder: (folder / name).unlink()


def in_record(change):
    return lambda folder: change_json(folder / "bundle.json", change)


def recorded_assembly(folder):
    (folder / "more.S").write_text("t_verify: ret\n")
    record_anew(folder)


STOCK = {
    "an edited runtime": (lambda it: substitute(it / "t_verify.c", "return", "return 0 *"), "t_verify.c: it differs"),
    "an edited header": (write("t.h"), "t.h: it differs"),
    "edited build lines": (write("README.md"), "README.md: it differs"),
    "a missing source": (remove("t_hash.c"), "t_hash.c: it is missing"),
    "a missing backend": (remove("t_avx2.S"), "t_avx2.S: it is missing"),
    "a missing record": (remove("bundle.json"), "t_verify.c: bundle.json is missing"),
    "a malformed record": (write("bundle.json", "[]"), "bundle.json: it is malformed"),
    "a file unlisted": (in_record(lambda it: it["sha256"].pop("t_hash.c")), "t_hash.c: it passes for generated"),
    "a path in the record": (in_record(lambda it: it["sha256"].update({"../x": ""})), "outside the folder"),
    "an operation less": (in_record(lambda it: it["options"]["ops"].append("sign")), "the --ops"),
    "a backend less": (in_record(lambda it: it["options"]["backend"].append("ifma")), "the --backend"),
    "another curve": (in_manifest(lambda it: it["families"].update(curve="ed448")), "the --curve"),
    "no curve": (in_manifest(lambda it: it["families"].pop("curve")), "the --curve"),
    "a source with the prefix": (write("t_extra.c"), "t_extra.c: it passes for generated"),
    "a precompiled header": (write("t_backends.h.gch"), "t_backends.h.gch: it passes for generated"),
    "another run's file": (write("old.c", "/* Generated by edlanes */"), "old.c: it passes for generated"),
    "a system header": (write("string.h"), "string.h: it could be included"),
    "a function again": (write("a.c", "int t_verify(int rule) { return 0; }"), "a.c: .* place of t_verify"),
    "a table again": (write("a.c", "const long t_hash_initial[8] = {0};"), "a.c: .* place of t_hash_initial"),
    "assembly in the record": (recorded_assembly, "more.S: .* place of t_verify"),
}


@pytest.mark.parametrize(("edit", "complaint"), STOCK.values(), ids=STOCK)
def test_a_file_that_is_neither_proved_nor_as_recorded_fails(curve, edit, complaint):
    edit(curve)
    assert re.search(complaint, "\n".join(f"{entry.file}: {entry.detail}" for entry in stock(curve).failures()))


def test_own_files_and_other_line_ends_are_no_edit(curve):
    for path in curve.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (curve / "main.c").write_text('#include "t.h"\nint main(void) { if (t_verify(0)) { return 1; } }\n')
    (curve / "start.S").write_text("_start: call main\n")
    (curve / "t_verify.o").write_bytes(b"\x7fELF")
    report = stock(curve)
    assert not report.failures()
    assert any(line.endswith("(main.c, start.S, t_verify.o)") for line in not_examined(report))


@pytest.mark.parametrize("prefix", ["../t", "t.*", "", 7])
def test_a_prefix_that_is_no_name_is_bad_input(field, capsys, prefix):
    change_json(field / "manifest.json", lambda manifest: manifest.update(prefix=prefix))
    assert audit(capsys, field).status == 2


@pytest.mark.parametrize("prefix", ["a", "my_avx2", "portable", "x_portable_y"])
def test_no_prefix_confuses_the_audit(tmp_path, capsys, prefix):
    made(tmp_path, "--prefix", prefix, "--prime", "2^127-1", "--backend", "portable,avx2")
    found = audit(capsys, tmp_path, "--json")
    assert (found.status, json.loads(found.text)["results"]) == (0, ["The field routines are exact."])
