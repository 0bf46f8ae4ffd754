"""Edits a folder as a faulty generator might, and asks the audit about it."""

import hashlib
import json
import re
from typing import NamedTuple

from edlanes.verify_formulas.command import main


class Audited(NamedTuple):
    status: int
    text: str

    @property
    def faults(self):
        return [line for line in self.text.splitlines() if line.startswith("FAILED")]


def audit(capsys, *arguments):
    capsys.readouterr()
    status = main([str(each) for each in arguments])
    return Audited(status, capsys.readouterr().out)


def change_json(path, change):
    fields = json.loads(path.read_text())
    change(fields)
    path.write_text(json.dumps(fields))


def substitute(path, pattern, replacement, count=1):
    text, found = re.subn(pattern, replacement, path.read_text(), count=count)
    assert found, pattern
    path.write_text(text)


def record_anew(folder):
    """Makes bundle.json list the folder as it is, so that no checksum gives an edit away."""
    paths = (path for path in folder.iterdir() if path.name != "bundle.json")
    digests = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
    change_json(folder / "bundle.json", lambda record: record.update(sha256=digests))
