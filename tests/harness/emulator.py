"""Runs a program on this CPU, or a static one on a CPU that tests/emulate/emulate has."""

import subprocess
import sys
import tempfile

from .paths import ROOT, environment


def emulated(cpu):
    """The start of a command line."""
    return [sys.executable, ROOT / "tests/emulate/emulate", "--cpu", cpu]


def run_with_input(command, data, *, cpu=None, **variables):
    """The finished process, with its output as bytes. It runs on the emulated `cpu` if one is named."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.seek(0)
        if cpu:
            command = [*emulated(cpu), "--input", file.name, *command]
        return subprocess.run(command, stdin=file, env=environment(**variables), capture_output=True, check=False)
