"""Times the Go module and the Rust crate beside the C library and their peers, and prints Markdown tables.

Each table has a process of its own, since a process can hold only one copy of Go's runtime.
"""

import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from edlanes.cli.bench import signed_messages
from harness.libraries import BENCH, BUILD, COMMAND, OUT, ROOT, released_archive
from harness.markdown import table
from harness.stopwatch import pin, seconds

SOURCES, WORK = BENCH / "embedding", OUT / "embedding"
ITEMS = 4096
RECORD = 128  # bytes: a key, a signature and a message
ROUNDS = 200
SERIAL_DALEK = '--cfg curve25519_dalek_backend="serial"'
Verifier = Callable[[int, int], bool]  # takes the address of the first record, and a count


def run(folder: Path, *command: str | Path, **variables: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, env=os.environ | variables)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")


def caller_with_bundle(language: str, name: str, *options: str) -> Path:
    """Copies a language's caller, and writes a fresh bundle into it."""
    folder = WORK / name
    shutil.copytree(SOURCES / language, folder, dirs_exist_ok=True)
    run(folder, COMMAND, "bundle", "--out", "lanes", "--reset", "--lang", language, "--prefix", "lanes", *options)
    return folder


def build() -> None:
    for name, options in ("rust", []), ("rust-fallback", ["--backend", "portable64"]):
        folder = caller_with_bundle("rust", name, "--ops", "combined", *options)
        run(folder, "cargo", "build", "--release", RUSTFLAGS=SERIAL_DALEK)
        shutil.copy(folder / "target" / "release" / "libfrom_rust.so", WORK / f"{name}.so")
    folder = caller_with_bundle("go", "go", "--ops", "combined")
    for name, tags in ("go", ""), ("go-fallback", "purego"):
        flags = "-mod=mod", "-buildvcs=false", "-buildmode=c-shared", f"-tags={tags}"
        run(folder, "go", "build", *flags, "-o", WORK / f"{name}.so")
    for name, library in ("c", BUILD / "libedlanes.a"), ("release", released_archive()):
        flags = "-O2", "-shared", "-fPIC", f"-I{ROOT / 'generated'}"
        run(WORK, "cc", *flags, SOURCES / "from_c.c", library, "-o", f"{name}.so")


def verifier(library: str, function: str, *arguments: int) -> Verifier:
    """The last of the arguments is a truth value."""
    verify = ctypes.CDLL(str(WORK / f"{library}.so"))[function]
    verify.argtypes = (ctypes.c_void_p, *[ctypes.c_size_t] * len(arguments), ctypes.c_bool)
    verify.restype = ctypes.c_bool
    return lambda start, count: bool(verify(start, count, *arguments))


def best_times(verifiers: Mapping[str, Verifier], count: int) -> dict[str, float]:
    """Microseconds an item, in rounds of so many."""
    rows = zip(*signed_messages(ITEMS, 32), strict=True)
    buffer = ctypes.create_string_buffer(b"".join(key + signature + message for key, message, signature in rows))
    starts = [ctypes.addressof(buffer) + turn * count % ITEMS * RECORD for turn in range(ROUNDS)]
    rounds = [[seconds(partial(verify, start, count)) for verify in verifiers.values()] for start in starts]
    return {name: min(times) / count * 1e6 for name, *times in zip(verifiers, *rounds, strict=True)}


def assembly() -> str:
    pin()
    rows = []
    for title, per_call, combined in ("One", 1, False), ("256", 256, False), ("1,024, combined", 1024, True):
        verifiers = {name: verifier(name, "verify_records", per_call, combined) for name in ("c", "go", "rust")}
        times = best_times(verifiers, max(per_call, 32))
        rows.append([title, f"{times['c']:.2f}", *(f"{times['c'] / times[name]:.1%}" for name in ("go", "rust"))])
    return table(["Items a call", "C, in µs", "Go's speed over C (target 95%)", "Rust's (target 97%)"], rows)


def fallbacks() -> str:
    pin()
    os.environ["EDLANES_BACKEND"] = "portable64"
    rows = []
    for per_call in (1, 64):
        verifiers = {"release": verifier("release", "verify_records", per_call, True)}
        for language in ("go", "rust"):
            verifiers[language] = verifier(f"{language}-fallback", "verify_records", per_call, True)
            verifiers[f"{language}'s peer"] = verifier(f"{language}-fallback", "verify_by_peer", per_call, True)
        times = best_times(verifiers, max(per_call, 16))
        for language, peer in ("go", "curve25519-voi"), ("rust", "ed25519-dalek"):
            ratios = (f"{times[other] / times[language]:.0%}" for other in (f"{language}'s peer", "release"))
            rows.append([f"{language.title()}, {per_call} a call", peer, f"{times[language]:.1f}", *ratios])
    headings = ["Fallback", "Peer", "Ours, in µs", "Speed over the peer (target 85%)", "Over the release's portable64"]
    return table(headings, rows, labels=2)


def gathering() -> str:
    rows = []
    for processors in range(1, min(2, len(os.sched_getaffinity(0))) + 1):
        concurrently = partial(verifier, "go", "verify_concurrently")
        busy = {"bulk": concurrently(256, processors, processors, False), "many": concurrently(1, 64, processors, True)}
        idle = {"plain": concurrently(1, 1, processors, False), "one": concurrently(1, 1, processors, True)}
        times = best_times(busy, ITEMS // 2) | best_times(idle, 128)
        rows.append([str(processors), f"{times['bulk'] / times['many']:.0%}", f"{times['one'] / times['plain']:.0%}"])
    headings = ["GOMAXPROCS", "64 goroutines: speed over bulk (target 80%)", "One: time over Verify (at most 110%)"]
    return table(headings, rows)


def main() -> None:
    if forced := [name for name in ("EDLANES_BACKEND", "EDLANES_METHOD") if os.environ.get(name)]:
        sys.exit(f"a bundle ignores {' and '.join(forced)}, so it cannot be compared with the library; unset that")
    build()
    for measure in (assembly, fallbacks, gathering):
        with ProcessPoolExecutor(1) as process:
            print(f"\n{process.submit(measure).result()}")


if __name__ == "__main__":
    main()
