"""Running and auditing the kernels for a user's formulas."""

import json
import re
import struct
from pathlib import Path

from edlanes.verify_formulas.command import main as audit

from ...harness.paths import run
from ...harness.targets import TARGETS
from ...harness.twin import runnable
from .fields import replies


def column(data, lanes, is_mask):
    size = 8 if is_mask else len(data) // lanes
    numbers = [int.from_bytes(data[lane * size : (lane + 1) * size], "little") for lane in range(lanes)]
    return [{0: False, 2**64 - 1: True}[each] for each in numbers] if is_mask else numbers


def results(folder, name, every_row, outputs, masks=(), emulated=0):
    """For a kernel from bytes to bytes: each target's rows of results. A row holds a number for each operand.

    The outputs whose indices are in `masks` are truth values. An emulator gets the last `emulated` rows, or all.
    """
    manifest = json.loads((folder / "manifest.json").read_text())
    size = int(re.search(r"_BYTES (\d+)", (folder / f"{manifest['prefix']}_kernels.h").read_text())[1])
    targets = [target for target in TARGETS if target.backend in manifest["backends"]]
    lanes = [manifest["backends"][target.backend]["lanes"] for target in targets]
    lines = [f'#include "{manifest["prefix"]}_kernels.h"']
    for target, count in zip(targets, lanes, strict=True):
        places = [
            f"(uint8_t *){side} + {n * count * size}"
            for side, many in (("out", outputs), ("in", len(every_row[0])))
            for n in range(many)
        ]
        symbol = f"{manifest['prefix']}_{manifest['families']['field']}_{target.backend}_{name}"
        call = f"{symbol}({', '.join(places)});"
        lines.append(f"static void {target.backend}(void *out, const void *in, const void *b) {{ {call} }}")
    lines.append(
        f"void (*const kernels[])(void *, const void *, const void *) = {{{', '.join(t.backend for t in targets)}}};"
    )
    table, driver = folder.parent / "table.c", folder.parent / "driver"
    table.write_text("\n".join(lines))
    sources = [runnable(path, folder.parent) for path in folder.glob("*.[cS]")]
    run("cc", "-static", "-I", folder, "-o", driver, Path(__file__).with_name("field_driver.c"), table, *sources)
    for index, (target, count) in enumerate(zip(targets, lanes, strict=True)):
        rows = every_row[-emulated:] if target.emulated else every_row
        packs = [
            b"".join(n.to_bytes(size, "little") for column in zip(*rows[at : at + count], strict=True) for n in column)
            for at in range(0, len(rows), count)
        ]
        output = replies(
            driver,
            target,
            b"".join(struct.pack("=5I", index, outputs * count * size, len(each), 0, 0) + each for each in packs),
        )
        columns = [[column(output.read(count * size), count, n in masks) for n in range(outputs)] for _ in packs]
        yield [row for pack in columns for row in zip(*pack, strict=True)]


def claims(folder, capsys):
    capsys.readouterr()
    status = audit([str(folder), "--json"])
    return status, json.loads(capsys.readouterr().out)["claims"]


def times_proved(found, claim):
    return sum((each["claim"], each["status"]) == (claim, "proved") for each in found)
