"""Installs what is committed into clean environments, and uses it outside the checkout. Run with `-m install`."""

import filecmp
import subprocess
import sys
from pathlib import Path

import pytest

from edlanes.gen.schemes.catalog import SCHEMES

from ..gen.bundle.support import PROGRAMS
from ..harness.paths import ROOT, run
from .support import VERDICTS, json_lines

pytestmark = pytest.mark.install


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "clone"
    run("git", "clone", "--quiet", ROOT, path)
    return path


@pytest.fixture(scope="module")
def sources(clone):
    run(sys.executable, "-m", "build", clone)  # the sdist, and then the wheel from it
    (wheel,) = clone.glob("dist/*.whl")
    return {"wheel": wheel, "git": f"git+{clone.as_uri()}"}


@pytest.fixture(params=["wheel", "git"])
def installed(request, sources, tmp_path, monkeypatch):
    """The bin folder of a new environment."""
    monkeypatch.chdir(tmp_path)
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    programs = tmp_path / "env" / "bin"
    run(sys.executable, "-m", "pip", "--python", programs / "python", "install", sources[request.param])
    return programs


def files_in(root, *folders):
    paths = (path for folder in folders or ["."] for path in (root / folder).rglob("*") if path.is_file())
    return {path.relative_to(root) for path in paths}


def check_curve(edlanes, curve, folder):
    run(edlanes, "bundle", "--out", folder, "--curve", curve, "--backend", "portable", "--small")
    run("cc", "-I", folder, PROGRAMS / "self_test.c", *folder.glob("*.c"), "-o", folder.with_suffix(".test"))
    assert run(folder.with_suffix(".test")) == "0\n"
    assert "Theorem. For all inputs" in run(edlanes, "audit", folder)


def test_the_installed_package(installed, clone, tmp_path, request):
    edlanes = installed / "edlanes"
    done = subprocess.run([edlanes, "verify", "-"], input=json_lines(), capture_output=True, text=True)
    assert ([line.split()[0] for line in done.stdout.splitlines()], done.returncode) == (VERDICTS, 1), done.stderr
    assert "signatures/s" in run(edlanes, "bench", "--seconds", 0)

    (site_packages,) = tmp_path.glob("env/lib/python*/site-packages")
    assert (site_packages / "edlanes" / "py.typed").exists()
    assert not {"gen", "verify_formulas", "include", "lib"} & {path.name for path in site_packages.iterdir()}
    sub_commands = ("generate", "bundle", "audit", "cpus", "tune", "explain")
    assert all("usage:" in run(edlanes, name, "--help") for name in sub_commands)

    assert "zen3" in run(edlanes, "cpus")
    assert files_in(site_packages / "edlanes") >= files_in(clone, "gen", "runtime", "verify_formulas")

    run(edlanes, "generate", "--out", "field", "--prime", "2^127-1", "--backend", "avx2")
    run(edlanes, "bundle", "--out", "single", "--prime", "2^127-1", "--backend", "avx2", "--single-file")
    assert all("Theorem" in run(edlanes, "audit", folder) for folder in ("field", "single"))
    assert "cycles" in run(edlanes, "explain", "--prime", "2^127-1", "--backend", "avx2", "--seconds", 0, "mul")
    run(edlanes, "tune", "--seconds", 0.01, "--out", "tuned.toml")
    assert "version = 1" in (tmp_path / "tuned.toml").read_text()

    if request.node.callspec.id == "wheel":  # the other holds the same files, and these commands are slow
        run(edlanes, "bundle", "--out", "bundled", "--backend", "portable")
        run("cc", "-shared", "-fPIC", "-Wl,--no-undefined", *tmp_path.glob("bundled/*.c"), "-o", "bundled.so")
        run(edlanes, "generate", "--out", "out")
        names = [path.relative_to(clone / "generated") for path in (clone / "generated").rglob("*") if path.is_file()]
        assert filecmp.cmpfiles(clone / "generated", "out", names, shallow=False)[0] == names
        assert "Theorem. For all inputs" in run(edlanes, "audit", "bundled")
        for language, name in {"rust": "Cargo.toml", "go": "go.mod"}.items():
            run(edlanes, "bundle", "--out", language, "--lang", language, "--backend", "portable", "--small")
            assert (tmp_path / language / name).exists()
        for curve in [*(name for name in SCHEMES if name != "ed25519"), clone / "examples/curves/curve41417.toml"]:
            check_curve(edlanes, curve, tmp_path / f"curve-{Path(curve).stem}")
        (tmp_path / "add.txt").write_text(run(edlanes, "audit", "--template", "shortw/jacobian/addition"))
        assert "proved" in run(edlanes, "audit", "--formula", "add.txt", "--as", "shortw/jacobian/addition")
        assert list(site_packages.glob("edlanes/verify_formulas/runtime/harness/*.c"))
