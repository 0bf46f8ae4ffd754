"""Records on their way from a reader to the library."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from .._columns import KEY_BYTES, SIGNATURE_BYTES
from .fields import Layout, Schema

LABEL_LIMIT = 1 << 16


def _label(value: object) -> str | None:
    return (str(value)[:LABEL_LIMIT] or None) if type(value) in (str, Decimal) else None


class Batch:
    """Consecutive records of one input."""

    def __init__(self, schema: Schema, unit: str = "line") -> None:
        self.unit = unit
        # For every record: where it is, counted in `unit`, and the name it gives itself.
        self.places: list[int] = []
        self.labels: list[str | None] = []
        # For the malformed ones, by position in the batch.
        self.problems: dict[int, str] = {}
        # For the others.
        self.keys: list[bytes] = []
        self.messages: list[bytes] = []
        self.signatures: list[bytes] = []

        self._fields = schema.fields
        self._decoders = [field.decoder for field in schema.fields]

    def add(self, place: int, values: Sequence[Any], layout: Layout) -> None:
        """This runs for every record, so it asks what was wrong only once something is."""
        key_at, message_at, signature_at, label_at = layout
        decode_key, decode_message, decode_signature = self._decoders
        label = None if label_at is None else _label(values[label_at])
        try:
            try:
                key = decode_key(values[key_at])
            except (ValueError, TypeError):
                key = b""
            if len(key) != KEY_BYTES:  # it may be in a form that says what it is
                key = self._fields[0].decode(values[key_at])
            message = decode_message(values[message_at])
            signature = decode_signature(values[signature_at])
            decoded = len(key) == KEY_BYTES and len(signature) == SIGNATURE_BYTES
        except (ValueError, TypeError, AttributeError):  # the last two: a JSON value that is no string
            decoded = False
        if decoded:
            self.places.append(place)
            self.labels.append(label)
            self.keys.append(key)
            self.messages.append(message)
            self.signatures.append(signature)
        else:
            problems = (field.problem(values[at]) for field, at in zip(self._fields, layout[:3], strict=True))
            self.refuse(place, "; ".join(filter(None, problems)), label)

    def add_columns(self, first_place: int, columns: list[list[str]], layout: Layout) -> None:
        """The same as `add` for each row, and quicker when all of them decode."""
        try:
            keys, messages, signatures = (
                list(map(decode, columns[at])) for decode, at in zip(self._decoders, layout[:3], strict=True)
            )
            decoded = set(map(len, keys)) == {KEY_BYTES} and set(map(len, signatures)) == {SIGNATURE_BYTES}
        except ValueError:
            decoded = False
        if decoded:
            self.places += range(first_place, first_place + len(keys))
            self.labels += [None] * len(keys) if layout.label is None else map(_label, columns[layout.label])
            self.keys += keys
            self.messages += messages
            self.signatures += signatures
        else:
            for place, values in enumerate(zip(*columns, strict=True), first_place):
                self.add(place, values, layout)

    def refuse(self, place: int, cause: str, label: str | None = None) -> None:
        self.problems[len(self.places)] = cause
        self.places.append(place)
        self.labels.append(label)
