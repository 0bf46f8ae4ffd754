"""Runs reference.c on the built library, with one backend's code changed. No part of the audit is involved."""

import re
import subprocess
import sys
from functools import cached_property

from elftools.elf.elffile import ELFFile

from ..harness import arm
from ..harness.paths import BUILD, GENERATED, LIBRARY_INCLUDES, ROOT, run
from ..harness.targets import NATIVE_BACKENDS

SAME, ERROR, DIFFERS = "same results", "an error status", "OTHER RESULTS"
_FAULT = 3  # reference.c's exit status if the library gave an error
_ROUTINE = "(?:void|uintptr_t) edlanes_"
_OPTIONS = "-static", "-no-pie", *LIBRARY_INCLUDES, f"-I{ROOT / 'tests/programs'}"


class Reference:
    def __init__(self, backend, folder):
        self.backend, self.folder, self.program = backend, folder, folder / f"reference_{backend}"
        self.compiler, self.build = (arm.CC, arm.arm_build()) if backend == "neon" else ("cc", BUILD)
        self.main = self._compile(
            ROOT / "tests/verify_formulas/reference.c", f"-DBACKEND={backend}", f"-DCAPITALS={backend.upper()}"
        )
        self.entries = self._compile(ROOT / "tests/programs/internal.c")
        self._link()
        self.image = self.program.read_bytes()
        self.expected = self._run()
        assert self.expected[0] == 0

    def _compile(self, source, *options):
        path = self.folder / f"{source.stem}.o"
        run(self.compiler, *_OPTIONS, *options, "-c", "-o", path, source)
        return path

    def _link(self, *objects):
        run(
            self.compiler, *_OPTIONS, "-o", self.program, self.main, self.entries, *objects, self.build / "libedlanes.a"
        )

    def _run(self):
        native = self.backend in NATIVE_BACKENDS
        emulator = [] if native else [sys.executable, ROOT / "tests/emulate/emulate", "--cpu", self.backend]
        emulator = arm.on_core() if self.backend == "neon" else emulator
        try:
            done = subprocess.run(
                [*emulator, self.program],
                capture_output=True,
                timeout=10 if native else 30 if self.backend == "neon" else 300,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return None, b""
        return done.returncode, done.stdout

    def _compare(self):
        got = self._run()
        return SAME if got == self.expected else ERROR if got[0] == _FAULT else DIFFERS

    def position(self, symbol):
        """Where a symbol is in the program's file."""
        with self.program.open("rb") as stream:
            elf = ELFFile(stream)
            (found,) = elf.get_section_by_name(".symtab").get_symbol_by_name(symbol)
            return next(elf.address_offsets(found["st_value"]))

    def with_bytes(self, at, data):
        self.program.write_bytes(self.image[:at] + data + self.image[at + len(data) :])
        return self._compare()

    @cached_property
    def _printed(self):
        """The backend's C with every routine weak, so that one can be replaced alone. And what that one must follow."""
        text = re.sub(rf"(?m)^static (?={_ROUTINE})", "", (GENERATED / f"edlanes_{self.backend}.c").read_text())
        heads = re.findall(rf"(?m)^({_ROUTINE}.*) \{{$", text)
        (source := self.folder / "weak.c").write_text(re.sub(rf"(?m)^{_ROUTINE}", r"__attribute__((weak)) \g<0>", text))
        start = re.sub(r"(?m)^#ifdef EDLANES_HAS_\w+$", "", text[: text.index(heads[0])])
        return self._compile(source, "-Og"), start + "".join(f"{head};\n" for head in heads)

    def with_routine(self, text):
        weak, start = self._printed
        (source := self.folder / "routine.c").write_text(start + text.removeprefix("static "))
        self._link(self._compile(source), weak)
        return self._compare()
