"""Loads the C library on first use, so that the generator and the audit run before there is one."""

import importlib
import os
import sys
from typing import TYPE_CHECKING, NoReturn

ERROR_UNSUPPORTED = -3
ERROR_LENGTH = -8


class LibraryError(RuntimeError):
    """The C library is not built, or the environment forces a backend or method that cannot run here."""


def _load_checkout_library() -> None:
    """An editable install's extension leaves the library's symbols open, for whatever `make` built last."""
    import ctypes
    from pathlib import Path

    checkout = Path(__file__).parents[2]
    path = checkout / "build" / ("libedlanes.dylib" if sys.platform == "darwin" else "libedlanes.so")
    if not path.exists():
        raise LibraryError(f"{path} is missing; run `make` in {checkout}")
    ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL)


def _import_extension() -> object:
    try:
        return importlib.import_module("._native", __package__)
    except ModuleNotFoundError:
        raise
    except ImportError:
        _load_checkout_library()
        return importlib.import_module("._native", __package__)


class _LazyExtension:
    def __getattr__(self, name: str) -> object:
        try:
            extension = _import_extension()
        except (ImportError, OSError) as error:
            raise LibraryError(f"cannot load the C library: {error}; install edlanes again") from error
        function = getattr(extension, name)
        setattr(self, name, function)
        return function


if TYPE_CHECKING:
    from . import _native as native
else:
    native = _LazyExtension()

__all__ = ["ERROR_LENGTH", "LibraryError", "check", "native", "raise_unsupported"]


def raise_unsupported() -> NoReturn:
    forced = [f"{name}={os.environ[name]!r}" for name in ("EDLANES_BACKEND", "EDLANES_METHOD") if name in os.environ]
    raise LibraryError(
        f"{' or '.join(forced) or 'the forced backend or method'} is unknown, or this CPU lacks it; unset it for the "
        "automatic choice. Backends: portable, portable64, neon, avx2, avx512, avxifma, ifma. "
        "Methods: separate, naf, jsf, half"
    )


def check(status: int) -> None:
    """Raises for the library's negative statuses."""
    if status == ERROR_UNSUPPORTED:
        raise_unsupported()
    if status < 0:
        raise LibraryError(f"the C library returned the error status {status}")
