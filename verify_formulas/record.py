"""Reads a bundle's bundle.json: the options that made it, and the SHA-256 of each of its files."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .errors import ProofError, require

RECORD = "bundle.json"
_VERSION = 1
_PLAIN_NAME = re.compile(r"\w[\w.-]*", re.ASCII)


class Record(NamedTuple):
    options: Mapping[str, Any]  # by the name of the flag, with underscores for its hyphens
    digests: Mapping[str, str]  # by file name

    def matches(self, path: Path) -> bool:
        """A checkout on Windows may change the line ends, and that is no edit."""
        text = path.read_bytes().replace(b"\r\n", b"\n")
        return hashlib.sha256(text).hexdigest() == self.digests[path.name]


def read_record(folder: Path) -> Record | None:
    """None if the folder has none. Its seal is not checked: whoever can rewrite a digest can rewrite that too."""
    path = folder / RECORD
    if not path.is_file():
        return None
    try:
        fields = json.loads(path.read_bytes())
        require(fields["version"] == _VERSION, f"it has version {fields['version']}, and this audit reads {_VERSION}")
        record = Record(dict(fields["options"]), dict(fields["sha256"]))
        require(all(map(_PLAIN_NAME.fullmatch, record.digests)), "it lists a file outside the folder; restore it")
    except OSError as error:
        raise ProofError(f"it cannot be read: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ProofError(f"it is malformed: {error!r}; restore it") from None
    return record
