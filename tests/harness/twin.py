"""The twin of avxifma, for CPUs that lack AVX-IFMA, the emulated ones among them. See emulate/twin.c."""

from .paths import ROOT
from .targets import NATIVE_BACKENDS

# For a compiler that has edlanes_cpu.h on its include path.
DISPATCH = [ROOT / "tests/emulate/twin.c", "-Wl,--wrap=edlanes_cpu_features"]


def twin_of(path, folder):
    twin = folder / f"twin_{path.name}"
    twin.write_text(path.read_text().replace("{vex}", "{evex}"))
    return twin


def runnable(path, folder):
    """The source file itself, unless it is avxifma's and this CPU cannot run that."""
    return twin_of(path, folder) if "avxifma" in path.name and "avxifma" not in NATIVE_BACKENDS else path
