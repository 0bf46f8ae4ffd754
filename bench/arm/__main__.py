"""Builds the library with GCC for AArch64, and prints `neon`'s speed over that of `portable64`."""

import argparse
import os
import platform
import subprocess
from collections import Counter
from itertools import product
from pathlib import Path

from tabulate import tabulate

from . import prediction

ROOT = Path(__file__).parents[2]
BACKENDS = ("portable64", "neon")
OPERATIONS = ("verify", "sign", "x25519")
COUNTS = (256, 1)
CPUS = ("neoverse-n1", "neoverse-v1", "neoverse-v2", "neoverse-n2")
_ROUNDS = 100


def _run(*words: str | Path) -> None:
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)


def _build(folder: Path, generated: Path, compiler: str) -> Path:
    settings = [f"-DCMAKE_C_COMPILER={compiler}", f"-DEDLANES_GENERATED={generated}"]
    settings += [f"-DCMAKE_SYSTEM_NAME={platform.system()}", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"]
    _run("cmake", "-S", ROOT, "-B", folder, *settings)
    _run("cmake", "--build", folder, "--parallel", "2", "--target", "edlanes_static")
    program, source = folder / "calls", Path(__file__).with_name("calls.c")
    static = ["-static"] if platform.system() == "Linux" else []
    _run(compiler, "-O2", *static, f"-I{generated}", source, folder / "libedlanes.a", "-o", program)
    return program


def _variables(backend: str) -> dict[str, str]:
    return os.environ | {"EDLANES_BACKEND": backend}


def _measured(program: Path, inputs: Path) -> dict[tuple[str, int], dict[str, list[float]]]:
    def nanoseconds(backend: str, operation: str, count: int) -> float:
        command = [str(program), operation, str(count), str(_ROUNDS)]
        return float(subprocess.check_output(command, input=inputs.read_bytes(), env=_variables(backend)))

    cases = product(OPERATIONS, COUNTS)
    return {case: {"measured, ns": [nanoseconds(name, *case) for name in BACKENDS]} for case in cases}


def _predicted(program: Path, inputs: Path) -> dict[tuple[str, int], dict[str, list[float]]]:
    def blocks(backend: str, operation: str, count: int) -> Counter[prediction.Block]:
        """Those of one call, without the program's own."""
        commands = ([str(program), operation, str(count), rounds] for rounds in "10")
        with_call, without = (prediction.executed(each, _variables(backend), inputs) for each in commands)
        return with_call - without

    traces = {case: [blocks(name, *case) for name in BACKENDS] for case in product(OPERATIONS, COUNTS)}
    everything = {block for pair in traces.values() for trace in pair for block in trace}
    costs = {f"{cpu}, predicted cycles": prediction.cycles(everything, cpu) for cpu in CPUS}
    return {
        case: {
            title: [sum(cost[block] * runs for block, runs in trace.items()) for trace in pair]
            for title, cost in costs.items()
        }
        for case, pair in traces.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench-arm", description=__doc__)
    parser.add_argument("--generated", type=Path, default=ROOT / "generated", help="the kernels to build from")
    parser.add_argument("--build", type=Path, default=ROOT / "build" / "arm", help="the folder to build in")
    options = parser.parse_args()
    is_native = platform.machine() in ("aarch64", "arm64")
    program = _build(options.build, options.generated.resolve(), "cc" if is_native else "aarch64-linux-gnu-gcc")
    inputs = program.with_name("inputs")
    inputs.write_bytes(subprocess.check_output([*([] if is_native else ["qemu-aarch64"]), str(program)]))
    rows = [
        [operation, count, title, round(slow / count), round(fast / count), f"{slow / fast:.2f}x"]
        for (operation, count), figures in (_measured if is_native else _predicted)(program, inputs).items()
        for title, (slow, fast) in figures.items()
    ]
    print(tabulate(rows, ["Call", "Items", "For each item", *BACKENDS, "Gain"], "plain"))


if __name__ == "__main__":
    main()
