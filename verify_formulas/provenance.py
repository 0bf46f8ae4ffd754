"""Exactly what was examined, and by what."""

import hashlib
import platform
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from .errors import ProofError
from .formulas.domain import KNOWN, EdwardsDomain
from .manifest import Manifest
from .record import read_record

_LIBRARIES = ("sympy", "iced-x86", "capstone", "lief")


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def program_version(program: str, option: str = "--version") -> str:
    done = subprocess.run([program, option], capture_output=True, text=True, errors="replace", check=False)
    return done.stdout.partition("\n")[0]


def _sources() -> Iterator[Path]:
    return (path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".c", ".h", ".txt", ".toml"))


def own_versions() -> dict[str, str]:
    """A version number outlives many edits, so the audit's sources are hashed too."""
    sources = "".join(sha256(path) for path in sorted(_sources(), key=Path.as_posix))
    return {
        "edlanes audit": f"{version('edlanes')}, sources {hashlib.sha256(sources.encode()).hexdigest()[:16]}",
        "Python": platform.python_version(),
        **{name: version(name) for name in _LIBRARIES if find_spec(name.replace("-", "_"))},
    }


def _spell_prime(prime: int) -> str:
    bits = prime.bit_length()
    return min(f"2^{bits}-{(1 << bits) - prime}", hex(prime), key=len)


def describe_curve(manifest: Manifest) -> str:
    """Any name can be given to a curve from a file, so that is described by its parameters."""
    curve, modulus = manifest.curve, f"modulo p = {_spell_prime(manifest.prime)}"
    if curve is None:
        return f"none; the field {modulus}"
    if curve == KNOWN.get(curve.name) or not isinstance(curve, EdwardsDomain):
        return f"{curve.name}, {modulus}, whose base point B has the prime order l"
    a, d = (min(value, value - curve.prime, key=abs) for value in (curve.a, curve.d))
    return (
        f"{curve.name}, from a file: a·x² + y² = 1 + d·x²·y² {modulus}, with a = {a}, d = {d}, the base point "
        f"B = ({curve.base_x:#x}, {curve.base_y:#x}) of order l = {curve.order:#x}, and cofactor {curve.cofactor}"
    )


def describe_options(manifest: Manifest) -> str:
    """Those of the command that made the folder. A generated folder keeps no record, so its manifest tells."""
    with suppress(ProofError):
        return f"edlanes bundle {read_record(manifest.folder).options.spelled}"
    subject = f"--curve {manifest.curve.name}" if manifest.curve else f"--prime {_spell_prime(manifest.prime)}"
    flags = f"--prefix {manifest.prefix} {subject} --backend {','.join(manifest.backends)}"
    models = [f"{name} for {each['cpu']}" for name, each in manifest.backends.items() if each.get("cpu")]
    return f"edlanes generate {flags}" + (f" (scheduled: {', '.join(models)})" if models else "")
