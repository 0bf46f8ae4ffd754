"""Each backend in each syntax, run natively where this CPU has it and on the emulator otherwise."""

import os
import platform
import random
from dataclasses import dataclass
from pathlib import Path

from edlanes.gen.cpus.host import hidden_flags

from .driver import run_driver
from .paths import PROGRAMS

IS_X86_64 = platform.machine() == "x86_64"
EVERYTHING = "EDLANES_TEST_EVERYTHING" in os.environ  # no test takes a sample

# What each backend may use, in the kernel's words, from the slowest backend to the fastest.
_AVX2 = {"avx2", "fma", "bmi2"}
_AVX512 = _AVX2 | {"avx512f", "avx512cd", "avx512dq", "avx512bw", "avx512vl"}
C_BACKENDS = ["portable", "portable64"]
_FLAGS = {backend: set() for backend in C_BACKENDS}
_FLAGS |= {"avx2": _AVX2, "avx512": _AVX512, "avxifma": _AVX2 | {"avx_ifma"}}
_FLAGS |= {"ifma": _AVX512 | {"avx512ifma", "avx512vbmi"}}

BACKENDS = list(_FLAGS) if IS_X86_64 else C_BACKENDS
_CPU_FLAGS = set(Path("/proc/cpuinfo").read_text().split()) | hidden_flags() if IS_X86_64 else set()
NATIVE_BACKENDS = [backend for backend in BACKENDS if _FLAGS[backend] <= _CPU_FLAGS]


@dataclass(frozen=True)
class Target:
    backend: str
    syntax: str = "gas"

    def __str__(self):
        name = self.backend + "-twin" * self.is_twin
        return name + ("-nasm" if self.syntax == "nasm" else "") + ("-emulated" if self.emulated else "")

    @property
    def is_twin(self):
        """See emulate/twin.c."""
        return self.backend == "avxifma" and self.backend not in NATIVE_BACKENDS

    @property
    def cpu(self):
        """What it takes to run it, in the emulator's words."""
        return "ifma" if self.is_twin else self.backend

    @property
    def emulated(self):
        return self.cpu not in NATIVE_BACKENDS

    @property
    def emulated_cpu(self):
        """None if it runs on this CPU."""
        return self.cpu if self.emulated else None

    @property
    def is_sampled(self):
        """The emulator is a hundred times slower than hardware, so it gets everything only on request."""
        return self.emulated and not EVERYTHING

    def run(self, requests, **options):
        program = PROGRAMS / f"driver_{self.syntax}{'_twin' * self.is_twin}"
        return run_driver(program, requests, cpu=self.emulated_cpu, **options)

    def sample(self, cases, count, salt=""):
        """All the cases, or `count` of them where time is short. Each target and salt gets other ones."""
        if not self.is_sampled or len(cases) <= count:
            return list(cases)
        return random.Random(f"{self} {salt}").sample(cases, count)


TARGETS = [Target(backend) for backend in BACKENDS]
NATIVE_TARGETS = [target for target in TARGETS if not target.emulated]
NASM_TARGETS = [Target(backend, "nasm") for backend in BACKENDS if backend not in C_BACKENDS]
