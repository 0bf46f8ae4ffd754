"""`edlanes audit FILE` on what people ship: objects, archives, shared libraries and programs."""

import json
import shutil
import sys

import pytest

from edlanes.verify_formulas.command import main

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


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    bundle = sys.executable, "-m", "edlanes", "bundle", "--prime", "2^130-5", "--backend", "avx2", "--out"
    run(*bundle, folder / "gas", *(f"--format={each}" for each in ("elf", "coff", "macho")))
    run(*bundle, folder / "nasm", "--syntax", "nasm")
    shutil.copy(folder / "nasm/edlanes_avx2.asm", folder / "gas")
    return folder / "gas"


@pytest.fixture
def audit(source, tmp_path, capsys):
    """Builds from a copy of the source, with an edit, and audits the result against the source."""

    def built(kind, old="", new=""):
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

    return built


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


def test_a_file_without_kernels_fails(source, tmp_path, capsys):
    run("cc", "-c", "-o", tmp_path / "out", source / "edlanes_portable.c")
    assert main([str(tmp_path / "out"), "--source", str(source)]) == 1
    assert "has no elf kernel" in capsys.readouterr().out


@pytest.mark.parametrize("data", [b"", b"text", b"\x7fELF", b"!<arch>\n", b"!<arch>\n" + b"x" * 70])
def test_another_kind_of_file_is_bad_input(source, tmp_path, capsys, data):
    (tmp_path / "file").write_bytes(data)
    assert main([str(tmp_path / "file"), "--source", str(source)]) == 2
    assert "or a folder that edlanes wrote" in capsys.readouterr().err
