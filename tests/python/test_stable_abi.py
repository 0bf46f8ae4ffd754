"""One wheel serves every Python from the oldest that edlanes supports, whichever built it."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from ..harness.paths import ROOT, run

EVERY_CALL = Path(__file__).with_name("every_call.py")
OLDEST = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"].removeprefix(">=")


def test_the_extension_avoids_what_newer_headers_compile_differently():
    for path in (ROOT / "python" / "native").glob("*.c"):
        assert not re.findall(r'Py_RETURN_\w+|"[^"\n]*[syzuU]#', path.read_text()), path


def test_every_call_leaves_out_no_function_of_the_extension():
    code = """if True:
        import runpy, sys
        runpy.run_path(sys.argv[1])["results"]()
        from edlanes import _library, _native
        print(sorted(name for name in vars(_native) if name[0] != "_" and name not in vars(_library.native)))"""
    assert run(sys.executable, "-c", code, EVERY_CALL) == "[]\n"  # the lazy module keeps each name that was asked for


def conda_python(folder, *packages):
    if not shutil.which("micromamba"):
        pytest.skip("micromamba is not installed, so no wheel was built on the newest Python and run on the oldest")
    command = ["micromamba", "create", "-qy", "-p", folder, "--override-channels", "-c", "conda-forge", *packages]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "bin" / "python"


def version_of(python):
    return run(python, "-c", "import sys; print('%d.%d' % sys.version_info[:2])").strip()


@pytest.mark.install
def test_a_wheel_from_the_newest_python_runs_on_the_oldest(tmp_path):
    newest = conda_python(tmp_path / "newest", "python>=3.13", "python-gil", "pip")
    oldest = (
        sys.executable
        if version_of(sys.executable) == OLDEST
        else conda_python(tmp_path / "oldest", f"python={OLDEST}")
    )
    run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    run(newest, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, tmp_path / "clone")
    (wheel,) = tmp_path.glob(f"edlanes-*-cp{OLDEST.replace('.', '')}-abi3-*.whl")
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    for variables in ({}, {"EDLANES_BACKEND": "unknown"}):
        expected = run(sys.executable, "-P", EVERY_CALL, **variables)
        assert expected.endswith("references lost: False\n")
        assert ("[True, True, False]" in expected) == (not variables)
        for python in (oldest, newest):
            assert run(python, "-S", "-P", EVERY_CALL, PYTHONPATH=str(tmp_path / "site"), **variables) == expected
