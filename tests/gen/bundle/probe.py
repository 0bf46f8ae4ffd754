"""Builds programs/probe.c for the kernels of the whole bundle, and reads what it prints."""

from functools import cache

from ...harness.paths import run
from .support import PROGRAMS, SIMD, described_backends, linked, new_folder


def _size(type_, backend):
    vector = 8 * backend["lanes"]
    match type_:
        case {"element": _}:
            return vector * len(backend["positions"])
        case {"array": item, "count": count}:
            return count * _size(item, backend)
        case {"struct": members}:
            return sum(_size(member, backend) for member in members.values())
        case {"bytes": size}:
            return size
    return vector


def _argument(parameter, backend):
    kind = "COUNT" if parameter["type"] == "count" else "POINTERS" if parameter["name"] == "blocks" else "DATA"
    is_open_ended = parameter["name"] == "tables" and parameter["direction"] == "in"  # its type is that of one row
    return f"{{{kind}, {1 << 16 if is_open_ended else _size(parameter['type'], backend)}}}"


def kernels_of(backends):
    return [name for backend in backends for name in described_backends()[backend]["exports"]]


@cache
def _table():
    rows = []
    for backend in map(described_backends().get, SIMD):
        features = " | ".join(f"EDLANES_CPU_{feature.upper()}" for feature in backend["features"])
        for name, export in backend["exports"].items():
            arguments = [_argument(each, backend) for each in backend["routines"][export["routine"]]["parameters"]]
            rows.append(f'{{"{name}", {name}, {features}, {{{", ".join(arguments) or "{DATA, 0}"}}}}},')
    lines = ['#include "edlanes_cpu.h"', '#include "probe.h"', *(f"void {name}(void);" for name in kernels_of(SIMD))]
    path = new_folder() / "kernels.c"
    path.write_text("\n".join([*lines, "const kernel KERNELS[] = {", *rows, "{0}};\n"]))
    return path


def build_probe(compiler, objects):
    return linked(compiler, *(PROGRAMS / name for name in ("probe.c", "stepper.c", "canaries.S")), _table(), *objects)


def probed(backends, *command, **variables):
    """Each kernel's last number. All the kernels of these backends must have run, with no fault."""
    rows = [line.split() for line in run(*command, **variables).splitlines()]
    assert [name for name, _, _ in rows] == kernels_of(backends)
    assert [name for name, faults, _ in rows if faults != "0"] == []
    return {name: int(number) for name, _, number in rows}
