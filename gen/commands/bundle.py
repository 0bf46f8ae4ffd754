"""`edlanes bundle`."""

import argparse
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ..assembly.formats import FORMATS
from ..assembly.syntax import SYNTAXES
from ..bundle.changes import Difference, differences, update
from ..bundle.contents import bundle_files, bundle_stamp
from ..bundle.languages import LANGUAGES, NO_MODULE
from ..bundle.operations import KERNEL_OPERATIONS
from ..bundle.recipe import Recipe, make_recipe, spell
from ..bundle.record import Record, read_record, record_text
from ..descriptions.backends import BACKENDS, METHODS
from ..errors import GeneratorError
from ..pipeline.disk import locked
from ..pipeline.folder import BUNDLE_RECORD
from ..pipeline.journal import is_unfinished, updating
from ..pipeline.options import Options
from ..schemes.catalog import SCHEMES
from ..schemes.curve_file import find_scheme
from ..schemes.eddsa import ED25519
from .arguments import add_generator_arguments, options_from
from .terminal import Parser, failure, note, show


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="edlanes bundle",
        description="Write a flat folder of kernels and runtime for another project to vendor, or upgrade one. "
        "An option that is not given keeps the value that the folder has recorded.",
        epilog="Exit status: 0 all is well; 1 --check found a difference; 2 bad usage, or a file is in the way.",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
    add_generator_arguments(parser)
    parser.set_defaults(prefix=None)
    parser.add_argument(
        "--ops",
        action="append",
        metavar="NAME",
        help=f"{', '.join(ED25519.operations)}; may be repeated (default: verify; for Rust and Go also combined and "
        "sign; for another curve, all that it has, where x448 or ecdh takes the place of x25519)",
    )
    parser.add_argument(
        "--method",
        choices=METHODS,
        help=f"the one method of verification (default: {METHODS[0]}; for a microcontroller, jsf)",
    )
    parser.add_argument(
        "--kernels-only",
        action=argparse.BooleanOptionalAction,
        help=f"leave the runtime out; --ops then picks among {' and '.join(KERNEL_OPERATIONS)} (default: both)",
    )
    parser.add_argument("--syntax", choices=SYNTAXES, help="of the assembly (default: gas)")
    parser.add_argument(
        "--format",
        action="append",
        metavar="NAME",
        help=f"{', '.join(FORMATS)}; may be repeated (default: elf). Rust and Go serve all with one file",
    )
    parser.add_argument(
        "--lang", choices=LANGUAGES, help="a C folder, a Rust crate or a Go module, named by --prefix (default: c)"
    )
    parser.add_argument(
        "--module",
        metavar="PATH",
        help=f"the path of the Go module, or {NO_MODULE} for a package inside your own (default: the prefix)",
    )
    parser.add_argument(
        "--single-file",
        action=argparse.BooleanOptionalAction,
        help="write just PREFIX.h, PREFIX.c, and one assembly file for each format",
    )
    parser.add_argument("--small", action=argparse.BooleanOptionalAction, help="the least code and tables")
    parser.add_argument(
        "--no-fallback",
        action="store_const",
        const=True,
        help="leave out the backend in C; calls then give an error on a CPU that lacks the others",
    )
    parser.add_argument("--fallback", action="store_const", const=False, dest="no_fallback", help="put it back")
    parser.add_argument("--reset", action="store_true", help="ignore the recorded options")
    parser.add_argument("--check", action="store_true", help="write nothing; report how the folder differs")
    return parser


def _kind_of_curve(request: str | None) -> str:
    """All the curves from files have the same operations."""
    name = (request or ED25519.group.curve.name).lower()
    return name if name in SCHEMES else "file"


def _reused(arguments: argparse.Namespace, recorded: Mapping[str, Any]) -> dict[str, Any]:
    """The recorded options that still apply. A given option replaces its own, and those that depend on it."""
    given = {name for name, value in vars(arguments).items() if value is not None}
    if "prime" in given and not recorded.get("prime"):
        given |= {"kernels_only", "ops"}
    if "curve" in given and _kind_of_curve(arguments.curve) != _kind_of_curve(recorded.get("curve")):
        given |= {"ops", "method"}
    if "kernels_only" in given and arguments.kernels_only != recorded.get("kernels_only"):
        given |= {"ops"}
    if "lang" in given and arguments.lang != "go":
        given |= {"module"}
    if "lang" in given and arguments.lang != "c":
        given |= {"single_file"}
    reused = {name: value for name, value in recorded.items() if name not in given and value}
    if any(getattr(arguments, name) not in (None, bool(recorded.get(name))) for name in ("small", "no_fallback")):
        # These two decide which backends in C join the others.
        vectors = [name for name in reused.get("backend", ()) if name in BACKENDS and BACKENDS[name].vectors]
        reused |= {"backend": vectors} if vectors else {}
    return reused


