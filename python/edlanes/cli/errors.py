"""The ways in which input can be bad, and how to show a piece of it."""

import argparse
from collections.abc import Sequence
from typing import NoReturn

ECHO_LIMIT = 100
SEVERAL_KEYS = "holds several keys; give one"


class InputError(Exception):
    """The input as a whole cannot be used."""


class RecordError(Exception):
    """One record is malformed. The others still get their verdicts."""


class UnusableError(ValueError):
    """What is wrong with a key, a signature or a digest, as the rest of a sentence that starts with its name."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse repeats the arguments that it does not know just as they were given."""
        super().error(escaped(message))


def escaped(message: str) -> str:
    """A message on one line, with Python's escapes for terminal controls and direction marks."""
    if message.isprintable():
        return message
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in message)


def quoted(text: str) -> str:
    """Text from a file, short and on one line. `repr` escapes terminal controls and direction marks."""
    return repr(text) if len(text) <= ECHO_LIMIT else f"{text[:ECHO_LIMIT]!r}..."


def listed(names: Sequence[str], limit: int = 8) -> str:
    return ", ".join(map(quoted, names[:limit])) + (", ..." if len(names) > limit else "")
