"""`edlanes audit FILE`: proves the assembly that a built file was made from, and finds those very bytes in the file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .assembly import Source, audit_assembly
from .backends import ASSEMBLED, NAMES
from .errors import InputError, ProofError, require
from .files_in_c import described_sources
from .folder import begin_audit, conclude, run_jobs
from .holdings import Held, Holdings
from .machine.assemble import assemble, assemblers
from .machine.images import Image, read_image
from .machine.matching import Matcher
from .manifest import Manifest
from .provenance import own_versions, sha256
from .report import Entry, Outcome, Report, Status
from .single_file import taken_apart
from .texts.assembly import check_assembly

_READ_ALIKE = "every build reads it alike"
_SAME = "the file has the proved bytes, with all that they call and read"
_ABSENT = "it is not in the file, and nothing there needs it: a build may leave out a backend, or what it never calls"
_ALL_KERNELS = "it has every kernel that its other kernels, routines and symbols show that it needs"
_ALL_TABLES = "it has every table that its kernels need, and each table that it has is the folder's"
_REST = "compiled C, such as the portable kernels and the code that calls the kernels, is not read"


class Fit(NamedTuple):
    """How one assembly file, as one assembler translates it, compares with the built file."""

    source: Source
    matcher: Matcher
    faults: dict[str, dict[int, str | None]]  # for each export, and each address at which it may be

    def addresses(self) -> set[int]:
        return {at for places in self.faults.values() for at, fault in places.items() if not fault}

    def held(self) -> Held:
        right = {name: [at for at, fault in places.items() if not fault] for name, places in self.faults.items()}
        return Held(self.source.backend, self.matcher, right)


def _fits(source: Source, tables: Mapping[str, bytes], image: Image) -> Iterator[Fit]:
    check_assembly(source.path, source.object_format, source.architecture)
    for program in assemblers(source.path, source.object_format, source.architecture):
        matcher = Matcher(assemble(source.path, source.object_format, program, source.architecture), tables, image)
        faults = {
            name: {at: matcher.fault(name, at) for at in image.symbols.get(name) or matcher.candidates(name)}
            for name in matcher.binary.exports
        }
        yield Fit(source._replace(assembler=program), matcher, faults)


def _best_fits(manifest: Manifest, tables: Mapping[str, bytes], image: Image, report: Report) -> list[Fit]:
    fits: list[Fit] = []
    attempts: dict[str, Report] = defaultdict(Report)  # by backend
    for source in described_sources(manifest):
        if (source.architecture.name, source.object_format) == (image.architecture, image.object_format):
            attempt = partial(fits.extend, _fits(source, tables, image))
            attempts[source.backend].check(source.path.name, "file", _READ_ALIKE, "inspection", attempt)
    best: dict[str, Fit] = {}
    for fit in sorted(fits, key=lambda fit: -len(fit.addresses())):
        best.setdefault(fit.source.backend, fit)
    found = {fit.source.backend for fit in best.values() if fit.addresses()}
    for backend, attempt_report in attempts.items():
        if backend not in found:
            report.claims += attempt_report.failures()
    return [best[name] for name in NAMES if name in best]


def _same(matcher: Matcher, faults: Sequence[str | None]) -> Outcome:
    if fault := next(filter(None, faults), None):
        raise ProofError(fault)
    names = ", ".join(sorted(matcher.elsewhere))
    return Outcome(conditions=(f"the link supplies {names} as the folder has them",) if names else ())


def _compare(file: str, fit: Fit, taken: set[int], report: Report) -> set[str]:
    """Reports on each export, and gives those that the file has. Without symbols, many exports look alike."""
    present = set()
    for name, places in fit.faults.items():
        faults = list(places.values())
        if not fit.matcher.image.symbols.get(name):
            faults = [None] if None in faults else [fault for at, fault in places.items() if at not in taken]
        if faults:
            present.add(name)
            report.check(file, name, _SAME, "comparison", partial(_same, fit.matcher, faults))
        else:
            report.claims.append(Entry(file, name, _SAME, "comparison", Status.NOT_REACHED, _ABSENT))
    return present


def _check_symbols(manifest: Manifest, image: Image, fits: Sequence[Fit]) -> None:
    for name in filter(manifest.symbol_pattern(ASSEMBLED).fullmatch, image.symbols):
        is_known = any(name in fit.faults for fit in fits)
        require(is_known, f"no {image.object_format} assembly in the folder has {name}")


def _audit_manifest(file: str, image: Image, manifest: Manifest) -> Report:
    report, comparison = Report(), Report()
    formulas, tables, jobs = begin_audit(manifest, report)
    fits = _best_fits(manifest, tables, image, report)
    check = partial(_check_symbols, manifest, image, fits)
    comparison.check(file, "symbols", "each named kernel is the folder's", "comparison", check)
    taken = set().union(*(fit.addresses() for fit in fits))
    present: set[str] = set()
    for fit in fits:
        if names := _compare(file, fit, taken, comparison):
            present |= names
            jobs.append(partial(audit_assembly, manifest, [fit.source], formulas, tables))
    holdings = Holdings(manifest, image, [fit.held() for fit in fits], tables)
    if not comparison.failures():  # a kernel that differs has its own row, and is not also missing
        comparison.check(file, "kernels", _ALL_KERNELS, "comparison", holdings.check_kernels)
    comparison.check(file, "tables", _ALL_TABLES, "comparison", holdings.check_tables)
    if present and not comparison.failures():
        run_jobs(jobs, report)
    report.kernels = [kernel for kernel in report.kernels if kernel.symbol in present]
    report.extend(comparison)
    return report


def audit_built(path: Path, manifests: Sequence[Manifest]) -> Report:
    try:
        image = read_image(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except ProofError as error:
        raise InputError(f"{path}: {error}; give such a file, or a folder that edlanes wrote") from None
    report, file, folder = Report(tools=own_versions(), built=True), str(path), manifests[0].folder
    for manifest in manifests:
        with taken_apart(manifest, cut := Report()) as apart:
            report.extend(cut)
            if not cut.failures():
                report.extend(_audit_manifest(file, image, apart))
    if not report.kernels and not report.failures():
        missing = f"it has no {image.object_format} kernel of {folder}; give its own folder as --source"
        report.claims.append(Entry(file, "kernels", _SAME, "comparison", Status.FAILED, missing))
    conclude(report, manifests)
    report.claims.append(Entry(file, "the rest of the file", "any", "none", Status.NOT_REACHED, _REST))
    report.files[file] = sha256(path)
    return report
