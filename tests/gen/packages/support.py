"""Bundles for Go and Rust, and their own toolchains."""

import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from edlanes.gen.bundle.languages import LANGUAGES
from edlanes.verify_formulas.folder import audit_folder
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.report import Status

from ...harness.driver import run_driver
from ...harness.paths import BUILD, ROOT, run
from ...harness.targets import C_BACKENDS, NATIVE_BACKENDS
from ..bundle.support import made, new_folder

FASTEST = NATIVE_BACKENDS[-1]
CRATES = BUILD / "crates"
SMALL = ("--ops", "verify,sign,x25519", "--small", "--backend", "avx2")


def package(language, *options, parent=None):
    return made((parent or new_folder()) / "lanes", "--lang", language, "--prefix", "lanes", *options)


def whole_package(language, backend=FASTEST):
    """It has every operation. Beside it are the folders `caller` and `server`, whose programs use it."""
    return _whole_package(language, backend)


@cache
def _whole_package(language, backend):
    folder = package(language, "--backend", backend, "--ops", ",".join(LANGUAGES[language].stems))
    shutil.copytree(Path(__file__).with_name("callers") / language, folder.with_name("caller"))
    shutil.copytree(ROOT / "examples/servers" / language, folder.with_name("server"))
    return folder


def cargo(folder, *words, **variables):
    return run("env", "-C", folder, "cargo", *words, CARGO_TARGET_DIR=str(CRATES), **variables)


def require_target(target):
    if not Path(run("rustc", "--print", "target-libdir", "--target", target).strip()).is_dir():
        pytest.skip(f"NOT TESTED: Rust for {target}. Run: rustup target add {target}")
    return target


def go(folder, *words, **variables):
    return run("env", "-C", folder, "go", *words, **{"CGO_ENABLED": "0"} | variables)


@dataclass(frozen=True)
class PackageTarget:
    """As `harness.targets.Target`, for the requests that go through the public functions."""

    language: str
    backend: str

    def __str__(self):
        return f"{self.language}-{self.backend}"

    def run(self, requests):
        return run_driver(_driver(self.language, self.backend), requests)


@cache
def _driver(language, backend):
    program = new_folder() / "driver"
    if language == "rust":
        caller = whole_package(language, backend).with_name("caller")
        cargo(caller, "build", "--profile=checked", "--bin=caller")
        return Path(shutil.copy(CRATES / "checked/caller", program))
    caller = whole_package(language, FASTEST if backend in C_BACKENDS else backend).with_name("caller")
    choice = ["-tags=purego"] if backend in C_BACKENDS else []
    go(caller, "build", *choice, "-o", program, GOARCH="386" if backend == "portable" else "")
    return program


def failures(folder):
    return [each for each in audit_folder([read_manifest(folder)]).claims if each.status is Status.FAILED]
