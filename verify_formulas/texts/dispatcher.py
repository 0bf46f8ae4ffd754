"""Reads the values in the table of backends that the generator may choose. `headers/table.py` checks all the rest."""

import re

from .headers import Headers

Fields = dict[str, str]


def read_table(headers: Headers) -> dict[str, Fields]:
    """Each backend's fields, in the table's order. A folder without a curve has none."""
    entries = re.findall(r'\{\s*\.name = "(\w+)",([^#]*)', headers.text)
    return {name: dict(re.findall(r"\.(\w+) = (\{.*?\}|[^,]+),", fields)) for name, fields in entries}
