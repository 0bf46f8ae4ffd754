"""Where a verification's cycles go, from `edlanes explain`."""

import json
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from .markdown import figure, table
from .results import BenchError

_REPORT_VERSION = 1
_COLUMNS = {"multiplier_bound": "Multiplier bound", "predicted": "Predicted", "measured": "Measured"}

Json = dict[str, Any]


def _explain(*options: str) -> bytes:
    command = [sys.executable, "-m", "edlanes", "explain", "--json", *options]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise BenchError("edlanes explain failed")
    return done.stdout


def _backends(text: bytes, source: object) -> Json:
    with suppress(ValueError, KeyError, TypeError):
        if (report := json.loads(text))["version"] == _REPORT_VERSION:
            return dict(report["backends"])
    raise BenchError(f"{source} gave no report of version {_REPORT_VERSION}")


def measure(path: Path) -> None:
    """Stores the report on each backend of the default build, by every method."""
    text = _explain(*(f"--method={name}" for name in ("half", "separate", "naf", "jsf")), "--seconds=10")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text)


def load(path: Path) -> Json:
    return _backends(path.read_bytes(), path)


def avxifma_prediction() -> str:
    """Both backends on one model. A call of 256 items is whole packs, so it takes what the half method does."""
    text = _explain("--cpu=arrow-lake", "--method=half", "--seconds=0")
    reports = _backends(text, "edlanes explain")
    slow, fast = (reports[name]["methods"]["half"]["total"]["predicted"] for name in ("avx2", "avxifma"))
    return (
        "### `avxifma` on Arrow Lake: predicted, not measured\n\n"
        f"Four signatures take {fast:,.0f} cycles, and {slow:,.0f} with `avx2`: {slow / fast:.2f}× the speed. "
        "Both are scheduled for the `arrow-lake` model and predicted by it, without the C runtime."
    )


def _backend(name: str, report: Json) -> str:
    rows = [
        [method, phase, *(figure(row[field], "{:,.0f}") for field in _COLUMNS)]
        for method, each in report["methods"].items()
        for phase, row in (each["phases"] if method == report["default_method"] else {}).items()
    ]
    rows += [
        [method, "total", *(figure(each["total"][field], "{:,.0f}") for field in _COLUMNS)]
        for method, each in report["methods"].items()
    ]
    excuse = f" Not measured: {report['not_measured']}." if report["not_measured"] else ""
    heading = f"`{name}`, predicted for {report['cpu']}, in cycles for {report['lanes']} signatures.{excuse}"
    return f"{heading}\n\n{table(['Method', 'Phase', *_COLUMNS.values()], rows, labels=2)}"


def predicted(measured: Collection[str]) -> str:
    """The text on `avxifma`, unless that backend is among the measured."""
    return "" if "avxifma" in measured else avxifma_prediction()


def render(backends: Json) -> str:
    parts = [_backend(name, report) for name, report in backends.items()]
    measured = [name for name, report in backends.items() if not report["not_measured"]]
    return "\n\n".join(["### Cycles by phase (`phases`)", *parts, predicted(measured)])
