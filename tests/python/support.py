"""Records with known verdicts, and ways to write them down."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from ..harness.paths import environment
from ..harness.reference import sign

COMMAND = Path(sys.executable).with_name("edlanes")
FIELDS = ("public_key", "message", "signature")
# A child's peak starts from its parent's, so the parent must be smaller than pytest is.
MEASURE = """import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))"""

GOOD = sign(bytes(32), b"\xfb\xff first")
SECRET = Ed25519PrivateKey.from_private_bytes(bytes(32))  # the signer of GOOD
EMPTY = sign(bytes([1]) * 32, b"")
FORGED = GOOD._replace(message=b"forged")
ITEMS = [GOOD, FORGED, EMPTY]
VERDICTS = ["valid", "invalid", "valid"]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return self.out.splitlines()

    @property
    def verdicts(self):
        return [line.split()[0] for line in self.lines]


def columns(items):
    return [[getattr(item, field) for item in items] for field in FIELDS]


def record(item, encode=bytes.hex, **changes):
    return {field: encode(getattr(item, field)) for field in FIELDS} | changes


RECORDS = [record(item) for item in ITEMS]
OK, BAD = json.dumps(record(GOOD)), json.dumps(record(FORGED))


def json_lines(records=RECORDS):
    return "".join(json.dumps(entry) + "\n" for entry in records)


def table(records=RECORDS, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, records[0], **{"lineterminator": "\n", **dialect})
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def detached_options(folder, key, signature):
    """Writes the two files, and gives the options that name them."""
    (folder / "key").write_bytes(key)
    (folder / "signature").write_bytes(signature)
    return "--key", folder / "key", "--signature", folder / "signature"


def python(code, **variables):
    done = subprocess.run([sys.executable, "-c", code], env=environment(**variables), capture_output=True, text=True)
    return done.stdout + done.stderr
