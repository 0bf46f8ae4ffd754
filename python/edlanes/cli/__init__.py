"""The `edlanes` command. A sub-command's module is imported only when it runs, so that start-up stays quick."""

import argparse
import contextlib
import importlib
import io
import os
import sys
from typing import TextIO

from .._library import LibraryError
from .errors import InputError, Parser, escaped

# Each module has `main(argv: list[str]) -> int`.
COMMANDS = {
    "verify": ("edlanes.cli.verify", "check the signatures in a file"),
    "bench": ("edlanes.cli.bench", "measure throughput on this machine"),
    "generate": ("edlanes.gen.commands.generate", "derive the formulas and emit the kernels"),
    "cpus": ("edlanes.gen.commands.cpus", "list the CPU models, or print one"),
    "bundle": ("edlanes.gen.commands.bundle", "write a folder of kernels for another project to vendor"),
    "tune": ("edlanes.gen.commands.tune", "measure this CPU and write a model for it"),
    "explain": ("edlanes.gen.commands.explain", "show where the cycles of the kernels go"),
    "audit": ("edlanes.verify_formulas.command", "check a generated folder, or a formula of your own"),
}

# What a shell reports for a process that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("edlanes", version("edlanes"))
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="edlanes",
        description="Ed25519 verification with one signature in each SIMD lane, and the generator of its kernels.",
        epilog="`edlanes COMMAND --help` lists a command's options. "
        "Exit status: 0 all is well; 1 a signature or a check failed; 2 bad usage or malformed input.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary, add_help=False)
    return parser


def _run(argv: list[str]) -> int:
    try:
        module, _ = COMMANDS[_parser().parse_args(argv[:1]).command]
        status: int = importlib.import_module(module).main(argv[1:])
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return status


def _careful(stream: TextIO) -> TextIO:
    """A stream that can write any text, and that raises when any of it is not written."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
        if isinstance(stream.buffer, io.FileIO):  # under PYTHONUNBUFFERED, which drops the rest of a short write
            buffer = io.BufferedWriter(io.FileIO(stream.fileno(), "w", closefd=False))
            return io.TextIOWrapper(buffer, stream.encoding, stream.errors, line_buffering=True)
    return stream


def _fail(status: int, *lines: str) -> int:
    """Ends with this status even if neither stream can be written."""
    message = "\n".join(map(escaped, lines))
    with contextlib.suppress(OSError):
        sys.stderr.write(message and f"edlanes: {message}\n")
    for stream in (sys.stdout, sys.stderr):
        try:
            if stream is not None:
                stream.flush()
        except OSError:  # Python flushes once more as it exits, and would fail with a status of its own
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return status


def main(argv: list[str] | None = None) -> int:
    # Standard error is None when closed, and print() would then use standard output.
    sys.stderr = _careful(sys.stderr or io.StringIO())
    if sys.stdout is None:
        return _fail(2, "standard output is closed")
    sys.stdout = _careful(sys.stdout)
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)  # an ordinary exit would wait for threads, which may be blocked on a full pipe
    except BrokenPipeError:
        return _fail(PIPE_CLOSED)
    except (InputError, LibraryError, OSError) as error:
        return _fail(2, str(error))
    except MemoryError:
        return _fail(2, "out of memory")
    except Exception:  # Python's own status would be 1, which is a verdict
        import traceback

        return _fail(2, "internal error", *traceback.format_exc().rstrip().split("\n"))
