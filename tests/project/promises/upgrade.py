"""Upgrades a release's folder by the command that the audit prints."""

import json
import re
import shlex
import subprocess
import sys

from .release import today


def upgrade_and_audit(folder):
    """Gives the commands that were printed, and the report after they were run."""
    done = subprocess.run([sys.executable, "-P", "-m", "edlanes", "audit", folder], capture_output=True, text=True)
    first_line = done.stdout.partition("\n")[0]
    assert done.returncode == 1, done.stderr
    assert first_line.startswith("FAILED manifest.json: an older release wrote this folder")
    commands = re.findall(r"upgrade it with `edlanes (.*?)`", first_line)
    for command in commands:
        today(*shlex.split(command))
    return commands, json.loads(today("audit", "--json", folder))


def subject(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    models = {name: backend["cpu"] for name, backend in manifest["backends"].items()}
    return [manifest[key] for key in ("prefix", "families", "prime", "order")], models
