"""A second opinion on each block, from llvm-mca."""

import re
import subprocess
from collections.abc import Collection

from ..assembly.compile import Assembly
from ..assembly.formats import ELF
from ..assembly.items import Label, Line
from ..assembly.syntax import Syntax
from ..errors import GeneratorError

_ITERATIONS = 10


def _syntax(assembly: Assembly) -> Syntax:
    return assembly.instruction_set.syntaxes["gas"](ELF)


def _regions(assembly: Assembly, wanted: Collection[int]) -> dict[int, str]:
    syntax, regions = _syntax(assembly), {}
    for writer in assembly.writers.values():
        function = writer.function
        places = {item.number: index for index, item in enumerate(function.items) if isinstance(item, Label)}
        for key in writer.blocks.keys() & wanted:
            items = function.items[slice(*map(places.__getitem__, writer.spans[key]))]
            lines = [syntax.instruction(function, item) for item in items if isinstance(item, Line)]
            slots = [syntax.definition(*slot) for slot in function.slots.items()]
            regions[key] = "\n".join([*slots, "# LLVM-MCA-BEGIN", *(lines or ["nop"]), "# LLVM-MCA-END", ""])
    return regions


def mca_cycles(program: str, cpu: str, assembly: Assembly, wanted: Collection[int]) -> dict[int, float]:
    """The cycles from one run of each wanted block to the next. llvm-mca takes no load to wait for a store."""
    regions = _regions(assembly, wanted)
    if not regions:
        return {}
    text = "\n".join([_syntax(assembly).preamble(assembly.names, assembly.pool), *regions.values()])

    def totals(iterations: int) -> list[int]:
        command = [
            program,
            f"-mtriple={assembly.instruction_set.llvm_name}",
            f"-mcpu={cpu}",
            f"-iterations={iterations}",
            "-all-views=false",
            "-summary-view",
        ]
        try:
            done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        except OSError as error:
            raise GeneratorError(f"cannot run {program}: {error.strerror}; install LLVM, or give its path") from None
        found = re.findall(r"^Total Cycles: +(\d+)", done.stdout, re.MULTILINE)
        if "not a recognized processor" in done.stderr:
            raise GeneratorError(f"{program} does not know the CPU {cpu}; give a newer llvm-mca")
        if done.returncode or len(found) != len(regions):
            raise GeneratorError(f"{program} did not report on every block: {done.stderr.strip()[:500]}")
        return list(map(int, found))

    pairs = zip(regions, totals(2), totals(2 + _ITERATIONS), strict=True)
    return {key: (long - short) / _ITERATIONS for key, short, long in pairs}
