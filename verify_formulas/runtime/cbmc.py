"""Runs CBMC, once it has shown that it finds each kind of fault."""

import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..errors import InputError, ProofError, require
from ..provenance import program_version

HARNESS = Path(__file__).parent / "harness"
PATH_BY_PATH = ("--paths", "lifo")
_OLDEST = 6  # older ones pass a call of a function that has no body
_CHECKS = (
    *("--bounds-check", "--pointer-check", "--pointer-primitive-check", "--memory-leak-check"),
    *("--signed-overflow-check", "--undefined-shift-check", "--div-by-zero-check"),
    *("--unwinding-assertions", "--no-self-loops-to-assumptions", "--malloc-may-fail", "--malloc-fail-null"),
)
_MACHINE = ("--little-endian", "--LP64", "--object-bits", "12")
_SPEED = ("--drop-unused-functions", "--slice-formula", "--arrays-uf-never")
_SECONDS = 900
_WITNESS = "it can happen that "
_PLANTED_ELSEWHERE = {"check_planted": "overlong memcpy", "__CPROVER__start": "leak"}  # by where CBMC reports them


class Result(NamedTuple):
    function: str
    claim: str
    status: str


def find_cbmc() -> str:
    needed = f"--runtime needs CBMC {_OLDEST} or later"
    program = shutil.which("cbmc", path=Path(sys.executable).parent) or shutil.which("cbmc")
    if not program:
        raise InputError(f"{needed}, and `cbmc` is not on the PATH; docs/audit.md says how to get it")
    version = re.match(r"(\d+)\.\d+", program_version(program))
    if not version or int(version[1]) < _OLDEST:
        raise InputError(f"{needed}, and {program} gives its version as {program_version(program)!r}")
    return program


def _results(files: Mapping[str, str], arguments: Sequence[str]) -> list[Result]:
    """No loop is cut short: each must end by itself."""
    command = [find_cbmc(), "--verbosity", "6", *_CHECKS, *_MACHINE, *_SPEED, *arguments]
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        try:
            done = subprocess.run(
                command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=_SECONDS, check=False
            )
        except subprocess.TimeoutExpired:
            raise ProofError(f"CBMC did not finish in {_SECONDS} s; a loop's count may depend on the data") from None
    output = done.stdout + done.stderr
    require(re.search(r"(?m)^VERIFICATION ", output), f"CBMC gave no result: {' '.join(output.split())[-300:]}")
    results = [Result(*each) for each in re.findall(r"(?m)^\[([^.\]]+)\S* (?:line \d+ )?(.*): ([A-Z]+)$", output)]
    total = re.search(r"(?m)^\*\* \d+ of (\d+) failed", output)
    require(total and int(total[1]) == len(results), "CBMC's results cannot be read")
    return results


def _distance_from_cause(result: Result) -> tuple[bool, ...]:
    """A missing function or a bad access explains a wrong result, and that explains a wrong status."""
    is_about_results = result.function.startswith("require_")
    return result.status != "FAILURE", "no body" not in result.claim, is_about_results, "status" in result.claim


def prove(files: Mapping[str, str], arguments: Sequence[str]) -> None:
    """Raises ProofError unless every property holds, and all that the harness says can happen does."""
    results = _results(files, arguments)
    witnesses = [each for each in results if each.claim.startswith(_WITNESS)]
    unproved = [each for each in results if each.status != "SUCCESS" and not each.claim.startswith(_WITNESS)]
    if unproved:
        first = min(unproved, key=_distance_from_cause)
        raise ProofError(f"in {first.function}, `{first.claim}`: {first.status.lower()}")
    require(witnesses and all(each.status == "FAILURE" for each in witnesses), "it can never succeed")


def find_planted_faults() -> str:
    """Raises ProofError unless this CBMC, in both ways that it is run, finds just the faults in planted.c."""
    text = (HARNESS / "planted.c").read_text(encoding="utf-8")
    planted = {name: fault.replace("_", " ") for name, fault in re.findall(r"void (planted_(\w+))\(", text)}
    planted |= _PLANTED_ELSEWHERE
    for way in ((), PATH_BY_PATH):
        results = _results({"planted.c": text}, [*way, "--function", "check_planted", "planted.c"])
        found = {each.function for each in results if each.status == "FAILURE"}
        missed = [fault for function, fault in planted.items() if function not in found]
        require(not missed, f"{find_cbmc()} misses faults that were planted for it: {', '.join(missed)}")
        require(found <= planted.keys(), f"{find_cbmc()} finds a fault in code that has none")
    return f"{len(planted)} kinds of fault"
