"""Builds and loads the shared libraries that hold the contenders, each when it is first needed."""

import os
import shlex
import shutil
import subprocess
import sys
import tomllib
import zlib
from ctypes import CDLL, c_char_p
from functools import cache
from pathlib import Path

from . import machine
from .results import BenchError

ROOT = Path(__file__).resolve().parents[2]
BENCH = ROOT / "bench"
BUILD = ROOT / os.environ.get("BUILD", "build")
OUT = BUILD / "bench"
COMMAND = Path(sys.executable).with_name("edlanes")
MANIFEST = BENCH / "rust" / "Cargo.toml"
ENTRIES = ROOT / "tests/programs/internal.c"  # the library's functions, with the backend as an argument
RELEASE = "c550326"  # the commit of the last release
IPP_CRYPTO = "2026.2.0"
INTEL_RUNTIME = "2026.2.1"


def _run(command: list[str | Path], advice: str, **environment: str) -> None:
    if shutil.which(command[0]) is None:
        raise BenchError(f"{command[0]} is not installed; {advice}")
    if subprocess.run(command, env=os.environ | environment, stdout=sys.stderr, check=False).returncode != 0:
        raise BenchError(f"this failed: {shlex.join(map(str, command))}\n{advice}")


def _compile(name: str, inputs: list[str | Path], advice: str, tree: Path = ROOT, suffix: str = "") -> CDLL:
    OUT.mkdir(parents=True, exist_ok=True)
    library = (OUT if tree == ROOT else tree) / f"lib{name}{suffix}.so"
    flags = ["-std=c11", "-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "-pthread", "-Wl,--no-undefined"]
    folders = [tree / "generated", tree / "runtime", *sorted(tree.glob("runtime/*/")), tree / "tests/programs"]
    includes = [f"-I{folder}" for folder in folders]
    compiler = shlex.split(os.environ.get("CC", "cc"))
    _run([*compiler, *flags, *includes, "-o", library, tree / "bench" / "c" / f"{name}.c", *inputs], advice)
    return CDLL(str(library))


def _cargo(folder: str, flag: str, features: str = "") -> Path:
    target = OUT / "cargo" / folder
    # Naming the target keeps `flag` away from build scripts, which must run on this CPU.
    options = [f"--manifest-path={MANIFEST}", f"--target-dir={target}", "--target=host-tuple", f"--features={features}"]
    _run(
        ["cargo", "build", "--release", *options],
        "the Rust peers need a recent Rust (1.95 works): see https://rustup.rs",
        CARGO_ENCODED_RUSTFLAGS=flag,  # outranks every other source of flags
    )
    return next(target.glob("*/release/libpeers.so"))


@cache
def timer() -> CDLL:
    return _compile("timer", [], "install a C compiler: apt-get install build-essential")


@cache
def edlanes() -> CDLL:
    return _compile("edlanes_calls", [ENTRIES, BUILD / "libedlanes.a"], "build the library first: make")


@cache
def twin() -> CDLL:
    """The library with avxifma's IFMA encoded as EVEX; see tests/emulate/twin.c."""
    source = OUT / "twin.S"
    OUT.mkdir(parents=True, exist_ok=True)
    source.write_text((ROOT / "generated/edlanes_avxifma.S").read_text().replace("{vex}", "{evex}"))
    dispatch: list[str | Path] = [ROOT / "tests/emulate/twin.c", "-Wl,--wrap=edlanes_cpu_features"]
    return _compile("twin_calls", [source, *dispatch, ENTRIES, BUILD / "libedlanes.a"], "build the library first: make")


@cache
def small_bundle() -> CDLL:
    folder, advice = OUT / "small", f"remove {OUT / 'small'} and try again"
    _run([COMMAND, "bundle", "--out", folder, "--small", "--backend", "avx2"], advice)
    return _compile("bundle_calls", ["-iquote", folder, *sorted(folder.glob("*.[cS]"))], advice)


@cache
def curve_bundle(curve: str) -> CDLL:
    """`curve` is a name or a file."""
    folder = OUT / f"curve-{Path(curve).name}"
    advice = f"remove {folder} and try again"
    _run([COMMAND, "bundle", "--out", folder, "--curve", curve], advice)
    files = [path for path in sorted(folder.glob("*.[cS]")) if path.name != "edlanes_choice.c"]  # see curve_calls.c
    sources: list[str | Path] = ["-iquote", folder, "-Wl,-Bsymbolic", *files]
    return _compile("curve_calls", sources, advice, suffix=f"-{folder.name}")


@cache
def decaf() -> CDLL:
    return _compile("decaf_peer", ["-isystem", "/usr/include/decaf", "-ldecaf"], "apt-get install libdecaf-dev")


def released_archive() -> Path:
    """The release's static library, built from the repository's history."""
    tree, archive = OUT / RELEASE, OUT / f"{RELEASE}.tar"
    advice = f"the comparison with the release needs a clone that has commit {RELEASE}"
    if not (tree / "Makefile").exists():
        tree.mkdir(parents=True, exist_ok=True)
        _run(["git", "-C", ROOT, "archive", "--output", archive, RELEASE], advice)
        _run(["tar", "-xf", archive, "-C", tree], advice)
    _run(["make", "--silent", "-C", tree, "BUILD=build"], advice)
    return tree / "build" / "libedlanes.a"


@cache
def release() -> CDLL:
    """The release's own entries."""
    return _compile("edlanes_calls", [released_archive()], "the release did not build", OUT / RELEASE)


@cache
def c_peers() -> CDLL:
    library = _compile(
        "c_peers", ["-lsodium", "-lcrypto"], "install the peers: apt-get install libsodium-dev libssl-dev"
    )
    if library.sodium_init() < 0:
        raise BenchError("libsodium failed to start")
    return library


@cache
def go_standard() -> CDLL:
    library, includes = OUT / "libgo_standard.so", f"-I{BENCH / 'c'} -I{ROOT / 'generated'}"
    flags, advice = ("-buildvcs=false", "-buildmode=c-shared"), "install Go: apt-get install golang-go"
    _run(["go", "-C", BENCH / "go", "build", *flags, "-o", library], advice, CGO_CFLAGS=includes)
    return CDLL(str(library))


@cache
def crypto_mb() -> CDLL:
    prefix = OUT / f"ipp-crypto-{IPP_CRYPTO}"
    library = prefix / "lib" / "libcrypto_mb.so.13"
    advice = f"remove {prefix} and try again"
    if not library.exists():
        packages = [f"ipp-crypto=={IPP_CRYPTO}", f"intel-cmplr-lib-rt=={INTEL_RUNTIME}"]
        _run(
            [sys.executable, "-m", "pip", "install", "-q", "--ignore-installed", "--prefix", prefix, *packages], advice
        )
    # Unlike a run path, an old-style rpath also finds the libraries that crypto_mb itself needs.
    return _compile("crypto_mb_peer", [library, f"-Wl,--disable-new-dtags,-rpath,{library.parent}"], advice)


@cache
def rust_native() -> CDLL:
    # Cargo cannot tell that "native" has changed when a build folder moves to another CPU.
    cpu = zlib.crc32(" ".join(sorted(machine.cpu_flags())).encode())
    return CDLL(str(_cargo(f"native-{cpu:08x}", "-Ctarget-cpu=native", "commonware")))


@cache
def rust_avx2() -> CDLL:
    return CDLL(str(_cargo("x86-64-v3", "-Ctarget-cpu=x86-64-v3")))


def build_ifma_peers() -> None:
    """Compiles and links the peers that need IFMA, on any x86-64 CPU, without running them."""
    features = ",".join(f"+{flag}" for flag in sorted(machine.IFMA_FLAGS))
    _cargo("ifma", f"-Ctarget-feature={features}")
    crypto_mb()


def peer_versions() -> dict[str, str]:
    manifest = tomllib.loads(MANIFEST.read_text())
    crates = manifest["dependencies"] | next(iter(manifest["target"].values()))["dependencies"]
    versions = {
        name: (pin if isinstance(pin, str) else pin["version"]).lstrip("=")
        for name, pin in crates.items()
        if "25519" in name or name in ("graviola", "crrl")
    }
    asked = {"libsodium": c_peers().sodium_version_string, "OpenSSL": c_peers().bench_openssl_version}
    for name, function in (asked | {"Go": go_standard().go_version}).items():
        function.restype = c_char_p
        versions[name] = function().decode().removeprefix("go")
    return versions | {"ipp-crypto": IPP_CRYPTO}
