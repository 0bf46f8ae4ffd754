"""Where things are, and how tests run other programs."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EDLANES_BUILD", ROOT / "build"))
PROGRAMS = BUILD / "tests"
GENERATED = ROOT / "generated"
EDLANES = Path(sys.executable).with_name("edlanes")
# As in cmake/libraries.cmake.
LIBRARY_FOLDERS = [ROOT / "runtime" / name for name in ("host", "hash", "secrets", "eddsa", "batches", "points")]
LIBRARY_INCLUDES = [f"-I{folder}" for folder in (*LIBRARY_FOLDERS, GENERATED)]
_OPTIONAL = [ROOT / os.environ["EDLANES_VECTORS"]] if os.environ.get("EDLANES_VECTORS") else []
VECTOR_FOLDERS = [Path(sys.prefix) / "vectors", *_OPTIONAL, *(each / "more" for each in _OPTIONAL)]


def contents(folder):
    """The bytes of each file below it, by its relative path."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def environment(**overrides):
    """This process's environment without the library's variables, and with these."""
    return {name: value for name, value in os.environ.items() if not re.match("EDLANES_(?!VECTORS)", name)} | overrides


def run(*command, **variables):
    """The standard output of a command that must succeed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, env=environment(**variables), capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{' '.join(words)} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout
