"""Reads the generated headers and tables, and refuses any text that compilers could cut up differently.

What the headers must say is in the package `headers`.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from ..errors import failing_at, require
from .lines import RESERVED, read, refuse, without_c_comments
from .statements import Expected, compare, logical_lines

_SYSTEM = ("stdint.h", "stddef.h")


@dataclass(frozen=True)
class Header:
    path: Path
    with_comments: str
    code: str  # on the same lines

    def require_to_be(self, expected: Expected) -> None:
        with failing_at(f"{self.path.name},"):
            compare(self.code, self.path.name.replace(".", "_").upper(), expected)


@dataclass(frozen=True)
class Headers:
    prefix: str
    kernels: Header  # for users
    backends: Header  # for the runtime
    text: str  # the code of both, with single spaces and no empty lines

    def needs(self, backend: str) -> set[str]:
        """The features of the CPU that a comment gives for a backend."""
        lists = re.findall(rf"/\* {backend}: needs ([\w, ]+) \*/", self.kernels.with_comments)
        return set(lists[0].split(", ")) if len(lists) == 1 else set()


def _read_header(path: Path, includes: tuple[str, ...]) -> Header:
    with failing_at(f"{path.name},"):
        text = read(path, continued=True)
        code = without_c_comments(text)
        refuse(code, r"[^\0-~]|%:|<[%:]|'|\\(?!\n)|\w\\\n", "compilers may differ over `{}`")
        known = "|".join(map(re.escape, includes))
        refuse(code, rf"#\s*include(?!\s*(?:{known})).*", "it may not have `{}`")
        refuse(re.sub(r"(?m)^[ \t]*#(?:.*\\\n)*.*", _same_lines, code), RESERVED, "a compiler may replace `{}`")
    return Header(path, text, code)


def _same_lines(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def require_system_header(folder: Path, name: str) -> None:
    require(not (folder / name).exists(), f"the folder's {name} could be read in place of the system's")


def read_headers(folder: Path, prefix: str) -> Headers:
    for name in _SYSTEM:
        require_system_header(folder, name)
    kernels = _read_header(folder / f"{prefix}_kernels.h", ("<stdint.h>",))
    backends = _read_header(folder / f"{prefix}_backends.h", ("<stddef.h>", f'"{prefix}_kernels.h"'))
    text = "".join(f"{line.text}\n" for each in (kernels, backends) for line in logical_lines(each.code))
    return Headers(prefix, kernels, backends, text)


def check_tables(path: Path, headers: Headers) -> None:
    """The file may only include the headers, and define arrays of plain numbers."""
    text = without_c_comments(read(path))
    first = f"_Alignas|{headers.prefix.upper()}_ALIGNED"
    words = r"(?:\s*+(?:0x[0-9a-f]{1,16}+|0)(?:ULL|ull)?+\s*+(?:,|(?=\})))*+\s*+"
    parts = re.compile(
        rf'\s*(?:#include "{headers.prefix}_backends\.h"\s*?\n'
        rf"|(?:(?:{first})(?:\(\w+\))?\s+)*const uint64_t ({headers.prefix}_\w+)\[\d+\] = \{{{words}(\}};)?)"
    )
    at, name = 0, ""
    while (found := parts.match(text, at)) and (not name or text[at - 1] == ";"):
        at, name = found.end(), found[1] or ""
    where = f"{name}: " if name and text[at - 1] != ";" else ""
    refuse("\n" * text.count("\n", 0, at) + text[at:], r"\S.{0,40}", f"{where}`{{}}` is no array of plain numbers")
