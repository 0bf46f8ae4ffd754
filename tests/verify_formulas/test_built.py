"""`edlanes audit FILE` on what people ship: objects, archives, shared libraries and programs."""

import json
import re
import shutil
from functools import cache

import pytest

from edlanes.verify_formulas import built
from edlanes.verify_formulas.command import main
from edlanes.verify_formulas.manifest import read_manifests
from edlanes.verify_formulas.report import Status

from ..gen.bundle.support import made
from ..harness.paths import run
from ..harness.targets import IS_X86_64

pytestmark = pytest.mark.skipif(not IS_X86_64, reason="needs a compiler for x86-64")

MUL, SQR = "edlanes_p1305_avx2_mul", "edlanes_p1305_avx2_sqr"
MAIN = f"void {MUL}(void); int main(void) {{ {MUL}(); }}"
BUILDS = {
    "object": "cc -c -o out edlanes_avx2.S",
    "object by clang": "clang -c -o out edlanes_avx2.S",
    "object by nasm": "nasm -f elf64 -o out edlanes_avx2.asm",
    "archive": "cc -c edlanes_avx2.S edlanes_portable.c && ar rc out edlanes_portable.o edlanes_avx2.o",
    "library": "cc -shared -fPIC -o out edlanes_avx2.S edlanes_portable.c",
    "stripped program": f"echo '{MAIN}' | cc -s -Wl,--gc-sections -o out edlanes_avx2.S -x c -",
    "windows object": "clang --target=x86_64-w64-windows-gnu -c -o out edlanes_avx2_coff.S",
    "windows library": "x86_64-w64-mingw32-gcc -shared -o out edlanes_avx2_coff.S",
    "macos archive": "clang --target=x86_64-apple-macos -c edlanes_avx2_macho.S && llvm-ar rc out edlanes_avx2_macho.o",
}


