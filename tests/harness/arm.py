"""The library as GCC builds it for AArch64, and QEMU to run it."""

from functools import cache

from .paths import BUILD, GENERATED, ROOT, run

CC = "aarch64-linux-gnu-gcc"


def on_core(name="neoverse-n1"):
    """The start of a command line."""
    return ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-cpu", name]


@cache
def arm_build():
    """The folder of libedlanes.a and libedlanes.so."""
    folder = BUILD / "arm"
    system = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64", f"-DCMAKE_C_COMPILER={CC}"]
    run("cmake", "-S", ROOT, "-B", folder, *system, f"-DEDLANES_GENERATED={GENERATED}")
    run("cmake", "--build", folder)
    return folder
