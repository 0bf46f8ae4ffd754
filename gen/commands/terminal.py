"""What the generator's commands print. No text of the user's can drive the terminal or add a line."""

import argparse
import sys
from typing import NoReturn

from ..errors import FormulaError, GeneratorError, printable


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def show(line: str) -> None:
    """One line of a command's result."""
    print(printable(line), flush=True)


def note(line: str) -> None:
    """One line on standard error."""
    print(printable(line), file=sys.stderr, flush=True)


def failure(command: str, error: GeneratorError | OSError) -> int:
    """Prints the error, and gives the exit status for it. A closed pipe is for the caller of the command to handle."""
    if isinstance(error, BrokenPipeError):
        raise error
    for line in f"{command}: {error}".split("\n"):
        note(line)
    return 1 if isinstance(error, FormulaError) else 2
