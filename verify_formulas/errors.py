"""The ways in which a check ends early, and how its message is shown."""

from collections.abc import Iterator
from contextlib import contextmanager

# What Python raises where JSON does not have the shape that its reader expects.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class InputError(Exception):
    """Malformed input or bad usage: exit status 2."""


class ProofError(Exception):
    """A claim is false, or could not be checked: exit status 1."""


class OlderFolderError(Exception):
    """The folder has a layout that the audit does not read: exit status 1. The message says how to upgrade it."""


def printable(text: str) -> str:
    """For the terminal. A file's name or text could otherwise move the cursor, or pass for a line of the report."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def root_cause(error: BaseException) -> str:
    """The message of the first failure, before each caller added its own place to it."""
    message, inner = str(error), error.__context__
    if isinstance(inner, ProofError) and str(inner) and str(inner) in message:
        return root_cause(inner)
    return message


@contextmanager
def failing_at(place: str) -> Iterator[None]:
    """Puts a place, with its punctuation, before the message of a ProofError."""
    try:
        yield
    except ProofError as error:
        raise ProofError(f"{place} {error}") from None


def require(condition: object, message: str) -> None:
    """Fail the current claim unless `condition` holds."""
    if not condition:
        raise ProofError(message)
