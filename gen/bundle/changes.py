"""How a folder differs from the bundle that it should hold, and how to make up the difference."""

from collections.abc import Mapping
from enum import Enum
from pathlib import Path

from ..errors import GeneratorError
from ..pipeline.disk import digest
from ..pipeline.folder import is_generated
from ..pipeline.journal import replace_files
from .record import Record


class Difference(Enum):
    MISSING = "is missing"
    OUTDATED = "is not what this release writes with these options"
    STALE = "is no longer part of the bundle"
    EDITED = "was edited"
    FOREIGN = "is in the way, and edlanes bundle did not write it"
    STRAY = "was generated, but is no part of this bundle"


def differences(folder: Path, files: Mapping[str, str], record: Record) -> dict[str, Difference]:
    """By file name. A user's own files beside the bundle are no difference."""
    present = [path.name for path in folder.iterdir()]
    names = sorted({*files, *record.digests, *present})
    found = {name: _difference(folder / name, files.get(name), record.digests.get(name)) for name in names}
    return {name: difference for name, difference in found.items() if difference}


def _difference(path: Path, wanted: str | None, recorded: str | None) -> Difference | None:
    if not path.exists() and not path.is_symlink():
        return None if wanted is None else Difference.MISSING
    if wanted is None and recorded is None:
        return Difference.STRAY if path.suffix in (".c", ".h", ".S", ".asm") and is_generated(path) else None
    if path.is_symlink() or not path.is_file():
        return Difference.FOREIGN
    actual = digest(path.read_bytes())
    if wanted is not None and actual == digest(wanted.encode()):
        return None
    if actual != recorded:
        return Difference.EDITED if recorded else Difference.FOREIGN
    return Difference.STALE if wanted is None else Difference.OUTDATED


def update(folder: Path, files: Mapping[str, str], found: Mapping[str, Difference]) -> tuple[int, int]:
    """Gives the numbers of files written and removed. If it raises, the folder is as it was."""

    def having(*kinds: Difference) -> list[str]:
        return [name for name, difference in found.items() if difference in kinds]

    if obstacles := having(Difference.EDITED, Difference.FOREIGN):
        lines = (f"  {folder / name} {found[name].value}" for name in obstacles)
        raise GeneratorError("nothing was changed. Move or restore these files, or give another folder:", *lines)
    written, removed = having(Difference.MISSING, Difference.OUTDATED), having(Difference.STALE)
    replace_files(folder, {name: files[name] for name in files if name in written}, removed)
    return len(written), len(removed)
