"""Small bundles on a Cortex-M4 under QEMU: freestanding, with no heap, and within their flash and stack."""

import re
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from ...harness.paths import ROOT, run
from ..bundle.support import STRICTLY, made, new_folder, sources_of

BOARD = Path(__file__).with_name("cortex_m")
COMPILER = ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", "-Os", "-ffreestanding", *STRICTLY]
COMPILER += ["-ffunction-sections", "-fdata-sections"]
EMULATOR = ["qemu-system-arm", "-M", "mps2-an386", "-nographic", "-nodefaults", "-semihosting", "-icount", "shift=0"]
INSTRUCTIONS_A_TICK = 40  # each takes a nanosecond there, and the timer runs at 25 MHz
CURVES = ["ed25519", "ed448", "jq255e", "jq255s", "do255e", "do255s"]
CALLS = ["make_key", "sign", "verify", "exchange", "sign_prehashed"]  # of calls.c


@cache
def objects_of(curve, *options):
    folder = made(new_folder(), "--curve", curve, "--small", "--backend", "portable", *options)
    run("env", "-C", folder, *COMPILER, "-c", *sources_of(folder))
    return folder, sorted(folder.glob("*.o"))


def program_of(folder, objects, *flags):
    sources, program = (BOARD / "board.S", BOARD / "calls.c"), new_folder() / "program"
    linking = ["-nostdlib", "-T", BOARD / "board.ld", "-Wl,--gc-sections", "-lc_nano", "-lgcc"]
    run(*COMPILER, *flags, "-I", folder, *sources, *objects, *linking, "-o", program)
    return program


def emulated(program):
    done = subprocess.run([*EMULATOR, "-kernel", program], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return [int(each, 16) for each in re.findall(r"\b[0-9a-f]{8}\b", done.stderr)]


class Call(NamedTuple):
    ticks: int
    stack: int
    residue: int


@cache
def calls_of(curve, *options):
    """The program, and the calls of calls.c with one secret and with another."""
    program = program_of(*objects_of(curve, *options), *["-DHAS_NO_RULES"] * (not curve.startswith("ed")))
    found = emulated(program)
    calls = [*map(Call, found[::3], found[1::3], found[2::3])]
    return program, calls[: len(CALLS)], calls[len(CALLS) :]


def every_operation(curve):
    return ("--ops", "verify,sign-variants,x25519,dsm") * (curve == "ed25519")


class Figures(NamedTuple):
    flash: int  # for verifying and signing, with the C library's part and this test's own half KiB
    stack: int  # likewise
    instructions: list[int]


@cache
def figures_of(curve):
    text, data, *_ = run("arm-none-eabi-size", calls_of(curve, "--ops", "verify,sign")[0]).splitlines()[1].split()
    _, calls, _ = calls_of(curve, *every_operation(curve))
    instructions = [INSTRUCTIONS_A_TICK * each.ticks for each in calls[:4]]
    return Figures(int(text) + int(data), max(each.stack for each in calls[:3]), instructions)


@pytest.mark.parametrize("curve", [*CURVES, "e521"])
def test_the_self_test_passes_with_no_heap_and_little_of_the_c_library(curve):
    folder, objects = objects_of(
        curve if curve in CURVES else ROOT / "examples/curves/e521.toml", *every_operation(curve)
    )
    needed = set(run("arm-none-eabi-nm", "--undefined-only", "-j", *objects).split())
    outside = {name for name in needed if not name.startswith(("edlanes_", "__aeabi_"))}
    assert outside <= {"memchr", "memcmp", "memcpy", "memmove", "memset", "strcmp"}
    assert emulated(program_of(folder, objects, "-DSELF_TEST")) == []


def test_a_wrong_answer_fails_there_too():
    folder, objects = objects_of("do255e")
    text = (folder / "edlanes_self_test.c").read_text()
    (wrong := new_folder() / "wrong.c").write_text(text.replace("SHARED[] = {", "SHARED[] = {1 ^"))
    program = program_of(folder, [wrong, *(each for each in objects if "self_test" not in each.name)], "-DSELF_TEST")
    with pytest.raises(AssertionError):
        emulated(program)


@pytest.mark.parametrize("curve", ["ed25519", "do255e"])
def test_verifying_and_signing_take_at_most_48_kib_of_flash_and_8_kib_of_stack(curve):
    figures = figures_of(curve)
    assert figures.flash <= 48 * 1024
    assert 1024 < figures.stack <= 8 * 1024


def test_operations_in_bulk_add_nothing_to_the_stack_of_the_others():
    _, plain, _ = calls_of("ed25519", "--ops", "verify,sign")
    _, beside_bulk, _ = calls_of("ed25519", "--ops", "verify,sign,ristretto255,known,combined")
    assert all(both.stack <= alone.stack + 128 for both, alone in zip(beside_bulk[:3], plain[:3], strict=True))


@pytest.mark.parametrize("curve", CURVES)
def test_neither_the_time_nor_what_stays_on_the_stack_depends_on_a_secret(curve):
    _, first, second = calls_of(curve, *every_operation(curve))
    for name, one, other in zip(CALLS, first, second, strict=True):
        if name != "verify":
            assert (one.stack, one.residue) == (other.stack, other.residue), name
            assert abs(one.ticks - other.ticks) <= 2, name


@pytest.mark.parametrize("curve", CURVES)
def test_the_manual_gives_these_figures(curve):
    (row,) = re.findall(rf"(?m)^\| `{curve}` \|(.*)\|$", (ROOT / "docs" / "embedding.md").read_text())
    flash, stack, instructions = figures_of(curve)
    measured = [flash / 1024, stack / 1024, *(each / 1e6 for each in instructions)]
    assert [*map(float, row.split("|"))] == pytest.approx(measured, rel=0.1)
