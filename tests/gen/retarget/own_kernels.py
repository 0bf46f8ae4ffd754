"""Running and auditing the kernels for a user's formulas."""

import json
import re

from edlanes.verify_formulas.command import main as audit

from ...harness.targets import TARGETS
from .fields import build_driver, replies, request


def _packed(rows, size):
    """Each operand in turn, with a number for each lane."""
    return b"".join(number.to_bytes(size, "little") for operand in zip(*rows, strict=True) for number in operand)


def _unpacked(data, lanes, *, is_mask):
    """One output, as a value for each lane."""
    size = 8 if is_mask else len(data) // lanes
    numbers = [int.from_bytes(data[lane * size : (lane + 1) * size], "little") for lane in range(lanes)]
    return [{0: False, 2**64 - 1: True}[each] for each in numbers] if is_mask else numbers


def _adapter(backend, symbol, outputs, inputs, operand_size):
    """The function that the driver calls. The kernel's outputs lie in one buffer, and its inputs in another."""
    places = [f"(uint8_t *)out + {n * operand_size}" for n in range(outputs)]
    places += [f"(uint8_t *)in + {n * operand_size}" for n in range(inputs)]
    return f"static void {backend}(void *out, const void *in, const void *b) {{ {symbol}({', '.join(places)}); }}"


def results(folder, name, every_row, outputs, masks=(), emulated=None):
    """For a kernel from bytes to bytes: each target's rows of results. A row holds a number for each operand.

    The outputs whose indices are in `masks` are truth values. An emulator gets the last `emulated` rows, or all.
    """
    manifest = json.loads((folder / "manifest.json").read_text())
    prefix, field, described = manifest["prefix"], manifest["families"]["field"], manifest["backends"]
    size = int(re.search(r"_BYTES (\d+)", (folder / f"{prefix}_kernels.h").read_text())[1])
    lanes_of = {target: described[target.backend]["lanes"] for target in TARGETS if target.backend in described}
    assert lanes_of, "none of these backends can be run here"
    adapters = []
    for target, lanes in lanes_of.items():
        symbol = f"{prefix}_{field}_{target.backend}_{name}"
        adapters.append(_adapter(target.backend, symbol, outputs, len(every_row[0]), lanes * size))
    driver = build_driver(folder, [target.backend for target in lanes_of], adapters)

    for index, (target, lanes) in enumerate(lanes_of.items()):
        rows = every_row[-emulated:] if emulated and target.emulated else every_row
        packs = [_packed(rows[at : at + lanes], size) for at in range(0, len(rows), lanes)]
        output = replies(driver, target, [request(index, outputs * lanes * size, pack) for pack in packs])
        found = []
        for _ in packs:
            columns = [_unpacked(output.read(lanes * size), lanes, is_mask=n in masks) for n in range(outputs)]
            found += zip(*columns, strict=True)
        yield found


def claims(folder, capsys):
    capsys.readouterr()
    status = audit([str(folder), "--json"])
    return status, json.loads(capsys.readouterr().out)["claims"]


def times_proved(found, claim):
    return sum((each["claim"], each["status"]) == (claim, "proved") for each in found)
