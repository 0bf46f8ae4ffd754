"""Proves one kernel or primitive of a folder after an edit, without auditing the rest."""

import copy
import re
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from edlanes.verify_formulas.assembly import AssemblyAudit, Source
from edlanes.verify_formulas.folder import read_inputs
from edlanes.verify_formulas.machine.assemble import assemble
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.printed.audit import PrintedAudit
from edlanes.verify_formulas.report import Report
from edlanes.verify_formulas.secrecy.contracts import WIPE

from ..harness.paths import GENERATED

MANIFEST = read_manifest(GENERATED)
FEWER_ROUNDS = r"movq \$(\d+),", r"movq $\1-1,"  # an edit of a loop in assembly
_ROUTINE = {
    ".S": re.compile(r"(?ms)^\t\.section \.text\.(\w+),.*?^\t\.size .*?$"),
    ".c": re.compile(r"(?ms)^(?:static )?\w+ (edlanes_\w+)\(.*?^\}$"),
}


@cache
def inputs():
    """The formulas and the tables."""
    return read_inputs(MANIFEST, Report())


def subjects(audit):
    """The contract of each primitive and kernel, by its label or symbol."""
    kernels = audit.contracts()
    return {**audit.primitives(kernels), **kernels}


def prove(audit, name):
    """Proves the primitive with this name, or else the kernel."""
    contracts = subjects(audit)
    symbol = next(each for each in contracts if audit.kernel_name(each) == name)
    return audit.prove(symbol, contracts[symbol])


def source_of(backend):
    return GENERATED / f"edlanes_{backend}{'.c' if backend.startswith('portable') else '.S'}"


class _Pieces(NamedTuple):
    """A source file, cut at its routines."""

    routines: dict[str, str]  # in the file's order
    before: dict[str, str]  # the text between each routine and the one before it
    end: str


@cache
def _pieces(backend):
    path = source_of(backend)
    text, routines, before, at = path.read_text(), {}, {}, 0
    for found in _ROUTINE[path.suffix].finditer(text):
        name = found[1]
        assert name not in routines
        routines[name], before[name], at = found[0], text[at : found.start()], found.end()
    return _Pieces(routines, before, text[at:])


@cache
def _names_in(routine):
    return set(re.findall(r"\bedlanes_\w+", routine))


def without(routine):
    """The edit that deletes a call in assembly."""
    return rf"\tcall \w+_{routine}\b.*", ""


def substituted(text, pattern, replacement):
    edited = re.sub(pattern, replacement, text, count=1)
    assert edited != text, pattern
    return edited


def _reached(routines, roots):
    reached, waiting = set(), set(roots)
    while waiting:
        reached.add(name := waiting.pop())
        waiting |= (routines.keys() & _names_in(routines[name])) - reached
    return reached


def edited_audit(folder, backend, name, edits=(), claims=None):
    """The audit of a file of generated/ that is cut down to the kernel or primitive `name`, and all that it calls.

    The wipe stays too, since only a file that has it must report its stack.

    An edit is a routine, a pattern and the replacement for its first match. With "entry" for the routine, it is made in
    the exported entry. `claims` is a routine, and a function that changes its claims in the manifest.
    """
    pieces, original = _pieces(backend), source_of(backend)
    routines = dict(pieces.routines)
    roots = [each for each in routines if each.endswith((f"_{backend}_{name}", f"_{backend}_{WIPE}"))]
    for routine, *edit in edits:
        label = f"edlanes_ed25519_{backend}_{name}" if routine == "entry" else f"edlanes_{backend}_{routine}"
        head, separator, body = routines[label].partition(f"\n{label}:" if original.suffix == ".S" else "{")
        routines[label] = head + separator + substituted(body, *edit)
        roots.append(label)
    kept = _reached(routines, roots)
    path = folder / original.name
    parts = (pieces.before[label] + (text if label in kept else "") for label, text in routines.items())
    path.write_text("".join(parts) + pieces.end)

    described = MANIFEST.backends[backend]
    described = described | {
        "routines": {label: each for label, each in described["routines"].items() if label in kept},
        "exports": {symbol: each for symbol, each in described["exports"].items() if symbol in kept},
    }
    if claims:
        described, (routine, change) = copy.deepcopy(described), claims
        body = described["routines"][f"edlanes_{backend}_{routine}"]["body"]
        change([claim for each in body for claim in each.get("claims", ())], described)
    manifest = replace(MANIFEST, backends={backend: described})
    if path.suffix == ".c":
        return PrintedAudit(manifest, backend, path, *inputs())
    return AssemblyAudit(manifest, Source(path, backend, "elf"), assemble(path), *inputs())


def prove_edited(folder, backend, name, routine, code=None, claims=None):
    """`code` is a pattern and its replacement, for the routine's first match. `claims` changes the manifest."""
    edits = [(routine, *code)] if code else []
    return prove(edited_audit(folder, backend, name, edits, claims and (routine, claims)), name)
