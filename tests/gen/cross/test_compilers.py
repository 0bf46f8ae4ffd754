"""Small bundles as GCC and Clang compile them, at every level and for small cores: what they need, and what they leave.

Each compiler meets every level. EDLANES_TEST_EVERYTHING=1 tries every core at each of those.
"""

import subprocess
from functools import cache
from itertools import product
from pathlib import Path

import pytest

from ...harness.paths import run
from ...harness.targets import EVERYTHING
from ..bundle.support import PROGRAMS, STRICTLY, made, new_folder, sources_of

HERE = Path(__file__).parent
BOARD = HERE / "cortex_m"
LEVELS = ["-O0", "-Og", "-O1", "-O2", "-O3", "-Os", "-Oz"]
CORES = ["cortex-m0plus", "cortex-m23", "cortex-m4"]
BUILDS = [
    (compiler, level, core)
    for compiler, (index, level), (turn, core) in product(["gcc", "clang"], enumerate(LEVELS), enumerate(CORES))
    if EVERYTHING or index % len(CORES) == turn or (compiler, level) == ("clang", "-Oz")
]
ARM_COMPILERS = {
    "gcc": ["arm-none-eabi-gcc"],
    "clang": ["clang", "--target=arm-none-eabi", "-fshort-enums", "-isystem", "/usr/include/newlib"],
}
C_LIBRARY = {"memchr", "memcmp", "memcpy", "memmove", "memset", "strcmp"}


@cache
def bundle_of(*options):
    return made(new_folder(), "--small", *options)


def tiny(curve="ed25519", operations="sign,x25519"):
    return bundle_of("--backend", "portable", "--curve", curve, "--ops", operations)


def arm_program(folder, main, compiler, level, *target, start=(BOARD / "linux.S",)):
    """Gives the program, once its objects are found to need no more than the manual says."""
    objects = new_folder()
    flags = [*target, "-mthumb", level, "-ffreestanding", "-ffunction-sections", "-fdata-sections", *STRICTLY]
    run("env", "-C", objects, *ARM_COMPILERS[compiler], *flags, "-I", folder, "-c", main, *sources_of(folder))
    needed = run("arm-none-eabi-nm", "--undefined-only", "-j", *objects.glob("*.o")).split()
    assert {
        name for name in needed if not name.startswith(("edlanes_", "__real_", "__aeabi_", "__gnu_thumb1"))
    } <= C_LIBRARY
    linking = ["-nostdlib", "-static", "-Wl,--gc-sections,-z,noexecstack", "-lc_nano", "-lgcc"]
    inputs = [*start, *objects.glob("*.o")]
    run("arm-none-eabi-gcc", *target, "-mthumb", *inputs, *linking, "-o", objects / "program")
    return objects / "program"


def status_of(*command):
    return subprocess.run(command, check=False, timeout=300).returncode


@pytest.mark.parametrize(("compiler", "level", "core"), BUILDS)
def test_two_secrets_leave_the_same_stack_on_a_small_core(compiler, level, core):
    program = arm_program(tiny(), HERE / "residue.c", compiler, level, f"-mcpu={core}")
    assert status_of("qemu-arm", program) == 0


def test_so_do_those_of_a_double_odd_group():
    program = arm_program(tiny("jq255e", "sign,ecdh"), HERE / "residue.c", "clang", "-Oz", "-mcpu=cortex-m0plus")
    assert status_of("qemu-arm", program) == 0


@pytest.mark.parametrize("level", [*LEVELS, "-O2 -flto"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_two_secrets_leave_the_same_stack_on_this_cpu(compiler, level, tmp_path):
    """The levels take turns between the kernels in assembly and those in C."""
    folder = bundle_of("--backend", "avx2,portable64", "--ops", "sign,x25519")
    choice = "-DEDLANES_NO_AVX2" if level in LEVELS[compiler == "gcc" :: 2] else "-DITEMS=9"
    flags = [*level.split(), *["-fuse-ld=lld"] * (compiler == "clang"), *STRICTLY, choice, "-I", folder]
    run(compiler, *flags, HERE / "residue.c", *sources_of(folder), "-o", tmp_path / "program")
    assert status_of(tmp_path / "program") == 0


def test_a_cortex_m55_can_still_loop_after_the_split():
    """Its loop instructions fault unless a field of FPSCR keeps its value."""
    folder = bundle_of("--backend", "portable", "--method", "half")
    start = [BOARD / "board.S", "-T", BOARD / "board.ld", "-Wl,--wrap=edlanes_each_propose_splits"]
    program = arm_program(
        folder, BOARD / "with_floats.c", "clang", "-O2", "-mcpu=cortex-m55", "-mfloat-abi=hard", start=start
    )
    emulator = ["qemu-system-arm", "-M", "mps3-an547", "-nographic", "-nodefaults", "-semihosting"]
    assert status_of(*emulator, "-kernel", program) == 0


@pytest.mark.parametrize(
    ("compiler", "emulator"), [("gcc", []), ("clang", []), ("aarch64-linux-gnu-gcc", ["qemu-aarch64"])]
)
def test_a_bundle_builds_without_floating_point_registers(compiler, emulator):
    folder, objects = bundle_of("--backend", "avx2,portable64", "--ops", "verify,sign"), new_folder()
    flags = ["-O1", "-mgeneral-regs-only", "-ffreestanding", *STRICTLY]
    run("env", "-C", objects, compiler, *flags, "-c", *sources_of(folder))
    inputs = [PROGRAMS / "self_test.c", *objects.glob("*.o")]
    run(compiler, "-static", "-I", folder, *inputs, "-o", objects / "program")
    assert run(*emulator, objects / "program") == "0\n"
