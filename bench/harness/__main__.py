"""Times edlanes beside its peers, prints the targets, and writes JSON and charts into build/bench/."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import msgspec

from . import charts, contenders, libraries, machine, phases, report, timing
from .libraries import BENCH, OUT, ROOT
from .publish import publish
from .results import BenchError, Results, load
from .targets import TARGETS
from .workloads import WORKLOADS

LEAST_ROUNDS = 100
LEAST_SECONDS = 15  # a workload; a shorter one may fall wholly within a busy spell of a shared machine
RESULTS = OUT / "results.json"
PHASES, PHASES_FILE = "phases", "phases.json"
# Each prints a table of its own.
SCRIPTS = {"python": "python_speed.py", "embedding": "embedding_speed.py", "primes": "prime_speed.py"}


def _parse() -> argparse.Namespace:
    names = [*WORKLOADS, PHASES, *SCRIPTS]
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--only", nargs="+", choices=names, metavar="NAME", help=f"run only these: {', '.join(names)}")
    mode.add_argument(
        "--publish",
        nargs="?",
        type=Path,
        const=RESULTS,
        metavar="JSON",
        help="measure nothing; refresh docs/performance.md and its charts from the last whole run, or from this file",
    )
    mode.add_argument("--build-ifma-peers", action="store_true", help="only compile and link the peers that need IFMA")
    parser.add_argument("--rounds", type=int, default=LEAST_ROUNDS, help="at least %(default)s, the default")
    arguments = parser.parse_args()
    if arguments.rounds < LEAST_ROUNDS:
        parser.error(f"--rounds is {arguments.rounds}; the method needs at least {LEAST_ROUNDS}")
    return arguments


def _measure(names: list[str], rounds: int) -> Results:
    usable = os.sched_getaffinity(0)
    cases = {name: list(WORKLOADS[name].cases()) for name in names}
    for workload in cases.values():
        for case in workload:
            case.contender.library()  # built now, while the compilers can still use every core
    timings = []
    for name in names:
        print(f"timing {name} ...", end="", file=sys.stderr, flush=True)
        start = time.monotonic()
        try:
            timings += timing.measure(name, cases[name], rounds, LEAST_SECONDS)
        finally:
            print(f" {time.monotonic() - start:.0f} s", file=sys.stderr)
    os.sched_setaffinity(0, usable)
    return Results(
        cpu=machine.cpu_name(),
        cores=len(machine.physical_cores()),
        rounds=rounds,
        peer_versions=libraries.peer_versions(),
        workloads=names,
        absent=contenders.absent(),
        timings=timings,
    )


def _store(results: Results, path: Path) -> list[Path]:
    """The targets are stored for other programs to read. Reports work them out again from the timings."""
    targets = [
        {
            "what": target.what,
            "at_most" if target.at_most else "at_least": target.limit,
            "ratio": target.ratio(results),
            "outcome": target.outcome(results),
        }
        for target in TARGETS
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.json.format(msgspec.json.encode(msgspec.to_builtins(results) | {"targets": targets})))
    return [path, *charts.write(results, path.parent)]


def _announce(paths: list[Path]) -> None:
    print("wrote", ", ".join(os.path.relpath(path) for path in paths), file=sys.stderr)


def _benchmark(only: list[str] | None, rounds: int) -> None:
    if names := [name for name in WORKLOADS if not only or name in only]:
        results = _measure(names, rounds)
        written = _store(results, OUT / "partial" / RESULTS.name if only else RESULTS)
        print(report.render(results), end="\n\n", flush=True)
        _announce(written)
    if not only or PHASES in only:
        phases.measure(OUT / PHASES_FILE)
        print(phases.render(phases.load(OUT / PHASES_FILE)), end="\n\n", flush=True)
        _announce([OUT / PHASES_FILE])
    for name, script in SCRIPTS.items():
        if (not only or name in only) and subprocess.run([sys.executable, BENCH / script]).returncode != 0:
            raise BenchError(f"{BENCH / script} failed")


def main() -> int:
    arguments = _parse()
    try:
        if arguments.publish:
            results = load(arguments.publish)
            predicted = phases.predicted({each.who for each in results.timings})
            _announce(publish(results, predicted, ROOT / "docs" / "performance.md"))
        elif arguments.build_ifma_peers:
            libraries.build_ifma_peers()
        else:
            _benchmark(arguments.only, arguments.rounds)
    except (BenchError, OSError) as error:
        print(f"bench/run: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
