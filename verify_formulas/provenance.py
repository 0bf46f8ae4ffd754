"""Exactly what was examined, by what, and what was not."""

import hashlib
import platform
import subprocess
from collections.abc import Collection, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from .report import Entry, Report, Status

_LIBRARIES = ("sympy", "iced-x86", "lief")
_NO_CODE = ("LICENSE", "*.md", "bundle.json")


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def program_version(program: str) -> str:
    done = subprocess.run([program, "--version"], capture_output=True, text=True, errors="replace", check=False)
    return done.stdout.partition("\n")[0]


def _sources() -> Iterator[Path]:
    return (path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".c", ".h"))


def own_versions() -> dict[str, str]:
    """A version number outlives many edits, so the audit's sources are hashed too."""
    sources = "".join(sha256(path) for path in sorted(_sources(), key=Path.as_posix))
    return {
        "edlanes audit": f"{version('edlanes')}, sources {hashlib.sha256(sources.encode()).hexdigest()[:16]}",
        "Python": platform.python_version(),
        **{name: version(name) for name in _LIBRARIES},
    }


def _contents(folder: Path, examined: Collection[Path]) -> Iterator[Path]:
    """The folder's files. A subfolder in which nothing was examined stands for all that it holds."""
    for path in sorted(folder.iterdir()):
        if any(each.parent == path for each in examined):
            yield from _contents(path, examined)
        else:
            yield path


def take_stock(report: Report, folder: Path, formulas: Collection[Path]) -> None:
    """Adds the hash of each file that a claim is about, and a claim that was not reached for each other one."""
    names = [*report.files, *(entry.file for entry in report.claims if entry.method != "none")]
    examined = {*formulas, *(folder / name for name in names)}
    for path in _contents(folder, examined):
        name = path.relative_to(folder).as_posix()
        if path in examined and path.is_file():
            report.files[name] = sha256(path)
        elif not report.built and not any(path.match(pattern) for pattern in _NO_CODE):
            report.claims.append(Entry(name, name, "any", "none", Status.NOT_REACHED, "the audit did not examine it"))
