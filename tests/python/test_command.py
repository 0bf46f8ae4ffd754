"""The command as a process: pipes, signals, terminals, threads and start-up."""

import contextlib
import errno
import functools
import json
import os
import pty
import random
import resource
import signal
import subprocess
import sys
import termios
from pathlib import Path
from subprocess import PIPE

import pytest

from edlanes.cli import source

from ..harness.paths import ROOT, run
from .support import COMMAND, FORGED, GOOD, json_lines, record, table

LINE = json_lines([record(GOOD)]).encode()
any_threads = pytest.mark.parametrize("threads", ["1", "3"])


@contextlib.contextmanager
def started(*arguments, **streams):
    """A process that is killed after a minute, so that a fault shows as a failure and not as a hang."""
    pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE} | streams

    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it
        signal.alarm(60)

    with subprocess.Popen([COMMAND, *arguments], bufsize=0, preexec_fn=prepare, **pipes) as process:
        yield process


@any_threads
@pytest.mark.parametrize("start", [LINE, table([record(GOOD)]).encode(), b"[" + LINE], ids=["jsonl", "csv", "array"])
def test_a_verdict_comes_before_the_input_ends_and_ctrl_c_is_quiet(threads, start):
    with started("verify", "--threads", threads, "-") as process:
        process.stdin.write(start)
        assert process.stdout.readline().startswith(b"valid ")
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")


@any_threads
def test_a_closed_pipe_is_quiet(threads):
    with started("verify", "--threads", threads, "-") as process:
        process.stdout.close()
        process.stdin.write(LINE)
        process.stdin.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")


@any_threads
@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
def test_a_full_disk_is_an_error(threads):
    full = os.open("/dev/full", os.O_WRONLY)
    with started("verify", "--threads", threads, "-", stdout=full) as process:
        os.close(full)
        assert process.communicate(LINE)[1] == b"edlanes: [Errno 28] No space left on device\n"
        assert process.returncode == 2


WRITERS = [["--help"], ["--version"], ["verify", "--help"], ["verify", "-"], ["cpus"], ["bench", "--seconds", "0"]]


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"], ids=["buffered", "unbuffered"])
@pytest.mark.parametrize(
    ("arguments", "streams"),
    [
        *((arguments, ["stdout"]) for arguments in WRITERS),
        (["verify", "-"], ["stderr"]),
        (["verify", "-"], ["stdout", "stderr"]),
        (["verify", "no such file"], ["stderr"]),
        (["no such command"], ["stderr"]),
    ],
    ids=" ".join,
)
def test_output_that_is_lost_is_never_a_verdict(monkeypatch, arguments, streams, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    with Path("/dev/full").open("wb") as full, started(*arguments, **dict.fromkeys(streams, full)) as process:
        process.communicate(LINE)
    assert process.returncode == 2


def test_a_write_that_is_cut_short_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    with (tmp_path / "out").open("wb") as out:
        limit = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (5, 5))
        done = subprocess.run([COMMAND, "verify", "-"], input=LINE, stdout=out, stderr=PIPE, preexec_fn=limit)
    assert done.returncode == 2 and b"too large" in done.stderr


def test_a_pause_in_a_non_blocking_pipe_is_not_its_end():
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with started("verify", "-", stdin=reader) as process, os.fdopen(writer, "wb", buffering=0) as pipe:
        pipe.write(LINE)
        assert process.stdout.readline() == b"valid line 1\n"
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.3)
        pipe.write(json_lines([record(FORGED)]).encode())
        pipe.close()
        assert (process.stdout.read(), process.wait()) == (b"invalid line 2\n", 1)
    os.close(reader)


@pytest.mark.parametrize("fault", [OSError(errno.EIO, "Input/output error"), RuntimeError("can't start new thread")])
def test_a_fault_after_valid_records_is_never_a_verdict(verify, monkeypatch, fault):
    def blocks(_):
        yield LINE
        raise fault

    monkeypatch.setattr(source.Source, "blocks", blocks)
    outcome = verify("")
    assert (outcome.status, outcome.verdicts) == (2, ["valid"]) and str(fault) in outcome.err


def test_an_oversized_record_is_refused_before_it_ends():
    with started("verify", "--max-record-size", "1000", "-") as process:
        process.stdin.write(b'{"message": "' + b"0" * 2000)
        assert b"past the limit" in process.stdout.readline()
        assert process.communicate(b'"}\n' + LINE)[0] == b"valid line 2\n"


def test_a_progress_bar_on_a_terminal_alone():
    controller, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    os.set_blocking(controller, False)
    with started("verify", "-", stderr=terminal) as shown, started("verify", "-") as piped:
        screen = b""
        while b"B/s" not in screen:
            for process in (shown, piped):
                process.stdin.write(LINE)
                assert process.stdout.readline().startswith(b"valid line")
            with contextlib.suppress(BlockingIOError):
                screen += os.read(controller, 4096)
        assert piped.communicate()[1].count(b"\r") == 0
    os.close(terminal)
    os.close(controller)


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_threads_keep_the_order(verify, monkeypatch, threads):
    monkeypatch.setattr(source, "BLOCK_BYTES", 5000)
    kinds = {"valid": record(GOOD), "invalid": record(FORGED), "malformed": {}}
    expected = random.Random(threads).choices(list(kinds), k=2000)
    outcome = verify(json_lines([kinds[kind] for kind in expected]), "--threads", threads)
    assert [line.split(":")[0] for line in outcome.lines] == [f"{kind} line {n}" for n, kind in enumerate(expected, 1)]
    assert outcome.err.startswith(", ".join(f"{expected.count(kind)} {kind}" for kind in kinds))


@pytest.mark.parametrize("arguments", [["--help"], ["verify", str(ROOT / "examples" / "signatures.jsonl")]])
def test_start_up_imports_nothing_heavy(arguments):
    code = f"""if True:
        import contextlib, sys, edlanes.cli
        with contextlib.suppress(SystemExit):
            edlanes.cli.main({arguments})
        print(*sys.modules)"""
    imported = set(run(sys.executable, "-c", code).splitlines()[-1].split())
    assert "edlanes.cli" in imported
    assert not imported & {"sympy", "jinja2", "numpy", "cryptography", "tqdm", "ijson", "hashlib", "edlanes.gen"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "COMMAND"),
        (["check"], "invalid choice"),
        (["verify", "--rule", "lax", "-"], "zip215"),
        (["verify", "--threads", "0", "-"], "from 1 to"),
        (["verify", "--key", "k", "-"], "go together"),
        (["verify", "--key", "-", "--signature", "s", "-"], "only one"),
        (["verify", "no such file"], "cannot read 'no such file'"),
        (["verify", "."], "Is a directory"),
        (["verify", "--records", ".", "-"], "needs no option"),
        (["verify", "--records", "a", "--format", "csv", "-"], "for a JSON document"),
        (["bench", "--seconds", "nan"], "from 0 to"),
    ],
)
def test_bad_usage(command, arguments, cause):
    outcome = command(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


def test_bench(command):
    outcome = command("bench", "--json", "--seconds", 0, "--threads", 2, "--batch", 1000, "--rule", "zip215")
    results = [json.loads(line) for line in outcome.lines]
    assert [(result["threads"], result["rule"]) for result in results] == [(1, "zip215"), (2, "zip215")]
    assert outcome.status == 0 and all(result["per_second"] > 0 for result in results)
