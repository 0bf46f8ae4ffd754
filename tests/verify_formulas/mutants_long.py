"""`make test-mutants`: thousands of mutants. Each outcome is logged at once, so a run that is stopped can go on."""

import argparse
import gc
import hashlib
import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from ..harness.paths import BUILD, GENERATED, ROOT
from .exports import MANIFEST, inputs
from .mutation import REJECTED, draw, mutator_of
from .reference import DIFFERS

BACKENDS = [name for name in MANIFEST.backends if name != "avxifma"]  # no emulator could run its mutants


def quotas(count):
    """In proportion to each part's routines, where a table counts as one."""
    sizes = {name: len(MANIFEST.backends[name]["routines"]) for name in BACKENDS} | {"tables": len(inputs()[1])}
    shares = {part: count * size // sum(sizes.values()) for part, size in sizes.items()}
    return shares | {"tables": shares["tables"] + count - sum(shares.values())}


def log_folder(seed):
    """A log holds only for the code and the audit that it was made with."""
    paths = sorted([*GENERATED.glob("edlanes_*"), *(ROOT / "verify_formulas").rglob("*.py")])
    folder = BUILD / "mutants" / f"{hashlib.sha256(b''.join(map(Path.read_bytes, paths))).hexdigest()[:12]}-{seed}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def read(log):
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def go_on(part, quota, seed, log, deadline):
    if len(read(log)) >= quota or time.monotonic() > deadline:
        return
    with tempfile.TemporaryDirectory() as folder, log.open("a", buffering=1) as stream:
        mutator = mutator_of(part, Path(folder))
        for number in range(len(read(log)), quota):
            print(json.dumps(draw(mutator, part, seed, number)), file=stream)
            if time.monotonic() > deadline:
                break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=3000)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop after about this long")
    parser.add_argument("--only", action="append", choices=[*BACKENDS, "tables"])
    options = parser.parse_args()
    gc.set_threshold(200_000)
    folder, deadline, status = log_folder(options.seed), time.monotonic() + options.seconds, 0
    for part, quota in quotas(options.count).items():
        if part in (options.only or [part]):
            go_on(part, quota, options.seed, log := folder / f"{part}.jsonl", deadline)
            outcomes = Counter(outcome for *_, outcome in read(log))
            print(f"{part}: {outcomes.total()} of {quota}: {', '.join(f'{n} {it}' for it, n in outcomes.items())}")
            for routine, change, outcome in read(log):
                if outcome == DIFFERS:
                    print(f"  ACCEPTED: {routine} at {change}")
            status |= bool(outcomes[DIFFERS]) or not outcomes[REJECTED] or outcomes.total() < quota
    print(f"Every mutant is listed in {folder}")
    return status


if __name__ == "__main__":
    sys.exit(main())
