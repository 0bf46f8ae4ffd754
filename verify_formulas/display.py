"""A report as text and as JSON."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import NamedTuple

from tabulate import tabulate

from .backends import without_backend
from .errors import printable
from .failures import Fault, find_faults
from .report import METHODS, RUNTIME, Entry, Report, Share, Status
from .statement import not_examined, rests_on, results, runtime_claims, theorem

_ORDER = list(Status)  # from the best to the worst


class Heading(NamedTuple):
    """What a report is about."""

    curve: str
    options: str  # that the folder was made with
    command: str  # that made the report


def summary(report: Report) -> str:
    """One line, which says that all claims hold only if nothing is left."""
    count = {status: len(report.having(status)) for status in Status}
    if count[Status.FAILED]:
        return f"{count[Status.FAILED]} of {len(report.claims)} claims FAILED"
    left = [f"{count[status]} {status}" for status in _ORDER[1:] if count[status]]
    return ", ".join([f"no claim failed; {count[Status.PROVED]} proved", *left]) if left else "all claims hold"


def _result(entry: Entry) -> str:
    """The JSON's `result`, a coarser `status`: a conditional claim is "proved", and an inspection "checked"."""
    if entry.method in ("exhaustive", "inspection") and (entry.holds or entry.status == Status.TESTED):
        return "checked"
    return Status.PROVED if entry.holds else entry.status


def as_json(report: Report, heading: Heading) -> dict[str, object]:
    tested = dict.fromkeys(f"{without_backend(e.subject)}: {e.claim}" for e in report.having(Status.TESTED))
    return {
        "passed": not report.failures(),
        "faults": [_fault_lines(fault)[0] for fault in find_faults(report.failures())],
        **heading._asdict(),
        "theorem": theorem(report),
        "results": results(report),
        "not_examined": not_examined(report),
        "rests_on": rests_on(report),
        "counts": {status: len(report.having(status)) for status in Status},
        "methods": METHODS,
        "only_tested": "; ".join(tested),
        "claims": [asdict(entry) | {"result": _result(entry)} for entry in report.claims],
        "routines": [asdict(share) for share in report.routines],
        "sha256": report.files,
        "versions": report.tools,
    }


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    cells = [list(map(printable, row)) for row in rows]
    return tabulate(cells, list(map(printable, heads)), "plain", disable_numparse=True) if rows else ""


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))


def _list(title: str, items: Sequence[str]) -> str:
    return _lines([title, *(f"- {item}" for item in items)]) if items else ""


def _percent(shares: Iterable[Share]) -> str:
    sizes = [(share.proved_bytes, share.bytes) for share in shares]
    return f"{100 * sum(proved for proved, _ in sizes) // max(sum(size for _, size in sizes), 1)}%"


def _kernel_claims(report: Report, files: Sequence[str], prefix: str) -> str:
    rows: dict[tuple[str, ...], dict[str, Status]] = defaultdict(dict)
    for entry in (entry for entry in report.claims if entry.file in files and entry.subject != entry.file):
        row = rows[without_backend(entry.subject.removeprefix(prefix)), entry.method, entry.claim]
        row[entry.file] = max(row.get(entry.file, entry.status), entry.status, key=_ORDER.index)
    return _table(
        ["Routine", "Method", *(file.removeprefix(prefix) for file in files), "Claim"],
        [[*key[:2], *(row.get(file, "-") for file in files), key[2]] for key, row in rows.items()],
    )


def _shares(report: Report, prefix: str) -> str:
    files = list(dict.fromkeys(share.file for share in report.routines))
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for share in report.routines:
        rows[without_backend(share.routine.removeprefix(prefix))][share.file] = _percent([share])
    for file in files:
        rows["all the code"][file] = _percent(share for share in report.routines if share.file == file)
    return _table(
        ["Share of bytes proved", *(file.removeprefix(prefix) for file in files)],
        [[name, *(row.get(file, "-") for file in files)] for name, row in rows.items()],
    )


def _fault_lines(fault: Fault) -> list[str]:
    """Where it is and why, and then what else it affects."""
    first = fault.first
    about = [] if first.subject == first.file else [first.subject, first.claim]
    lines = [": ".join([first.file, *about, first.detail])]
    if files := [name for name in dict.fromkeys(entry.file for entry in fault.claims) if name != first.file]:
        lines.append(f"  The same in: {', '.join(files)}")
    subjects = {without_backend(entry.subject): entry.subject for entry in reversed(fault.claims)}
    told = {first.subject, first.file, *files}
    if others := [subject for subject in reversed(subjects.values()) if subject not in told]:
        lines.append(f"  Also unproved for this reason: {', '.join(others)}")
    return lines


def _failure(report: Report) -> str:
    lines = []
    for fault in find_faults(report.failures()):
        first, *rest = _fault_lines(fault)
        lines += [f"{Status.FAILED} {first}", *rest]
    return _lines(lines)


def _statement(report: Report) -> list[str]:
    bounds = [f"{entry.subject}: {entry.claim}. Bounds: {entry.detail}" for entry in runtime_claims(report)]
    return [
        _list("Results:", results(report)),
        _list("Bounds:", bounds),
        _list("Not examined:", not_examined(report)),
        _list("It rests on:", rests_on(report)),
    ]


def _claims(report: Report, prefix: str) -> list[str]:
    """The tables of all that holds. What is said of the runtime, and what is left out, stands above them."""
    files = list(dict.fromkeys(kernel.file for kernel in report.kernels))
    files += dict.fromkeys(entry.file for entry in report.claims if entry.method == "comparison")
    examined = [entry for entry in report.claims if entry.method != "none"]
    general = [entry for entry in examined if entry.file not in (*files, RUNTIME, entry.subject)]
    methods = {entry.method for entry in examined}
    return [
        _table(
            ["Subject", "Claim", "Method", "Status", ""],
            [[e.subject, e.claim, e.method, e.status, e.detail * e.holds] for e in general],
        ),
        _kernel_claims(report, files, f"{prefix}_"),
        _shares(report, f"{prefix}_"),
        _table(["Method", ""], [[name, meaning] for name, meaning in METHODS.items() if name in methods]),
    ]


def as_text(report: Report, heading: Heading, prefix: str) -> str:
    """A report that fails opens with its faults, and claims nothing."""
    parts = [
        _failure(report),
        _lines(f"{name.capitalize()}: {text}" for name, text in heading._asdict().items() if text),
        _lines([f"Theorem. {theorem(report)}"]),
        *([] if report.failures() else [*_statement(report), *_claims(report, prefix)]),
        _table(["SHA-256", "File"], [[digest, name] for name, digest in report.files.items()]),
        _table(["Tool", "Version"], list(report.tools.items())),
    ]
    return "\n\n".join(filter(None, parts))
