"""The ways in which a check ends early."""


class InputError(Exception):
    """Malformed input or bad usage: exit status 2."""


class ProofError(Exception):
    """A claim is false, or could not be checked: exit status 1."""


class OlderFolderError(Exception):
    """The folder has a layout that the audit does not read: exit status 1. The message says how to upgrade it."""


class NotReachedError(ProofError):
    """The folder predates something that a proof needs. Nothing is claimed, and the exit status stays 0."""


def require(condition: object, message: str) -> None:
    """Fail the current claim unless `condition` holds."""
    if not condition:
        raise ProofError(message)
