"""`edlanes audit`."""

import argparse
import io
import json
import shlex
import sys
import time
from pathlib import Path, PurePosixPath
from typing import NoReturn

from .backends import NAMES
from .errors import InputError, OlderFolderError, printable
from .formulas import user, verdict_text
from .formulas.named_curves import CURVES
from .formulas.user import KINDS, suggest_kind
from .report import Entry, Report, Status

VERSION = 1  # of what --json prints
_DEFAULT = Path("generated")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def _kind(name: str) -> str:
    """A folder's path may be given as a shell completes it."""
    kind = "/".join(PurePosixPath(name).parts[-3:])
    if kind not in KINDS:
        hint = suggest_kind(kind)
        raise argparse.ArgumentTypeError(f"there is no kind {name!r}; {hint}`edlanes audit --kinds` lists them")
    return kind


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="edlanes audit",
        description="Prove a generated folder's formulas and machine code, or a formula of your own.",
        epilog=f"KIND is one of {', '.join(name for name in KINDS if '/' not in name)}, or a folder of the "
        "Explicit-Formulas Database, such as shortw/jacobian-3/doubling. "
        "Exit status: 0 all that the audit can prove was proved; 1 a claim failed, or the folder is from an "
        "older release; 2 bad usage or malformed input.",
    )
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR|FILE",
        help="a generated folder (default: generated), or an object, archive, library or program built from one",
    )
    what.add_argument("--formula", type=Path, metavar="FILE", help="check this formula, one assignment a line")
    what.add_argument("--template", type=_kind, metavar="KIND", help="print a formula that passes")
    what.add_argument("--kinds", action="store_true", help="list every KIND")
    parser.add_argument("--source", type=Path, metavar="DIR", help="what FILE was built from (default: generated)")
    parser.add_argument(
        "--backend", action="append", choices=NAMES, metavar="NAME", help="examine only this backend; may be repeated"
    )
    parser.add_argument("--runtime", action="store_true", help="also check the C runtime, with CBMC")
    parser.add_argument("--as", dest="kind", type=_kind, metavar="KIND", help="what the formula should compute")
    parser.add_argument(
        "--assume", action="append", default=[], metavar="EQUATION", help="such as Z2=1 or k=2*d; may be repeated"
    )
    parser.add_argument("--symbolic-a", action="store_true", help="prove the formula for every a, not just -1")
    parser.add_argument(
        "--curve", metavar="NAME|LIST", help=f"{', '.join(CURVES)}, or a prime and constants, as in p=2^127-1,a=-3"
    )
    parser.add_argument(
        "--names", action="append", default=[], metavar="LIST", help="the file's own names, as in X2=x_2,X4=x_2"
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    return parser


def _formula(options: argparse.Namespace) -> int:
    verdict = user.check_file(
        options.formula,
        options.kind,
        options.assume,
        symbolic_a=options.symbolic_a,
        curve=options.curve,
        names=options.names,
    )
    if options.json:
        print(json.dumps({"version": VERSION, **verdict}, indent=2))
    else:
        print(verdict_text.describe(verdict))
    return 0 if verdict["result"] == "proved" else 1


def _folder(options: argparse.Namespace, command: str) -> int:
    from . import display  # these need iced-x86, LIEF and tabulate, and formulas do not
    from .built import audit_built
    from .folder import audit_folder
    from .manifest import MAIN, read_manifests
    from .provenance import describe_curve, describe_options

    path, started = options.folder or _DEFAULT, time.monotonic()
    is_built = path.is_file() or options.source
    if is_built and not options.source and not _DEFAULT.is_dir():
        raise InputError(f"{path} is a file; give the folder that it was built from as --source DIR")
    try:
        manifests = read_manifests((options.source or _DEFAULT) if is_built else path)
    except OlderFolderError as error:
        manifests = []
        report = Report([Entry(MAIN, MAIN, "the audit reads its layout", "inspection", Status.FAILED, str(error))])
    else:
        present = [name for name in NAMES if any(name in each.backends for each in manifests)]
        if absent := [name for name in options.backend or () if name not in present]:
            raise InputError(f"{path} has no backend {absent[0]}; it has {', '.join(present)}")
        if is_built and manifests[0].options.language != "c":
            raise InputError("a built file can be audited only against a folder for C; audit the package's folder")
        if is_built:
            report = audit_built(path, manifests)
        else:
            report = audit_folder(manifests, options.backend or NAMES, runtime=options.runtime)
    curves, made_with = ("; ".join(map(describe, manifests)) for describe in (describe_curve, describe_options))
    heading = display.Heading(curves, made_with, command)
    if options.json:
        print(json.dumps({"version": VERSION, **display.as_json(report, heading)}))
    else:
        print(display.as_text(report, heading, manifests[0].prefix if manifests else ""))
    print(f"edlanes audit: {display.summary(report)} ({time.monotonic() - started:.0f} s)", file=sys.stderr)
    return 1 if report.failures() else 0


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    if options.formula and not options.kind:
        parser.error("--formula needs --as KIND, such as edwards-add; --kinds lists them")
    if not options.formula and (options.kind or options.assume or options.symbolic_a or options.curve or options.names):
        parser.error("--as, --assume, --symbolic-a, --curve and --names go with --formula FILE")
    if options.source and (not options.folder or options.folder.is_dir()):
        parser.error("--source goes with a built FILE")
    built = options.source or (options.folder and options.folder.is_file())
    if (options.backend or options.runtime) and (built or options.formula or options.template):
        parser.error(f"{'--backend' if options.backend else '--runtime'} goes with a generated folder")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if options.kinds:
            print(*KINDS, sep="\n")
            return 0
        if options.template:
            print(user.template(options.template), end="")
            return 0
        if options.formula:
            return _formula(options)
        return _folder(options, shlex.join(["edlanes", "audit", *argv]))
    except InputError as error:
        print(f"edlanes audit: {printable(str(error))}", file=sys.stderr)
        return 2
