"""Reads a generated folder's manifest.json. See docs/manifest.md."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from .errors import MALFORMED, InputError, OlderFolderError, ProofError, require
from .formulas.domain import KNOWN, Domain, EdwardsDomain
from .formulas.named_curves import MAX_PRIME_BITS
from .proofs.claims import Bounds, Layout
from .upgrade import upgrade_advice

VERSION = 2
MAIN, FORMULAS = "manifest.json", "formulas"
_NAME = re.compile(r"[a-z0-9_]+", re.IGNORECASE | re.ASCII)  # a part of a symbol
_ROLES = ("field", "curve")  # of the families of kernels
_SUFFIXES = {"c": ".c", "go": ".go", "rust": ".rs"}
Json = Mapping[str, Any]


class Options(NamedTuple):
    """What the generator was asked for. The kernels that each backend must have follow from these."""

    sets: tuple[str, ...]  # of kernels, as theorem/required.py names them
    small: bool
    fallback: bool  # without it, the backend in C only serves the others
    language: str = "c"


@dataclass(frozen=True)
class Manifest:
    folder: Path
    prefix: str
    prime: int
    families: Mapping[str, str]
    constants: Mapping[str, int]
    backends: Mapping[str, Json]
    options: Options
    name: str = MAIN
    others: tuple[str, ...] = ()  # the prefixes of the folder's other manifests
    formulas: Mapping[str, str] = field(default_factory=dict)  # each one's text, where it has no file
    curve: Domain | None = None

    @property
    def is_bundle(self) -> bool:
        """Only a bundle's manifest holds the formulas."""
        return bool(self.formulas)

    def symbol_start(self, role: str, backend: str) -> str:
        """What stands before a kernel's name in its symbol. `role` is "field" or "curve"."""
        return f"{self.prefix}_{self.families.get(role)}_{backend}_"

    def symbol_pattern(self, backends: Iterable[str]) -> re.Pattern[str]:
        """Matches the symbol of any kernel of these backends."""
        return re.compile(rf"{self.prefix}_(?:{'|'.join(self.families.values())})_(?:{'|'.join(backends)})_\w+")

    def layout(self, backend: str, lanes: int) -> Layout:
        described = self.backends[backend]
        require(described["lanes"] == lanes, f"the manifest does not give {backend} its {lanes} lanes")
        positions, shift = tuple(map(int, described["positions"])), int(described.get("shift", 0))
        return Layout(self.prime, lanes, positions, self.curve, shift)

    def files(self, *suffixes: str) -> list[Path]:
        """Each file belongs to the manifest with the longest prefix that fits, or else to the main one."""

        def is_own(name: str) -> bool:
            fitting = [each for each in (self.prefix, *self.others) if name.startswith((f"{each}_", f"{each}."))]
            return max(fitting, key=len) == self.prefix if fitting else self.name == MAIN

        return sorted(path for path in self.folder.iterdir() if path.suffix in suffixes and is_own(path.name))

    def headers(self) -> list[Path]:
        return [self.folder / f"{self.prefix}_{name}.h" for name in ("kernels", "backends")]

    def printed_source(self, backend: str) -> Path:
        return self.folder / f"{self.prefix}_{backend}{_SUFFIXES[self.options.language]}"

    @property
    def tables_source(self) -> Path:
        return self.printed_source("tables")

    def formula_paths(self) -> dict[str, Path]:
        """formulas/NAME.txt, or for a second prefix PREFIX_formula_NAME.txt. A bundle has no such files."""
        if self.is_bundle:
            return {}
        flat = f"{self.prefix}_formula_"
        paths = [*(self.folder / FORMULAS).glob("*.txt")] if self.name == MAIN else []
        paths += (path for path in self.files(".txt") if path.name.startswith(flat))
        return {path.stem.removeprefix(flat): path for path in sorted(paths)}


