"""`bundle.json`: the options that made a bundle, and which files are its own."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import GeneratorError
from ..pipeline.disk import digest
from ..pipeline.folder import BUNDLE_RECORD

FORMAT_VERSION = 1
_PLAIN_NAME = re.compile(r"\w[\w.-]*", re.ASCII)


@dataclass(frozen=True)
class Record:
    """An empty one stands for a folder that holds no bundle."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    digests: Mapping[str, str] = field(default_factory=dict)  # by file name


def _seal(fields: Mapping[str, Any]) -> str:
    return digest(json.dumps({key: value for key, value in fields.items() if key != "seal"}).encode())


def record_text(stamp: Sequence[str], settings: Mapping[str, Any], files: Mapping[str, str]) -> str:
    """The record cannot list its own digest, so it ends with a digest of its other fields."""
    digests = {name: digest(text.encode()) for name, text in files.items()}
    fields = {"version": FORMAT_VERSION, "stamp": stamp, "options": settings, "sha256": digests}
    return json.dumps(fields | {"seal": _seal(fields)}, indent=1) + "\n"


def read_record(folder: Path) -> Record:
    path = folder / BUNDLE_RECORD
    if not path.exists() and not path.is_symlink():
        return Record()
    try:
        data = path.read_bytes() if path.is_file() else b""
        fields = json.loads(data)
        if fields["version"] != FORMAT_VERSION and "seal" in fields:
            raise GeneratorError(
                f"{path} has version {fields['version']}, and this release reads {FORMAT_VERSION}; use a later release"
            )
        if fields["seal"] == _seal(fields) and all(map(_PLAIN_NAME.fullmatch, fields["sha256"])):
            return Record(dict(fields["options"]), {**fields["sha256"], BUNDLE_RECORD: digest(data)})
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise GeneratorError(f"{path} was edited, or edlanes did not write it; restore it, or give another folder")
