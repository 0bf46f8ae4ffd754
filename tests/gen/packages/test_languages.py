"""`bundle --lang rust` and `--lang go`, under their own toolchains. These fetch their few dependencies."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from edlanes.gen.bundle.languages import LANGUAGES

from ...harness.edge_cases import edge_cases
from ...harness.paths import BUILD, VECTORS, run
from ...harness.reference import B, sign_with
from ...harness.targets import NATIVE_BACKENDS
from ...harness.vectors import CRAFTED_FILES, vector_cases
from ..bundle.support import bundle, check_verdicts, defined, made, on_x86_64

FASTEST = NATIVE_BACKENDS[-1]


def cases():
    return edge_cases() + (vector_cases(*CRAFTED_FILES) if VECTORS.is_dir() else [])


def package(language, parent, *options):
    return made(parent / "lanes", "--lang", language, "--prefix", "lanes", "--backend", FASTEST, *options)


def whole_package(language, parent):
    shutil.copytree(Path(__file__).with_name("callers") / language, parent / "caller")
    return package(language, parent, "--ops", ",".join(LANGUAGES[language].wrappers))


@pytest.fixture(scope="module")
def crate(tmp_path_factory):
    return whole_package("rust", tmp_path_factory.mktemp("rust"))


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return whole_package("go", tmp_path_factory.mktemp("go"))


def cargo(folder, *words, **variables):
    return run("env", "-C", folder, "cargo", *words, CARGO_TARGET_DIR=str(BUILD / "crates"), **variables)


def go(folder, *words, cgo="1"):
    return run("env", "-C", folder, "go", *words, CGO_ENABLED=cgo)


def test_the_crate_passes_cargos_checks(crate, tmp_path):
    assert "a_clone_outlives_its_key ... ok" in cargo(crate, "test")
    cargo(crate, "clippy", "--all-targets", "--", "-D", "warnings")
    # In the shared folder, later runs would take its build script for fresh, whatever had changed.
    cargo(crate, "package", "--target-dir", tmp_path)
    assert "#![no_std]" in (crate / "lib.rs").read_text()


def test_the_crate_gives_every_verdict_under_a_distributions_flags(crate):
    cargo(crate.with_name("caller"), "build", CFLAGS="-flto=auto")
    assert check_verdicts([BUILD / "crates/debug/caller"], cases()) == FASTEST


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
    program = BUILD / "crates" / profile / "residue"
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for step in process.stdout:
            copies[step.strip()] = tuple(max(map(part.count, pieces)) for part in writable_memory(process))
            print(file=process.stdin, flush=True)
    assert copies.pop("copy the seed")[0] > 0, "the search would miss a copy on the stack"
    one_key = dict.fromkeys(["make", "move", "sign", "sign many", "sign a variant"], (0, 1))
    assert copies == one_key | {"start": (0, 0), "clone": (0, 2), "drop": (0, 0)}


def test_rust_signs_a_changing_message_rightly_or_not_at_all(crate):
    cargo(crate.with_name("caller"), "run", "--bin", "changing")


@pytest.mark.parametrize("cgo", ["1", "0"], ids=["cgo", "no cgo"])
def test_go_gives_no_wrong_result_for_inputs_that_change(module, cgo):
    secret, nonce = 5, 7
    hashed = sign_with((secret * B).encode(), secret, B.encode(), nonce, b"")
    fitting = (nonce * B).encode() + hashed.signature[32:]
    caller = module.with_name("caller")
    go(caller, "mod", "tidy")
    go(caller, "run", "-mod=mod", "./changing", hashed.public_key.hex(), hashed.signature.hex(), fitting.hex(), cgo=cgo)


def test_key_sets_that_are_never_closed_do_not_pile_up(module):
    """All 200 would take over 600 MiB."""
    caller = module.with_name("caller")
    go(caller, "mod", "tidy")
    assert int(go(caller, "run", "-mod=mod", "./keysets")) < 150


def test_the_module_passes_under_gos_strictest_checks_of_races_and_pointers(module):
    checked = {"CGO_ENABLED": "1", "GOEXPERIMENT": "cgocheck2"}
    assert run("env", "-C", module, "go", "test", "-race", ".", **checked).startswith("ok")


@pytest.mark.parametrize("cgo", ["1", "0"], ids=["cgo", "no cgo"])
def test_the_module_passes_gos_checks(module, cgo):
    assert go(module, "test", ".", cgo=cgo).startswith("ok")
    go(module, "vet", ".", cgo=cgo)
    assert not run("gofmt", "-l", module)


@pytest.mark.parametrize(("cgo", "backend"), [("1", FASTEST), ("0", "go")])
def test_a_vendored_module_gives_every_verdict(module, cgo, backend):
    caller = module.with_name("caller")
    go(caller, "mod", "tidy")
    go(caller, "mod", "vendor")
    go(caller, "build", "-mod=vendor", "-o", "program", cgo=cgo)
    assert check_verdicts([caller / "program"], cases()) == backend


@pytest.mark.parametrize("operations", ["verify", "sign", "x25519"])
def test_a_package_of_one_operation_has_no_loose_ends(operations, tmp_path):
    options = ["--ops", operations, "--small", "--format", "elf"]
    cargo(package("rust", tmp_path / "rust", *options), "clippy", "--all-targets", "--", "-D", "warnings")
    module = package("go", tmp_path / "go", *options)
    go(module, "vet", ".")
    assert go(module, "test", ".", cgo="0").startswith("ok")


def test_a_crate_may_have_the_name_of_a_system_library(tmp_path):
    options = ["--ops", "verify", "--small", "--backend", "portable", "--format", "elf"]
    cargo(made(tmp_path, "--lang", "rust", "--prefix", "c", *options), "test", "--lib")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--lang rust --prefix crate", "cannot name a package"),
        ("--lang go --prefix union_keys", "its own syntax"),
        ("--lang go --syntax nasm", "needs --syntax gas"),
        ("--lang go --no-fallback", "no room for an error"),
        ("--lang rust --kernels-only", "give --lang c"),
        ("--lang go --ops points", "no wrapper for --ops points"),
    ],
)
def test_what_a_package_cannot_hold_is_refused(options, cause, tmp_path, capsys):
    assert bundle(tmp_path / "out", *options.split()) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@on_x86_64
@pytest.mark.parametrize("backend", ["ifma", "avxifma"])
def test_rust_can_include_an_assembly_file(backend, tmp_path):
    made(tmp_path, "--prime", "2^255-19", "--backend", backend)
    (tmp_path / "lib.rs").write_text(
        f'std::arch::global_asm!(include_str!("edlanes_{backend}.S"), options(raw, att_syntax));'
    )
    run("rustc", "--crate-type=lib", "--emit=obj", tmp_path / "lib.rs", "-o", tmp_path / "lib.o")
    assert f"edlanes_p25519_{backend}_mul" in defined(tmp_path / "lib.o")
