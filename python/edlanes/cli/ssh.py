"""OpenSSH's lines of keys: a `.pub` file, authorized_keys and known_hosts in sshd(8), allowed signers in ssh-keygen(1).

All have the form `[@marker] [hosts or principals] [options] type base64 [comment]`.
"""

import contextlib
import re
import time
from datetime import UTC, datetime
from typing import NamedTuple

from .errors import SEVERAL_KEYS, UnusableError

_KEY = re.compile(r"(?<!\S)(?:ssh|ecdsa|sk)-\S++[ \t]++AAAA\S++")
_QUOTED = r'"(?:\\"|[^"])*+"'
_FIELD = re.compile(rf'(?:{_QUOTED}|[^\s"])++')
_OPTION = re.compile(rf'(?:{_QUOTED}|[^,"])++')
# The fields up to the first key that is not inside quotes.
_LINE = re.compile(rf"\s*+(?P<before>(?:(?!{_KEY.pattern}){_FIELD.pattern}\s++)*+)(?P<key>{_KEY.pattern})")
_MOST_FIELDS = 2  # before the key, on a line with no marker
_TIME = re.compile(r"(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?(Z|UTC)?", re.ASCII | re.IGNORECASE)

# A specification for `ssh-keygen -k` revokes the key after each of these.
_REVOCATIONS = ("@revoked", "key:", "sha1:", "sha256:")
_AUTHORITIES = ("@cert-authority", "cert-authority")


class KeyLine(NamedTuple):
    fields: list[str]  # those before the key
    key: str  # its type and its base64

    def check_in_force(self) -> None:
        """Raises UnusableError unless the line lets its key check signatures today."""
        options = [option.partition("=") for field in self.fields for option in _OPTION.findall(field.lower())]
        for name, _, value in options:
            if name in _REVOCATIONS:
                raise UnusableError(f"is an SSH key that is revoked, by `{name}`")
            if name in _AUTHORITIES:
                raise UnusableError(f"is an SSH key marked `{name}`, which is trusted only to sign certificates")
            if name in ("expiry-time", "valid-before") and _seconds(name, value) < time.time():
                raise UnusableError(f"is an SSH key that has expired, by its `{name}`")
            if name == "valid-after" and _seconds(name, value) > time.time():
                raise UnusableError(f"is an SSH key that is not valid yet, by its `{name}`")
        if any(field.startswith("#") for field in self.fields):
            raise UnusableError("is an SSH key that is commented out")
        if len(self.fields) > _MOST_FIELDS or any(field.startswith("@") for field in self.fields):
            raise UnusableError("has words or a marker before its SSH key that are in none of OpenSSH's formats")


def key_lines(text: str) -> list[KeyLine]:
    """The lines that hold a key. Comment lines have been taken out."""
    return [_parse(line) for line in re.split(r"[\r\n]", text.replace("\ufeff", "")) if _KEY.search(line)]


def _parse(line: str) -> KeyLine:
    found = _LINE.match(line)
    if found is None:
        raise UnusableError("has an SSH key inside quotation marks; one of them may be missing")
    algorithm, blob = found["key"].split()
    if "-cert-" in algorithm:
        raise UnusableError("is an SSH certificate, whose authority and terms are not checked here; give a plain key")
    if _KEY.search(line, found.end()):  # a line end is missing
        raise UnusableError(SEVERAL_KEYS)
    return KeyLine(_FIELD.findall(found["before"]), f"{algorithm} {blob}")


def _seconds(option: str, value: str) -> float:
    """A time is local unless it says that it is UTC."""
    if found := _TIME.fullmatch(value.strip('"')):
        *numbers, zone = found.groups()
        year, month, day, hour, minute, second = (int(number or 0) for number in numbers)
        with contextlib.suppress(ValueError, OverflowError, OSError):
            return datetime(year, month, day, hour, minute, second, tzinfo=UTC if zone else None).timestamp()
    raise UnusableError(f"is an SSH key whose `{option}` is not a time as YYYYMMDD[Z] or YYYYMMDDHHMM[SS][Z]")
