"""Edits a copy of a bundle, and runs just the part of the audit that must notice."""

import re
import shutil
from functools import cache

from edlanes.verify_formulas.assembly import AssemblyAudit, Source
from edlanes.verify_formulas.folder import begin_audit, read_inputs
from edlanes.verify_formulas.machine.assemble import assemble
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.report import Report

FORMULAS, TABLES = range(2)  # the jobs that begin_audit gives


@cache
def inputs(bundle):
    return read_inputs(read_manifest(bundle), Report())


def prove_edited(folder, bundle, kernel, routine, pattern, replacement):
    """`kernel` is the export or the primitive whose proof covers the routine."""
    manifest, text = read_manifest(bundle), (bundle / "edlanes_avx2.S").read_text()
    start = text.index(f"\nedlanes_avx2_{routine}:")
    end = text.index(".cfi_endproc", start)
    edited, count = re.subn(pattern, replacement, text[start:end], count=1)
    assert count
    source = Source(folder / "edlanes_avx2.S", "avx2", "elf")
    source.path.write_text(text[:start] + edited + text[end:])
    audit = AssemblyAudit(manifest, source, assemble(source.path), *inputs(bundle))
    kernels = audit.contracts()
    proofs = kernels | audit.primitives(kernels)
    (symbol,) = (each for each in proofs if audit.kernel_name(each) == kernel)
    audit.prove(symbol, proofs[symbol])


def quick_failures(folder, job=None):
    """Of the first checks, and of the formulas or the tables if that job is named."""
    report = Report()
    *_, jobs = begin_audit(read_manifest(folder), report)
    if job is not None:
        report.extend(jobs[job]())
    return " ".join(f"{entry.subject}: {entry.detail}" for entry in report.failures())


def copy_of(bundle, folder):
    return shutil.copytree(bundle, folder / "bundle")
