"""The options that the generator's commands share: --backend, --cpu, --prefix, --prime and --curve."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from ..cpus.catalog import find_model
from ..cpus.shipped import shipped_names
from ..descriptions.backends import BACKENDS
from ..descriptions.primes import parse_prime
from ..errors import GeneratorError
from ..pipeline.options import Options, chosen_backends
from ..schemes.catalog import SCHEMES
from ..schemes.curve_file import find_scheme
from ..schemes.eddsa import ED25519
from .terminal import note

_MOST_SECONDS = 86_400


def add_target_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--backend",
        action="append",
        metavar="NAME",
        help=f"{', '.join(BACKENDS)}; may be repeated (default: all that the CPU has)",
    )
    parser.add_argument(
        "--cpu",
        metavar="MODEL",
        help=f"schedule for {', '.join(shipped_names())}, for `native`, or for a model's file "
        "(default: one fixed model for each backend)",
    )
    parser.add_argument("--prime", metavar="P", help="only the field kernels, for a prime such as p256 or 2^255-18651")


def add_generator_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_arguments(parser)
    parser.add_argument("--curve", metavar="NAME", help=f"{', '.join(SCHEMES)}, or a curve's file (default: ed25519)")
    parser.add_argument("--prefix", default="edlanes", help="starts every symbol, macro and file name")


def options_from(arguments: argparse.Namespace, sets: Sequence[str] | None = None) -> Options:
    """Raises GeneratorError. The sets of exports default to all that the curve has, or with a prime to the field's."""
    model = None if arguments.cpu is None else find_model(arguments.cpu, note)
    prime = None if arguments.prime is None else parse_prime(arguments.prime)
    scheme = ED25519 if getattr(arguments, "curve", None) is None else find_scheme(arguments.curve)
    return Options(
        backends=chosen_backends(arguments.backend, model),
        groups=tuple(sets or (("field",) if prime else scheme.sets)),
        prefix=getattr(arguments, "prefix", Options.prefix),
        model=model,
        prime=prime,
        scheme=scheme,
    )


def seconds(text: str) -> float:
    value = float(text)
    if not 0 <= value <= _MOST_SECONDS:
        raise argparse.ArgumentTypeError(f"{text} is not from 0 to {_MOST_SECONDS}")
    return value


def check_replaceable(path: Path, mark: str) -> None:
    """The file can be written, and holds nothing but an earlier run's output."""
    if path.is_char_device():
        return
    if path.exists() and (not path.is_file() or (path.stat().st_size and not _starts_with(path, mark))):
        raise GeneratorError(f"{path} is in the way, and this command did not write it; give another file")
    folder = Path(os.path.realpath(path)).parent
    if not folder.is_dir():
        raise GeneratorError(f"cannot write {path}, since there is no folder {folder}")
    if not os.access(folder, os.R_OK | os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise GeneratorError(f"cannot write {path}: permission denied")


def _starts_with(path: Path, mark: str) -> bool:
    with path.open("rb") as file:
        return file.read(len(mark.encode())) == mark.encode()
