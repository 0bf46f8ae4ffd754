"""`edlanes verify`: the records of a file, or one detached signature."""

import argparse
import contextlib
import os
import sys

from .._api import backend
from .._pieces import Verifier
from .._variants import LONGEST_CONTEXT, Prehash
from .encodings import BINARY_ENCODINGS, DECODERS, SHORT_DECODERS
from .errors import InputError, quoted
from .fields import DIGEST, KEY, MESSAGE, ROLES, SIGNATURE, Field, Role, Schema
from .formats import FORMATS, read_records
from .options import command_parser, usable_cores, whole_number
from .output import Output, run_in_order
from .report import INVALID, MALFORMED, VALID, Reporter, text_line
from .source import Source, open_input

MAX_RECORD_BYTES = 1 << 24


def _path(text: str) -> str:
    if not text.strip("."):
        raise argparse.ArgumentTypeError("give a path such as result.items; an array at the top needs no option")
    return text


def _parser() -> argparse.ArgumentParser:
    parser = command_parser(
        "verify",
        "Checks Ed25519 signatures, and prints one line for each, in order, which starts with valid, invalid or "
        "malformed. Exit status: 0 all are valid; 1 one is invalid; 2 bad usage or malformed input.",
        threads=usable_cores(),
        usage="%(prog)s [options] FILE\n       %(prog)s [options] --key FILE --signature FILE MESSAGE",
    )
    parser.add_argument("file", metavar="FILE", help="JSON Lines, a JSON array, CSV or TSV; - is standard input")
    parser.add_argument("--explain", action="store_true", help="say why a signature fails, and which rules accept it")

    group = parser.add_argument_group("one detached signature", "MESSAGE is the signed file, byte for byte.")
    group.add_argument("--key", metavar="FILE", help="the public key: raw, hex, PEM, DER, OpenSSH, JWK or did:key")
    group.add_argument("--signature", metavar="FILE", help="the signature: raw or hex")

    group = parser.add_argument_group("Ed25519ctx and Ed25519ph", "These apply to every signature.")
    group.add_argument("--context", metavar="TEXT", help="the context; on its own, this means Ed25519ctx")
    group.add_argument("--context-encoding", choices=DECODERS, metavar="NAME", help="(default: text)")
    either = group.add_mutually_exclusive_group()
    either.add_argument("--prehash", action="store_true", help="Ed25519ph, given the message itself")
    either.add_argument(
        "--prehashed", action="store_true", help="Ed25519ph, given the message's SHA-512: raw, hex or a sha512sum line"
    )

    group = parser.add_argument_group(
        "encodings", f"{', '.join(BINARY_ENCODINGS)}; and text (UTF-8, exactly as it stands) for messages."
    )
    group.add_argument("--encoding", choices=BINARY_ENCODINGS, default="hex", metavar="NAME", help="(default: hex)")
    for role in ROLES:
        choices = tuple(DECODERS) if role is MESSAGE else BINARY_ENCODINGS
        group.add_argument(f"--{role.option}-encoding", choices=choices, metavar="NAME", help="for this field alone")

    group = parser.add_argument_group(
        "layout",
        "Letter case, spaces and punctuation in names do not matter. In JSON, a name may be a path: tx.message.",
    )
    for role in ROLES:
        group.add_argument(f"--{role.option}-field", metavar="NAME", help=f"(default: {role.default_name})")
    group.add_argument("--name-field", metavar="NAME", default="name", help="shown beside the verdict (default: name)")
    group.add_argument(
        "--records",
        action="append",
        type=_path,
        default=[],
        metavar="PATH",
        help="the array of records in a JSON document, such as result.items; repeat it for several",
    )
    group.add_argument("--format", choices=FORMATS, help="csv covers TSV too (default: told from the contents)")
    group.add_argument("--no-quotes", action="store_true", help="quotation marks in a table are plain text")
    group.add_argument(
        "--max-record-size",
        type=whole_number(1, 1 << 40),
        default=MAX_RECORD_BYTES,
        metavar="BYTES",
        help="a longer record is malformed (default: %(default)s)",
    )
    return parser


def _field(args: argparse.Namespace, role: Role, default_encoding: str | None = None) -> Field:
    encoding = getattr(args, f"{role.option}_encoding") or default_encoding or args.encoding
    return Field(role, encoding, getattr(args, f"{role.option}_field"))


def _context(parser: argparse.ArgumentParser, text: str | None, encoding: str | None) -> bytes | None:
    if text is None:
        if encoding:
            parser.error("--context-encoding needs --context")
        return None
    encoding = encoding or "text"
    try:
        context = os.fsencode(text) if encoding == "text" else SHORT_DECODERS[encoding](text)
    except ValueError as error:
        parser.error(f"--context is not {encoding}: {error}")
    if len(context) > LONGEST_CONTEXT:
        parser.error(f"--context is {len(context):,} bytes as {encoding}; it may have at most {LONGEST_CONTEXT}")
    return context


def _verify_records(args: argparse.Namespace, reporter: Reporter) -> int:
    roles = KEY, DIGEST if args.prehashed else MESSAGE, SIGNATURE
    schema = Schema(tuple(_field(args, role) for role in roles), args.name_field)
    with open_input(args.file) as file:
        source = Source(file)
        batches = read_records(
            source.blocks(), schema, args.max_record_size, args.format, not args.no_quotes, args.records
        )
        with contextlib.closing(Output(file, lambda: source.bytes_read)) as output:
            run_in_order((batch for batch in batches if batch.places), reporter.check, output.write, args.threads)
    counts = output.counts
    if not counts.total():
        raise InputError(f"no records in {'standard input' if args.file == '-' else quoted(args.file)}")
    summary = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in (VALID, INVALID, MALFORMED))
    print(f"{summary} (rule {args.rule}, backend {backend()})", file=sys.stderr)
    if counts[MALFORMED]:
        return 2
    return 1 if counts[INVALID] else 0


def _verify_detached(args: argparse.Namespace, reporter: Reporter) -> int:
    from .detached import message_pieces, read_field

    key = read_field(args.key, _field(args, KEY))
    signature = read_field(args.signature, _field(args, SIGNATURE))
    verifier = Verifier(key, signature, context=reporter.context, prehash=reporter.prehash)
    message = _field(args, DIGEST) if args.prehashed else _field(args, MESSAGE, "text")
    for piece in message_pieces(args.file, message):
        verifier.update(piece)
    valid = verifier.verify(args.rule)
    detail = verifier.explain(args.rule) if args.explain and not valid else None
    verdict = VALID if valid else INVALID
    line = reporter.json_line(verdict, "", args.file, detail) if args.json else text_line(verdict, args.file, detail)
    sys.stdout.write(line)
    return 0 if valid else 1


def main(argv: list[str]) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    if (args.key is None) != (args.signature is None):
        parser.error("--key and --signature go together; to name a column, use --key-field or --signature-field")
    if [args.key, args.signature, args.file].count("-") > 1:
        parser.error("only one of the three files can be standard input")
    if args.records and (args.key is not None or args.format == "csv"):
        parser.error("--records is for a JSON document")
    if args.prehashed and args.message_encoding == "text":
        parser.error("a digest is not text; leave out --message-encoding, or give the message itself with --prehash")
    context = _context(parser, args.context, args.context_encoding)
    backend()  # fails before any input is read, if the library cannot run
    prehash: Prehash = "digest" if args.prehashed else args.prehash
    reporter = Reporter(args.rule, args.explain, args.json, context, prehash)
    return _verify_records(args, reporter) if args.key is None else _verify_detached(args, reporter)
