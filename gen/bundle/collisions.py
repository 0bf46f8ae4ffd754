"""Refuses a prefix that turns one of a bundle's names into another that the same C file has.

For example, the prefix `key` turns EDLANES_FINDINGS into KEY_FINDINGS, which the file of key sets defines for itself.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..errors import GeneratorError
from ..printers.public import with_prefix

_INCLUDE = re.compile(r'^#\s*include "(.+)"', re.MULTILINE)
_COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_DIRECTIVE = re.compile(r"^#(?:\\\n|.)*", re.MULTILINE)
_MACRO = re.compile(r"^#\s*define (\w+)", re.MULTILINE)
_TOKEN = re.compile(r"\benum\s*\w*\s*\{|\w+|[(){}\[\]]")


class _Names(NamedTuple):
    """Those of one file, as the bundle has it."""

    includes: list[str]
    prefixed: set[str]
    unprefixed: set[str]


def check_prefix(prefix: str, written: Mapping[str, str], generated: Mapping[str, str]) -> None:
    """`written` has the runtime and the self-test under the prefix edlanes, and `generated` the rest under this one."""
    files = {with_prefix(name, prefix): _written_names(text, prefix) for name, text in written.items()}
    files |= {name: _generated_names(text, prefix) for name, text in generated.items() if name.endswith(".h")}
    for source in (name for name in files if name.endswith(".c")):
        unit = _included(source, files)
        prefixed = {word for each in unit for word in each.prefixed}
        unprefixed = {word for each in unit for word in each.unprefixed}
        if twice := prefixed & unprefixed:
            raise GeneratorError(
                f"prefix {prefix!r} would give {min(twice)} two meanings in {source}; give one such as {prefix}_lanes"
            )


def _written_names(text: str, prefix: str) -> _Names:
    includes = [with_prefix(name, prefix) for name in _INCLUDE.findall(text)]
    prefixed = {with_prefix(word, prefix) for word in _words(text) if _has_prefix(word)}
    return _Names(includes, prefixed, _file_scope(text))


def _generated_names(text: str, prefix: str) -> _Names:
    prefixed = {word for word in _words(text) if word.startswith((f"{prefix}_", f"{prefix.upper()}_"))}
    return _Names(_INCLUDE.findall(text), prefixed, set())


def _has_prefix(word: str) -> bool:
    return word.startswith(("edlanes_", "EDLANES_"))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", _COMMENT_OR_STRING.sub(" ", text)))


def _file_scope(text: str) -> set[str]:
    """The words outside all brackets but an enum's, and the macros. A local name or a member may hide another."""
    code = _COMMENT_OR_STRING.sub(" ", text)
    words = set(_MACRO.findall(code))
    brackets: list[str] = []
    for token in _TOKEN.findall(_DIRECTIVE.sub("", code)):
        if token[-1] in "({[":
            brackets.append(token)
        elif token in ")}]":
            del brackets[-1:]
        elif all(each.startswith("enum") for each in brackets):
            words.add(token)
    return {word for word in words if not _has_prefix(word)}


def _included(source: str, files: Mapping[str, _Names]) -> list[_Names]:
    """The file, and all of the bundle that it includes."""
    unit = [source]
    for name in unit:
        unit += [each for each in files[name].includes if each in files and each not in unit]
    return [files[name] for name in unit]
