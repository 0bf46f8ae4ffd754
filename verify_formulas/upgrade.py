"""The command that upgrades a folder whose manifest has version 1. Nothing else of that layout is read."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .backends import PRINTED
from .record import RECORD
from .theorem.field import CONTRACTS as FIELD_KERNELS

Json = Mapping[str, Any]
# The CPU models of the releases that wrote version 1. Any other came from a file.
_SHIPPED_MODELS = (
    "alder-lake arrow-lake emerald-rapids granite-rapids haswell icelake icelake-client sapphire-rapids skylake "
    "skylake-sp zen2 zen3 zen4 zen5 zen5-mobile"
)
_DEFAULT_MODELS = {"avx2": "zen3", "avx512": "skylake-sp", "avxifma": "arrow-lake", "ifma": "zen5"}


def _has_own_kernels(manifest: Json) -> bool:
    """Only a program that calls the generator can add kernels for formulas of its own."""
    for name, backend in manifest["backends"].items():
        start = f"{manifest['prefix']}_{manifest['families']['field']}_{name}_"
        kernels = {symbol.removeprefix(start) for symbol in backend["exports"] if symbol.startswith(start)}
        if kernels - FIELD_KERNELS.keys():
            return True
    return False


def _chosen_model(backends: Json) -> str | None:
    """The model that --cpu gave, if some backend does not have its default one."""
    for name, backend in backends.items():
        if name not in PRINTED and backend["cpu"] != _DEFAULT_MODELS[name]:
            return str(backend["cpu"])
    return None


def _generate_again(out: str, manifest: Json) -> str:
    words = ["edlanes", "generate", "--out", out, "--prefix", str(manifest["prefix"])]
    words += ["--backend", ",".join(manifest["backends"])]
    own_files = []  # the folder has no copy of these, and does not say where they were
    curve = manifest["families"].get("curve")
    if not curve:
        words += ["--prime", str(manifest["prime"])]
    elif "curve" in manifest:
        words += ["--curve", f"{curve}.toml"]
        own_files.append(f"{curve}.toml stands for your curve's file")
    else:
        words += ["--curve", str(curve)]
    model = _chosen_model(manifest["backends"])
    if model in _SHIPPED_MODELS.split():
        words += ["--cpu", str(model)]
    elif model:
        words += ["--cpu", f"{model}.toml"]
        own_files.append(f"{model}.toml stands for your CPU model's file")
    where = f", where {' and '.join(own_files)}" if own_files else ""
    return f"upgrade it with `{shlex.join(words)}`{where}"


def upgrade_advice(folder: Path, manifest: Json) -> str:
    """Raises one of `errors.MALFORMED` if the manifest is malformed."""
    out = f"./{folder}" if str(folder).startswith("-") else str(folder)
    bundle_again = f"upgrade it with `{shlex.join(['edlanes', 'bundle', '--out', out])}`"
    if (folder / RECORD).exists():
        return bundle_again
    if "stamp" in manifest:
        return f"restore its {RECORD}, and {bundle_again}"
    if _has_own_kernels(manifest):
        return "it has kernels for your own formulas, so upgrade it by running the program that generated it"
    return _generate_again(out, manifest)
