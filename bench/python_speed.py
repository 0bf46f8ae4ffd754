"""Measures what Python and `edlanes verify` add to the time of the C library, and prints a Markdown table."""

import argparse
import ctypes
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import edlanes
from edlanes.cli.bench import Signed, signed_messages
from harness.inputs import Item
from harness.libraries import COMMAND, ROOT
from harness.markdown import table
from harness.stopwatch import best_seconds, pin, seconds

ITEMS = 4096
ROUNDS = 100
STRICT = 1
LIBRARY = ROOT / "build" / "libedlanes.so"  # the one that an editable install loads, whatever BUILD says
# A child's peak memory starts from its parent's, so the command's parent must be smaller than this script is.
SMALL_PARENT = """import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss)"""


class LongRun(NamedTuple):
    cpu_seconds: float
    c_seconds: float  # of one item
    peak_bytes: int


def c_caller(signed: Signed) -> Callable[[], bool]:
    """One call of the library on items that are laid out already, as a C program would have them."""
    verify_many = ctypes.CDLL(str(LIBRARY)).edlanes_verify_many
    items = (Item * ITEMS)(*(Item(key, sig, message, len(message)) for key, message, sig in zip(*signed, strict=True)))
    valid, count = ctypes.create_string_buffer(ITEMS), ctypes.c_size_t(ITEMS)
    return lambda: bool(verify_many(STRICT, items, count, valid) == 0)


def share_of_c_speed(signed: Signed, c_call: Callable[[], bool]) -> tuple[float, float]:
    """From lists and from buffers: the C time over Python's, each the best of interleaved rounds."""
    keys, messages, signatures = (memoryview(b"".join(rows)).cast("B", (ITEMS, len(rows[0]))) for rows in signed)
    calls = (
        c_call,
        lambda: edlanes.verify_many(*signed).all(),
        lambda: edlanes.verify_many(keys, messages, signatures).all(),
    )
    c, lists, buffers = best_seconds(*calls, rounds=ROUNDS)
    return c / lists, c / buffers


def write_records(path: Path, signed: Signed, count: int) -> None:
    lines = [
        json.dumps({"public_key": key.hex(), "message": message.hex(), "signature": signature.hex()}) + "\n"
        for key, message, signature in zip(*signed, strict=True)
    ]
    with path.open("w") as file:
        for done in range(0, count, ITEMS):
            file.writelines(lines[: count - done])


def start_up(*arguments: str | Path) -> float:
    command = [COMMAND, *arguments]
    return statistics.median(
        seconds(lambda: subprocess.run(command, capture_output=True).returncode == 0) for _ in range(9)
    )


def long_run(path: Path, c_call: Callable[[], bool]) -> LongRun:
    """What `edlanes verify` takes for this file, and the CPU time of one item in C.

    A long run cannot be a best of many, and a shared machine's speed drifts by more than what is measured here. So the
    C time is sampled all through the run, on the same core.
    """
    command: list[str | Path] = [sys.executable, "-S", "-c", SMALL_PARENT, COMMAND, "verify", "--threads", "1", path]
    c_times: list[float] = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while not c_times or process.poll() is None:
            c_times.append(seconds(c_call, time.process_time))
            time.sleep(4 * c_times[-1])
        status, cpu_seconds, peak = process.communicate()[0].split()
    if status != "0":
        raise SystemExit(f"edlanes verify gave status {status}")
    peak_unit = 1 if sys.platform == "darwin" else 1024
    return LongRun(float(cpu_seconds), statistics.mean(c_times) / ITEMS, int(peak) * peak_unit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000, help="each takes 310 bytes of temporary disk")
    records = parser.parse_args().records
    pin()
    signed = signed_messages(ITEMS, 32)
    c_call = c_caller(signed)
    lists, buffers = share_of_c_speed(signed, c_call)

    with tempfile.TemporaryDirectory() as folder:
        one, many = Path(folder, "one.jsonl"), Path(folder, "many.jsonl")
        write_records(one, signed, 1)
        write_records(many, signed, records)
        help_time, one_time = start_up("--help"), start_up("verify", one)
        run = long_run(many, c_call)
    c_micros, megabytes = run.c_seconds * 1e6, run.peak_bytes / 1e6
    extra = run.cpu_seconds / records * 1e6 - c_micros

    print(f"Python {sys.version.split()[0]}, backend {edlanes.backend()}, C time {c_micros:.1f} µs a record\n")
    rows = [
        ("`verify_many` from lists", f"{lists:.1%} of the C speed", "90%", lists >= 0.90),
        ("`verify_many` from buffers", f"{buffers:.1%} of the C speed", "97%", buffers >= 0.97),
        (f"`verify`, {records:,} records, one thread", f"{extra:.1f} µs a record over C", "5 µs", extra <= 5),
        ("Its peak memory", f"{megabytes:.0f} MB", "200 MB", megabytes < 200),
        ("`edlanes --help`", f"{help_time:.3f} s", "0.2 s", help_time < 0.2),
        ("`verify`, one record", f"{one_time:.3f} s", "0.2 s", one_time < 0.2),
    ]
    lines = ([what, measured, target, "yes" if met else "NO"] for what, measured, target, met in rows)
    print(table(["What", "Measured", "Target", "Met"], lines))


if __name__ == "__main__":
    main()
