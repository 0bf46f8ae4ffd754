"""`edlanes audit DIR`: everything that must be checked, spread over the processors."""

import gc
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from sympy import isprime

from .backends import ASSEMBLED, ASSEMBLY_SUFFIXES, NAMES, fills_quad
from .errors import require
from .files_in_c import UNDEFINED, FilesInC
from .formulas.catalog import prove_formula
from .formulas.claimed_law import prove_claimed_law
from .formulas.curves import P25519
from .formulas.domain import ED25519, KNOWN, Domain, EdwardsDomain, QuarticDomain
from .formulas.named_primes import may_be_called
from .formulas.shipped import CUSTOM, STAGED, Formula, read_formula
from .formulas.tables import check_table
from .inventory import take_stock
from .manifest import FORMULAS, Manifest
from .packages.audit import Package
from .proofs.confirmation import confirm_ladder, confirm_tests
from .proofs.quartic import confirm_encodings
from .proofs.ristretto import confirm_ristretto
from .proofs.subgroup import confirm_subgroup
from .provenance import own_versions
from .report import Outcome, Report
from .runtime.check import begin_runtime
from .single_file import taken_apart, whole_files
from .statement import unproved_kernels
from .theorem.curve import ORDER
from .theorem.sets import CALLED_BY_NAME, has_quads
from .theorem.staged import confirm_roots
from .unchecked import leave_out_runtime

Job = Callable[[], Report]
_GC_THRESHOLD = 200_000  # lifted code is millions of objects that stay alive, and searching them is slow


def _files_of(manifest: Manifest) -> FilesInC | Package:
    return FilesInC(manifest) if manifest.options.language == "c" else Package(manifest)


def own_constants(manifest: Manifest) -> dict[str, int]:
    """The field of Ed25519 has that curve's constants even without it, for a user's formulas."""
    domain = manifest.curve or (ED25519 if manifest.prime == P25519 else None)
    return {name: value.value for name, value in domain.constants.items()} if domain else {}


def _check_curve(domain: Domain) -> None:
    """A curve from a file may have the name of a known one only if it has the same parameters."""
    known = KNOWN.get(domain.name, domain)
    if known != domain and isinstance(known, EdwardsDomain):
        known = replace(known, signatures=None, base_x=known.constants["Bx"].value)
    require(domain == known, "it is not the curve that is named")
    domain.check()


def _check_parameters(manifest: Manifest) -> str:
    prime, bits = manifest.prime, manifest.prime.bit_length()
    require(isprime(prime), "the modulus is not prime")
    is_the_curves = not manifest.curve or manifest.curve.prime == prime
    is_named = may_be_called(prime, manifest.families.get("field", ""))
    require(is_the_curves and is_named, "the prime is not the one that is named")
    if manifest.curve:
        _check_curve(manifest.curve)
    constants = own_constants(manifest)
    for name, value in manifest.constants.items():
        require(constants.get(name) == value, f"the constant {name} is wrong")
    curve = ", and the curve is complete, with a base point of prime order" * bool(manifest.curve)
    return f"p = 2^{bits} - {(1 << bits) - prime}{curve}"


def _as_written(formula: Formula) -> Outcome:
    return Outcome(trusts=(f"that your formula {formula.name} is the one that you meant, since it claims no law",))


def _confirm_definitions(formulas: Mapping[str, Formula], domain: Domain, report: Report) -> None:
    """Runs on tiny curves those of the audit's own definitions that these formulas are held to."""

    def confirm(subject: str, claim: str, run: Callable[[], object]) -> None:
        report.check(FORMULAS, subject, claim, "exhaustive", run)

    if isinstance(domain, QuarticDomain):
        confirm("encodings", "they fit their definitions", partial(confirm_encodings, domain))
        return
    assert isinstance(domain, EdwardsDomain)
    kinds = {formula.kind: formula for formula in formulas.values()}
    if "decode-ratio" in kinds:
        confirm("decoding and final tests", "they fit their definitions", partial(confirm_tests, domain))
    if "subgroup-pairing" in kinds:
        confirm("subgroup test", "it fits its definition", partial(confirm_subgroup, ORDER))
    if STAGED in kinds:
        confirm("sqrt_ratio", "it fits its definition", confirm_roots)
    if "ristretto-point" in kinds:
        confirm("ristretto255", "it fits its definition", confirm_ristretto)
    if "montgomery-recover" in kinds and not report.failures():
        confirm("mended ladder", "it gives h·A", partial(confirm_ladder, kinds, domain))


def _audit_formulas(formulas: Mapping[str, Formula], prime: int, domain: Domain) -> Report:
    report = Report()
    for formula in formulas.values():
        check = partial(report.check, FORMULAS, formula.name)
        if formula.law:
            check(formula.law.kind, "symbolic", partial(prove_claimed_law, formula, prime))
        elif formula.kind in (CUSTOM, STAGED):
            check("none: a custom formula", "inspection", partial(_as_written, formula))
        else:
            check(formula.kind, "symbolic", partial(prove_formula, formula, prime, domain))
    _confirm_definitions(formulas, domain, report)
    return report


def _audit_tables(tables: Mapping[str, bytes], manifest: Manifest, domain: Domain) -> Report:
    report = Report()
    for name, data in tables.items():
        check = partial(check_table, name.removeprefix(f"{manifest.prefix}_"), data, domain)
        report.check(manifest.tables_source.name, name, "every entry", "recomputed", check)
    return report


