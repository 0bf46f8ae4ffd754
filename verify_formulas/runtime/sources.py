"""The runtime's files, and the public functions in them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..manifest import Manifest
from ..record import RECORD

OWN_RUNTIME = Path(__file__).parents[2] / "runtime"  # beside the audit, in a checkout and in a wheel alike
_LIBRARY_FOLDERS = ("host", "hash", "secrets", "eddsa", "batches", "points")
# The harnesses stand in for these C files.
_MODELLED = ("choice", "vector_choice", "environment", "cpu", "random", "wipe")
_NOT_RUNTIME = ("self_test", "tables")
# Code that has one of these names, after the prefix, is a runtime.
_RUNTIME_NAMES = ("default_choice", "choose", "status", "verify", "verify_many", "sign", "x25519_many", "dsm_many")
COMMENT_OR_LITERAL = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//[^\n]*|/\*.*?\*/""", re.DOTALL)


def with_prefix(text: str, prefix: str) -> str:
    return re.sub(r"\b(edlanes|EDLANES)(?=_|\.h\b)", lambda name: prefix if name[0].islower() else prefix.upper(), text)


def _library_files() -> list[Path]:
    """The library's runtime, without its public header."""
    return sorted(path for folder in _LIBRARY_FOLDERS for path in (OWN_RUNTIME / folder).glob("*.[ch]"))


def with_includes(names: Iterable[str], texts: Mapping[str, str]) -> list[str]:
    """These files, what they include, and the C file of each header. A function that is left out fails when called."""
    found: dict[str, None] = {}

    def visit(name: str) -> None:
        if name in texts and name not in found:
            found[name] = None
            for other in (*re.findall(r'include\s*"([^"\n]+)"', texts[name]), f"{name[:-2]}.c"):
                visit(other)

    for name in names:
        visit(name)
    return list(found)


@dataclass(frozen=True)
class Runtime:
    """A bundle's own runtime, or else the one that `make` builds with the folder."""

    manifest: Manifest

    @property
    def prefix(self) -> str:
        return self.manifest.prefix

    @property
    def table(self) -> str:
        """The name of the generated header that lists the kernels."""
        return f"{self.prefix}_backends.h"

    @property
    def generated(self) -> tuple[str, str]:
        return self.table, f"{self.prefix}_kernels.h"

    @cached_property
    def is_bundled(self) -> bool:
        """Any one of its files is enough, so that deleting some cannot send the audit to other sources."""
        names = (RECORD, *(with_prefix(path.name, self.prefix) for path in _library_files()))
        return any((self.manifest.folder / name).exists() for name in names)

    @cached_property
    def paths(self) -> dict[str, Path]:
        """Every C file and header, by the name under which it is included."""
        takes_own = not self.is_bundled and "hash" in self.manifest.options.sets  # it builds with no other folder
        own = [OWN_RUNTIME / "edlanes.h", *_library_files()] if takes_own else []
        bundled = sorted(self.manifest.folder.glob(f"{self.prefix}[._]*"))
        return {
            **{with_prefix(path.name, self.prefix): path for path in own},
            **{path.name: path for path in bundled if path.suffix in (".c", ".h") and path.is_file()},
        }

    def spelt(self, text: str, name: str) -> str:
        """A file's text under the folder's prefix."""
        return with_prefix(text, self.prefix) if self.paths[name].is_relative_to(OWN_RUNTIME) else text

    def _read(self, names: Iterable[str]) -> Iterator[tuple[str, str]]:
        for name in names:
            yield name, self.spelt(self.paths[name].read_text(encoding="utf-8-sig", errors="replace"), name)

    def _others(self, *stems: str) -> Iterator[str]:
        left_out = {f"{self.prefix}_{stem}.c" for stem in (*stems, *self.manifest.backends)}
        return (name for name in self.paths if name not in left_out)

    @cached_property
    def texts(self) -> dict[str, str]:
        """The files that CBMC may be given."""
        return dict(self._read(self._others(*_MODELLED, *_NOT_RUNTIME)))

    @cached_property
    def names(self) -> set[str]:
        """What follows the prefix in any name that the code has, however and wherever it is written."""
        code = (COMMENT_OR_LITERAL.sub(" ", text.replace("\\\n", "")) for _, text in self._read(self._others("tables")))
        return {name for text in code for name in re.findall(rf"\b{self.prefix}_(\w+)", text)}

    @property
    def exists(self) -> bool:
        """A folder of bare kernels has none."""
        return f"{self.prefix}.h" in self.paths or not self.names.isdisjoint(_RUNTIME_NAMES)

    @cached_property
    def public(self) -> list[str]:
        """The functions of the public header, without the prefix."""
        return re.findall(rf"_API [^;(\n]*\b{self.prefix}_(\w+)\(", self.texts.get(f"{self.prefix}.h", ""))

    @cached_property
    def _defining_files(self) -> dict[str, str]:
        """The C file that defines each function, by its name without the prefix."""
        definition = rf"(?m)^\w[^(\n]*\b{self.prefix}_(\w+)\([^;{{]*\{{"
        sources = ((name, text) for name, text in self.texts.items() if name.endswith(".c"))
        return {function: name for name, text in sources for function in re.findall(definition, text)}

    def files_for(self, functions: Iterable[str]) -> list[str]:
        """All the files that these public functions need: those that they include, and those that they call into."""
        wanted, files = set(functions), list[str]()
        while True:
            defining = [self._defining_files[each] for each in sorted(wanted) if each in self._defining_files]
            found = with_includes([*defining, f"{self.prefix}_dispatch.h"], self.texts)
            if len(found) == len(files):
                return found
            files = found
            for name in files:
                wanted.update(re.findall(rf"\b{self.prefix}_(\w+)", self.texts[name]) if name.endswith(".c") else ())
