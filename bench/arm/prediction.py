"""Predicts a program's cycles: QEMU lists the blocks that it executes, and llvm-mca gives the cycles of each.

A block runs from a branch's target to the next branch. Its cycles are those from one run of it to the next, when it
runs over and over. So no cache, no wrong branch and no wait for a store is counted, on either backend.
"""

import re
import subprocess
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

Block = tuple[str, ...]
MCA = "llvm-mca-22"
_ITERATIONS = 8
_BRANCH = re.compile(r"(b|bl|br|blr|b\.\w+|cbn?z|tbn?z|ret|svc)\b(?!\.)")
_RELATIVE = re.compile(r"^((?:b|b\.\w+|cbn?z|tbn?z|adrp?) .*)#0x\w+$")
_INSTRUCTION = re.compile(r"0x(\w+): +\w{8} +(\S+) *(.*)")


def _for_mca(mnemonic: str, operands: str) -> str:
    """llvm-mca charges 100 cycles for a call, so that becomes a jump. No distance matters to it."""
    text = f"{mnemonic.replace('bl', 'b') if mnemonic in ('bl', 'blr') else mnemonic} {operands.strip()}"
    return _RELATIVE.sub(r"\g<1>0", text)


def _blocks(log: Iterable[str]) -> Counter[Block]:
    """QEMU also cuts its pieces at a page's end and at 512 instructions. Those are joined again."""
    pieces: dict[str, list[str]] = {}  # by their addresses
    ends_in_branch: dict[str, bool] = {}
    runs: Counter[tuple[str, ...]] = Counter()
    start, joined = "", list[str]()
    for line in log:
        if line.startswith("Trace"):
            joined.append(address := line.split("/", 2)[1])
            if ends_in_branch[address]:
                runs[tuple(joined)] += 1
                joined = []
        elif line.startswith("IN:"):
            start = ""
        elif found := _INSTRUCTION.match(line):
            if not start:
                start = found[1].rjust(16, "0")
                pieces[start] = []
            pieces[start].append(_for_mca(found[2], found[3]))
            ends_in_branch[start] = bool(_BRANCH.match(found[2]))
    blocks: Counter[Block] = Counter()
    for addresses, count in runs.items():
        blocks[tuple(text for address in addresses for text in pieces[address])] += count
    return blocks


def executed(command: Sequence[str], variables: Mapping[str, str], inputs: Path) -> Counter[Block]:
    """On an emulated Neoverse N1, where the runtime gives `neon` every item."""
    traced = ["qemu-aarch64", "-cpu", "neoverse-n1", "-d", "in_asm,exec,nochain", *command]
    with inputs.open("rb") as given:
        process = subprocess.Popen(
            traced, env=variables, stdin=given, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
    with process:
        blocks = _blocks(process.stderr or ())
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, traced)
    return blocks


def cycles(blocks: Collection[Block], cpu: str) -> dict[Block, float]:
    text = "".join("\n".join(["# LLVM-MCA-BEGIN", *block, "# LLVM-MCA-END\n"]) for block in blocks)

    def totals(iterations: int) -> list[int]:
        command = [MCA, "-mtriple=aarch64", f"-mcpu={cpu}", f"-iterations={iterations}"]
        command += ["-all-views=false", "-summary-view"]
        report = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
        return [int(each) for each in re.findall(r"^Total Cycles: +(\d+)", report, re.MULTILINE)]

    pairs = zip(blocks, totals(_ITERATIONS), totals(2 * _ITERATIONS), strict=True)
    return {block: (long - short) / _ITERATIONS for block, short, long in pairs}
