"""`edlanes tune`."""

import argparse
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..assembly.instruction_set import instruction_set
from ..cpus.catalog import native_model
from ..cpus.host import this_host
from ..descriptions.backends import BACKENDS
from ..errors import GeneratorError
from ..pipeline.disk import write_file
from ..pipeline.options import Options, chosen_backends
from ..pipeline.passes import build_target
from ..timing.native import CannotRun, workshop
from ..tune.session import OPENING, Session
from .arguments import check_replaceable, seconds
from .terminal import Parser, failure, note, show

_INTERRUPTED = 130


class _TimeUp(BaseException):
    """Like KeyboardInterrupt, it passes every handler of ordinary errors."""


@contextmanager
def _time_limit(limit: float) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise _TimeUp

    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="edlanes tune",
        description="Measure this CPU, race the generator's choices on it, and write a CPU model for --cpu.",
        epilog="Ctrl-C stops the search and writes the best model so far. `make CPU=FILE` builds the library from it.",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("tuned.toml"), metavar="FILE", help="the model to write (default: %(default)s)"
    )
    parser.add_argument("--seconds", type=seconds, default=300, help="the most time to take (default: %(default)s)")
    parser.add_argument(
        "--backend", action="append", metavar="NAME", help="race only this one; may be repeated (default: all that run)"
    )
    return parser


def _buildable(backends: list[str], tell: Callable[[str], None]) -> list[str]:
    """Without those whose instructions this machine's assembler does not know."""
    kept = []
    for name in backends:
        options = Options(backends=(name,), groups=("field",))
        target = build_target(name, options)
        try:
            if target.assembly and target.assembly.toolchain():
                with workshop() as shop:
                    shop.load_target(target, options)
            kept.append(name)
        except CannotRun as error:
            if len(backends) == 1:
                raise
            tell(f"{name} is left out: {error}")
    return kept


def _tune(arguments: argparse.Namespace) -> int:
    start, host = time.monotonic(), this_host()
    vectors = filter(None, (BACKENDS[name].vectors for name in host.backends))
    if not all(instruction_set(each).can_be_timed for each in vectors):
        raise GeneratorError("only x86-64 CPUs can be measured; start from `edlanes cpus native`, and edit that model")
    backends = [name for name in chosen_backends(arguments.backend, native_model(host)) if name in host.backends]
    if not backends:
        raise GeneratorError(f"a C compiler schedules the backends in C; give one of {', '.join(host.backends)}")
    check_replaceable(arguments.out, OPENING)

    def tell(line: str) -> None:
        note(f"[{time.monotonic() - start:3.0f}/{arguments.seconds:g} s] {line}")

    session, status = Session(host, _buildable(backends, tell), arguments.seconds, tell), 0
    tell(f"{host.name}; the nearest model is {session.nearest.name}")
    try:
        with workshop() as shop, _time_limit(arguments.seconds):
            session.run(shop, start + arguments.seconds)
    except _TimeUp:
        tell("the time is up")
    except KeyboardInterrupt:
        status = _INTERRUPTED
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not lose the model
    try:
        write_file(arguments.out, session.text())
    finally:
        signal.signal(signal.SIGINT, before)
    show(session.summary())
    show(f"Wrote {arguments.out}; `make CPU={arguments.out}` builds the library from it.")
    return status


def main(argv: list[str]) -> int:
    parser = _parser()
    arguments = parser.parse_args(argv)
    if not arguments.seconds:
        parser.error("--seconds must be more than 0")
    try:
        return _tune(arguments)
    except (GeneratorError, OSError) as error:
        return failure("edlanes tune", error)
