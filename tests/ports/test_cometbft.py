"""CometBFT on a bundle, without cgo. Its own tests must pass, and its own benchmark gives the gain."""

import json
import re
import shutil
from pathlib import Path

import pytest

from ..gen.bundle.support import new_folder
from ..gen.packages.support import FASTEST, go, package
from ..harness.paths import run
from ..harness.targets import NATIVE_BACKENDS

MODULE, VERSION = "github.com/cometbft/cometbft", "v0.38.19"
BENCHMARKS = {"one": "Verification$", "a batch of 64": "VerifyBatch/count-64$", "of 1,024": "VerifyBatch/count-1024$"}
ROUNDS = 12


def fetched():
    source = json.loads(go(new_folder(), "mod", "download", "-json", f"{MODULE}@{VERSION}"))["Dir"]
    folder = shutil.copytree(source, new_folder() / "cometbft", copy_function=shutil.copyfile)
    for each in (folder, *folder.rglob("*/")):
        each.chmod(0o755)
    return folder


def ported(backend):
    folder = fetched()
    package("go", "--module", "none", "--backend", backend, parent=folder / "crypto")
    (folder / "crypto/adapter").mkdir()
    shutil.copy(Path(__file__).with_name("adapter.go"), folder / "crypto/adapter")
    file = folder / "crypto/ed25519/ed25519.go"
    text, count = re.subn(r'"\S+/curve25519-voi/\S+/(\w+)"', rf'\1 "{MODULE}/crypto/adapter"', file.read_text())
    assert count == 2
    file.write_text(text)
    return folder


def benchmark_of(folder):
    go(folder, "test", "-c", "-o", "benchmark", "./crypto/ed25519")
    return folder / "benchmark"


def nanoseconds(program, name):
    output = run(program, "-test.run=^$", f"-test.bench={name}", "-test.benchtime=2048x", "-test.cpu=1")
    return float(re.search(r"([\d.]+) ns/op", output)[1])


def test_its_own_tests_pass():
    output = go(
        ported(FASTEST), "test", "./crypto/ed25519", "./crypto/batch", "./crypto/encoding", "./types", "./privval"
    )
    assert re.findall(r"(?m)^ok\s+\S+/(\w+)", output)[:1] == ["ed25519"]


@pytest.mark.parametrize("backend", [each for each in NATIVE_BACKENDS if each in ("avx2", "ifma")])
def test_its_own_benchmark_runs(backend, capsys):
    programs = benchmark_of(fetched()), benchmark_of(ported(backend))
    for title, name in BENCHMARKS.items():
        rounds = [[nanoseconds(each, name) for each in programs] for _ in range(ROUNDS)]
        before, after = map(min, zip(*rounds, strict=True))
        assert min(before, after) > 0
        with capsys.disabled():
            print(
                f"\n{backend}, {title}: {before / 1000:.1f} µs before, {after / 1000:.1f} after, {before / after:.2f}×"
            )
