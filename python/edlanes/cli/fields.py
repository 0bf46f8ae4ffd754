"""The three fields of a record: where to find each among a file's names, and how to decode it."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from .._columns import KEY_BYTES, SIGNATURE_BYTES
from .._variants import DIGEST_BYTES
from .digests import decode_digest
from .encodings import DECODERS, SHORT_DECODERS, SHORT_LIMIT, fitting_encodings
from .errors import RecordError, UnusableError, listed, quoted
from .keys import decode_key, der_encodings


class Role(NamedTuple):
    option: str  # as in --OPTION-field and --OPTION-encoding
    default_name: str
    size: int | None


KEY = Role("key", "public_key", KEY_BYTES)
MESSAGE = Role("message", "message", None)
DIGEST = MESSAGE._replace(size=DIGEST_BYTES)  # in its place, under --prehashed
SIGNATURE = Role("signature", "signature", SIGNATURE_BYTES)
ROLES = (KEY, MESSAGE, SIGNATURE)

_JSON_KINDS = {
    type(None): "null",
    bool: "true or false",
    str: "a string",
    list: "an array",
    dict: "an array",  # by index, where some elements were not kept
    tuple: "an object",  # as pairs, which keeps repeated names
}
_PUNCTUATION = re.compile(r"[\W_]+")
_NOT_UNICODE = re.compile(r"[\udc80-\udcff]")
_NAME_LIMIT = 1000


def json_kind(value: object) -> str:
    return _JSON_KINDS.get(type(value), "a number")


def simplified(name: str) -> str:
    """`Public Key`, `publicKey` and `public_key` are one name."""
    if len(name) > _NAME_LIMIT:
        return name
    return _PUNCTUATION.sub("", name.casefold()) or name


def _positions(wanted: str, names: Sequence[str]) -> list[int]:
    simple = simplified(wanted)
    return [index for index, name in enumerate(names) if simplified(name) == simple]


class Field(NamedTuple):
    role: Role
    encoding: str = "hex"
    given_name: str | None = None

    @property
    def name(self) -> str:
        return self.role.default_name if self.given_name is None else self.given_name

    def positions(self, names: Sequence[str]) -> list[int]:
        """A name from the command line prefers its exact spelling, which is how to choose among similar ones."""
        exact = [index for index, name in enumerate(names) if name == self.given_name]
        return exact or _positions(self.name, names)

    @property
    def decoder(self) -> Callable[[str], bytes]:
        """All of `decode`, but for the forms of a key that say what they are."""
        if self.role is DIGEST:
            return partial(decode_digest, encoding=self.encoding)
        return (DECODERS if self.role is MESSAGE else SHORT_DECODERS)[self.encoding]

    def decode(self, value: Any) -> bytes:
        return decode_key(value, self.encoding) if self.role is KEY else self.decoder(value)

    def fits(self, text: str) -> bool:
        try:
            return len(self.decode(text)) == self.role.size
        except ValueError:
            return False

    def suggestion(self, text: str) -> str:
        encodings = fitting_encodings(text, self.role.size) or (der_encodings(text) if self.role is KEY else [])
        if options := [f"--{self.role.option}-encoding {name}" for name in encodings]:
            return f" (try {' or '.join(options)})"
        return " (remove the space before the quote)" if text.startswith(' "') else ""

    def problem(self, value: Any) -> str | None:
        """Why the value does not decode, if it does not."""
        if not isinstance(value, (str, tuple) if self.role is KEY else str):
            return f"{self.name} is {json_kind(value)}, not a string"
        try:
            size = len(self.decode(value))
        except UnusableError as error:
            advice = self.suggestion(str(value)) if self.role is DIGEST else ""
            return f"{self.name} {error}{advice}"
        except ValueError as error:
            cause = f"is not {self.encoding}: {error}"
        else:
            if self.role.size in (size, None):
                return None
            cause = f"is {size} bytes as {self.encoding}, not {self.role.size}"
        if self.role.size is not None and len(value) > SHORT_LIMIT:
            cause = f"is {len(value):,} characters long, too long for {self.role.size} bytes as {self.encoding}"
        return f"{self.name} {cause}{self.suggestion(str(value))}"


class Layout(NamedTuple):
    """Positions among a record's values."""

    key: int
    message: int
    signature: int
    label: int | None


class Schema(NamedTuple):
    fields: tuple[Field, ...]  # in the order of ROLES
    label: str = "name"  # an optional field that is shown beside the verdict

    @property
    def paths(self) -> list[str]:
        return [*(field.name for field in self.fields), self.label]

    def is_record(self, names: Sequence[str]) -> bool:
        """Whether an object with these members has each field, or the start of its path."""
        present = set(map(simplified, names))
        return all(
            simplified(field.name) in present or simplified(field.name.partition(".")[0]) in present
            for field in self.fields
        )

    def count_present(self, names: Sequence[str]) -> int:
        return sum(bool(field.positions(names)) for field in self.fields)

    def layout(self, names: Sequence[str]) -> Layout:
        """Refuses a field that is there twice, since whatever reads the file next might take the other value."""
        found = [field.positions(names) for field in self.fields]
        if missing := [field for field, positions in zip(self.fields, found, strict=True) if not positions]:
            if any(map(_NOT_UNICODE.search, names)):
                raise RecordError("a name is not UTF-8, but perhaps Windows-1252; save the file as UTF-8")
            options = " and ".join(f"--{field.role.option}-field NAME" for field in missing)
            present = f"among {listed(names)}; choose with {options}" if names else "in an empty object"
            raise RecordError(f"no {' or '.join(field.name for field in missing)} {present}")
        for field, positions in zip(self.fields, found, strict=True):
            if len(positions) > 1:
                spellings = [names[position] for position in positions]
                remedy = f"choose with --{field.role.option}-field NAME" if len(set(spellings)) > 1 else "keep one"
                raise RecordError(f"{quoted(field.name)} is there more than once, as {listed(spellings)}; {remedy}")
        (key,), (message,), (signature,) = found
        return Layout(key, message, signature, next(iter(_positions(self.label, names)), None))
