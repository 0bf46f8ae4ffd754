"""Reads a bundle's bundle.json: the options that made it, and the SHA-256 of each of its files."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .errors import MALFORMED, ProofError, require

RECORD = "bundle.json"
_VERSION = 1
_PLAIN_NAME = re.compile(r"\w[\w.-]*", re.ASCII)


class BundleOptions(NamedTuple):
    prefix: str
    backends: tuple[str, ...]
    prime: str
    curve: str  # a name or a file; empty for Ed25519, and with a prime
    ops: tuple[str, ...]
    small: bool
    no_fallback: bool
    language: str
    spelled: str  # all the options, as they would stand on the command line


class Record(NamedTuple):
    options: BundleOptions
    digests: Mapping[str, str]  # by file name

    def matches(self, path: Path) -> bool:
        """A checkout on Windows may change the line ends, and that is no edit."""
        text = path.read_bytes().replace(b"\r\n", b"\n")
        return hashlib.sha256(text).hexdigest() == self.digests[path.name]


def _spelled(name: str, value: object) -> str:
    flag = f"--{name.replace('_', '-')}"
    if value is True:
        return flag
    return f"{flag} {','.join(value) if isinstance(value, list) else value}"


def _options(given: Mapping[str, Any]) -> BundleOptions:
    return BundleOptions(
        prefix=str(given["prefix"]),
        backends=tuple(map(str, given["backend"])),
        prime=str(given["prime"] or ""),
        curve=str(given["curve"] or ""),
        ops=tuple(map(str, given["ops"])),
        small=bool(given["small"]),
        no_fallback=bool(given["no_fallback"]),
        language=str(given["lang"]),
        spelled=" ".join(_spelled(name, value) for name, value in given.items() if value),
    )


def read_record(folder: Path) -> Record:
    """Its seal is not checked, since whoever can rewrite a digest can rewrite that too."""
    try:
        fields = json.loads((folder / RECORD).read_bytes())
        require(fields["version"] == _VERSION, f"it has version {fields['version']}, and this audit reads {_VERSION}")
        record = Record(_options(fields["options"]), dict(fields["sha256"]))
        require(all(map(_PLAIN_NAME.fullmatch, record.digests)), "it lists a file outside the folder; restore it")
    except OSError as error:
        raise ProofError(f"it cannot be read: {error.strerror}") from None
    except MALFORMED as error:
        raise ProofError(f"it is malformed: {error!r}; restore it") from None
    return record
