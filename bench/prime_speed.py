"""Times the kernels for P-256's prime beside fiat-crypto's product and OpenSSL's key agreement."""

import ctypes
import os
import runpy
import subprocess
from collections.abc import Callable
from functools import partial
from string import Template

from edlanes.gen.cpus.host import this_host
from edlanes.gen.library import Options, generate, write_folder
from harness.libraries import BENCH, OUT, ROOT
from harness.markdown import table
from harness.stopwatch import best_seconds, pin, seconds

SOURCES, WORK = BENCH / "primes", OUT / "primes"
ELEMENTS, PASSES, AGREEMENTS, ROUNDS = 256, 100, 16, 300


def fiat() -> ctypes.CDLL:
    command = "cargo", "build", "--quiet", "--release", f"--manifest-path={SOURCES}/Cargo.toml", f"--target-dir={WORK}"
    subprocess.run(command, check=True, env=os.environ | {"RUSTFLAGS": "-Ctarget-cpu=native"})
    return ctypes.CDLL(str(WORK / "release" / "libfiat_peer.so"))


def kernels(backend: str) -> ctypes.CDLL:
    example, folder = runpy.run_path(str(ROOT / "examples/p256/p256_ecdh.py")), WORK / backend
    options = Options((backend,), ("field",), prime=example["PRIME"], formulas=(example["ecdh"],), syntaxes=("gas",))
    write_folder(folder, generate(options))
    calls, library = WORK / f"{backend}.c", WORK / f"{backend}.so"
    calls.write_text(
        Template((SOURCES / "calls.c.in").read_text()).substitute(backend=backend, BACKEND=backend.upper())
    )
    flags = "-O2", "-shared", "-fPIC", "-Wl,-Bsymbolic", f"-I{folder}"
    subprocess.run(["cc", *flags, calls, *folder.glob("*.[cS]"), "-lcrypto", "-o", library], check=True)
    return ctypes.CDLL(str(library))


def bound(library: ctypes.CDLL, name: str, *counts: int) -> Callable[[], bool]:
    function = ctypes.CFUNCTYPE(ctypes.c_bool, *[ctypes.c_size_t] * len(counts))((name, library))
    return partial(function, *counts)


def row(backend: str, peer: ctypes.CDLL) -> list[str]:
    own = kernels(backend)
    seconds(bound(own, "prepare"))
    product, by_fiat, by_openssl, agreement = best_seconds(
        bound(own, "products", ELEMENTS, PASSES),
        bound(peer, "products", ELEMENTS, PASSES),
        bound(own, "agree_by_openssl", AGREEMENTS),
        bound(own, "agree", AGREEMENTS),
        rounds=ROUNDS,
    )
    products = f"{product / ELEMENTS / PASSES * 1e9:.2f}", f"{by_fiat / product:.2f}×"
    return [f"`{backend}`", *products, f"{agreement / AGREEMENTS * 1e6:.1f}", f"{by_openssl / agreement:.2f}×"]


def main() -> None:
    peer, host = fiat(), this_host()
    pin()
    headings = ["Backend", "A product, in ns", "Over fiat-crypto", "A key agreement, in µs", "Over OpenSSL"]
    rows = [row(backend, peer) for backend in ("ifma", "avx512", "avx2") if backend in host.backends]
    print(f"{host.name}\n\n{table(headings, rows)}")


if __name__ == "__main__":
    main()