def read_inputs(manifest: Manifest, report: Report) -> tuple[dict[str, Formula], dict[str, bytes]]:
    """The formulas and the tables. Whatever cannot be read is a failure in the report."""
    formulas: dict[str, Formula] = {}
    tables: dict[str, bytes] = {}
    attempts = Report()

    def read(name: str, origin: Path | str) -> None:
        formulas[name] = read_formula(origin, name, own_constants(manifest))

    def read_tables() -> None:
        tables.update(_files_of(manifest).read_tables())
        initial = f"{manifest.prefix}_hash_initial"
        if manifest.curve and "hash" in manifest.options.sets:
            require(initial in tables, UNDEFINED.format(initial))

    for name, origin in (manifest.formulas or manifest.formula_paths()).items():
        attempts.check(FORMULAS, name, "it can be read", "inspection", partial(read, name, origin))
    attempts.check(manifest.tables_source.name, "tables", "every build has the same", "inspection", read_tables)
    report.claims += (entry for entry in attempts.claims if entry.file != FORMULAS or not entry.holds)
    return formulas, tables


def begin_audit(manifest: Manifest, report: Report) -> tuple[dict[str, Formula], dict[str, bytes], list[Job]]:
    """Makes the quick checks. Gives the formulas and tables that the code rests on, and the jobs that prove them."""
    report.check(manifest.name, "parameters", "prime and constants", "recomputed", partial(_check_parameters, manifest))
    files = _files_of(manifest)
    report.check(manifest.name, "files", "none is missing or extra", "inspection", files.check_files)
    stated = "every size, constant, type and prototype in them is the proved one"
    first = next((path.name for path in files.descriptions), manifest.name)
    report.check(first, "headers", stated, "inspection", files.check_descriptions)
    formulas, tables = read_inputs(manifest, report)
    domain = manifest.curve or ED25519
    jobs: list[Job] = [
        partial(_audit_formulas, formulas, manifest.prime, domain),
        partial(_audit_tables, tables, manifest, domain),
    ]
    return formulas, tables, jobs


def run_jobs(jobs: Sequence[Job], report: Report, then: Sequence[Job] = ()) -> None:
    """The jobs in `then` rest on `jobs`. If one of those fails, they could only repeat its fault, and are dropped."""
    workers = min(len(jobs) + len(then), os.cpu_count() or 1)
    with ProcessPoolExecutor(workers, initializer=gc.set_threshold, initargs=(_GC_THRESHOLD,)) as pool:
        first, later = ([pool.submit(job) for job in each] for each in (jobs, then))
        results = [future.result() for future in first]
        if any(result.failures() for result in results):
            pool.shutdown(cancel_futures=True)
        else:
            results += (future.result() for future in later)
    for result in results:
        report.extend(result)


def backends_run_by(backends: Collection[str], manifest: Manifest) -> set[str]:
    """These, and the one that takes their lone items."""
    has_runtime = not set(manifest.options.sets) <= CALLED_BY_NAME
    spreads = has_quads(manifest.curve, small=manifest.options.small)
    assembled = ASSEMBLED.keys() & backends & manifest.backends.keys()
    all_spread = all(spreads and fills_quad(name) for name in assembled)
    if has_runtime and "portable64" in manifest.backends and not all_spread:
        return {*backends, "portable64"}
    return set(backends)


def audit_manifest(manifest: Manifest, backends: Collection[str] = NAMES, *, runtime: bool = False) -> Report:
    report, backends = Report(), backends_run_by(backends, manifest)
    formulas, tables, jobs = begin_audit(manifest, report)
    if report.failures():
        return report  # the proofs of code could only repeat that fault
    later = list(_files_of(manifest).code_jobs(backends, formulas, tables))
    if runtime and manifest.options.language == "c":
        later += begin_runtime(manifest, report, backends)
    else:
        leave_out_runtime(manifest, report)
    run_jobs(jobs, report, later)
    for name in (name for name in manifest.backends if name not in backends):
        report.leave_out(manifest.name, name, "calls on the backends that --backend leaves out are not checked")
    return report


def conclude(report: Report, manifests: Sequence[Manifest], backends: Collection[str] = NAMES) -> None:
    """The last checks of a run: no kernel went without a proof, and every file is accounted for."""
    report.claims += list(unproved_kernels(report))
    proved: set[Path] = set()
    left_out: set[Path] = set()
    for manifest in manifests:
        proved.add(manifest.folder / manifest.name)
        if whole := whole_files(manifest):  # the files in C hold the runtime too, so they must be as recorded
            is_all = set(manifest.backends).issubset(backends) and not report.built
            (proved if is_all else left_out).update(path for path in whole if path.suffix in ASSEMBLY_SUFFIXES)
            continue
        files = _files_of(manifest)
        proved.add(manifest.tables_source)
        proved |= {*files.descriptions, *manifest.formula_paths().values()}
        proved |= files.code_of(backends_run_by(backends, manifest))
        left_out |= files.code_of(NAMES) - proved
        if not manifest.is_bundle:
            left_out.add(manifest.folder / f"{manifest.prefix}.h")  # the library's interface is part of the runtime
    take_stock(report, manifests, proved, left_out)


def audit_folder(manifests: Sequence[Manifest], backends: Collection[str] = NAMES, *, runtime: bool = False) -> Report:
    report = Report(tools=own_versions())
    for manifest in manifests:
        with taken_apart(manifest, cut := Report(), runtime=runtime) as apart:
            report.extend(cut)
            if not cut.failures():
                report.extend(audit_manifest(apart, backends, runtime=runtime))
    conclude(report, manifests, backends)
    return report
