"""The second promise: what users stored with a release still opens."""

import json
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from edlanes.gen.commands.cpus import main as cpus

from ...harness.paths import run
from .headers import program_using
from .release import today

# What `edlanes tune` writes on a CPU with every backend, when it is stopped before it has timed anything.
TUNE = """
import sys
from edlanes.gen.cpus.host import Host
from edlanes.gen.tune.session import Session

flags = frozenset("avx2 fma avx512f avx512dq avx512bw avx512vl avx512ifma".split())
host = Host("Intel(R) Xeon(R)", "GenuineIntel", 6, 0x6A, flags)
sys.stdout.write(Session(host, host.backends, 1, print).text())
"""
# Prints what each curve's file means.
CURVES = """
import sys
from edlanes.gen.{folder}.curve_file import find_scheme

for path in sys.argv[1:]:
    curve = find_scheme(path).group.curve
    print(curve.name, curve.prime, curve.a, curve.d, curve.order, curve.cofactor, curve.base)
"""


@pytest.fixture(scope="module")
def tuned(release, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "tuned.toml"
    path.write_text(release.python("-c", TUNE))
    return path


@pytest.fixture(scope="module")
def old_bundle(release, tuned, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    options = ["--prefix", "old", "--backend", "avx2", "--cpu", tuned]
    options += ["--ops", "verify,known,combined,dsm,sign,x25519,field"]
    release.edlanes("bundle", "--out", folder, *options)
    return folder


def leaves(table, path=()):
    for key, value in table.items():
        yield from leaves(value, (*path, key)) if isinstance(value, dict) else [((*path, key), value)]


def check_model(path, capsys):
    """`edlanes cpus FILE` prints the model as it was understood. Every value of the file must be there."""
    assert cpus([str(path)]) == 0, capsys.readouterr().err
    stored, understood = (dict(leaves(tomllib.loads(text))) for text in (path.read_text(), capsys.readouterr().out))
    del stored["version",]
    assert {key: understood.get(key) for key in stored} == stored


def test_the_shipped_models(release, capsys):
    paths = sorted((release.source / "gen" / "schedules").glob("*.toml"))
    assert len(paths) >= 8
    for path in paths:
        check_model(path, capsys)
        assert cpus([path.stem]) == 0  # bundles record a shipped model by its name
        capsys.readouterr()


def test_a_tuned_model(tuned, capsys):
    check_model(tuned, capsys)


def test_searched_schedules(last_release, tmp_path, capsys):
    """A model ends with them, as `edlanes tune` writes it."""
    folder = last_release.source / "gen" / "schedules"
    for name in ("zen3.toml", "zen5.toml"):
        (tmp_path / name).write_text((folder / name).read_text() + (folder / "searched" / name).read_text())
        check_model(tmp_path / name, capsys)

    def code(model, out):
        today("generate", "--out", out, "--prime", "2^255-19", "--backend", "portable,avx2", "--cpu", model)
        return (out / "edlanes_avx2.S").read_text()

    assert code(tmp_path / "zen3.toml", tmp_path / "searched") != code(folder / "zen3.toml", tmp_path / "plain")
    today("audit", tmp_path / "searched", "--backend", "avx2")


def test_curve_files_mean_the_same_curves(last_release):
    folders = ("examples/curves", "tests/gen/curves/files")
    paths = sorted(path for folder in folders for path in (last_release.source / folder).glob("*.toml"))
    before = last_release.python("-c", CURVES.format(folder="descriptions"), *paths)
    assert len(before.splitlines()) == 9
    assert run(sys.executable, "-P", "-c", CURVES.format(folder="schemes"), *paths) == before


def test_a_bundle_is_upgraded_with_its_options(old_bundle, tmp_path):
    folder = Path(shutil.copytree(old_bundle, tmp_path / "bundle"))
    (folder / "mine.txt").write_text("the user's own")
    today("bundle", "--out", folder)
    old, new = (json.loads((each / "bundle.json").read_text()) for each in (old_bundle, folder))
    assert {name: new["options"][name] for name in old["options"]} == old["options"]
    assert {path.name for path in folder.iterdir()} == {*new["sha256"], "bundle.json", "mine.txt"}

    headers = [old_bundle / f"old{name}.h" for name in ("", "_kernels", "_self_test")]
    program = program_using(headers).replace("{ return 0; }", "{ return old_self_test() + 0 * old_cpu_features(); }")
    (tmp_path / "old.c").write_text(f'#include "old_cpu.h"\n{program}')
    run("cc", "-I", folder, tmp_path / "old.c", *folder.glob("*.[cS]"), "-o", tmp_path / "old")
    run(tmp_path / "old")