def read_manifests(folder: Path) -> list[Manifest]:
    """A second prime in a folder has PREFIX_manifest.json."""
    found, older = [], []
    for name in (MAIN, *sorted(path.name for path in folder.glob(f"*_{MAIN}"))):
        try:
            found.append(read_manifest(folder, name))
        except OlderFolderError as error:
            older.append(str(error))
    if older:
        raise OlderFolderError("; and ".join(older))
    prefixes = [each.prefix for each in found]
    if len(set(prefixes)) < len(prefixes):
        raise InputError(f"two manifests in {folder} have the same prefix; remove the stale one")
    return [replace(each, others=tuple(other for other in prefixes if other != each.prefix)) for each in found]


def _curve(data: Json) -> Domain | None:
    """The curves with names are the audit's own. Any other is the manifest's, and `Domain.check` tests it."""
    if not (name := data["families"].get("curve")):
        return None
    if "curve" not in data:
        return KNOWN[name]
    a, d, x, y, cofactor = (int(data["curve"][key], 16) for key in ("a", "d", "base_x", "base_y", "cofactor"))
    prime, order = int(data["prime"], 16), int(data["order"], 16)
    if not all(0 < each < 1 << MAX_PRIME_BITS for each in (prime, order, cofactor)):
        raise ValueError("the curve's prime, order or cofactor is out of range")
    return EdwardsDomain(name=str(name), prime=prime, order=order, cofactor=cofactor, a=a, d=d, base_x=x, base_y=y)


def _name(value: object) -> str:
    if not isinstance(value, str) or not _NAME.fullmatch(value):
        raise ValueError(f"{value} cannot be part of a symbol")
    return value


def _families(data: Json) -> dict[str, str]:
    if unknown := [role for role in data if role not in _ROLES]:
        raise ValueError(f"the audit knows no family called {unknown[0]}")
    return {role: _name(name) for role, name in data.items() if name}


def _options(data: Json) -> Options:
    if (language := data.get("language", "c")) not in _SUFFIXES:
        raise ValueError(f"the audit knows no language called {language}")
    return Options(tuple(map(str, data["sets"])), bool(data["small"]), bool(data["fallback"]), language)


def read_manifest(folder: Path, name: str = MAIN) -> Manifest:
    path = folder / name
    try:
        data = json.loads(path.read_text(encoding="utf-8"))
        if data["version"] == 1:
            layout = f"{name} has version 1, and this audit reads version {VERSION}"
            raise OlderFolderError(f"an older release wrote this folder: {layout}; {upgrade_advice(folder, data)}")
        if data["version"] != VERSION:
            raise InputError(f"{path} has version {data['version']}, and this audit reads version {VERSION}")
        return Manifest(
            folder,
            _name(data["prefix"]),
            int(data["prime"], 16),
            _families(data["families"]),
            {name: int(value, 16) for name, value in data["constants"].items()},
            {backend: dict(described) for backend, described in data["backends"].items()},
            _options(data["options"]),
            name,
            formulas={each: "\n".join(lines) for each, lines in data.get(FORMULAS, {}).items()},
            curve=_curve(data),
        )
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give a folder that `edlanes generate` wrote") from None
    except MALFORMED as error:
        raise InputError(f"{path} is malformed: {error!r}") from None


@contextmanager
def reading_backends() -> Iterator[None]:
    """A backend's description stays JSON until a check reads it. If it has the wrong shape, that check fails."""
    try:
        yield
    except MALFORMED as error:
        raise ProofError(f"the manifest is malformed: {error!r}") from None


def read_stacks(backend: Json) -> dict[str, int]:
    """The bytes of stack that each export may take, by its symbol. Those of a backend in C have no figure."""
    with reading_backends():
        return {symbol: int(export["stack"] or 0) for symbol, export in backend["exports"].items()}


def statements(body: list[Json]) -> Iterator[Json]:
    for statement in body:
        yield statement
        yield from statements([*statement.get("body", ()), *statement.get("between", ())])


def read_bounds(backend: Json) -> dict[str, Bounds]:
    named = {name: tuple(map(int, bounds)) for name, bounds in backend["bounds"].items()}
    for name, bounds in named.items():
        fits = len(bounds) == len(backend["positions"]) and all(0 <= bound < 1 << 64 for bound in bounds)
        require(fits, f"the bounds {name} are malformed")
    return named
