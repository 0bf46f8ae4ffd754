"""The runtime's public header."""

import re
from collections.abc import Collection
from importlib.metadata import version

from ..descriptions.scheme import Scheme
from .templates import render


def public_header(scheme: Scheme, operations: Collection[str], *, reads_environment: bool) -> str:
    """With the prefix edlanes, and no opening comment."""
    major, minor, patch = version("edlanes").split(".")[:3]
    release = {"MAJOR": major, "MINOR": minor, "PATCH": patch}
    return render(
        "public/edlanes.h", scheme=scheme, ops=operations, release=release, reads_environment=reads_environment
    )


def with_prefix(text: str, prefix: str) -> str:
    """The one change that is made to the runtime's text."""
    return re.sub(r"\b(edlanes|EDLANES)(?=_|\.h\b)", lambda name: prefix if name[0].islower() else prefix.upper(), text)