def _recipe(arguments: argparse.Namespace, record: Record) -> Recipe:
    reused = {} if arguments.reset else _reused(arguments, record.settings)
    settings = vars(arguments) | dict(reused)
    for name in ("cpu", "curve"):
        if reused.get(name, "").endswith(".toml"):
            settings[name] = str(arguments.out / reused[name])
    if settings["prefix"] is None:
        settings["prefix"] = Options.prefix
    try:
        recipe = make_recipe(options_from(argparse.Namespace(**settings)), settings)
        if arguments.method and not recipe.method:
            raise GeneratorError("--method picks how signatures are verified, so it needs --ops verify")
    except GeneratorError as error:
        notes = [f"These recorded options apply too, unless you give --reset: {spell(reused)}"] if reused else []
        raise GeneratorError(*error.args, *notes) from None
    return recipe


def _has_curve(folder: Path, recorded: Mapping[str, Any], recipe: Recipe) -> bool:
    """Whether the folder's bundle is for the recipe's curve."""
    request = recorded.get("curve") or ED25519.group.curve.name
    scheme = find_scheme(request if request in SCHEMES else str(folder / request))
    return scheme.group.curve == recipe.options.scheme.group.curve


def _check_same_bundle(folder: Path, old: Mapping[str, Any], recipe: Recipe) -> None:
    """A new prefix renames a bundle, and a new prime or curve changes it. Both at once ask for a second one."""
    new = recipe.settings()
    if not old or old.get("prefix") == new["prefix"]:
        return
    has_prime = old.get("prime") == new["prime"]
    if has_prime and _has_curve(folder, old, recipe):
        return
    changed = "curve" if has_prime else "prime"
    raise GeneratorError(
        f"{folder} holds the bundle {old['prefix']}, for another {changed}, and a folder holds one bundle; give "
        f"another folder, such as {folder / new['prefix']}, or --reset to replace it"
    )


def _say(message: str) -> None:
    note(f"edlanes bundle: {message}")


def _files(recipe: Recipe) -> dict[str, str]:
    files = bundle_files(recipe)
    return files | {BUNDLE_RECORD: record_text(bundle_stamp(recipe), recipe.settings(), files)}


def _check(folder: Path, arguments: argparse.Namespace) -> int:
    if is_unfinished(folder):
        _say(f"an update of {folder} was interrupted; run the command without --check to finish it")
        return 1
    record = read_record(folder)
    recipe = _recipe(arguments, record)
    if not record.digests:
        _say(f"{folder} holds no bundle: it has no {BUNDLE_RECORD}")
        return 1
    found = differences(folder, _files(recipe), record)
    for name, difference in found.items():
        show(f"{folder / name} {difference.value}")
    _say(f"{folder} is {'not ' * bool(found)}what this release writes with {spell(recipe.settings())}")
    return int(bool(found))


def _write(folder: Path, arguments: argparse.Namespace) -> int:
    record = read_record(folder)
    recipe = _recipe(arguments, record)
    if not arguments.reset:
        _check_same_bundle(folder, record.settings, recipe)
    files = _files(recipe)
    found = differences(folder, files, record)
    written, removed = update(folder, files, found)
    for name in (name for name, difference in found.items() if difference is Difference.STRAY):
        _say(f"{folder / name} {Difference.STRAY.value}")
    _say(f"wrote {written} of {len(files)} files and removed {removed}; {folder / 'README.md'} has the build lines")
    return 0


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    folder: Path = arguments.out
    try:
        if arguments.check:
            with locked(folder) if folder.exists() else nullcontext():
                return _check(folder, arguments)
        with updating(folder):
            return _write(folder, arguments)
    except (GeneratorError, OSError) as error:
        return failure("edlanes bundle", error)
