"""The crate under Rust's own tools. These fetch its few dependencies."""

import hashlib
import re
import subprocess
from pathlib import Path

import pytest

from ...harness.paths import run
from ..bundle.support import defined, made, on_x86_64
from .support import CRATES, SMALL, cargo, package, require_target, whole_package

TARGETS = ["wasm32-unknown-unknown", "aarch64-unknown-linux-gnu", "thumbv7em-none-eabihf"]
TARGETS += ["x86_64-pc-windows-msvc", "x86_64-apple-darwin"]


@pytest.fixture
def crate():
    return whole_package("rust")


def test_the_crate_passes_cargos_checks(crate):
    assert "the_answers_are_right ... ok" in cargo(crate, "test")
    cargo(crate, "fmt", "--check")
    for features in ([], ["--no-default-features"]):
        cargo(crate, "clippy", "--all-targets", *features, "--", "-D", "warnings")
    assert "#![no_std]" in (crate / "lib.rs").read_text()


def test_the_interface(crate):
    assert "6 passed" in cargo(crate.with_name("caller"), "test", "--release", "--test=interface")


@pytest.mark.parametrize("user", ["caller", "server"])
def test_the_programs_that_use_it_pass_clippy(crate, user):
    cargo(crate.with_name(user), "clippy", "--all-targets", "--", "-D", "warnings")


def test_it_can_be_published_and_needs_no_c_compiler():
    crate = package("rust", *SMALL)
    cargo(crate, "package", CC="false")
    assert not [*crate.glob("build.rs"), *crate.glob("*.[ch]")]


@pytest.mark.parametrize("target", TARGETS)
def test_it_builds_for_other_systems(crate, target):
    cargo(crate, "build", "--target", require_target(target), *["--no-default-features"] * ("none" in target))


def writable_memory(process):
    """The bytes of its stack, and those of all else that it can write."""
    stack, rest = b"", b""
    with Path(f"/proc/{process.pid}/mem").open("rb", buffering=0) as memory:
        for start, end, name in re.findall(r"(?m)^(\w+)-(\w+) rw(.*)", Path(f"/proc/{process.pid}/maps").read_text()):
            memory.seek(int(start, 16))
            data = memory.read(int(end, 16) - int(start, 16))
            stack, rest = (stack + data, rest) if "[stack]" in name else (stack, rest + data)
    return stack, rest


@pytest.mark.parametrize("profile", ["debug", "release"])
def test_a_rust_key_lies_in_one_place_until_it_is_dropped(crate, profile):
    caller = crate.with_name("caller")
    cargo(caller, "build", "--bin", "residue", *["--release"] * (profile == "release"))
    seed = re.search(rb'SEED.*b"(.*)"', (caller / "residue.rs").read_bytes())[1]
    secrets = seed + hashlib.sha512(seed).digest()
    pieces = [secrets[at : at + 8] for at in range(0, len(secrets), 8)]
    copies = {}
    program = CRATES / profile / "residue"
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for step in process.stdout:
            copies[step.strip()] = tuple(max(map(part.count, pieces)) for part in writable_memory(process))
            print(file=process.stdin, flush=True)
    assert copies.pop("copy the seed")[0] > 0, "the search would miss a copy on the stack"
    one_key = dict.fromkeys(["make", "move", "sign", "sign many", "sign a variant"], (0, 1))
    assert copies == one_key | {"start": (0, 0), "clone": (0, 2), "drop": (0, 0)}


def test_rust_signs_a_changing_message_rightly_or_not_at_all(crate):
    cargo(crate.with_name("caller"), "run", "--release", "--bin", "changing")


@pytest.mark.parametrize("operation", ["verify", "sign", "x25519", "known", "dsm", "ristretto255"])
def test_a_crate_of_one_operation_has_no_loose_ends(operation):
    crate = package("rust", "--ops", operation, "--small", "--backend", "portable")
    cargo(crate, "clippy", "--all-targets", "--", "-D", "warnings")


def test_a_crate_may_have_the_name_of_a_system_library(tmp_path):
    options = ["--ops", "verify", "--small", "--backend", "portable"]
    cargo(made(tmp_path, "--lang", "rust", "--prefix", "c", *options), "test", "--lib")


@on_x86_64
@pytest.mark.parametrize("backend", ["ifma", "avxifma"])
def test_rust_can_include_an_assembly_file(backend, tmp_path):
    made(tmp_path, "--prime", "2^255-19", "--backend", backend)
    (tmp_path / "lib.rs").write_text(
        f'std::arch::global_asm!(include_str!("edlanes_{backend}.S"), options(raw, att_syntax));'
    )
    run("rustc", "--crate-type=lib", "--emit=obj", tmp_path / "lib.rs", "-o", tmp_path / "lib.o")
    assert f"edlanes_p25519_{backend}_mul" in defined(tmp_path / "lib.o")
