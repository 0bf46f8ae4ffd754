"""The one way in which the generator replaces a user's file: it writes a draft in full, and then renames it.

So a file holds its old bytes or its new ones at every moment, whether the disk fills up or the process is killed.
"""

import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from ..errors import GeneratorError

if sys.platform != "win32":
    import fcntl


def digest(data: bytes) -> str:
    """A checkout on Windows may change the line ends, and that is no edit."""
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def write_draft(draft: Path, data: bytes, original: Path) -> None:
    """Writes the file that will replace `original`, with the same permissions."""
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(original)) from None
    if original.exists():
        shutil.copymode(original, draft)


def write_file(path: Path, text: str) -> None:
    """Replaces one file, or the file that a link points to. A device, such as /dev/null, is simply written."""
    if path.is_char_device():
        path.write_bytes(text.encode())
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(".edlanes-draft")
    with locked(target.parent), uninterrupted():
        try:
            write_draft(draft, text.encode(), target)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def made(folder: Path) -> Iterator[None]:
    """Makes a folder and its parents. Those that are new and still empty at the end are removed again."""
    with ExitStack() as stack:
        for each in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
            with suppress(FileExistsError):  # another run was quicker, or a path with .. names a folder twice
                each.mkdir()
                stack.callback(_remove_if_empty, each)
        yield


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and waits until no other run has it. The lock is on the folder itself, so it leaves no file."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise GeneratorError(f"{folder} is not a folder")
    while True:
        with ExitStack() as lock, made(folder):
            if sys.platform != "win32":
                descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                lock.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                if not folder.exists() or not os.path.samestat(os.fstat(descriptor), folder.stat()):
                    continue  # the run before this one made the folder, failed, and removed it
            yield
            return


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A request to stop waits until the files are whole again."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield
