"""Where things are, and how tests run other programs."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EDLANES_BUILD", ROOT / "build"))
PROGRAMS = BUILD / "tests"
GENERATED = ROOT / "generated"
# As in cmake/libraries.cmake.
LIBRARY_FOLDERS = [ROOT / "runtime" / name for name in ("host", "hash", "secrets", "eddsa", "batches", "points")]
LIBRARY_INCLUDES = [f"-I{folder}" for folder in (*LIBRARY_FOLDERS, GENERATED)]
VECTORS = ROOT.parent / "shared" / "vectors"


def environment(**overrides):
    """This process's environment without its EDLANES_* variables, and with these."""
    return {name: value for name, value in os.environ.items() if not name.startswith("EDLANES_")} | overrides


def run(*command, **variables):
    """The standard output of a command that must succeed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, env=environment(**variables), capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{' '.join(words)} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout
