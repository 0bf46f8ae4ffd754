"""What `verify` and `bench` share on the command line."""

import argparse
import os
from collections.abc import Callable

from .._rules import RULES
from .errors import Parser

MAX_THREADS = 1024


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")
        return int(text)

    return parse


def command_parser(name: str, description: str, threads: int, usage: str | None = None) -> argparse.ArgumentParser:
    parser = Parser(f"edlanes {name}", usage, description, allow_abbrev=False)
    parser.add_argument(
        "--rule", choices=RULES, default="strict", metavar="NAME", help=f"{', '.join(RULES)} (default: %(default)s)"
    )
    parser.add_argument(
        "--threads", type=whole_number(1, MAX_THREADS), default=threads, metavar="N", help="(default: %(default)s)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON Lines")
    return parser