@pytest.fixture(scope="module", autouse=True)
def sources_read_once():
    """No test edits the folders that it audits against, so each file is checked and assembled just once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(built, "check_assembly", cache(built.check_assembly))
        patch.setattr(built, "assemble", cache(built.assemble))
        yield


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    options = "--prime", "2^130-5", "--backend", "avx2"
    made(folder / "gas", *options, *(f"--format={each}" for each in ("elf", "coff", "macho")))
    made(folder / "nasm", *options, "--syntax", "nasm")
    shutil.copy(folder / "nasm/edlanes_avx2.asm", folder / "gas")
    return folder / "gas"


@pytest.fixture
def audit(source, tmp_path, capsys):
    """Builds from a copy of the source, with an edit, and audits the result against the source."""

    def audited(kind, old="", new=""):
        for program in {"clang", "llvm-ar", "x86_64-w64-mingw32-gcc"} & set(BUILDS[kind].split()):
            if not shutil.which(program):
                pytest.skip(f"needs {program}")
        copy = shutil.copytree(source, tmp_path / "copy")
        for path in (*copy.glob("*.S"), *copy.glob("*.asm")):
            path.write_text(path.read_text().replace(old, new, 1))
        run("sh", "-c", f"cd {copy} && {BUILDS[kind]} && (test -f out || mv out.* out)")
        status = main([str(copy / "out"), "--source", str(source), "--json"])
        report = json.loads(capsys.readouterr().out)
        assert report["sha256"][str(copy / "out")] == run("sha256sum", copy / "out").split()[0]
        return status, report, {e["subject"]: e for e in report["claims"] if e["file"] == str(copy / "out")}

    return audited


@pytest.mark.parametrize("kind", BUILDS)
def test_a_faithful_build_passes(audit, kind):
    status, report, claims = audit(kind)
    assert (status, claims[MUL]["status"], claims["the rest of the file"]["status"]) == (0, "proved", "not reached")
    assert claims[SQR]["status"] == ("not reached" if "program" in kind else "proved")
    assert "on avx2, the kernels give" in report["theorem"]


@pytest.mark.parametrize("kind", BUILDS)
def test_a_changed_instruction_is_found(audit, kind):
    status, report, claims = audit(kind, "vpaddq", "vpsubq")
    assert (status, report["theorem"][:4]) == (1, "None")
    assert "edlanes_avx2_mul differs" in claims[MUL]["detail"]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (".quad 0x3ffffff,", ".quad 0x3fffffe,", "reads other bytes"),
        ("call edlanes_avx2_mul", "call edlanes_avx2_add", "edlanes_avx2_mul differs"),
        ('pool, "a"', 'pool, "aw"', "reads other bytes"),
    ],
)
@pytest.mark.parametrize("kind", ["archive", "library"])
def test_references_are_followed(audit, kind, old, new, complaint):
    status, _, claims = audit(kind, old, new)
    assert status == 1
    assert any(complaint in each["detail"] for each in claims.values())


def without(folder, symbols):
    """Deletes these functions from the assembly."""
    path = next(folder.glob("*_avx2.S"))
    text = path.read_text()
    for symbol in symbols:
        text, count = re.subn(rf"(?s)\t\.section \.text\.{symbol},.*?\.size[^\n]*", "", text)
        assert count
    path.write_text(text)


@pytest.mark.parametrize(
    ("build", "symbols", "complaint"),
    [
        (BUILDS["object"], [SQR], f"lacks the proved {SQR}, though an object has all"),
        (BUILDS["archive"], [SQR], f"lacks the proved {SQR}"),
        (BUILDS["library"] + " -s", [MUL.replace("mul", "sub"), "edlanes_avx2_sub"], "though it exports"),
        (
            f"echo '{MAIN}' | cc -s -o out edlanes_avx2.S -x c -",
            [MUL.replace("mul", "sub")],
            "has edlanes_avx2_sub, but the kernel that calls",
        ),
    ],
)
def test_a_file_that_lacks_a_kernel_fails(source, tmp_path, capsys, build, symbols, complaint):
    copy = shutil.copytree(source, tmp_path / "copy")
    without(copy, symbols)
    run("sh", "-c", f"cd {copy} && {build}")
    assert main([str(copy / "out"), "--source", str(source)]) == 1
    assert complaint in " ".join(capsys.readouterr().out.split())


def test_a_file_without_kernels_fails(source, tmp_path, capsys):
    run("cc", "-c", "-o", tmp_path / "out", source / "edlanes_portable.c")
    assert main([str(tmp_path / "out"), "--source", str(source)]) == 1
    assert "has no elf kernel" in capsys.readouterr().out


@pytest.mark.parametrize("data", [b"", b"text", b"\x7fELF", b"!<arch>\n", b"!<arch>\n" + b"x" * 70])
def test_another_kind_of_file_is_bad_input(source, tmp_path, capsys, data):
    (tmp_path / "file").write_bytes(data)
    assert main([str(tmp_path / "file"), "--source", str(source)]) == 2
    assert "or a folder that edlanes wrote" in capsys.readouterr().err


VERIFIES = (
    '#include "edlanes.h"\nint main(int n, char **s) { return edlanes_verify(EDLANES_RULE_STRICT, (void *)s[n]); }'
)
LINKS = {
    "program": "cc -s -Wl,--gc-sections -o out *.o",
    "library": "cc -shared -s -o out *.o",
    "archive": "ar rc out *.o",
}
WRONG_WORD = "sed -i s/0x6a09e667f3bcc908/0x6a09e667f3bcc909/ edlanes_tables.c"
WRONG_WORDS = r"sed -i '/hash_initial/,/^}/s/0x[0-9a-f]/0x1/g' edlanes_tables.c"
EARLY_RETURN = "sed -i '/^edlanes_ed25519_avx2_verdicts_half:/a ret' edlanes_avx2.S"
OTHER_ENTRY = "sed -i '/^edlanes_ed25519_avx2_verdicts_half:/,/call/s/call.*//' edlanes_avx2.S"
COMPILE = "cc -c -fPIC -ffunction-sections -fdata-sections"


@pytest.fixture(scope="module")
def verifier(tmp_path_factory):
    """A bundle with a runtime, and a copy in which that is compiled."""
    folder = tmp_path_factory.mktemp("verifier")
    options = "--small", "--backend=avx2", "--backend=portable", "--ops=verify,dsm"
    made(folder / "source", *options)
    compiled = shutil.copytree(folder / "source", folder / "compiled")
    (compiled / "edlanes_self_test.c").write_text(VERIFIES)
    run("sh", "-c", f"cd {compiled} && {COMPILE} *.c *.S")
    return folder


@pytest.fixture
def compare(verifier, tmp_path, monkeypatch):
    """Gives the rows on what a file should hold, without the proofs of its source."""
    monkeypatch.setattr(built, "run_jobs", lambda *_: None)

    def compared(kind, edit="true", then="true"):
        copy = shutil.copytree(verifier / "compiled", tmp_path / "copy")
        run("sh", "-c", f"cd {copy} && {edit} && {COMPILE} edlanes_tables.c edlanes_avx2.S && {then} && {LINKS[kind]}")
        claims = built.audit_built(copy / "out", read_manifests(verifier / "source")).claims
        rows = {}
        for entry in (entry for entry in claims if entry.file == str(copy / "out")):
            rows.setdefault(entry.subject, entry)
        return rows

    return compared


@pytest.mark.parametrize("kind", LINKS)
def test_only_a_linker_may_drop_what_is_never_called(compare, kind):
    rows = compare(kind)
    assert all(rows[subject].holds for subject in ("kernels", "tables", "edlanes_ed25519_avx2_verdicts_half"))
    assert rows["edlanes_ed25519_avx2_differences_separate"].holds == (kind != "program")


@pytest.mark.parametrize(
    ("kind", "edit", "then", "subject", "complaint"),
    [
        ("program", WRONG_WORD, "true", "tables", "hash_initial is not the folder's table"),
        ("library", WRONG_WORD, "true", "tables", "hash_initial is not the folder's table"),
        ("archive", WRONG_WORD, "true", "tables", "hash_initial is not the folder's table"),
        ("library", WRONG_WORDS, "true", "tables", "lacks the table edlanes_hash_initial"),
        ("program", OTHER_ENTRY, "true", "kernels", "verdicts_half, though whatever calls propose_splits"),
        ("program", EARLY_RETURN, "true", "edlanes_ed25519_avx2_verdicts_half", "does not start where a linker"),
        ("archive", "true", "rm edlanes_tables.o", "kernels", "which its code uses"),
        ("archive", "true", "rm edlanes_portable.o", "kernels", "it lacks edlanes_ed25519_portable_"),
    ],
    ids=range(8),
)
def test_a_missing_or_wrong_part_fails_with_or_without_symbols(compare, kind, edit, then, subject, complaint):
    row = compare(kind, edit, then)[subject]
    assert row.status == Status.FAILED
    assert complaint in row.detail
