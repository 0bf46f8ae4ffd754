"""Writes a CPU model as the TOML that `read` takes back."""

from base64 import encodebytes
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import tomli_w

from ..descriptions.backends import Choices
from ..descriptions.models import FORMAT_VERSION, SCHEDULES_VERSION, Core, Model, Schedule
from ..errors import printable


def _toml(document: Mapping[str, Any]) -> str:
    """tomli_w leaves some terminal controls and all direction marks as they are. Those stand only inside quotes."""
    text = tomli_w.dumps(document)
    return "".join(each if each.isprintable() or each == "\n" else f"\\U{ord(each):08x}" for each in text)


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in ("", None)}


def _core(core: Core) -> dict[str, Any]:
    return _given(asdict(core)) | {"units": {name: _given(asdict(cost)) for name, cost in core.units.items()}}


def _choices(choices: Choices) -> dict[str, Any]:
    return asdict(choices) | {"radix": str(choices.radix)}


def assignments(choices: Choices, names: Sequence[str]) -> list[str]:
    """Some of the choices, as lines of a model's file."""
    return tomli_w.dumps({name: _choices(choices)[name] for name in names}).splitlines()


def schedules_text(schedules: Mapping[str, Schedule]) -> str:
    """The table [schedules], which may follow the rest of any model."""
    blocks = {
        digest: {"block": each.block, "steps": encodebytes(each.steps).decode().split()}
        for digest, each in sorted(schedules.items(), key=lambda pair: (pair[1].block, pair[0]))
    }
    return "\n" + _toml({"schedules": {"version": SCHEDULES_VERSION, "blocks": blocks}}) if blocks else ""


def model_text(model: Model, comments: Sequence[str] = ()) -> str:
    """Every choice is spelled out, so that nothing depends on another model."""
    document = {
        "version": FORMAT_VERSION,
        "name": model.name,
        "description": model.description,
        "llvm": model.llvm,
        "fastest": model.fastest,
        "cpuid": model.cpuid and asdict(model.cpuid),
        "sources": model.sources,
        "vectors": {str(bits): _core(core) for bits, core in model.cores.items()},
        "choices": {backend: _choices(choices) for backend, choices in model.choices.items()},
    }
    heading = "".join(f"# {printable(comment)}\n" for comment in comments)
    return heading + _toml(_given(document)) + schedules_text(model.schedules)
