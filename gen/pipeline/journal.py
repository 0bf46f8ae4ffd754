"""Changes many files of a folder as one step.

Before any file changes, a journal in a hidden folder records every change. If the process is killed after that, the
next run finishes the changes from the journal, before it looks at the folder.
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from ..errors import GeneratorError
from .disk import digest, locked, made, uninterrupted, write_draft

SCRATCH = ".edlanes-update"  # it holds the drafts and the journal, and is there only during an update
_JOURNAL = "journal.json"


class Change(NamedTuple):
    name: str
    old_digest: str | None  # None for a new file
    text: str | None  # None removes the file


@contextmanager
def updating(folder: Path) -> Iterator[None]:
    """Holds the folder against other runs, and first finishes any update of it that was killed."""
    with locked(folder):
        if is_unfinished(folder):
            _finish(folder)
        yield


def is_unfinished(folder: Path) -> bool:
    return os.path.lexists(folder / SCRATCH)


def replace_files(folder: Path, files: Mapping[str, str], removed: Sequence[str]) -> None:
    """Writes some files and removes others: all of that, or on an error none of it. Call it inside `updating`."""
    names = [*files, *removed]
    if not names:
        return
    before = {name: (folder / name).read_bytes() for name in names if (folder / name).exists()}
    changes = [Change(name, digest(before[name]) if name in before else None, files.get(name)) for name in names]
    scratch = folder / SCRATCH
    with uninterrupted(), ExitStack() as subfolders:
        for parent in sorted({(folder / name).parent for name in files}):
            subfolders.enter_context(made(parent))
        scratch.mkdir()
        try:
            _write_drafts(folder, changes)
            _put(folder, scratch / _JOURNAL, json.dumps(changes).encode())
            _rename_drafts(folder, changes)
        except OSError:
            _put_back(folder, names, before)  # if this fails too, the journal stays for the next run
            shutil.rmtree(scratch)
            raise
        shutil.rmtree(scratch)


def _draft(folder: Path, index: int) -> Path:
    """It has no suffix, so that no build's wildcard finds it."""
    return folder / SCRATCH / f"draft-{index}"


def _write_drafts(folder: Path, changes: Sequence[Change]) -> None:
    for index, change in enumerate(changes):
        if change.text is not None:
            write_draft(_draft(folder, index), change.text.encode(), folder / change.name)


def _rename_drafts(folder: Path, changes: Sequence[Change]) -> None:
    for index, change in enumerate(changes):
        if change.text is None:
            (folder / change.name).unlink(missing_ok=True)
        else:
            _draft(folder, index).replace(folder / change.name)


def _put(folder: Path, path: Path, data: bytes) -> None:
    draft = folder / SCRATCH / "draft"
    write_draft(draft, data, path)
    draft.replace(path)


def _put_back(folder: Path, names: Sequence[str], before: Mapping[str, bytes]) -> None:
    for name in names:
        path = folder / name
        found = path.read_bytes() if path.exists() else None
        if found is not None and name not in before:
            path.unlink()
        elif found != before.get(name):
            _put(folder, path, before[name])


def _finish(folder: Path) -> None:
    changes = _read_journal(folder)
    if edited := [folder / change.name for change in changes if _was_edited(folder / change.name, change)]:
        raise GeneratorError(
            f"an update of {folder} was interrupted. To finish it, move or restore these files:",
            *(f"  {path} was edited" for path in edited),
        )
    with uninterrupted():
        for change in changes:
            (folder / change.name).parent.mkdir(parents=True, exist_ok=True)
        _write_drafts(folder, changes)
        _rename_drafts(folder, changes)
        shutil.rmtree(folder / SCRATCH)


def _read_journal(folder: Path) -> list[Change]:
    """With no journal, the run was killed before its first change or after its last."""
    scratch = folder / SCRATCH
    foreign = GeneratorError(f"{scratch} is in the way, and edlanes did not write it; move it, or give another folder")
    if scratch.is_symlink() or not scratch.is_dir():
        raise foreign
    if not (scratch / _JOURNAL).exists():
        return []
    try:
        changes = [Change(*each) for each in json.loads((scratch / _JOURNAL).read_bytes())]
        paths = [Path(change.name) for change in changes]
    except (ValueError, TypeError, RecursionError):
        raise foreign from None
    if any(path.anchor or ".." in path.parts for path in paths):
        raise foreign
    return changes


def _was_edited(path: Path, change: Change) -> bool:
    """Whether it holds neither what the update found there, nor what the update writes."""
    if not os.path.lexists(path):
        return False
    if path.is_symlink() or not path.is_file():
        return True
    new_digest = None if change.text is None else digest(change.text.encode())
    return digest(path.read_bytes()) not in (change.old_digest, new_digest)
